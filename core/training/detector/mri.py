"""Labelled MRI clips, and the keypoints that their three outlines imply.

The labels give the lips, the uvula and the floor of the mouth. The other keypoints follow by
geometry, in fractions of the clip's mouth length. Teeth do not show in MRI, so they are put where
teeth usually are.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.io import loadmat

from core.tract.curves import Points, distances_along, resample
from core.tract.detector_points import SEGMENTATION_CLASSES
from core.tract.keypoints import Keypoints

HELD_OUT_SPEAKERS = ("F2", "M3")
OUTLIER_DISTANCE = 10  # pixels from the clip's median beyond which a label is taken as a mistake
OUTLINES = ("contour1", "contour2", "contour3")
POINTS = ("UL", "LL", "VEL", "AVR")
PART_ZOOM = 2


@dataclass(frozen=True, eq=False)
class MriLabels:
    """One frame's outlines (upper jaw, lower jaw with tongue, rear wall) and its four points."""

    upper: Points
    lower: Points
    rear: Points
    upper_lip: Points
    lower_lip: Points
    uvula: Points
    floor: Points


def labelled_clips(data: Path, held_out: bool) -> list[Path]:
    clips = sorted((data / "mri" / "contours").glob("*.avi"))
    return [clip for clip in clips if clip.name.startswith(HELD_OUT_SPEAKERS) == held_out]


def read_labels(clip: Path) -> dict[int, MriLabels]:
    """Returns the labels by frame index, without frames whose labels are missing or outliers."""
    frames = {
        index: [np.asarray(frame[name], float) - 1 for name in OUTLINES + POINTS]
        for index, frame in enumerate(
            loadmat(clip.with_suffix(".mat"), simplify_cells=True)["annotation"]
        )
        if all(np.size(frame[name]) > 20 for name in OUTLINES)
        and all(np.shape(frame[name]) == (2,) for name in POINTS)
    }
    median = np.median([frame[3:] for frame in frames.values()], axis=0)
    for frame in frames.values():
        # The floor point only shows where to look for the tongue, so the median will do.
        if np.linalg.norm(frame[6] - median[3]) > OUTLIER_DISTANCE:
            frame[6] = median[3]
    return {
        index: MriLabels(*map(_resample_oriented, frame[:3], (False, True, False)), *frame[3:])
        for index, frame in frames.items()
        if np.linalg.norm(frame[3:6] - median[:3], axis=1).max() <= OUTLIER_DISTANCE
    }


def implied_keypoints(labels: dict[int, MriLabels]) -> dict[int, Keypoints]:
    frames = labels.values()
    lip, lower_lip, uvula = np.median([(f.upper_lip, f.lower_lip, f.uvula) for f in frames], axis=0)
    mouth = float(np.linalg.norm(uvula - lip))
    top = np.median([_span(f.upper, f.upper_lip, f.uvula)[:, 1].min() for f in frames])
    jaw = np.median([f.lower[_chin_corner(f, mouth)] for f in frames], axis=0)
    teeth_offset = lower_lip + np.array([0.15, 0.02]) * mouth - jaw
    return {
        index: _frame_keypoints(frame, lip, top, teeth_offset, mouth)
        for index, frame in labels.items()
    }


def part_map(labels: MriLabels, keypoints: Keypoints, size: tuple[int, ...]) -> MatLike:
    parts = np.zeros((size[0] * PART_ZOOM, size[1] * PART_ZOOM), np.uint8)

    def fill(outline: Points, part: str) -> None:
        corners = np.round(((outline + 0.5) * PART_ZOOM - 0.5) * 8).astype(np.int32)
        cv2.fillPoly(parts, [corners], (SEGMENTATION_CLASSES.index(part),), shift=3)

    root, hinge = keypoints.points["tongue_root"], keypoints.points["palate_end"]
    assert root is not None and hinge is not None
    fill(labels.upper, "head")
    fill(labels.rear, "head")
    fill(labels.lower, "jaw")
    fill(_span(labels.lower, labels.floor, root), "tongue")
    start, tip = _nearest_index(labels.upper, hinge), _nearest_index(labels.upper, labels.uvula)
    fill(labels.upper[start : 2 * tip - start + 1], "soft_palate")
    return parts


