"""Where the articulators lie in a picture: pixels, x right, y down, (0, 0) at a pixel's centre."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from core.tract.curves import Points

KEYPOINTS = (
    "upper_lip",
    "lower_lip",
    "lower_teeth",
    "tongue_tip",
    "tongue_body",
    "tongue_root",
    "uvula",
    "vocal_folds",
    "chin",
    "jaw_base",
)
LANDMARKS = ("upper_teeth", "alveolar_ridge", "palate_end", "nose_tip")
CONTOURS = ("tongue", "palate", "pharynx_wall")

Facing = Literal["left", "right"]


@dataclass(frozen=True, eq=False)
class Keypoints:
    """One frame. None marks what the picture does not show; a missing name is not yet known."""

    points: Mapping[str, Points | None]
    contours: Mapping[str, Points | None]
    confidence: Mapping[str, float] = field(default_factory=dict)
    time: float = 0.0

    def moved(self, move: Callable[[Points], Points]) -> "Keypoints":
        """Transform every point and contour by `move`, which takes and returns (n, 2) arrays."""
        return replace(
            self,
            points={k: v if v is None else move(v[None])[0] for k, v in self.points.items()},
            contours={k: v if v is None else move(v) for k, v in self.contours.items()},
        )

    def overridden_by(self, other: "Keypoints") -> "Keypoints":
        """These keypoints with `other`'s in their place. A replaced point loses its confidence."""
        kept = {name: value for name, value in self.confidence.items() if name not in other.points}
        return replace(
            self,
            points={**self.points, **other.points},
            contours={**self.contours, **other.contours},
            confidence={**kept, **other.confidence},
        )

    def mouth_length(self) -> float:
        """The distance from the upper lip to the uvula or, without one, to the palate's end."""
        lip = self.points["upper_lip"]
        uvula = self.points.get("uvula")
        palate = self.contours.get("palate")
        end = palate[-1] if uvula is None and palate is not None else uvula
        assert lip is not None and end is not None
        return float(np.linalg.norm(end - lip))


@dataclass(frozen=True, eq=False)
class Track:
    """The keypoints of every frame of a picture or clip: what a points file holds."""

    width: int
    height: int
    facing: Facing
    frames: tuple[Keypoints, ...]
