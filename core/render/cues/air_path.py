"""The paths that air follows through one pose of a head. The cues are placed along them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.phonetics.places import places_in
from core.tract.constriction import tongue_boundary
from core.tract.curves import Points, distances_along, gaussian_smooth, nearest
from core.tract.head import TractShape

BEYOND_LIPS = 17.0  # millimetres that the air is followed beyond the lips
THROAT_WIDTH = 12.0
# The points of the tongue, counted from the tip, that make a sound at each place.
_TIP, _BLADE, _BACK = slice(0, 7), slice(0, 13), slice(12, 27)
_TONGUE_PLACES = {
    "dental": _TIP,
    "alveolar": _TIP,
    "postalveolar": _BLADE,
    "retroflex": _BLADE,
    "alveolopalatal": slice(3, 12),
    "palatal": slice(10, 19),
    "velar": _BACK,
    "uvular": slice(19, 30),
    "pharyngeal": slice(27, 38),
}


@dataclass(frozen=True, eq=False)
class AirPath:
    """A path of the air. Each row of `samples` holds x, y and the airway's width there."""

    samples: NDArray[np.float64]

    @cached_property
    def along(self) -> NDArray[np.float64]:
        return distances_along(self.samples[:, :2])

    @property
    def length(self) -> float:
        return float(self.along[-1])

    def at(self, distance: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the samples at these distances from the start, along a new last axis."""
        return np.stack([np.interp(distance, self.along, row) for row in self.samples.T], -1)

    def reversed(self) -> "AirPath":
        return AirPath(self.samples[::-1])

    def distance_to(self, point: Points) -> float:
        index = nearest(point[None], self.samples[:, :2])[1][0]
        return float(np.interp(index, np.arange(len(self.along)), self.along))


class AirwayGeometry:
    """The air paths and constrictions of a shape that faces left and is in millimetres."""

    def __init__(self, shape: TractShape) -> None:
        self.shape, self.points = shape, shape.points
        self.lips = (self.points["upper_lip"] + self.points["lower_lip"]) / 2
        above = nearest(shape.tongue, tongue_boundary(shape.roof, shape.wall))[0]
        self._gaps = np.hypot(*(above - shape.tongue).T)
        self.midline = np.column_stack([(above + shape.tongue) / 2, self._gaps])

    def constrictions(self, place: str) -> list[tuple[Points, float]]:
        """Return the position and gap of each constriction for this place of articulation."""
        return [self._constriction(each) for each in places_in(place)]

    def _constriction(self, place: str) -> tuple[Points, float]:
        points, shape = self.points, self.shape
        if part := _TONGUE_PLACES.get(place):
            gaps = self._gaps[part]
            weights = np.exp(gaps.min() - gaps) ** 2
            return weights @ self.midline[part, :2] / weights.sum(), float(gaps.min())
        if place in ("labiodental", "glottal"):
            return points["vocal_folds" if place == "glottal" else "upper_teeth"], 0
        first, second = {
            "bilabial": (points["upper_lip"], points["lower_lip"]),
            "linguolabial": (points["upper_lip"], shape.tongue[0]),
            "epiglottal": (shape.epiglottis, nearest(shape.epiglottis[None], shape.wall)[0][0]),
        }[place]
        return (first + second) / 2, float(np.linalg.norm(first - second))

    @cached_property
    def lateral_split(self) -> int:
        """The point of the tongue above which the air divides, behind a lateral's contact."""
        return int(np.clip(self._gaps[:28].argmin() + 7, 12, 30))

    @cached_property
    def mouth(self) -> AirPath:
        """The path from the windpipe to beyond the lips."""
        upper, lower = self.points["upper_teeth"], self.points["lower_teeth"]
        teeth = (upper + lower) / 2
        width = max(float(lower[1] - upper[1]), 2)
        front = [(*teeth, width), (upper[0] - 1, max(upper[1] + 1, teeth[1]), width)]
        over = self._above_throat(self.midline[34::-2])
        if self.shape.tongue[0, 0] < teeth[0] + 1.5:  # the tip is at the teeth or between them
            front = []
        lip_gap = max(float(self.points["lower_lip"][1] - self.points["upper_lip"][1]), 2)
        out = [(self.lips[0] - x, self.lips[1], lip_gap + 0.7 * x) for x in (0, 4, 9, BEYOND_LIPS)]
        behind = gaussian_smooth(np.vstack([self._throat, over]), 1.0)
        return AirPath(np.vstack([behind, *front, *out]))

    @cached_property
    def nose(self) -> AirPath:
        """The path from the windpipe, behind the soft palate, to beyond the nostril."""
        nasal, wall = self.shape.nasal, self.shape.wall
        below = self._above_throat(self.midline[34:20:-2])
        below = below[below[:, 1] > self.points["uvula"][1] + 14]
        x, y = self.points["uvula"]
        port = ((x + np.interp(y, wall[:, 1], wall[:, 0])) / 2 + 1, y, 8)
        nasal = nasal[nasal[:, 1] < y - 6][::2]
        inside = np.column_stack([nasal, np.full(len(nasal), 8)])
        end = (*self.shape.nasal[-1], 8)
        return AirPath(
            gaussian_smooth(np.vstack([self._throat, below, port, inside[:-1], end]), 0.8)
        )

    def _above_throat(self, samples: NDArray[np.float64]) -> NDArray[np.float64]:
        """Drop the samples that lie below the top of `_throat`, in front of the epiglottis."""
        too_low = (samples[:, 1] > self._throat[-1, 1] - 3) & (np.arange(len(samples)) < 8)
        return samples[~too_low]

    @cached_property
    def _throat(self) -> NDArray[np.float64]:
        """The samples up through the larynx and behind the epiglottis."""
        folds, tip, wall = self.points["vocal_folds"], self.shape.epiglottis, self.shape.wall
        level = min(tip[1] + 6, folds[1] - 12)
        back = np.interp(level, wall[:, 1], wall[:, 0])
        behind = np.array([min(tip[0] + 6, (tip[0] + back) / 2), level])
        points = [folds + np.array([1.5, 13]), folds + np.array([0.6, 6]), folds]
        points += [folds + share * (behind - folds) * (share**0.2, 1) for share in (0.3, 0.65, 1)]
        points += [behind - (0, 5), behind - (0, 9)]
        return np.column_stack([points, np.full(len(points), THROAT_WIDTH)])
