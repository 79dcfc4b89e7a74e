"""One labelled training picture for the detector."""

from dataclasses import dataclass, field

import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from core.tract.curves import Points
from core.tract.detector_points import DETECTOR_POINTS

UNKNOWN_PART = 255


@dataclass(frozen=True, eq=False)
class DetectorExample:
    """A head that faces left or, where `marks` is None, a picture with no such head."""

    colours: MatLike  # (height, width, 3)
    marks: Points | None  # NaN where unknown
    parts: MatLike | None = None  # indices of PARTS, at any multiple of the size
    # 1 where a mark is visible, 0 where it is not, and NaN where that is unknown.
    shown: NDArray[np.float64] = field(default_factory=lambda: np.ones(len(DETECTOR_POINTS)))
    # Marks that are accurate enough to place the crop, but not to be training targets.
    approximate: NDArray[np.bool_] = field(
        default_factory=lambda: np.zeros(len(DETECTOR_POINTS), bool)
    )
