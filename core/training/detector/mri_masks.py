"""MRI clips that are labelled with three region masks, read as outlines like the others."""

from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.io import loadmat

from core.tract.curves import Points, distances_along
from core.training.detector.mri import HELD_OUT_SPEAKERS, Labels

ZOOM = 4
THIN_TIP = (0, 0.4)  # pixels of the uvula that a mask loses, in clips labelled both ways


def masked_clips(data: Path) -> list[Path]:
    """The training speakers' clips that have no outlines of their own."""
    return [
        clip
        for clip in sorted((data / "mri" / "masks").glob("*.mkv"))
        if not clip.name.startswith(HELD_OUT_SPEAKERS)
        and not (data / "mri" / "contours" / f"{clip.stem}.mat").exists()
    ]


def read_masks(clip: Path) -> dict[int, Labels]:
    frames = loadmat(clip.with_suffix(".mat"), simplify_cells=True)["masks"]
    masks = ([frame[f"mask{region}"] for region in (1, 2, 3)] for frame in frames)
    labels = {
        index: _labels(*map(_outline, regions))
        for index, regions in enumerate(masks)
        if all(np.count_nonzero(region) > 100 for region in regions)
    }
    points = np.array([(f.lower_lip, f.uvula, f.floor) for f in labels.values()])
    usual = np.linalg.norm(points - np.median(points, axis=0), axis=2).max(axis=1) < 8
    return {
        index: frame for (index, frame), keep in zip(labels.items(), usual, strict=True) if keep
    }


def _outline(mask: MatLike) -> Points:
    """Anticlockwise from the top, without the steps of the pixels."""
    large = cv2.resize(mask.astype(np.float32), None, fx=ZOOM, fy=ZOOM)
    inside = (cv2.GaussianBlur(large, (0, 0), 0.3 * ZOOM) > 0.4).astype(np.uint8)
    outlines = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return (max(outlines, key=len)[:, 0] + 0.5) / ZOOM - 0.5


def _labels(upper: Points, lower: Points, rear: Points) -> Labels:
    lower = np.roll(lower[::-1], -int(np.argmax(lower[::-1] @ (-0.1, 1))), axis=0)
    upper_lip, uvula = (upper[np.argmax(upper @ toward)] for toward in ((-0.7, 1), (0.8, 1)))
    mouth = np.linalg.norm(uvula - upper_lip)
    in_front = lower[:, 0] < upper_lip[0] + 0.15 * mouth
    lip = int(np.argmax(np.where(in_front, lower @ (-0.9, -1), -np.inf)))
    uvula = uvula + THIN_TIP
    inward = lower[lip:][distances_along(lower[lip:]) < 0.6 * mouth]
    return Labels(
        upper, lower, rear, upper_lip, lower[lip], uvula, inward[np.argmax(inward @ (0.3, 1))]
    )
