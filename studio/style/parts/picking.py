"""Find the layer and the region under a click, and the layers that show in a selection."""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.rigging.layers import PARTS, LayerStack
from core.rigging.masks import Mask, mask_above
from core.rigging.new_edge import distance_to_edge
from core.tract.curves import Points

_TOLERANCE = 28  # grey levels by which a region's colour may differ from the clicked one
_WITHOUT_GREY = np.eye(3) - 1 / 3


def layer_at(stack: LayerStack, names: Sequence[str], point: Points, reach: float) -> str | None:
    """The frontmost of the layers at a point. A label is thin, so it counts within `reach`."""
    for name in reversed(names):
        near = Box.between(*point, *(point + 1)).inset(0 if name in PARTS else -reach)
        if stack.composite([name], near)[..., 3].max(initial=0) > 100:
            return name
    return None


def part_with_edge(
    stack: LayerStack, names: Sequence[str], selected: str, stroke: Points, density: float
) -> str | None:
    """The part on whose edge a stroke starts and ends: the selected one, or else the nearest."""
    if len(np.unique(stroke, axis=0)) < 2:
        return None
    apart = {
        name: distance
        for name in reversed(names)
        if name in PARTS[1:]
        and (distance := distance_to_edge(stack[name], stroke, density)) is not None
    }
    return selected if selected in apart else min(apart, key=apart.__getitem__, default=None)


def region_at(stack: LayerStack, name: str, point: Points, line_width: float) -> Mask:
    """A whole label, or else the part's area of one colour with the line that is drawn round it."""
    pixels = stack.composite([name])
    drawn = mask_above(cv2.extractChannel(pixels, 3), 0)
    if name not in PARTS:
        return drawn
    x, y = np.clip(point.round().astype(int), 0, np.subtract(stack.size, 1)).tolist()
    colour = pixels[y, x].astype(float)
    alike = cv2.inRange(pixels, colour - _TOLERANCE, colour + _TOLERANCE)
    cv2.floodFill(alike, None, (x, y), (1,), flags=8)
    apart = cv2.distanceTransform(cv2.compare(alike, np.ones(1), cv2.CMP_NE), cv2.DIST_L2, 3)
    darker = cv2.cvtColor(pixels, cv2.COLOR_BGRA2GRAY) < colour[:3].mean() - _TOLERANCE
    return drawn & np.uint8(255) * ((apart < 2) | (darker & (apart < line_width + 2.5)))


def colour_at(picture: Picture, point: Points, reach: float) -> Mask:
    """Every pixel in the colour that stands out most within `reach` of a point.

    A thin line is mostly paler than its ink, so if it is more colourful than its ground, all of
    that hue is taken.
    """
    spot, whole = Box.between(*point, *(point + 1)), Box(0, 0, *size_of(picture))
    pixels, around = (
        picture[spot.inset(-each).within(whole).area].reshape(-1, 4).astype(int)
        for each in (reach, 4 * reach)
    )
    if not len(pixels):
        return np.zeros(picture.shape[:2], np.uint8)
    ground = np.median(around, axis=0)
    colour = pixels[np.abs(pixels - ground).sum(axis=1).argmax()]
    alike: Mask = cv2.inRange(picture, colour - _TOLERANCE, colour + _TOLERANCE)
    tint, ground_tint = ((_WITHOUT_GREY @ each[:3]).astype(np.float32) for each in (colour, ground))
    strength = float(np.linalg.norm(tint))
    if strength < _TOLERANCE / 2 + min(float(np.linalg.norm(ground_tint)), 1.5 * _TOLERANCE):
        return cv2.dilate(alike, np.ones((3, 3), np.uint8))
    tints = cv2.transform(picture[..., :3].astype(np.float32), _WITHOUT_GREY)
    along = tints @ tint / strength
    alike = np.uint8(255) * (along > np.maximum(0.9 * np.linalg.norm(tints, axis=2), strength / 8))
    # Compression blurs colour more than lightness, and leaves a halo round a coloured line.
    return cv2.dilate(alike, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)))


def layers_showing(stack: LayerStack, names: Sequence[str], mask: Mask) -> tuple[str, ...]:
    """Those of the layers that the ones in front of them do not wholly hide within the mask."""
    box = Box(*cv2.boundingRect(mask))
    alphas = [cv2.extractChannel(stack.composite([name], box), 3) for name in names]
    showing = []
    for index, name in enumerate(names):
        parts = (alpha for at, alpha in enumerate(alphas) if at > index and names[at] in PARTS)
        hidden = mask_above(reduce(cv2.max, parts, np.zeros_like(alphas[index])), 250)
        if (alphas[index] & mask[box.area] & ~hidden).any():
            showing.append(name)
    return tuple(showing)
