"""A person's corrections to a stack of layers. Each changes only the area that it touches.

Edits are stored in the project file, in pixels of the original picture.
"""

from collections.abc import Iterable
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta, Struct

from core.media.box import Box
from core.media.picture import Picture, blank, lay_over
from core.rigging.layers import PARTS, Layer, LayerStack
from core.rigging.masks import Mask, apply_mask, blend, mask_above, mask_equal, nearest_pixels
from core.rigging.moving_pixels import WIDEST_LINE, move_pixels, remove_marks
from core.rigging.new_edge import redraw_edge
from core.rigging.selection import Path, PixelPoint, Selection
from core.tract.curves import Points, smoothstep
from core.tract.mapping import Affine, ThinPlateSpline

_RING = 6  # pixels round a selection from which its hole is filled
_BESIDE = 1.2  # millimetres outside a part within which a line is its outline
_WARP_NODES = 48  # along the longer side of the lattice on which a warp is worked out
MAX_DENSITY = 50.0  # pixels to a millimetre
_Density = Annotated[float, Meta(gt=0, le=MAX_DENSITY)]
_Curve = Annotated[tuple[PixelPoint, ...], Meta(min_length=1, max_length=100)]


class _Edit(Struct, frozen=True, tag_field="edit", tag=str.lower):
    pass


class Move(_Edit, frozen=True):
    """Move what the `sources` hold in a selection to a part or a label, which may be new."""

    selection: Selection
    sources: tuple[str, ...]
    target: str
    density: _Density = 2.0


class PutBack(_Edit, frozen=True, tag="put_back"):
    """Give what the labels in `sources` hold in a selection to the parts that it lies on."""

    selection: Selection
    sources: tuple[str, ...]
    density: _Density = 2.0


class Remove(_Edit, frozen=True):
    """Take the marks in a selection out of the `sources`, and fill in from round them."""

    selection: Selection
    sources: tuple[str, ...]
    density: _Density = 2.0


class Shift(_Edit, frozen=True):
    """Slide what the labels in `sources` hold in a selection by `offset`."""

    selection: Selection
    sources: tuple[str, ...]
    offset: PixelPoint


class Erase(_Edit, frozen=True):
    selection: Selection
    layer: str


class Paint(_Edit, frozen=True):
    """If `inside`, only what the layer already covers is painted."""

    selection: Selection
    layer: str
    colour: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?\Z")]
    inside: bool = False


class Clone(_Edit, frozen=True):
    """Paint a layer with its own pixels from `offset` away."""

    selection: Selection
    layer: str
    offset: PixelPoint


class Edge(_Edit, frozen=True):
    """Make a curve the layer's edge between its two ends, with the line that is drawn there."""

    curve: Path
    layer: str
    density: _Density = 2.0


class Underside(_Edit, frozen=True):
    """Bend the tongue, and the jaw where it lies close, so that one curve becomes another.

    Each of `moves` is a point before and after. The `pins` stay where they are.
    """

    moves: Annotated[tuple[tuple[PixelPoint, PixelPoint], ...], Meta(min_length=2, max_length=100)]
    pins: _Curve


Edit = Move | PutBack | Remove | Shift | Erase | Paint | Clone | Edge | Underside


def apply_edits(stack: LayerStack, edits: Iterable[Edit], scale: float = 1) -> LayerStack:
    """`scale` is the stack's size as a multiple of that at which the edits were made.

    A layer that an edit leaves alone stays the same object.
    """
    place = Affine.resizing(scale)
    for edit in edits:
        if isinstance(edit, Underside):
            stack = _bend_underside(stack, edit, place)
            continue
        if isinstance(edit, Edge):
            stack = _with_edge(stack, edit, place)
            continue
        selection = edit.selection if scale == 1 else edit.selection.moved(place)
        density = edit.density * scale if isinstance(edit, Move | PutBack | Remove) else 0
        box = selection.box(_RING + WIDEST_LINE * density).within(stack.box)
        if not min(box.size):
            continue
        if isinstance(edit, Move):
            changed = move_pixels(
                stack, box, selection.mask(box), edit.sources, edit.target, density
            )
        elif isinstance(edit, PutBack):
            changed = _put_back(stack, box, selection.mask(box), edit.sources, density)
        elif isinstance(edit, Shift):
            x, y = (round(distance * scale) for distance in edit.offset)
            box = box.union(box.moved(x, y)).within(stack.box)
            changed = _shift(stack, box, selection.mask(box), edit.sources, x, y)
        elif isinstance(edit, Remove):
            changed = remove_marks(stack, box, selection.mask(box), edit.sources, density)
        else:
            changed = {edit.layer: _brush(stack, box, selection.mask(box, soft=True), edit, scale)}
        stack = _with_patches(stack, box, changed)
    return stack


