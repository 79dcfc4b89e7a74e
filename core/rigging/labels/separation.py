"""Split a flat drawing into the head and the labels on top of it."""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, flatten, resize, size_of
from core.rigging.labels.inpainting import extract_labels, inpaint_labels
from core.rigging.labels.network import DENSITY_RANGE, LabelPrediction, predict_labels
from core.rigging.labels.postprocessing import find_label_inks, label_mask, remove_head_strokes
from core.rigging.layers import Layer
from core.rigging.masks import Mask
from core.rigging.metric_image import MetricGrid
from core.rigging.tracing import Tracing
from core.tract.anatomy import box_corners, moving_bounds
from core.tract.mapping import Affine

_MARGIN = 10.0  # millimetres round all that moves


class LabelDetection(NamedTuple):
    prediction: LabelPrediction
    mask: Mask  # the whole labels
    inked: Mask  # pixels in a colour that only labels have


def lift_labels(picture: Picture, tracing: Tracing) -> tuple[Picture, Mapping[str, Layer]]:
    """The picture with its labels painted out, and the labels as layers."""
    low, high = moving_bounds(tracing.anatomy)
    corners = tracing.place(box_corners(low - _MARGIN, high + _MARGIN))
    box = Box.between(*corners.min(axis=0), *corners.max(axis=0)).within(
        Box(0, 0, *size_of(picture))
    )
    region, density = np.ascontiguousarray(picture[box.area]), tracing.place.scale
    working = float(np.clip(density, *DENSITY_RANGE))
    direction = 1 if tracing.place.matrix[0, 0] > 0 else -1
    prediction, mask, inked = detect_labels(_rescale(region, working / density), working, direction)
    view = Affine.resizing(mask.shape[1] / box.width, box[:2])
    grid = MetricGrid(size_of(mask), tracing.place.then(view))
    mask = remove_head_strokes(mask, inked, grid, tracing.anatomy)
    if not mask.any():
        return picture, {}
    head = inpaint_labels(region, prediction, mask, working)
    labels = Layer.trimmed(extract_labels(head, region, prediction, mask), box.x, box.y)
    picture = picture.copy()
    picture[box.area] = head
    return picture, {"labels": labels} if labels else {}


def detect_labels(picture: Picture, density: float, direction: int = 1) -> LabelDetection:
    """Detect the labels in a picture whose `density` is within `DENSITY_RANGE`.

    The network was trained on heads that face left (`direction` 1) on a white page. It runs at two
    scales, since it seldom makes the same mistake at both.
    """
    page, other = flatten(picture), 0.75 if density > np.mean(DENSITY_RANGE) else 1.35
    prediction, rescaled = (
        predict_labels(seen[..., :3], direction) for seen in (page, _rescale(page, other))
    )
    probability = (prediction.probability + resize(rescaled.probability, size_of(page))) / 2
    inked = find_label_inks(page[..., :3].copy(), probability, prediction.alpha, density)
    missed_edge = (cv2.dilate(inked, np.ones((3, 3))) > 0) & (prediction.probability < 0.5)
    repaint = np.where((inked > 0) | missed_edge, 1, prediction.repaint)
    return LabelDetection(
        prediction._replace(
            probability=probability, alpha=np.where(inked, 1, prediction.alpha), repaint=repaint
        ),
        label_mask(probability, inked, density),
        inked,
    )


def _rescale(picture: Picture, scale: float) -> Picture:
    width, height = (max(1, round(side * scale)) for side in size_of(picture))
    return resize(picture, (width, height))
