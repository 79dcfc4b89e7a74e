"""Split a flat drawing into the head and the labels on top of it."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from core.media.picture import Picture, flatten, resize, size_of
from core.rigging.labels.inpainting import extract_labels, inpaint_labels
from core.rigging.labels.network import DENSITY_RANGE, LabelPrediction, predict_labels
from core.rigging.labels.postprocessing import find_label_inks, label_mask, remove_head_strokes
from core.rigging.masks import Mask
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy
from core.tract.mapping import Affine


@dataclass(frozen=True)
class _ArrayKey:
    """An array as a cache key, compared by content: each drag of a point crops a new copy."""

    values: Picture = field(compare=False)
    content: tuple[object, ...]

    @classmethod
    def of(cls, values: Picture) -> "_ArrayKey":
        values = np.ascontiguousarray(values)
        return cls(values, (values.shape, zlib.crc32(values.data), zlib.adler32(values.data)))


class LabelDetection(NamedTuple):
    prediction: LabelPrediction
    mask: Mask  # the whole labels
    inked: Mask  # pixels in a colour that only labels have


def separate_labels(image: MetricImage, density: float, anatomy: Anatomy) -> Mapping[str, Picture]:
    """The layers `head` and `labels`, or no layers if nothing is written on the picture.

    `density` is roughly the picture's pixels per millimetre.
    """
    drawing, direction = _ArrayKey.of(image.pixels), 1 if image.place.matrix[0, 0] > 0 else -1
    _, mask, inked = _detect_cached(drawing, density, direction)
    view = Affine.resizing(mask.shape[1] / image.pixels.shape[1])
    grid = MetricGrid(size_of(mask), image.place.then(view))
    mask = remove_head_strokes(mask, inked, grid, anatomy)
    return _separate_cached(drawing, _ArrayKey.of(mask), density, direction) if mask.any() else {}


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


@lru_cache(2)
def _detect_cached(drawing: _ArrayKey, density: float, direction: int) -> LabelDetection:
    working = float(np.clip(density, *DENSITY_RANGE))
    return detect_labels(_rescale(drawing.values, working / density), working, direction)


@lru_cache(2)
def _separate_cached(
    drawing: _ArrayKey, mask: _ArrayKey, density: float, direction: int
) -> Mapping[str, Picture]:
    picture, prediction = drawing.values, _detect_cached(drawing, density, direction).prediction
    head = inpaint_labels(
        picture, prediction, mask.values, density * mask.values.shape[1] / picture.shape[1]
    )
    return {"head": head, "labels": extract_labels(head, picture, prediction, mask.values)}


def _rescale(picture: Picture, scale: float) -> Picture:
    width, height = (max(1, round(side * scale)) for side in size_of(picture))
    return resize(picture, (width, height))
