"""Find the layer and the region under a click, and the layers that show in a selection."""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.rigging.layers import PARTS, LayerStack
from core.rigging.masks import Mask, mask_above
from core.tract.curves import Points

_TOLERANCE = 28  # grey levels by which a region's colour may differ from the clicked one


def layer_at(stack: LayerStack, names: Sequence[str], point: Points, reach: float) -> str | None:
    """The frontmost of the layers at a point. A label is thin, so it counts within `reach`."""
    for name in reversed(names):
        near = Box.between(*point, *(point + 1)).inset(0 if name in PARTS else -reach)
        if stack.composite([name], near)[..., 3].max(initial=0) > 100:
            return name
    return None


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

    A thin line of a strong colour is mostly paler than its ink, so all of that hue is taken.
    """
    spot, whole = Box.between(*point, *(point + 1)), Box(0, 0, *size_of(picture))
    pixels, around = (
        picture[spot.inset(-each).within(whole).area].reshape(-1, 4).astype(int)
        for each in (reach, 4 * reach)
    )
    if not len(pixels):
        return np.zeros(picture.shape[:2], np.uint8)
    colour = pixels[np.abs(pixels - np.median(around, axis=0)).sum(axis=1).argmax()]
    alike: Mask = cv2.inRange(picture, colour - _TOLERANCE, colour + _TOLERANCE)
    tint = (colour[:3] - colour[:3].mean()).astype(np.float32)
    if (strength := float(np.linalg.norm(tint))) > 2 * _TOLERANCE:
        tints = cv2.transform(picture[..., :3].astype(np.float32), np.eye(3) - 1 / 3)
        along = tints @ tint / strength
        alike = np.uint8(255) * (
            along > np.maximum(0.95 * np.linalg.norm(tints, axis=2), strength / 5)
        )
    return cv2.dilate(alike, np.ones((3, 3), np.uint8))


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
