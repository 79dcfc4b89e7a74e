"""What an artist decided about one pointer of a label."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.rigging.selection import PixelPoint, as_path
from core.tract.curves import Points
from core.tract.mapping import Affine

# "head" stands for all that keeps still.
FollowedPart = Literal[
    "head", "soft_palate", "tongue", "larynx", "jaw", "lower_teeth", "upper_lip", "lower_lip"
]


@dataclass(frozen=True)
class PointerChoice:
    """The pointer is known by where it is drawn, so the choice outlasts a new cut."""

    start: PixelPoint
    end: PixelPoint
    tip: PixelPoint | None = None  # where it should point, if not where it was drawn
    part: FollowedPart | None = None  # None: the part that its tip lies on

    @classmethod
    def between(cls, start: Points, end: Points) -> "PointerChoice":
        first, last = as_path([start, end])
        return cls(first, last)

    def moved(self, place: Affine) -> "PointerChoice":
        start, end, tip = as_path(place(np.array([self.start, self.end, self.tip or self.end])))
        return replace(self, start=start, end=end, tip=self.tip and tip)
