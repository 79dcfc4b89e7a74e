"""A person's corrections to a stack of layers. Each changes only the area that it touches.

Edits are stored in the project file, in pixels of the original picture.
"""

from collections.abc import Iterable
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta, Struct

from core.media.box import Box
from core.media.picture import Picture, blank, clamp_to_alpha, lay_over
from core.rigging.healing import heal
from core.rigging.layers import PARTS, Layer, LayerStack
from core.rigging.masks import Mask, apply_mask, blend, connected_to, fill_from_nearest, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference, estimate_alpha
from core.rigging.matting import extract_foreground as unmix
from core.rigging.selection import Length, PixelPoint, Selection
from core.tract.curves import Points, smoothstep
from core.tract.mapping import Affine, ThinPlateSpline

_RING = 6  # pixels round a selection from which its hole is filled
_ENCLOSED = 0.9  # the share of a hole's rim that a layer must cover for the hole to lie within it
_WARP_NODES = 48  # along the longer side of the lattice on which a warp is worked out
_Curve = Annotated[tuple[PixelPoint, ...], Meta(min_length=1, max_length=100)]


class _Edit(Struct, frozen=True, tag_field="edit", tag=str.lower):
    pass


class Move(_Edit, frozen=True):
    """Move what the `sources` hold in a selection to a part or a label, which may be new.

    The part runs on for `overlap` pixels under the sources that lie in front of it.
    """

    selection: Selection
    sources: tuple[str, ...]
    target: str
    overlap: Length = 1.0


class Remove(_Edit, frozen=True):
    """Take the marks in a selection out of the `sources`, and fill in from round them."""

    selection: Selection
    sources: tuple[str, ...]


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


class Underside(_Edit, frozen=True):
    """Bend the tongue, and the jaw where it lies close, so that one curve becomes another.

    Each of `moves` is a point before and after. The `pins` stay where they are.
    """

    moves: Annotated[tuple[tuple[PixelPoint, PixelPoint], ...], Meta(min_length=2, max_length=100)]
    pins: _Curve


Edit = Move | Remove | Erase | Paint | Clone | Underside


def apply_edits(stack: LayerStack, edits: Iterable[Edit], scale: float = 1) -> LayerStack:
    """`scale` is the stack's size as a multiple of that at which the edits were made.

    A layer that an edit leaves alone stays the same object.
    """
    place = Affine.resizing(scale)
    for edit in edits:
        if isinstance(edit, Underside):
            stack = _bend_underside(stack, edit, place)
            continue
        selection = edit.selection if scale == 1 else edit.selection.moved(place)
        overlap = edit.overlap * scale if isinstance(edit, Move) else 0
        box = selection.box(_RING + overlap).within(stack.box)
        if not min(box.size):
            continue
        if isinstance(edit, Move):
            changed = _move(stack, box, selection.mask(box), edit, overlap)
        elif isinstance(edit, Remove):
            changed = _remove(stack, box, selection.mask(box), edit.sources)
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
    return blend(patch, apply_mask(paint, _alpha(patch)) if edit.inside else paint, mask)


def _patches(stack: LayerStack, box: Box, mask: Mask, names: Iterable[str]) -> dict[str, Picture]:
    """The pixels within a box of those layers that hold anything in the mask, back to front."""
    patches = {name: stack.composite([name], box) for name in stack.names if name in names}
    return {name: patch for name, patch in patches.items() if (_alpha(patch) & mask).any()}


def _remove(stack: LayerStack, box: Box, mask: Mask, names: Iterable[str]) -> dict[str, Picture]:
    return {
        name: _without_marks(patch, mask) if name in PARTS else apply_mask(patch, ~mask)
        for name, patch in _patches(stack, box, mask, names).items()
    }


