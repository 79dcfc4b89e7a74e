"""The detector's accuracy on labelled drawings."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from core.evaluation.detector.metrics import (
    DetectorMetrics,
    format_table,
    mean_distance,
    mean_pose,
    point_errors,
    point_of,
    tongue_of,
)
from core.tract.curves import Points
from core.tract.detector_points import detector_points_of
from core.tract.keypoints import KEYPOINTS, Keypoints, Track
from core.tract.points_file import read_points
from core.vision.postprocessing import DOUBTFUL_CONFIDENCE

MAX_GOOD_ERROR = 0.1  # as a fraction of the mouth's length
# Each drawing's detected keypoints (None if it was refused), with its labels.
DrawingResults = Sequence[tuple[Keypoints | None, Track]]


def drawing_section(results: DrawingResults, training: list[tuple[Path, Path]]) -> str:
    baseline = {}
    if tracks := [read_points(points_file) for _, points_file in training]:
        mean = mean_pose(
            _convert_coordinates(detector_points_of(t.frames[0]), t, normalise=True) for t in tracks
        )
        baseline = _drawing_metrics(
            [(mean.moved(_to_pixels(truth)), truth) for _, truth in results]
        )
    return _section("Drawings", results, baseline)


def corrupted_section(results: DrawingResults) -> str:
    return _section("Corrupted drawings", results, {})


def _section(title: str, results: DrawingResults, baseline: DetectorMetrics) -> str:
    metrics = _drawing_metrics(results)
    errors, confidence = _drawing_errors(results)
    for kind, chosen in (("Wrong", errors > MAX_GOOD_ERROR), ("Good", errors <= MAX_GOOD_ERROR)):
        flagged, count = int((confidence[chosen] < DOUBTFUL_CONFIDENCE).sum()), int(chosen.sum())
        metrics[f"{kind} points flagged as doubtful"] = f"{flagged / max(count, 1):.0%} of {count}"
    metrics["Wrong points that were not given at all"] = str(np.isinf(errors).sum())
    metrics["Drawings refused"] = str(sum(detected is None for detected, _ in results))
    return format_table(
        f"{title}: {len(results)} pictures, {len(errors)} points", metrics, baseline
    )


def _drawing_metrics(results: DrawingResults) -> DetectorMetrics:
    errors = _drawing_errors(results)[0]
    squares, tongues = [], []
    for detected, track in results:
        if detected is not None:
            truth = track.frames[0]
            names = [n for n in KEYPOINTS if point_of(truth, n) is not None]
            distances = point_errors(detected, truth, names) / track.width
            squares.append(len(KEYPOINTS) * np.square(distances[np.isfinite(distances)]).mean())
            if truth.contours.get("tongue") is not None:
                tongues.append(
                    mean_distance(tongue_of(detected), tongue_of(truth)) / truth.mouth_length()
                )
    return {
        "Median point error over mouth length": f"{np.median(errors):.1%}",
        "Points within 10%": f"{np.mean(errors <= MAX_GOOD_ERROR):.1%}",
        "Tongue contour, mean error over mouth length": f"{np.mean(tongues or np.nan):.1%}",
        "Equation 4 (the paper: 12.3%)": f"{np.mean(squares or np.nan):.2%}",
    }


def _drawing_errors(results: DrawingResults) -> Points:
    """Returns errors and confidences. An undetected point counts as wrong and not flagged."""
    rows: list[tuple[float, float]] = []
    for detected, track in results:
        detected, truth = detected or Keypoints({}, {}), track.frames[0]
        names = [name for name, point in truth.points.items() if point is not None]
        distances = point_errors(detected, truth, names) / truth.mouth_length()
        rows += zip(distances, (detected.confidence.get(name, 1) for name in names), strict=True)
    return np.array(rows).T


def _to_pixels(track: Track) -> Callable[[Points], Points]:
    return lambda points: _convert_coordinates(points, track, normalise=False)


def _convert_coordinates(points: Points, track: Track, normalise: bool) -> Points:
    """Converts pixels to fractions of the picture, with the head facing left, or back again."""
    size = np.array([track.width if track.facing == "left" else -track.width, track.height])
    corner = np.array([0 if track.facing == "left" else track.width, 0])
    return (points - corner) / size if normalise else points * size + corner
