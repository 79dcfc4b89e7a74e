"""Paint the drawing in under its labels, and extract the labels, at the picture's own size."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, resize, size_of
from core.rigging.labels.network import LabelPrediction
from core.rigging.masks import Mask, blend, fill_from_nearest, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import downscale
from core.tract.curves import smoothstep

_DIRECTIONS = 24
_STEPS = 9  # in which a ray must leave what is hidden
_BEYOND = 0.6  # millimetres between the places at which a ray is looked at once it has left
# A direction's cost is in grey levels.
_SPAN_COST = 7.0  # of each millimetre that is bridged
_LINE_BONUS = 1.3  # for each grey level of a line that runs on at both ends
_SOFTNESS = 8.0  # a direction that costs this much more has 1/e of the weight
_MIN_RANGE = 60  # grey levels: a channel that can change by less says little about alpha
_INK_REACH = 3  # pixels of the mask within which the strongest colour is a stroke's ink
_ROW = 1024  # OpenCV samples only maps whose sides are below 32,768


def inpaint_labels(
    picture: Picture, prediction: LabelPrediction, mask: Mask, density: float
) -> Picture:
    """The picture with `mask` painted over. `density` is the mask's pixels per millimetre."""
    original = resize(picture, size_of(mask))
    background = background_of(fill_from_nearest(original, ~_dilate(mask, 2)), density)
    contrast = colour_difference(original, background)
    # A label's soft edge and the ringing round it go too, but not a line that passes close by.
    lines = _dilate(mask_above(contrast, 3 * COLOUR_TOLERANCE) & ~_dilate(mask, 1), 1)
    soft_edge = mask_above(resize(prediction.repaint, size_of(mask)), 0.5) & _dilate(mask, 2)
    hidden = _dilate(mask, 1) | ((soft_edge | _dilate(mask, round(0.7 * density))) & ~lines)
    painted = _bridge(original, contrast, hidden, density)
    size = size_of(picture)
    return blend(picture, _resize_to(painted, size), _resize_to(hidden, size))


def extract_labels(
    bare: Picture, picture: Picture, prediction: LabelPrediction, mask: Mask
) -> Picture:
    """The layer that gives the picture when it is laid over the `bare` drawing.

    A stroke's edge is made as transparent as it can be, so that it keeps no fringe of its old
    background.
    """
    size, labels = size_of(picture), np.zeros_like(picture)
    where = np.nonzero(_resize_to(_dilate(mask, 1), size) > 127)
    covered = mask * resize(prediction.alpha, size_of(mask))
    predicted_alpha = _resize_to(covered.astype(np.uint8), size)[where][:, None] / 255
    original, behind = picture[where].astype(np.float32), bare[where].astype(np.float32)
    change = original - behind
    colour_range = np.maximum(np.where(change > 0, 255 - behind, behind), _MIN_RANGE)
    # Where a label crosses a line of its own colour, only the network can say which is which.
    greatest = np.abs(change).max(axis=1, keepdims=True)
    solid = np.where(
        greatest < 3 * COLOUR_TOLERANCE,
        smoothstep(0.2, 0.45, predicted_alpha),
        smoothstep(0.6, 0.95, predicted_alpha),
    )
    # The rest of a thin stroke's width is its background, which must not go with it.
    strength = colour_difference(picture, bare)
    span = np.ones((2 * round(_INK_REACH * size[0] / mask.shape[1]) + 1,) * 2)
    cores = mask_above(
        strength, np.maximum(cv2.dilate(strength, span) // 5 * 4, 3 * COLOUR_TOLERANCE)
    )
    apart = colour_difference(picture, fill_from_nearest(picture, cores))[where][:, None]
    solid *= smoothstep(5 * COLOUR_TOLERANCE, 2 * COLOUR_TOLERANCE, apart.astype(np.float32))
    alpha = np.maximum((np.abs(change) / colour_range).max(axis=1, keepdims=True), solid)
    label = (original - (1 - alpha) * behind).clip(0, 255).round()
    labels[where] = np.minimum(label, label[:, 3:]) * ((greatest > COLOUR_TOLERANCE) | (solid > 0))
    return labels


def background_of(picture: Picture, density: float) -> Picture:
    """The picture without anything narrower than about three millimetres."""
    return resize(cv2.medianBlur(downscale(picture, 1.5 / density)[0], 9), size_of(picture))


def _bridge(picture: Picture, contrast: Mask, hidden: Mask, density: float) -> Picture:
    """Fill each hidden pixel from both ends of the straight line through it that fits best.

    A line fits if its ends are alike and near, and above all if they lie on a drawn line that
    runs the same way. So lines and edges that a label crossed are joined up again.
    """
    if not hidden.any() or hidden.all():
        return picture
    pixels = np.argwhere(hidden)[:, ::-1]
    places = np.resize(pixels, (-(-len(pixels) // _ROW), _ROW, 2)).astype(np.float32)
    depth = cv2.distanceTransform(hidden, cv2.DIST_L2, 3)
    known, strength = fill_from_nearest(picture, ~hidden), contrast & ~hidden
    step = np.float32(max(1, _BEYOND * density))

    def look(ray: NDArray[np.float32]) -> tuple[Any, ...]:
        """How far the ray is hidden, and beyond that its colour, unevenness and contrast."""
        far = np.zeros(places.shape[:2], np.float32)
        for _ in range(_STEPS):
            far += (left := _at(depth, places + far[..., None] * ray, cv2.INTER_NEAREST))
        spots = [places + (far[..., None] + n * step) * ray for n in range(3)]
        first, *others = (_at(known, spot) for spot in spots)
        uneven = sum(colour_difference(first, other) / np.float32(4) for other in others)
        line = np.min([_at(strength, spot) for spot in spots], axis=0)
        return far + np.float32(40 * density) * (left > 0), first, uneven, line

    costs, fills = [], []
    for angle in np.linspace(0, np.pi, _DIRECTIONS, endpoint=False):
        ray = np.array([np.cos(angle), np.sin(angle)], np.float32)
        far, colour, uneven, line = zip(look(ray), look(-ray), strict=True)
        cost = colour_difference(*colour) + sum(uneven) + _SPAN_COST / density * sum(far)
        costs.append(cost - np.float32(_LINE_BONUS) * np.minimum(*line))
        fills.append(cv2.blendLinear(colour[0], colour[1], far[1], far[0]))
    weights = np.exp((np.min(costs, axis=0) - costs) / _SOFTNESS).astype(np.float32)
    fill = np.einsum("dyx,dyxc->yxc", weights / weights.sum(axis=0), np.array(fills))
    painted = picture.copy()
    painted[hidden > 0] = fill.reshape(-1, 4)[: len(pixels)].round()
    return painted


def _at(image: NDArray[Any], places: NDArray[Any], flags: int = cv2.INTER_LINEAR) -> NDArray[Any]:
    return cv2.remap(image, places, None, flags, None, cv2.BORDER_REPLICATE)


def _dilate(values: Mask, pixels: int) -> Mask:
    return cv2.dilate(values, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1,) * 2))


def _resize_to(values: Picture, size: tuple[int, int]) -> Picture:
    interpolation = cv2.INTER_LINEAR if size[0] > values.shape[1] else cv2.INTER_AREA
    return cv2.resize(values, size, interpolation=interpolation)
