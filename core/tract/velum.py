"""How the soft palate moves in one head, whether it was drawn up or down."""

from functools import lru_cache

import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.curves import Points, gaps, resample, smoothstep, unit

_LIFT = np.array([0.82, -0.57])  # back and up, along the levator muscle
_PRESS = 1.3
_PORT = 5.5  # the way into the nose when it is fully open


class Velum:
    """`drawn` runs along the mouth side to the index `uvula`, and back along the nose side."""

    def __init__(self, anatomy: Anatomy) -> None:
        self.drawn = np.vstack([anatomy.velum, anatomy.velum_back[1:]])
        self.uvula = len(anatomy.velum) - 1
        self.outline = lru_cache(4)(self._outline)  # most frames have it raised
        self.skirt = self.drawn[-1] + np.outer([0.3, 0.7], self.drawn[0] - self.drawn[-1])
        self._wall = resample(anatomy.wall, 40)
        self._overlap = (0.0 if anatomy.line else 0.4) if anatomy.has_wall else np.inf
        hinge, tip = anatomy.velum[0], anatomy.velum[-1]
        along = (self.drawn - hinge) @ unit(tip - hinge) / np.linalg.norm(tip - hinge)
        start = max(hinge[0], self.drawn[-1, 0])
        self._share = (smoothstep(-0.1, 1.1, along) * smoothstep(1, 14, self.drawn[:, 0] - start))[
            :, None
        ]
        lifts = np.arange(-14, 22, 0.5)
        ports = np.array([gaps(self._lifted(lift), self._wall)[0].min() for lift in lifts])
        ports = np.minimum.accumulate(ports)
        self._raised = float(np.interp(_PRESS, -ports, lifts))
        if not anatomy.has_nose:
            self._raised, self._lowered = 0.0, -6.0
            return
        self._lowered = min(
            float(np.interp(-_PORT - anatomy.line, -ports, lifts)), self._raised - 7
        )

    def _outline(self, lowering: float) -> Points:
        outline = self._lifted(
            self._raised + np.clip(lowering, 0, 1) * (self._lowered - self._raised)
        )
        gap, outward = gaps(outline, self._wall)
        return outline - outward * np.minimum(gap + self._overlap, 0)[:, None]

    def _lifted(self, lift: float) -> Points:
        return self.drawn + self._share * lift * _LIFT
