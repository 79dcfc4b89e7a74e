"""A smooth map of the plane that moves points toward their targets and never folds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points

# Lengths are in millimetres. Strain is the change of displacement per millimetre, in the direction
# in which it is greatest. A map whose strain stays below 1 is one to one.
MAX_STRAIN = 0.55
_LOW, _HIGH = (-70, -110), (160, 150)  # the corners of the area in which strain is measured
_KNOT_SPACING = 16.0
_PROBE_SPACING = 6.0
_STIFFNESS = 0.25
_SMOOTHNESS = 0.6
_RIDGE = 0.01
_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class RigidArea:
    """A disc that must keep its shape better than the rest."""

    centre: tuple[float, float]
    radius: float
    max_strain: float


@dataclass(frozen=True, eq=False)
class Warp:
    """Displaces points by a sum of Gaussians, one at each knot of a grid."""

    amounts: Points

    def __call__(self, points: Points) -> Points:
        return points + _basis(points) @ self.amounts

    @classmethod
    def fit(
        cls, source: Points, target: Points, weights: NDArray[np.float64], rigid: list[RigidArea]
    ) -> "Warp":
        """Fit by least squares, stiffening the map wherever its strain passes the limit."""
        probes = _grid(_PROBE_SPACING)
        limits = np.full(len(probes), MAX_STRAIN)
        for area in rigid:
            outside = np.hypot(*(probes - area.centre).T) / area.radius - 1
            limits = np.minimum(limits, area.max_strain + 0.4 * np.maximum(outside, 0))
        slopes = np.stack([_basis(probes + step) - _basis(probes - step) for step in np.eye(2) / 2])
        rows, basis = slopes.reshape(-1, slopes.shape[-1]), _basis(source)
        closeness = basis.T * weights @ basis + _RIDGE * np.eye(basis.shape[1])
        closeness += _SMOOTHNESS * _bending()
        pull = basis.T * weights @ (target - source)
        stiffness = _STIFFNESS * (MAX_STRAIN / limits) ** 2
        for _ in range(_ROUNDS):
            amounts = np.linalg.solve(closeness + rows.T * np.tile(stiffness, 2) @ rows, pull)
            excess = np.linalg.norm((slopes @ amounts).swapaxes(0, 1), 2, axis=(1, 2)) / limits
            if excess.max() <= 1:
                break
            stiffness *= np.maximum(excess / 0.85, 1) ** 4
        return cls(amounts / max(excess.max(), 1))


def _grid(spacing: float) -> Points:
    axes = (np.arange(low, high + 1, spacing) for low, high in zip(_LOW, _HIGH, strict=True))
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


def _bending() -> NDArray[np.float64]:
    """The quadratic form of the second differences between neighbouring knots."""
    columns, rows = (len(np.unique(axis)) for axis in _grid(_KNOT_SPACING).T)
    knots = np.eye(rows * columns).reshape(rows, columns, -1)
    bends = np.vstack([np.diff(knots, 2, axis).reshape(-1, rows * columns) for axis in (0, 1)])
    return np.asarray(bends.T @ bends, float)


def _basis(points: Points) -> NDArray[np.float64]:
    """Each knot's share of each point's displacement. The shares add up to 1."""
    knots = _grid(_KNOT_SPACING)
    exponents = (points @ knots.T - (knots**2).sum(axis=1) / 2) / (0.8 * _KNOT_SPACING) ** 2
    shares = np.exp(np.maximum(exponents - exponents.max(axis=1, keepdims=True), -30))
    return shares / shares.sum(axis=1, keepdims=True)
