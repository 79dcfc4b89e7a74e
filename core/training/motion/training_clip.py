"""A clip prepared for training: its moving region at 256x256, with its control points."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class TrainingClipKind(IntEnum):
    """What a clip shows, which decides how it may be augmented."""

    SCAN = 0
    DRAWING = 1
    SYNTHETIC_SCAN = 2  # augmentation must still add a scanner's blur and noise


@dataclass(frozen=True, eq=False)
class TrainingClip:
    frames: NDArray[np.uint8]  # (n, 256, 256, 3), BGR
    control_points: NDArray[np.float32]  # (n, points, 2), from -1 to 1
    kind: TrainingClipKind
