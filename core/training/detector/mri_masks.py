"""Reads MRI clips that are labelled with three region masks, and converts those to outlines."""

from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.io import loadmat

from core.tract.curves import Points, distances_along
from core.training.detector.mri import HELD_OUT_SPEAKERS, MriLabels

ZOOM = 4
UVULA_OFFSET = (0, 0.4)  # pixels of the uvula that a mask misses, by clips labelled both ways


def masked_clips(data: Path) -> list[Path]:
    """Returns the training speakers' clips that have masks but no outlines."""
    return [
        clip
        for clip in sorted((data / "mri" / "masks").glob("*.mkv"))
        if not clip.name.startswith(HELD_OUT_SPEAKERS)
        and not (data / "mri" / "contours" / f"{clip.stem}.mat").exists()
    ]


def read_masks(clip: Path) -> dict[int, MriLabels]:
    frames = loadmat(clip.with_suffix(".mat"), simplify_cells=True)["masks"]
    masks = ([frame[f"mask{region}"] for region in (1, 2, 3)] for frame in frames)
    labels = {
        index: _labels_from_outlines(*map(_outline, regions))
        for index, regions in enumerate(masks)
        if all(np.count_nonzero(region) > 100 for region in regions)
    }
    points = np.array([(f.lower_lip, f.uvula, f.floor) for f in labels.values()])
    inliers = np.linalg.norm(points - np.median(points, axis=0), axis=2).max(axis=1) < 8
    return {
        index: frame for (index, frame), keep in zip(labels.items(), inliers, strict=True) if keep
    }


def _outline(mask: MatLike) -> Points:
    """Returns the mask's smoothed outline, anticlockwise from the top."""
    large = cv2.resize(mask.astype(np.float32), None, fx=ZOOM, fy=ZOOM)
    inside = (cv2.GaussianBlur(large, (0, 0), 0.3 * ZOOM) > 0.4).astype(np.uint8)
    outlines = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return (max(outlines, key=len)[:, 0] + 0.5) / ZOOM - 0.5


def _labels_from_outlines(upper: Points, lower: Points, rear: Points) -> MriLabels:
    lower = np.roll(lower[::-1], -int(np.argmax(lower[::-1] @ (-0.1, 1))), axis=0)
    upper_lip, uvula = (upper[np.argmax(upper @ toward)] for toward in ((-0.7, 1), (0.8, 1)))
    mouth = np.linalg.norm(uvula - upper_lip)
    in_front = lower[:, 0] < upper_lip[0] + 0.15 * mouth
    lip = int(np.argmax(np.where(in_front, lower @ (-0.9, -1), -np.inf)))
    uvula = uvula + UVULA_OFFSET
    inward = lower[lip:][distances_along(lower[lip:]) < 0.6 * mouth]
    return MriLabels(
        upper, lower, rear, upper_lip, lower[lip], uvula, inward[np.argmax(inward @ (0.3, 1))]
    )
