"""Frontalisation: a face upright and at one size, in millimetres from the middle of the mouth."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Size
from core.vision.faces.landmarks import RIGID_LANDMARKS, Landmarks
from core.vision.faces.similarity import Similarity

FloatMap = NDArray[Any]  # float32, a value for each pixel

# The mean positions of the landmarks that speech does not move, with the eyes 63 mm apart.
TEMPLATE = np.array([
    -45.4 - 75.7j, -17.6 - 73.8j, 17.6 - 73.8j, 45.4 - 75.7j,
    -79.5j, -63.7j, -16.8 - 27.2j, 16.8 - 27.2j,
])  # fmt: skip
LOWER_FACE = Box(-70, -34, 140, 124)  # the part of the face that speech moves
MOUTH_REGION = Box(-40, -22, 80, 60)  # what the networks see
_FEATHER = 9.0


def frontalise(landmarks: Landmarks) -> Similarity:
    """The map from the picture's pixels to millimetres. Its inverse restores the head pose."""
    return Similarity.fit(landmarks[RIGID_LANDMARKS], TEMPLATE)


def region_to_pixels(region: Box, size: Size) -> Similarity:
    """The map from millimetres to the pixels of a crop that is as wide as the region."""
    scale = size[0] / region.width
    return Similarity(scale, -scale * complex(region.x, region.y) - (0.5 + 0.5j))


def pixel_coordinates(view: Similarity, size: Size) -> tuple[FloatMap, FloatMap]:
    """The x and y in millimetres of each pixel of a crop that `view` maps the face onto."""
    (a, b, c), (d, e, f) = view.inverse.matrix.astype(np.float32)
    columns, rows = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)
    return np.add.outer(b * rows + c, a * columns), np.add.outer(e * rows + f, d * columns)


def soft_mask(size: Size) -> FloatMap:
    """A mask for a crop of `MOUTH_REGION`: 1 round the lips, with a Gaussian fall to 0."""

    def across(count: int) -> FloatMap:
        inward = np.minimum(np.arange(count), np.arange(count)[::-1]) * MOUTH_REGION.width / size[0]
        return 1 - np.exp(-((2 * inward / _FEATHER) ** 2))

    return np.outer(across(size[1]), across(size[0])).astype(np.float32)
