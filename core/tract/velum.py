"""How the soft palate moves in one head, whether it was drawn up or down."""

from functools import lru_cache

import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.curves import Points, gaps, resample, smoothstep, unit

# The directions of lift to try, back and up. The first follows the levator muscle.
_SLOPES = np.radians([35, 26, 17, 8, 0])
_PRESS = 1.3  # overlap with the wall, so that it seals along a stretch, not at a point
_OPEN_PORT = 5.5  # millimetres: the velopharyngeal port when fully open
_LEAST_TRAVEL = 7.0
_LIFTS = np.arange(-14, 23, 2.0)


class Velum:
    """The soft palate of one head.

    `drawn` runs along the oral side to the index `uvula`, and back along the nasal side. `skirt`
    closes that outline at the hinge.
    """

    def __init__(self, anatomy: Anatomy) -> None:
        self.drawn = np.vstack([anatomy.velum, anatomy.velum_back[1:]])
        self.uvula = len(anatomy.velum) - 1
        self.outline = lru_cache(4)(self._outline)  # most frames have it raised
        self.skirt = self.drawn[-1] + np.outer([0.3, 0.7], self.drawn[0] - self.drawn[-1])
        self._wall = resample(anatomy.wall[anatomy.wall[:, 1] < anatomy.velum[-1, 1] + 30], 24)
        self._overlap = (0.0 if anatomy.line_width else 0.4) if anatomy.has_wall else np.inf
        hinge, tip = anatomy.velum[0], anatomy.velum[-1]
        along = (self.drawn - hinge) @ unit(tip - hinge) / np.linalg.norm(tip - hinge)
        start = max(hinge[0], self.drawn[-1, 0])
        weights = smoothstep(-0.1, 1.6, along) / 0.72 * smoothstep(1, 10, self.drawn[:, 0] - start)
        # With no nasal cavity drawn it has nothing to open, and stays as it was drawn.
        self._raised = self._lowered = np.zeros_like(self.drawn)
        if anatomy.has_nose:
            self._raised, self._lowered = self._travel(
                weights, anatomy.line_width, anatomy.has_wall
            )

    def _travel(self, weights: Points, line_width: float, has_wall: bool) -> tuple[Points, Points]:
        """The moves that close and open the port, in the steepest direction that makes no hump."""
        for slope in _SLOPES:
            move = np.outer(weights, (np.cos(slope), -np.sin(slope)))
            lifted = self.drawn[::2] + _LIFTS[:, None, None] * move[::2]
            ports = gaps(lifted.reshape(-1, 2), self._wall)[0].reshape(len(_LIFTS), -1).min(axis=1)
            ports = np.minimum.accumulate(ports)
            raised, lowered = np.interp([_PRESS, -_OPEN_PORT - line_width], -ports, _LIFTS)
            raised = raised if has_wall else min(raised, _LEAST_TRAVEL / 2)
            oral_side = np.s_[: self.uvula + 1, 1]
            if (
                _hump_height((self.drawn + raised * move)[oral_side])
                < _hump_height(self.drawn[oral_side]) + 0.5
            ):
                break
        return raised * move, min(lowered, raised - _LEAST_TRAVEL) * move

    def _outline(self, lowering: float) -> Points:
        lowered = min(max(lowering, 0), 1)
        outline = self.drawn + self._raised + lowered * (self._lowered - self._raised)
        gap, outward = gaps(outline, self._wall)
        return outline - outward * np.minimum(gap + self._overlap, 0)[:, None]


def _hump_height(heights: Points) -> float:
    """The most by which a curve rises again after it has fallen."""
    return float((np.maximum.accumulate(heights) - heights).max())
