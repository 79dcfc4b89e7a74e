"""How the movements of jaw, lips and larynx are shared out over the points of a drawing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import Points

Shares = NDArray[np.float64]  # one for each point, from 0 to 1


@dataclass(frozen=True, eq=False)
class Stance:
    """A pose of the jaw as movements away from the drawing."""

    turn: complex  # about the hinge, as a unit complex number
    slide: Points
    upper_lip: Points
    lower_lip: Points  # on top of the jaw's own movement
    larynx: Points
    root: Points

    @cached_property
    def moves(self) -> Points:
        """A row for each column of `Skin.shares`."""
        turning = _rotation(self.turn) - np.eye(2)
        sliding = self.slide - reference.JAW_HINGE @ turning
        return np.array([*turning, sliding, self.upper_lip, self.lower_lip, self.larynx, self.root])


@dataclass(frozen=True, eq=False)
class Skin:
    """Points of the drawing, and the share of each movement that they take."""

    points: Points
    jaw: Shares | float = 0.0
    upper_lip: Shares | float = 0.0
    lower_lip: Shares | float = 0.0
    larynx: Shares | float = 0.0
    root: Shares | float = 0.0

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        turning = self.jaw * self.points.T
        parts = self.jaw, self.upper_lip, self.lower_lip, self.larynx, self.root
        return np.column_stack(np.broadcast_arrays(*turning, *parts))

    def shift(self, stance: Stance) -> Points:
        return self.shares @ stance.moves

    def moved(self, stance: Stance) -> Points:
        return self.points + self.shift(stance)


def turned(points: Points, turn: complex) -> Points:
    """The points after the jaw has turned about its hinge."""
    return (points - reference.JAW_HINGE) @ _rotation(turn) + reference.JAW_HINGE


def _rotation(turn: complex) -> Points:
    return np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])
