"""Take what lies in a selection out of some layers, and give it to another.

Each function works within a box of the canvas, and returns the new pixels of the layers there.
`density` is the number of pixels to a millimetre.
"""

from collections.abc import Collection

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, blank, clamp_to_alpha, lay_over
from core.rigging.healing import heal
from core.rigging.layers import PARTS, LayerStack
from core.rigging.masks import (
    Mask,
    apply_mask,
    connected_to,
    fill_from_nearest,
    mask_above,
    pixel_disc,
)
from core.rigging.matting import (
    COLOUR_TOLERANCE,
    colour_difference,
    estimate_alpha,
    extract_foreground,
)

# Lengths are in millimetres.
WIDEST_LINE = 2.5
_OVERLAP = 1.5  # by which a part runs on under its neighbour in front
_HALO = 0.8  # round a mark, in which its soft edge and the ringing of a JPEG lie
_THINNEST_PART = 2.0  # anything thinner that sticks out of a part is a mark
_ENCLOSED = 0.9  # the share of a hole's rim that a layer must cover for the hole to lie within it


def _patches(stack: LayerStack, box: Box, mask: Mask, names: Collection[str]) -> dict[str, Picture]:
    """The pixels within a box of those layers that hold anything in the mask, back to front."""
    patches = {name: stack.composite([name], box) for name in stack.names if name in names}
    return {name: patch for name, patch in patches.items() if (_alpha(patch) & mask).any()}


def remove_marks(
    stack: LayerStack, box: Box, mask: Mask, sources: Collection[str], density: float
) -> dict[str, Picture]:
    return {
        name: _without_marks(patch, mask, density) if name in PARTS else apply_mask(patch, ~mask)
        for name, patch in _patches(stack, box, mask, sources).items()
    }


def move_pixels(
    stack: LayerStack, box: Box, mask: Mask, sources: Collection[str], target: str, density: float
) -> dict[str, Picture]:
    """A label takes only the marks that are drawn on the parts, and a part takes their tissue."""
    overlap = _OVERLAP * density
    held = _patches(stack, box, mask, {*sources, target})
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
            left[name] = _without_marks(patch, mask, density)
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


def _without_marks(patch: Picture, mask: Mask, density: float) -> Picture:
    """The patch with what stands out in the mask painted over. Its shading there is kept."""
    mask = mask & ~_passing_outline(patch, mask, density)
    rough = heal(patch, mask)
    marks = mask_above(colour_difference(patch, rough), COLOUR_TOLERANCE) & mask
    marks &= ~_background(patch, mask, density)
    # Where nothing stands out, the person means something faint, so all is painted over.
    if not 0 < cv2.countNonZero(marks) < 0.4 * cv2.countNonZero(mask):
        return rough
    return heal(patch, _grown(marks, max(2, _HALO * density)) & mask)


def _background(patch: Picture, mask: Mask, density: float) -> Mask:
    """The fills that run on from outside the mask, whatever their shape within it."""
    plain = cv2.medianBlur(patch, min(2 * round(WIDEST_LINE * density) + 3, 255))
    steps = colour_difference(cv2.dilate(plain, pixel_disc(1)), cv2.erode(plain, pixel_disc(1)))
    reached = _grown(connected_to(~mask_above(steps, COLOUR_TOLERANCE), ~mask), 3)
    return reached & ~mask_above(colour_difference(patch, plain), COLOUR_TOLERANCE)


def _passing_outline(patch: Picture, mask: Mask, density: float) -> Mask:
    """The part's own edge, where it runs on from outside the mask in the same width and colour."""
    radius = max(1, round(_THINNEST_PART * density / 2))
    body: Mask = cv2.morphologyEx(
        mask_above(_alpha(patch), 127), cv2.MORPH_OPEN, pixel_disc(radius)
    )
    depth = cv2.distanceTransform(body, cv2.DIST_L2, 3)
    inner = mask_above(depth, WIDEST_LINE * density)
    rim = body & ~inner & ~mask & mask_above(_alpha(patch), 250)
    if not rim.any():
        return rim
    fill = fill_from_nearest(patch, inner & ~mask)
    ink = rim & mask_above(colour_difference(patch, fill), 3 * COLOUR_TOLERANCE)
    if cv2.countNonZero(ink) < 2 * density:  # the artist drew no outline
        ink = rim & ~mask_above(depth, 2.5)
    if not ink.any():
        return ink
    width, colour = float(np.percentile(depth[ink > 0], 85)), np.median(patch[ink > 0], axis=0)
    alike: Mask = cv2.inRange(patch, colour - 3 * COLOUR_TOLERANCE, colour + 3 * COLOUR_TOLERANCE)
    line = connected_to(_grown(alike & body & ~mask_above(depth, width + 1), 1), ink) & alike
    blended = _nearest_blend(patch, colour, fill)
    # The line's soft edges are blends of its colour with the fill, or with nothing.
    soft_edges = ~mask_above(_alpha(patch), 250) | ~mask_above(
        colour_difference(patch, blended), COLOUR_TOLERANCE
    )
    return line | (_grown(line, 1.5) & soft_edges)


def _nearest_blend(patch: Picture, colour: Picture, fill: Picture) -> Picture:
    span = (fill - colour).astype(np.float32)
    share = np.einsum("...c,...c", patch - colour.astype(np.float32), span)
    share /= np.einsum("...c,...c", span, span) + 1
    return (colour + share.clip(0, 1)[..., None] * span).astype(np.uint8)


def _difference(patch: Picture, bare: Picture, mask: Mask, solid: bool) -> Picture:
    """What gives `patch` when it is laid over `bare`. If `solid`, its outlines are filled."""
    marks = mask_above(colour_difference(patch, bare), COLOUR_TOLERANCE)
    alpha: Mask = cv2.max(estimate_alpha(patch, bare, marks, 1), cv2.erode(marks, pixel_disc(2)))
    if solid:
        outlines = cv2.findContours(
            mask_above(alpha, 127), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        filled = cv2.drawContours(np.zeros_like(alpha), outlines[0], -1, 255, cv2.FILLED)
        alpha = cv2.max(alpha, cv2.erode(filled, np.ones((3, 3), np.uint8)))
    alpha = cv2.copyTo(_alpha(patch), ~mask_above(_alpha(bare), 7), alpha)
    return clamp_to_alpha(extract_foreground(patch, bare, alpha, mask_above(alpha, 0) & mask))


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
    thick = cv2.morphologyEx(mask_above(_alpha(patch), 127) & rest, cv2.MORPH_OPEN, pixel_disc(2))
    thin = rest & ~_grown(thick, 2)
    return thin & ~connected_to(thin, ~_grown(mask, 3))


def _alpha(picture: Picture) -> Mask:
    return cv2.extractChannel(picture, 3)


def _grown(mask: Mask, reach: float) -> Mask:
    return ~mask_above(cv2.distanceTransform(~mask, cv2.DIST_L2, 3), reach)