def _with_patches(stack: LayerStack, box: Box, patches: dict[str, Picture]) -> LayerStack:
    """The stack with the pixels of some layers replaced within a box."""
    layers = {}
    for name, patch in patches.items():
        if not np.array_equal(patch, stack.composite([name], box)):
            whole = box.union(stack[name].box) if name in stack else box
            pixels = np.zeros((whole.height, whole.width, 4), np.uint8)
            if name in stack:
                pixels[stack[name].box.moved(-whole.x, -whole.y).area] = stack[name].pixels
            pixels[box.moved(-whole.x, -whole.y).area] = patch
            layers[name] = Layer.trimmed(pixels, whole.x, whole.y)
    return stack.changed(layers)


def _put_back(
    stack: LayerStack, box: Box, mask: Mask, sources: tuple[str, ...], density: float
) -> dict[str, Picture]:
    labels = [name for name in stack.labels if name in sources]
    ink = apply_mask(stack.composite(labels, box), mask)
    parts = {name: stack.composite([name], box) for name in PARTS}
    owners = np.zeros_like(mask)  # indices in `PARTS`, which starts with the air
    for index, patch in enumerate(parts.values()):
        owners[patch[..., 3] > 127] = index
    if owners.any():
        solid = mask_above(owners, 0)
        beside = cv2.distanceTransform(~solid, cv2.DIST_L2, 3) <= _BESIDE * density
        owners = owners[solid > 0][nearest_pixels(solid)] * beside
    for index, patch in enumerate(parts.values()):
        lay_over(patch, apply_mask(ink, mask_equal(owners, index)))
    return parts | {name: apply_mask(stack.composite([name], box), ~mask) for name in labels}


def _shift(
    stack: LayerStack, box: Box, mask: Mask, sources: tuple[str, ...], x: int, y: int
) -> dict[str, Picture]:
    patches = {}
    for name in filter(sources.__contains__, stack.labels):
        patch = stack.composite([name], box)
        patches[name] = apply_mask(patch, ~mask)
        lay_over(patches[name], apply_mask(patch, mask), x, y)
    return patches


def _brush(
    stack: LayerStack, box: Box, mask: Mask, edit: Erase | Paint | Clone, scale: float
) -> Picture:
    patch = stack.composite([edit.layer], box)
    if isinstance(edit, Erase):
        return apply_mask(patch, ~mask)
    if isinstance(edit, Clone):
        x, y = (round(distance * scale) for distance in edit.offset)
        return blend(patch, stack.composite([edit.layer], box.moved(x, y)), mask)
    paint = blank(box.size, tuple(bytes.fromhex(edit.colour[1:])))
    return blend(
        patch, apply_mask(paint, cv2.extractChannel(patch, 3)) if edit.inside else paint, mask
    )


def _with_edge(stack: LayerStack, edit: Edge, place: Affine) -> LayerStack:
    """The edit lapses if the layer, cut again, no longer has an edge at the curve's ends."""
    curve = place(np.array(edit.curve)).clip(0, np.subtract(stack.size, 1))
    if edit.layer in stack and (
        redrawn := redraw_edge(stack[edit.layer], curve, edit.density * place.scale, stack.box)
    ):
        return _with_patches(stack, redrawn[0], {edit.layer: redrawn[1]})
    return stack


def _bend_underside(stack: LayerStack, edit: Underside, place: Affine) -> LayerStack:
    before, after = (place(np.array(curve)) for curve in zip(*edit.moves, strict=True))
    length = float(np.linalg.norm(np.diff(before, axis=0), axis=1).sum())
    reach = max(2.5 * float(np.linalg.norm(after - before, axis=1).max()), 0.6 * length, 4)
    both = np.vstack([before, after])
    box = Box.between(*(both.min(axis=0) - reach), *(both.max(axis=0) + reach)).within(stack.box)
    if not min(box.size):
        return stack
    # The jaw follows the end of the curve that it joins, and not the tip.
    shares = {"tongue": np.ones(len(before)), "jaw": np.linspace(0, 1, len(before)) ** 2}
    patches = {}
    for name, share in shares.items():
        moved = before + share[:, None] * (after - before)
        sources = _warp_sources(box, before, moved, place(np.array(edit.pins)), reach)
        patch = stack.composite([name], box)
        patches[name] = cv2.remap(
            patch, sources, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
    return _with_patches(stack, box, patches)


def _warp_sources(box: Box, before: Points, after: Points, pins: Points, reach: float) -> Picture:
    """For each pixel of the box, where in it that pixel comes from."""
    shape = np.ceil(np.array(box.size) * _WARP_NODES / max(box.size)).astype(int)
    cells = np.indices(shape[::-1], float)[::-1].reshape(2, -1).T
    nodes = Affine.stretching(box.size / shape)(cells) + box[:2]
    shifts = np.vstack([before - after, np.zeros_like(pins)])
    field = ThinPlateSpline(np.vstack([after, pins]), shifts, slack=1e-4)(nodes)
    apart = np.minimum(
        *(np.linalg.norm(nodes[:, None] - c, axis=2).min(1) for c in (before, after))
    )
    field *= smoothstep(0.95 * reach, 0.25 * reach, apart)[:, None]
    offsets = cv2.resize(field.reshape(*shape[::-1], 2).astype(np.float32), box.size)
    return offsets + np.indices(box.size[::-1], np.float32)[::-1].transpose(1, 2, 0)
