"""Run the detector on crops, and map its points back to the pixels of the pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from cv2.typing import MatLike
from numpy.typing import NDArray

from core.networks.detector import Detector, DetectorOutput
from core.networks.weights import load_weights
from core.runtime.device import choose_device
from core.runtime.folders import RESOURCES
from core.tract.curves import Points
from core.tract.detector_points import CONTOUR_INDICES, POINT_INDEX
from core.vision.crop import CROP_MOUTH_LENGTH, MouthCrop

WEIGHTS = RESOURCES / "weights" / "detector.safetensors"
# What any picture of a mouth has: the lips, the front of the tongue and the hard palate.
ESSENTIAL_POINTS = [
    POINT_INDEX["upper_lip"],
    POINT_INDEX["lower_lip"],
    *CONTOUR_INDICES["tongue"][:12:2],
    *CONTOUR_INDICES["palate"][1:7],
]


@dataclass(frozen=True, eq=False)
class PointDetections:
    """The detector's results. Each array has a row for each picture and a column for each point."""

    places: Points  # x and y in the picture's pixels
    error: NDArray[np.float64]  # the predicted error, in mouth lengths
    visibility: NDArray[np.float64]  # the probability that the point is drawn
    heatmap_mass: NDArray[np.float64]  # the sum of the point's heatmap, capped at 1

    def __getitem__(self, rows: int | NDArray[np.intp]) -> "PointDetections":
        return PointDetections(*(getattr(self, field.name)[rows] for field in fields(self)))

    def score(self) -> NDArray[np.float64]:
        """How clearly each picture shows a mouth, from 0 to 1."""
        sharp = 1 / (1 + (self.error / 0.06) ** 2)
        return (self.heatmap_mass * sharp)[..., ESSENTIAL_POINTS].mean(axis=-1)

    def best_with(self, other: "PointDetections") -> "PointDetections":
        """For each picture, whichever of the two detections has the higher score."""
        count = len(self.places)
        rows = np.arange(count) + count * (other.score() > self.score())
        return concatenate_detections([self, other])[rows]


def concatenate_detections(detections: Sequence[PointDetections]) -> PointDetections:
    columns = (
        [getattr(part, field.name) for part in detections] for field in fields(PointDetections)
    )
    return PointDetections(*map(np.concatenate, columns))


def load_detector(device: str = "auto", weights: Path | None = None) -> Detector:
    path = weights or WEIGHTS
    return _load_cached(device, path, path.stat().st_mtime_ns if path.exists() else 0)


def run_detector(model: Detector, crops: Sequence[MatLike]) -> DetectorOutput:
    pictures = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2)
    with torch.inference_mode():
        return DetectorOutput(*(part.cpu() for part in model(pictures.to(model.judges.device))))


def detect_points(model: Detector, views: Sequence[tuple[MatLike, MouthCrop]]) -> PointDetections:
    found = run_detector(model, [crop.cut(colours) for colours, crop in views])
    positions = found.places.double().numpy()
    return PointDetections(
        np.concatenate(
            [
                cv2.transform(p[None], c.to_picture())
                for p, (_, c) in zip(positions, views, strict=True)
            ]
        ),
        # `astype` copies. Keeping torch's own small blocks for each frame would fragment the heap.
        found.log_error.exp().numpy().astype(float) / CROP_MOUTH_LENGTH,
        found.shown.sigmoid().numpy().astype(float),
        found.log_maps.exp().sum((2, 3)).clamp(max=1).numpy().astype(float),
    )


@cache
def _load_cached(device: str, path: Path, modified: int) -> Detector:
    """Load the weights. `modified` is the file's time, so that a new file is read again."""
    model = Detector()
    load_weights(model, path)
    return model.eval().to(choose_device(device))
