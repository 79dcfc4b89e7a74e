"""Linear blend skinning: how jaw, lip and larynx movements displace a drawing's points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import Points

SkinWeights = NDArray[np.float64]  # one for each point, from 0 to 1


@dataclass(frozen=True, eq=False)
class JawMotion:
    """The movements of the jaw and the parts on it, from where they were drawn."""

    rotation: complex  # about the hinge, as a unit complex number
    translation: Points
    upper_lip: Points
    lower_lip: Points  # on top of the jaw's own movement
    larynx: Points
    root: Points  # of the tongue, which pushes the epiglottis
    epiglottis: Points  # on top of that push

    @cached_property
    def moves(self) -> Points:
        """The movements as a matrix, with a row for each column of `SkinnedPoints.weights`."""
        turning = _rotation(self.rotation) - np.eye(2)
        sliding = self.translation - reference.JAW_HINGE @ turning
        parts = self.upper_lip, self.lower_lip, self.larynx, self.root, self.epiglottis
        return np.array([*turning, sliding, *parts])


@dataclass(frozen=True, eq=False)
class SkinnedPoints:
    """Points of the drawing, each with a weight for each movement."""

    points: Points
    jaw: SkinWeights | float = 0.0
    upper_lip: SkinWeights | float = 0.0
    lower_lip: SkinWeights | float = 0.0
    larynx: SkinWeights | float = 0.0
    root: SkinWeights | float = 0.0
    epiglottis: SkinWeights | float = 0.0

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        turning = self.jaw * self.points.T
        parts = self.jaw, self.upper_lip, self.lower_lip, self.larynx, self.root, self.epiglottis
        return np.column_stack(np.broadcast_arrays(*turning, *parts))

    def shift(self, motion: JawMotion) -> Points:
        return self.weights @ motion.moves

    def moved(self, motion: JawMotion) -> Points:
        return self.points + self.shift(motion)

    def each_moved(self, motions: Sequence[JawMotion]) -> Points:
        """A stack of the points, for each motion."""
        return self.points + self.weights @ np.array([motion.moves for motion in motions])


def rotate_about_hinge(points: Points, rotation: complex) -> Points:
    """Rotate points about the jaw's hinge."""
    return (points - reference.JAW_HINGE) @ _rotation(rotation) + reference.JAW_HINGE


def _rotation(rotation: complex) -> Points:
    return np.array([[rotation.real, rotation.imag], [-rotation.imag, rotation.real]])