def _frame_keypoints(
    frame: MriLabels, lip: Points, top: float, teeth_offset: Points, mouth: float
) -> Keypoints:
    roof = _span(frame.upper, frame.upper_lip, frame.uvula)
    gum, ridge, hinge = (
        int(np.argmax(roof[:, 0] > lip[0] + s * mouth)) for s in (0.19, 0.27, 0.68)
    )
    face = frame.upper[: _nearest_index(frame.upper, frame.upper_lip) + 1]
    corner = _chin_corner(frame, mouth)
    neck = frame.lower[: corner + 1]
    across = (neck[-1] - neck[0])[::-1] * (-1, 1)
    tongue = _tongue_contour(frame, top + 0.68 * mouth, mouth)
    throat = frame.lower[_nearest_index(frame.lower, tongue[-1]) :]
    wall = frame.rear[: int(np.argmax(frame.rear[:, 1]))]
    levels = top + np.linspace(0, 0.7, 8) * mouth
    along = distances_along(frame.lower)
    points = {
        "upper_lip": frame.upper_lip,
        "lower_lip": frame.lower_lip,
        "lower_teeth": frame.lower[corner] + teeth_offset,
        "tongue_tip": tongue[0],
        "tongue_root": tongue[-1],
        "uvula": frame.uvula,
        "vocal_folds": throat[np.abs(throat[:, 1] - top - 1.05 * mouth).argmin()]
        + (0.03 * mouth, 0),
        "chin": frame.lower[np.searchsorted(along, along[corner] + 0.08 * mouth)],
        "jaw_base": neck[np.argmax(neck @ across)],
        "upper_teeth": np.array(
            [lip[0] + 0.13 * mouth, (lip[1] + roof[gum, 1]) / 2 + 0.04 * mouth]
        ),
        "alveolar_ridge": roof[ridge],
        "palate_end": roof[hinge],
        "nose_tip": face[np.argmin(face[:, 0])],
    }
    contours = {
        "tongue": tongue,
        "palate": roof[gum:],
        "pharynx_wall": wall[np.abs(wall[:, 1] - levels[:, None]).argmin(axis=1)],
    }
    return Keypoints(points, contours)


def _tongue_contour(frame: MriLabels, lowest: float, mouth: float) -> Points:
    """Returns the contour from the tongue's tip to the vallecula, or down to the level `lowest`.

    The tip is taken to be the point that lies furthest forward and up.
    """
    contour = frame.lower[_nearest_index(frame.lower, frame.floor) :]
    front = contour[distances_along(contour) < 0.65 * mouth]
    contour = contour[np.argmin(front @ (1, 0.55)) :]
    behind = distances_along(contour) > 0.7 * mouth
    deepest = np.maximum.accumulate(np.where(behind, contour[:, 1], -np.inf))
    turned = (contour[:, 1] < deepest - 0.02 * mouth) & (deepest > lowest - 0.25 * mouth)
    end = int(np.argmax(behind & (turned | (contour[:, 1] > lowest)))) or len(contour) - 1
    return contour[: int(np.argmax(deepest[: end + 1])) + 1]


def _chin_corner(frame: MriLabels, mouth: float) -> int:
    outside = frame.lower[: _nearest_index(frame.lower, frame.lower_lip) + 1]
    near = np.linalg.norm(outside - frame.lower_lip, axis=1) < 0.65 * mouth
    return int(np.argmax(np.where(near, outside @ (-1, 0.8), -np.inf)))


def _resample_oriented(outline: Points, make_clockwise: bool) -> Points:
    """Resamples an outline densely in a fixed direction, since some were traced in reverse."""
    clockwise = cv2.contourArea(outline.astype(np.float32), oriented=True) > 0
    outline = outline if clockwise == make_clockwise else outline[::-1]
    return resample(outline, round(4 * distances_along(outline)[-1]))


def _nearest_index(outline: Points, point: Points) -> int:
    return int(np.linalg.norm(outline - point, axis=1).argmin())


def _span(outline: Points, start: Points, end: Points) -> Points:
    return outline[_nearest_index(outline, start) : _nearest_index(outline, end) + 1]
