"""Turn the detector's raw points into keypoints, contours and confidences."""

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points, spline
from core.tract.detector_points import CONTOUR_INDICES, DETECTOR_POINTS, NAMED_POINTS, POINT_INDEX
from core.tract.keypoints import Keypoints, Track

DOUBTFUL_CONFIDENCE = 0.5
# The predicted error, in mouth lengths, at which a point becomes doubtful.
DOUBTFUL_ERROR = 0.042
MAX_ERROR = 0.13  # a point with a larger predicted error counts as not drawn
CONTOUR_POINTS = {"tongue": 33, "palate": 25, "pharynx_wall": 9}
# A picture may leave these out. The rest are given wherever there is a mouth.
OPTIONAL = ("upper_teeth", "lower_teeth", "uvula", "vocal_folds", "chin", "jaw_base", "nose_tip")
MAX_TURN = np.radians(80)  # the most that a contour turns at one point
EXTRA_TIP_TURN = np.radians(45)  # the extra turn allowed at a tip pressed on the ridge
MIN_VISIBILITY = 0.1  # a point less likely than this to be drawn is left out


def to_keypoints(
    positions: Points,
    error: NDArray[np.float64],
    visibility: NDArray[np.float64],
    size: tuple[int, int],
    time: float = 0.0,
) -> Keypoints:
    positions, error = _fix_outliers(positions, error)
    positions = positions.clip(-0.5, np.subtract(size, 0.5))
    certainty = 1 / (1 + (error / DOUBTFUL_ERROR) ** 3)
    certainty = np.where(
        np.isin(DETECTOR_POINTS, OPTIONAL), np.minimum(certainty, visibility), certainty
    )
    points = {
        name: None
        if name in OPTIONAL and visibility[POINT_INDEX[name]] < MIN_VISIBILITY
        else positions[POINT_INDEX[name]]
        for name in NAMED_POINTS
    }
    contours: dict[str, Points | None] = {
        name: spline(positions[indices], CONTOUR_POINTS[name])
        for name, indices in CONTOUR_INDICES.items()
    }
    if visibility[CONTOUR_INDICES["pharynx_wall"][:3]].mean() < 0.5:
        contours["pharynx_wall"] = None
    confidence = {
        name: float(certainty[POINT_INDEX[name]])
        for name in NAMED_POINTS
        if points[name] is not None
    }
    return Keypoints(points, contours, confidence, time)


def overall_visibility(
    error: NDArray[np.float64], visibility: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The probability that each point is drawn, from several crops or frames.

    It is 0 for a point with a very large error, except for the uvula, which ends the palate whether
    it is drawn or not.
    """
    placed = (np.median(error, axis=0) < MAX_ERROR) | np.equal(DETECTOR_POINTS, "uvula")
    return np.where(placed, np.median(visibility, axis=0), 0)


def _fix_outliers(
    positions: Points, error: NDArray[np.float64]
) -> tuple[Points, NDArray[np.float64]]:
    """Move points that lie out of order back onto their contour, and raise their errors.

    Each point is detected on its own, so nothing else keeps them in order.
    """
    positions, error = positions.copy(), error.copy()
    for indices in CONTOUR_INDICES.values():
        kept = list(indices)
        while len(kept) > 3:
            steps = np.diff(positions[kept] @ (1, 1j))
            turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
            if kept[0] == POINT_INDEX["tongue_tip"]:
                turns[0] -= EXTRA_TIP_TURN
            if turns.max() < MAX_TURN:
                break
            corner = int(turns.argmax())
            kept.remove(max(kept[corner : corner + 3], key=lambda index: error[index]))
        if len(kept) < len(indices):
            order = [indices.index(index) for index in kept]
            interpolated = [
                np.interp(range(len(indices)), order, axis) for axis in positions[kept].T
            ]
            positions[indices] = np.transpose(interpolated)
            outliers = [index for index in indices if index not in kept]
            error[outliers] = np.maximum(error[outliers], 1.2 * DOUBTFUL_ERROR)
    # An end of the tongue is no more certain than the stretch of contour that leads to it.
    tongue = CONTOUR_INDICES["tongue"]
    for half in (tongue[:6], tongue[:-7:-1]):
        error[half[0]] = max(error[half[0]], error[half].mean())
    return positions, error


def doubtful_points(track: Track) -> list[str]:
    """The names of the points that are doubtful in most frames."""
    return [
        name
        for name in NAMED_POINTS
        if np.median([frame.confidence.get(name, 1) for frame in track.frames])
        < DOUBTFUL_CONFIDENCE
    ]
