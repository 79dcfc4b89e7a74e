"""The state of the articulators at one instant, in the reference head."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import Points


@dataclass(frozen=True, eq=False)
class Pose:
    """Lengths are millimetres and the rest run from 0 to 1. The defaults are a neutral vowel."""

    jaw: float = reference.JAW  # how far the lower teeth have dropped from the bite
    lip_gap: float = 7.0  # between the lips, whatever the jaw does; 0 or less is sealed
    lip_protrusion: float = 0.0  # 1 is fully rounded and pushed forward
    lip_spread: float = 0.0
    lip_tuck: float = 0.0  # 1 puts the lower lip on the edge of the upper teeth, and 2 behind them
    groove: float = 0.0  # the channel down the tongue's midline, as in /s/
    side_opening: float = 0.0  # the tongue's sides lowered, as in /l/
    velum: float = 0.0  # 0 seals the nose, 1 is fully lowered
    uvula: float = 0.0  # 1 swings it forward on to the tongue
    epiglottis: float = 0.0  # 1 tilts it back against the wall of the pharynx
    larynx: float = 0.0  # above its resting height
    glottis: float = 0.2  # 0 is shut, 1 is wide open
    voicing: float = 0.0
    airflow: float = 0.0  # through the mouth, or the nose if it is open; below 0 it flows inward
    friction: float = 0.0  # turbulence at the narrowest gap
    pressure: float = 0.0  # built up behind a closure; below 0 it is suction
    puff: float = 0.0  # aspiration after a release
    # Evenly spaced from the tip, over the top, to the root. Where it reaches or crosses the roof
    # of the mouth it is in contact, and a rig flattens it against the picture's own roof.
    tongue: Points = field(default_factory=reference.TONGUE.copy)

    def vector(self) -> NDArray[np.float64]:
        """`SCALARS` in order, then the tongue's x, y pairs. Weighted means of these are poses."""
        return np.concatenate([[getattr(self, name) for name in SCALARS], self.tongue.ravel()])

    @classmethod
    def from_vector(cls, vector: NDArray[np.float64]) -> "Pose":
        scalars = dict(zip(SCALARS, vector.tolist(), strict=False))
        return cls(**scalars, tongue=vector[len(SCALARS) :].reshape(-1, 2))


SCALARS = tuple(entry.name for entry in fields(Pose) if entry.name != "tongue")
