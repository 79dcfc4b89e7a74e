"""The square crop that the motion networks see: all that moves, upright and facing left."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy
from core.tract.curves import Points

SIDE = 256


def square_over(anatomy: Anatomy) -> MetricGrid:
    points = anatomy.points
    roof = np.vstack([anatomy.palate, anatomy.velum, anatomy.tongue])
    low = np.array([min(points["upper_lip"][0], points["chin"][0]) - 22, roof[:, 1].min() - 20])
    foot = max(points["jaw_base"][1] + 26, points["vocal_folds"][1] + 12)
    high = np.array([max(roof[:, 0].max(), points["vocal_folds"][0]) + 22, foot])
    side = float((high - low).max())
    return MetricGrid(
        (SIDE, SIDE), MetricGrid.over((low + high - side) / 2, high, SIDE / side).place
    )


def cut_square(image: MetricImage, square: MetricGrid) -> Picture:
    coarse = image.place.scale < 0.8 * square.place.scale
    flags = cv2.INTER_CUBIC if coarse else cv2.INTER_LINEAR
    return image.downsample(1.15 * square.place.scale).on(square, flags)


def in_square(millimetres: Points, square: MetricGrid) -> NDArray[np.float32]:
    """Convert to the square's coordinates, which run from -1 to 1 between its outer edges."""
    return ((2 * square.place(millimetres) + 1) / SIDE - 1).astype(np.float32)
