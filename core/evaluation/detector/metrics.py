"""Metrics that the detector's reports share, and the table that shows them."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.tract.curves import Points, at_fractions, nearest, resample
from core.tract.detector_points import DETECTOR_POINTS, POINT_INDEX, detector_points_of
from core.tract.keypoints import Keypoints
from core.vision.postprocessing import to_keypoints

MRI_POINTS = ("upper_lip", "lower_lip", "uvula")  # the keypoints that MRI labels give directly
MRI_POINT_INDICES = [POINT_INDEX[name] for name in MRI_POINTS]
DetectorMetrics = dict[str, str]  # each metric's formatted value, by its name


def mean_pose(marks: Iterable[Points]) -> Keypoints:
    ones = np.ones(len(DETECTOR_POINTS))
    return to_keypoints(np.nanmean(list(marks), axis=0), ones, ones, (10**6, 10**6))


def point_of(frame: Keypoints, name: str) -> Points | None:
    if name == "tongue_body" and name not in frame.points and "tongue" in frame.contours:
        return at_fractions(tongue_of(frame), 0.5)
    return frame.points.get(name)


def point_errors(detected: Keypoints, truth: Keypoints, names: Sequence[str]) -> Points:
    """Returns each named point's error in pixels, or infinity if either side lacks the point."""
    pairs = ((point_of(detected, name), point_of(truth, name)) for name in names)
    return np.array([np.inf if a is None or b is None else np.linalg.norm(a - b) for a, b in pairs])


def tongue_of(frame: Keypoints) -> Points:
    return np.asarray(frame.contours["tongue"])


def mean_distance(points: Points, curve: Points) -> float:
    return float(np.linalg.norm(nearest(points, curve)[0] - points, axis=1).mean())


def lip_gap(frame: Keypoints) -> float:
    return float(np.linalg.norm(np.diff(detector_points_of(frame)[MRI_POINT_INDICES[:2]], axis=0)))


def palate_gap(frame: Keypoints) -> float:
    """Returns the least distance from the front of the tongue to the palate."""
    tongue = resample(tongue_of(frame), 33)[:20]
    roof = np.asarray(frame.contours["palate"])
    return float(np.linalg.norm(nearest(tongue, roof)[0] - tongue, axis=1).min())


def format_table(title: str, metrics: DetectorMetrics, baseline: DetectorMetrics) -> str:
    lines = [f"{title:52}{'detector':>12}{'mean pose':>12}"]
    lines += [
        f"  {name:50}{value:>12}{baseline.get(name, ''):>12}" for name, value in metrics.items()
    ]
    return "\n".join(line.rstrip() for line in lines)
