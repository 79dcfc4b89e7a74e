"""The one solve that fits a curve between obstacles while keeping its shape.

It minimises a sum of squares: each point's distance from its anchor, the curve's bending away from
its shape, each gap's error, each penetration, and the error in the enclosed area. The sum is
convex once the obstacles are taken as planes, so the result is continuous in the inputs. The
unknowns are the control points of a spline that is added to the shape, so the system is small.
A stack of curves is solved at once, since one alone costs mostly the calls to numpy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import (
    Points,
    as_complex,
    as_points,
    distances_along,
    gaussian_smooth,
    smoothstep,
)

Values = NDArray[np.float64]  # one for each point of each curve
Vectors = NDArray[np.complex128]  # likewise, as x + iy
GapMeasure = Callable[[Points], tuple[Values, Points]]  # gives what `curves.gaps` does

_SPACING = 1.3  # millimetres between points, for which the weights are given
_PENETRATION = 1.0  # weights are relative to that of bending
_AREA = 1.1e-5
_FRICTION = 0.01  # against sliding along an obstacle, whose plane is only true nearby
_LINEARISATIONS = 2
_MAX_STEPS = 16
_POINTS_PER_CONTROL = 4


@dataclass(frozen=True, eq=False)
class Obstacle:
    """What the curve must keep `least` from. A spring of weight `pull` draws it to `target`."""

    gaps: GapMeasure
    least: Values
    target: Values | float = 0.0
    pull: Values | float = 0.0


@dataclass(frozen=True, eq=False)
class Area:
    """The area wanted within the curve and `closing`, and how readily each point gives way."""

    size: float
    closing: Points  # a stack
    give: Values


class ElasticCurve:
    """A curve whose points are tied to their anchors with the weights `hold`.

    A point that is pushed takes about `hold ** -0.25` spacings on each side with it.
    """

    def __init__(self, hold: Values) -> None:
        self._hold = hold
        self._blur = gaussian_smooth(np.eye(len(hold)), 1.2)
        self._basis = _spline_basis(len(hold), len(hold) // _POINTS_PER_CONTROL + 1)
        # Each pair of controls that share points, and where it lies in the matrix for both axes.
        rows, columns = np.nonzero(self._basis.T @ self._basis)
        self._overlaps, size = self._basis[:, rows] * self._basis[:, columns], self._basis.shape[1]
        self._entries = np.add.outer(
            size * np.array([0, 1, 2 * size, 2 * size + 1]), 2 * size * rows + columns
        ).ravel()

    def solve(
        self,
        shape: Points,
        anchors: Points,
        obstacles: Sequence[Obstacle],
        area: Area | None = None,
    ) -> Points:
        """The curves that bend as `shape` does, near `anchors` and clear of the obstacles."""
        basis = self._basis
        elastic, hold = self._stiffness(shape)
        free = shape + basis @ np.linalg.solve(elastic, basis.T @ (hold * (anchors - shape)))
        rows = np.zeros((3, len(obstacles), *free.shape[:2]))
        for index, each in enumerate(obstacles):
            rows[0, index], rows[1, index], rows[2, index] = each.least, each.target, each.pull
        least, target, pull = rows  # each is (obstacle, curve, point)
        moved, touching = np.zeros(free.shape[:2], complex), None
        for _ in range(_LINEARISATIONS):
            curve = free + as_points(moved)
            found = [each.gaps(curve) for each in obstacles]
            gap, directions = (np.array(each) for each in zip(*found, strict=True))
            # Blurred, so that the planes turn gradually as points pass a corner.
            outward = as_complex(self._blur @ directions)
            free_gap = gap - _dot(outward, moved)
            friction = _FRICTION * smoothstep(1.5, -0.5, gap - least) ** 2 + 0.3 * pull
            facing, along = _outer_products(outward), 1j * outward
            springs = (friction * _outer_products(along) + pull * facing).sum(axis=1)
            load = friction * _dot(along, moved) * along + pull * (target - free_gap) * outward
            load, pressing = load.sum(axis=0), _PENETRATION * (least - free_gap) * outward
            push, slope, lacking = _area_plane(curve, area)
            lacking += _dot(slope, moved).sum(axis=1)
            touching = gap < least if touching is None else touching
            unsettled = np.arange(len(free))
            for _ in range(_MAX_STEPS):
                some = slice(None) if len(unsettled) == len(free) else unsettled
                before = touching[:, some]
                step, swelling = self._moves(
                    elastic[some],
                    springs[:, some] + _PENETRATION * (before * facing[:, :, some]).sum(axis=1),
                    np.array([load[some] + (before * pressing[:, some]).sum(axis=0), push[some]]),
                )
                # The area ties all points together, so it is added by Sherman and Morrison's rule.
                stiffness = 1 / _AREA + np.maximum(_dot(slope[some], swelling).sum(axis=1), 0)
                share = (lacking[some] - _dot(slope[some], step).sum(axis=1)) / stiffness
                moved[some] = step = step + share[:, None] * swelling
                after = free_gap[:, some] + _dot(outward[:, some], step) < least[:, some]
                unsettled, touching[:, some] = unsettled[(before != after).any(axis=(0, 2))], after
                if not len(unsettled):
                    break
        return free + as_points(moved)

    def _stiffness(self, shape: Points) -> tuple[Values, Values]:
        """Each curve's matrix for either axis with no obstacles, and its points' ties to anchors.

        Weights go by length, so a curve is as stiff where its points crowd together.
        """
        steps = np.maximum(np.diff(distances_along(shape)) / _SPACING, 0.1)[..., None]
        lengths = np.zeros((*shape.shape[:2], 1))
        lengths[:, 1:] = steps / 2
        lengths[:, :-1] += steps / 2
        slopes = (self._basis[1:] - self._basis[:-1]) / steps
        bends, hold = slopes[:, 1:] - slopes[:, :-1], self._hold[:, None] * lengths
        return bends.mT @ (bends / lengths[:, 1:-1]) + self._basis.T @ (hold * self._basis), hold

    def _moves(self, elastic: Values, springs: Values, loads: Vectors) -> Vectors:
        """The points' moves under each of `loads` (load, curve, point).

        `springs` (pair of axes, curve, point) is the stiffness that the obstacles add.
        """
        count, size = elastic.shape[:2]
        matrix = np.zeros((count, 2 * size, 2 * size))
        matrix[:, :size, :size] = matrix[:, size:, size:] = elastic
        added = (springs @ self._overlaps).transpose(1, 0, 2).reshape(count, -1)
        matrix.reshape(count, -1)[:, self._entries] += added
        forces = np.concatenate([loads.real @ self._basis, loads.imag @ self._basis], axis=2)
        controls = np.linalg.solve(matrix, forces.transpose(1, 2, 0)).transpose(2, 0, 1)
        return (controls[..., :size] + 1j * controls[..., size:]) @ self._basis.T


def _dot(first: Vectors, second: Vectors) -> Values:
    return (first * second.conj()).real


def _outer_products(directions: Vectors) -> Values:
    """xx, xy, yx and yy along a new first axis."""
    x, y = directions.real, directions.imag
    mixed = x * y
    return np.array([x * x, mixed, mixed, y * y])


def _spline_basis(points: int, controls: int) -> Values:
    """The share of each control point in each point of a uniform cubic B-spline."""
    away = np.abs(np.linspace(1, controls - 2, points)[:, None] - np.arange(controls))
    return (np.maximum(2 - away, 0) ** 3 - 4 * np.maximum(1 - away, 0) ** 3) / 6


def enclosed_area(outline: Points) -> Values:
    """Of an outline or of each in a stack. It is positive for one that runs clockwise."""
    corners = as_complex(outline)
    return np.asarray((np.roll(corners, 1, axis=-1).conj() * corners).imag.sum(axis=-1) / 2)


def _area_plane(curve: Points, area: Area | None) -> tuple[Vectors, Vectors, Values]:
    """The push that swells each curve, its area's gradient, and the area that it lacks."""
    corners = as_complex(curve)
    slope = np.zeros_like(corners)
    if area is None:
        return slope, slope, np.zeros(len(curve))
    slope[:, 1:-1] = -0.5j * (corners[:, 2:] - corners[:, :-2])
    lacking = area.size - enclosed_area(np.concatenate([curve, area.closing], axis=1))
    return slope * area.give, slope, lacking