def _move(
    stack: LayerStack, box: Box, mask: Mask, edit: Move, overlap: float
) -> dict[str, Picture]:
    """A label takes only the marks that are drawn on the parts, and a part takes their tissue."""
    target = edit.target
    held = _patches(stack, box, mask, {*edit.sources, target})
    own = held.get(target, stack.composite([target], box))
    order = [*PARTS, *(name for name in stack.labels if name != target), target]
    left, moved, cover = {}, blank(box.size), np.zeros_like(mask)
    for name in sorted({*held, target}, key=order.index):
        if name == target:
            lay_over(moved, own)
            continue
        patch, in_front = held[name], order.index(name) > order.index(target)
        if name not in PARTS:
            left[name], taken = apply_mask(patch, ~mask), apply_mask(patch, mask)
        elif name == "air" or target not in PARTS or (in_front and _encloses(patch, mask)):
            left[name] = _without_marks(patch, mask)
            taken = _difference(patch, left[name], mask, solid=target in PARTS)
        else:
            hole = mask | _slivers(patch, mask)
            left[name] = apply_mask(patch, ~hole) if in_front else _under(patch, hole, overlap)
            taken = apply_mask(patch, hole)
            if in_front:
                cover |= mask_above(_alpha(left[name]), 250)
        # What the parts in front of the air hide there is no piece of the picture.
        if name == "air" and (hiding := [each for each in held if each in PARTS[1:]]):
            taken = apply_mask(taken, ~_alpha(stack.composite(hiding, box)))
        lay_over(moved, taken)
    solid = mask_above(_alpha(moved), 250)
    if (joint := cover & _grown(solid & mask, overlap) & ~solid).any():
        moved = cv2.copyTo(fill_from_nearest(moved, solid), joint, moved)
    return left | {target: moved}


def _without_marks(patch: Picture, mask: Mask) -> Picture:
    """The patch with what stands out in the mask painted over. Its shading there is kept."""
    rough = heal(patch, mask)
    marks = mask_above(colour_difference(patch, rough), COLOUR_TOLERANCE) & mask
    # Where nothing stands out, the person means something faint, so all is painted over.
    if not 0 < cv2.countNonZero(marks) < 0.4 * cv2.countNonZero(mask):
        return rough
    return heal(patch, _grown(marks, 2) & mask)


def _difference(patch: Picture, bare: Picture, mask: Mask, solid: bool) -> Picture:
    """What gives `patch` when it is laid over `bare`. If `solid`, its outlines are filled."""
    alpha: Mask = estimate_alpha(patch, bare, 1)
    if solid:
        outlines = cv2.findContours(
            mask_above(alpha, 127), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        filled = cv2.drawContours(np.zeros_like(alpha), outlines[0], -1, 255, cv2.FILLED)
        alpha = cv2.max(alpha, cv2.erode(filled, np.ones((3, 3), np.uint8)))
    alpha = cv2.copyTo(_alpha(patch), ~mask_above(_alpha(bare), 7), alpha)
    return clamp_to_alpha(unmix(patch, bare, alpha, mask_above(alpha, 0) & mask))


def _under(patch: Picture, hole: Mask, overlap: float) -> Picture:
    """What stays of a layer behind a piece that left it: its fill, or a strip along their joint."""
    if _encloses(patch, hole):
        return heal(patch, hole)
    rest = apply_mask(patch, ~hole)
    solid = mask_above(_alpha(rest), 250)
    hidden = cv2.erode(mask_above(_alpha(patch), 250), np.ones((3, 3), np.uint8))
    return cv2.copyTo(fill_from_nearest(rest, solid), hole & hidden & _grown(solid, overlap), rest)


def _encloses(patch: Picture, mask: Mask) -> bool:
    rim = _grown(mask, 2) & ~mask
    return cv2.mean(_alpha(patch), rim)[0] > 255 * _ENCLOSED


def _slivers(patch: Picture, mask: Mask) -> Mask:
    """The thin remains of an edge that a selection only just missed."""
    rest = mask_above(_alpha(patch), 0) & ~mask
    thick = cv2.morphologyEx(mask_above(_alpha(patch), 127) & rest, cv2.MORPH_OPEN, _disc(2))
    thin = rest & ~_grown(thick, 2)
    return thin & ~connected_to(thin, ~_grown(mask, 3))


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


def _alpha(picture: Picture) -> Mask:
    return cv2.extractChannel(picture, 3)


def _disc(radius: int) -> Mask:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def _grown(mask: Mask, reach: float) -> Mask:
    return ~mask_above(cv2.distanceTransform(~mask, cv2.DIST_L2, 3), reach)
