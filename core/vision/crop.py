"""Square crops in which the mouth has the size and facing that the detector was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from core.media.picture import WHITE, Picture, flatten, is_opaque
from core.tract.curves import Points
from core.tract.detector_points import POINT_INDEX
from core.tract.keypoints import Facing

CROP_SIDE = 128
CROP_MOUTH_LENGTH = 62.0  # the mouth's length in a crop's pixels
# The crop is centred on, and sized by, points that nearly every picture shows.
ANCHORS = [
    POINT_INDEX[name] for name in ("upper_lip", "lower_lip", "hard_1", "uvula", "tongue_root")
]
USUAL_SPREAD = 0.49  # of the anchors round their centre, in mouth lengths
MIN_DEVIATION = 2  # grey levels, added so that a blank crop is not amplified into noise


def tract_extent(points: Points) -> tuple[Points, float]:
    """The centre of the vocal tract, and the mouth length of an average head of its size."""
    anchors = points[ANCHORS]
    centre = anchors.mean(axis=0)
    mouth_length = float(np.sqrt(np.square(anchors - centre).sum(axis=1).mean())) / USUAL_SPREAD
    return centre + np.array([0, 0.1 * mouth_length]), mouth_length


def standardise(colours: MatLike) -> MatLike:
    """Convert BGR to RGB of mean 0 and deviation 1, so that faint pencil counts as much as ink."""
    means, deviations = cv2.meanStdDev(colours)
    spread = np.sqrt(np.mean(deviations**2) + means.var()) + MIN_DEVIATION
    return (cv2.cvtColor(colours, cv2.COLOR_BGR2RGB) - np.float32(means.mean())) / np.float32(
        spread
    )


def flatten_to_bgr(picture: Picture) -> MatLike:
    """The picture as BGR on white, or on black if it is a white drawing on a clear background."""
    if not is_opaque(picture):
        *colour, alpha = cv2.mean(picture)
        picture = flatten(picture, (0, 0, 0) if min(colour) > 0.92 * alpha else WHITE)
    return cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR)


def border_colour(colours: MatLike) -> list[float]:
    border = np.vstack([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    return np.median(border[::4], axis=0).tolist()


@dataclass(frozen=True, eq=False)
class MouthCrop:
    """A view of a picture. Lengths are in the picture's pixels, and `angle` is in radians."""

    centre: Points
    mouth_length: float
    facing: Facing
    angle: float = 0.0

    def around(self, points: Points) -> "MouthCrop":
        return MouthCrop(*tract_extent(points), self.facing)

    def is_near(self, other: "MouthCrop", tolerance: float = 0.1) -> bool:
        shift = float(np.linalg.norm(self.centre - other.centre))
        return (
            max(shift, abs(self.mouth_length - other.mouth_length)) < tolerance * self.mouth_length
        )

    def to_picture(self, size: tuple[int, int] = (CROP_SIDE, CROP_SIDE)) -> NDArray[np.float64]:
        """The 2 x 3 matrix from the crop's pixels to the picture's."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        linear = np.array([[cos, -sin], [sin, cos]]) * self.mouth_length / CROP_MOUTH_LENGTH
        linear[0] *= 1 if self.facing == "left" else -1
        return np.column_stack([linear, self.centre - linear @ size / 2])

    def cut(self, colours: MatLike, size: tuple[int, int] = (CROP_SIDE, CROP_SIDE)) -> MatLike:
        """The crop as the detector's input. Averaging first keeps lines that sampling misses."""
        matrix = self.to_picture(size)
        if (step := int(self.mouth_length / CROP_MOUTH_LENGTH / 1.3)) > 1:
            colours = cv2.resize(colours, None, None, 1 / step, 1 / step, cv2.INTER_AREA)
            matrix[:, 2] -= (step - 1) / 2
            matrix /= step
        colours = antialias(colours, float(np.hypot(*matrix[0, :2])))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(colours, matrix, size, flags=flags, borderValue=border_colour(colours))
        return standardise(cut)


def antialias(colours: MatLike, step: float) -> MatLike:
    """Blur a picture enough for it to be sampled every `step` pixels."""
    return (
        cv2.GaussianBlur(colours, (0, 0), 0.42 * np.sqrt(step**2 - 1)) if step > 1.23 else colours
    )


def moving_region(frames: Sequence[MatLike]) -> tuple[slice, slice]:
    """The rows and columns that change, with room round them for the still parts of a head."""
    height, width = frames[0].shape[:2]
    small = [cv2.resize(frame, (64, 64), interpolation=cv2.INTER_AREA) for frame in frames]
    change = np.median(np.abs(small - np.median(small, axis=0)).max(axis=3), axis=0)
    rows, columns = np.nonzero(change >= 0.25 * change.max())
    low, high = np.percentile([columns * width, rows * height], [2, 98], axis=1) / 64
    margin = 0.8 * max(*(high - low), 0.1 * max(height, width))
    left, top, right, bottom = np.maximum([*(low - margin), *(high + margin)], 0).astype(int)
    return slice(top, bottom + 1), slice(left, right + 1)
