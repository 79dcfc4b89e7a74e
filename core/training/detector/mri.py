"""Labelled MRI clips, with the keypoints that their three outlines imply.

The labels give the lips, the uvula and the floor of the mouth. The rest follows by geometry, in
shares of the clip's mouth length. Teeth do not show in MRI: they are put where teeth usually are.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.io import loadmat

from core.tract.curves import Points, distances_along, resample
from core.tract.keypoints import Keypoints
from core.tract.marks import PARTS

HELD_OUT_SPEAKERS = ("F2", "M3")
STRAY = 10  # pixels from the clip's median at which a labelled point is a slip of the hand
OUTLINES = ("contour1", "contour2", "contour3")
POINTS = ("UL", "LL", "VEL", "AVR")
PART_ZOOM = 2


@dataclass(frozen=True, eq=False)
class Labels:
    """One frame: the outlines of upper jaw, lower jaw with tongue, and rear wall, and 4 points."""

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


def read_labels(clip: Path) -> dict[int, Labels]:
    """By frame index, without the frames whose labels are missing or stray."""
    frames = {
        index: [np.asarray(frame[name], float) - 1 for name in OUTLINES + POINTS]
        for index, frame in enumerate(
            loadmat(clip.with_suffix(".mat"), simplify_cells=True)["annotation"]
        )
        if all(np.size(frame[name]) > 20 for name in OUTLINES)
        and all(np.shape(frame[name]) == (2,) for name in POINTS)
    }
    usual = np.median([frame[3:] for frame in frames.values()], axis=0)
    for frame in frames.values():
        if np.linalg.norm(frame[6] - usual[3]) > STRAY:  # the floor only shows where to look
            frame[6] = usual[3]
    return {
        index: Labels(*map(_dense, frame[:3], (False, True, False)), *frame[3:])
        for index, frame in frames.items()
        if np.linalg.norm(frame[3:6] - usual[:3], axis=1).max() <= STRAY
    }


def implied_keypoints(labels: dict[int, Labels]) -> dict[int, Keypoints]:
    frames = labels.values()
    lip, lower_lip, uvula = np.median([(f.upper_lip, f.lower_lip, f.uvula) for f in frames], axis=0)
    mouth = float(np.linalg.norm(uvula - lip))
    top = np.median([_span(f.upper, f.upper_lip, f.uvula)[:, 1].min() for f in frames])
    jaw = np.median([f.lower[_chin_corner(f, mouth)] for f in frames], axis=0)
    bite = lower_lip + np.array([0.15, 0.02]) * mouth - jaw
    return {index: _keypoints(frame, lip, top, bite, mouth) for index, frame in labels.items()}


def part_map(labels: Labels, keypoints: Keypoints, size: tuple[int, ...]) -> MatLike:
    parts = np.zeros((size[0] * PART_ZOOM, size[1] * PART_ZOOM), np.uint8)

    def fill(outline: Points, part: str) -> None:
        corners = np.round(((outline + 0.5) * PART_ZOOM - 0.5) * 8).astype(np.int32)
        cv2.fillPoly(parts, [corners], (PARTS.index(part),), shift=3)

    root, hinge = keypoints.points["tongue_root"], keypoints.points["palate_end"]
    assert root is not None and hinge is not None
    fill(labels.upper, "head")
    fill(labels.rear, "head")
    fill(labels.lower, "jaw")
    fill(_span(labels.lower, labels.floor, root), "tongue")
    start, tip = _index(labels.upper, hinge), _index(labels.upper, labels.uvula)
    fill(labels.upper[start : 2 * tip - start + 1], "soft_palate")
    return parts


def _keypoints(frame: Labels, lip: Points, top: float, bite: Points, mouth: float) -> Keypoints:
    roof = _span(frame.upper, frame.upper_lip, frame.uvula)
    gum, ridge, hinge = (
        int(np.argmax(roof[:, 0] > lip[0] + s * mouth)) for s in (0.19, 0.27, 0.68)
    )
    face = frame.upper[: _index(frame.upper, frame.upper_lip) + 1]
    corner = _chin_corner(frame, mouth)
    neck = frame.lower[: corner + 1]
    across = (neck[-1] - neck[0])[::-1] * (-1, 1)
    tongue = _tongue(frame, top + 0.68 * mouth, mouth)
    throat = frame.lower[_index(frame.lower, tongue[-1]) :]
    wall = frame.rear[: int(np.argmax(frame.rear[:, 1]))]
    levels = top + np.linspace(0, 0.7, 8) * mouth
    along = distances_along(frame.lower)
    points = {
        "upper_lip": frame.upper_lip,
        "lower_lip": frame.lower_lip,
        "lower_teeth": frame.lower[corner] + bite,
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


def _tongue(frame: Labels, lowest: float, mouth: float) -> Points:
    """From the apex, which points forward and up, to the pit at the epiglottis or to `lowest`."""
    onward = frame.lower[_index(frame.lower, frame.floor) :]
    front = onward[distances_along(onward) < 0.65 * mouth]
    onward = onward[np.argmin(front @ (1, 0.55)) :]
    behind = distances_along(onward) > 0.7 * mouth
    deepest = np.maximum.accumulate(np.where(behind, onward[:, 1], -np.inf))
    turned = (onward[:, 1] < deepest - 0.02 * mouth) & (deepest > lowest - 0.25 * mouth)
    end = int(np.argmax(behind & (turned | (onward[:, 1] > lowest)))) or len(onward) - 1
    return onward[: int(np.argmax(deepest[: end + 1])) + 1]


def _chin_corner(frame: Labels, mouth: float) -> int:
    outside = frame.lower[: _index(frame.lower, frame.lower_lip) + 1]
    near = np.linalg.norm(outside - frame.lower_lip, axis=1) < 0.65 * mouth
    return int(np.argmax(np.where(near, outside @ (-1, 0.8), -np.inf)))


def _dense(outline: Points, wanted_clockwise: bool) -> Points:
    """Some outlines were traced the other way round."""
    clockwise = cv2.contourArea(outline.astype(np.float32), oriented=True) > 0
    outline = outline if clockwise == wanted_clockwise else outline[::-1]
    return resample(outline, round(4 * distances_along(outline)[-1]))


def _index(outline: Points, point: Points) -> int:
    return int(np.linalg.norm(outline - point, axis=1).argmin())


def _span(outline: Points, start: Points, end: Points) -> Points:
    return outline[_index(outline, start) : _index(outline, end) + 1]
