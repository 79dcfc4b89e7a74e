"""The detector's accuracy on labelled MRI."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.evaluation.detector.corrections import correction_metrics
from core.evaluation.detector.metrics import (
    MRI_POINT_INDICES,
    MRI_POINTS,
    DetectorMetrics,
    format_table,
    lip_gap,
    mean_distance,
    mean_pose,
    palate_gap,
    point_errors,
    tongue_of,
)
from core.tract.curves import resample
from core.tract.detector_points import detector_points_of
from core.tract.keypoints import KEYPOINTS, Keypoints, Track
from core.training.detector import mri


@dataclass(frozen=True)
class ScanResult:
    detected: Track
    labels: dict[int, mri.MriLabels]
    truth: dict[int, Keypoints]


def scan_section(scans: list[ScanResult], training: list[Path]) -> str:
    frames = [f for clip in training for f in mri.implied_keypoints(mri.read_labels(clip)).values()]
    baseline = {}
    if frames:
        mean = mean_pose(detector_points_of(frame) for frame in frames)
        baseline = _scan_metrics(
            [
                replace(s, detected=replace(s.detected, frames=(mean,) * len(s.detected.frames)))
                for s in scans
            ]
        )
    count = sum(len(scan.labels) for scan in scans)
    title = f"MRI: {', '.join(mri.HELD_OUT_SPEAKERS)}; {len(scans)} clips, {count} frames"
    metrics = _scan_metrics(scans) | {
        "The labels' own jitter, over the width": _label_jitter(scans)
    }
    clips = [(scan.detected, scan.truth) for scan in scans]
    metrics |= correction_metrics("Ten keypoints", clips, KEYPOINTS)
    return format_table(
        title, metrics | correction_metrics("Lips and uvula", clips, MRI_POINTS), baseline
    )


def _label_jitter(scans: list[ScanResult]) -> str:
    """Estimates one label's error from its distance to the midpoint of its neighbours in time.

    Real movement adds to that distance, so this is an upper bound.
    """
    differences = [
        np.diff(
            [detector_points_of(scan.truth[j])[MRI_POINT_INDICES] for j in (i - 1, i, i + 1)],
            2,
            axis=0,
        )
        / scan.detected.width
        for scan in scans
        for i in scan.truth
        if i - 1 in scan.truth and i + 1 in scan.truth
    ]
    return f"{np.linalg.norm(differences, axis=-1).mean() / 6**0.5:.2%}" if differences else "-"


def _scan_metrics(scans: list[ScanResult]) -> DetectorMetrics:
    rows = [
        (s.detected.frames[i], s.truth[i], s.labels[i], s.detected.width)
        for s in scans
        for i in s.truth
    ]
    labelled = np.mean(
        [point_errors(detected, truth, MRI_POINTS) / width for detected, truth, _, width in rows]
    )
    squares = [
        np.square(point_errors(f, truth, KEYPOINTS) / width).sum() for f, truth, _, width in rows
    ]
    to_outline = np.mean(
        [mean_distance(tongue_of(detected), labels.lower) for detected, _, labels, _ in rows]
    )
    from_outline = np.mean(
        [
            mean_distance(resample(tongue_of(truth), 33), tongue_of(detected))
            for detected, truth, *_ in rows
        ]
    )

    def correlation(measure: Callable[[Keypoints], float]) -> str:
        series = [np.array([(measure(s.detected.frames[i]), measure(s.truth[i])) for i in s.truth])
                  for s in scans]  # fmt: skip
        if min(pairs.std(axis=0).min() for pairs in series) < 1e-9:
            return "-"
        return f"{np.mean([np.corrcoef(pairs.T)[0, 1] for pairs in series]):.2f}"

    return {
        "Lips and uvula, mean error over the width": f"{labelled:.2%}",
        "Tongue contour to the labelled outline": f"{to_outline:.2f} px",
        "Labelled tongue to the contour": f"{from_outline:.2f} px",
        "Lip gap, mean correlation in a clip": correlation(lip_gap),
        "Tongue-to-palate gap, mean correlation in a clip": correlation(palate_gap),
        "Equation 4 (the paper: 12.3%)": f"{np.mean(squares):.2%}",
    }
