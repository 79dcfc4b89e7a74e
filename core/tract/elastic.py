"""The one solve that fits a curve between obstacles while keeping its shape.

It minimises a sum of squares: each point's distance from its anchor, the curve's bending away from
its shape, each gap's error, each penetration, and the error in the enclosed area. The sum is
convex once the obstacles are taken as planes, so the result is continuous in the inputs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpbsv

from core.tract.curves import Points, distances_along, gaussian_smooth, smoothstep

Values = NDArray[np.float64]  # one for each point

_SPACING = 1.3  # millimetres between points, for which the weights are given
_PENETRATION = 1.0  # weights are relative to that of bending
_AREA = 1.1e-5
_FRICTION = 0.01  # against sliding along an obstacle, whose plane is only true nearby
_LINEARISATIONS = 2
_MAX_STEPS = 16


@dataclass(frozen=True, eq=False)
class Obstacle:
    """What the curve must keep `least` from. A spring of weight `pull` draws it to `target`."""

    gaps: Callable[[Points], tuple[Values, Points]]  # as `curves.gaps` gives them
    least: Values
    target: Values | float = 0.0
    pull: Values | float = 0.0


@dataclass(frozen=True, eq=False)
class Area:
    """The area wanted within the curve and `closing`, and how readily each point gives way."""

    size: float
    closing: Points
    give: Values


class ElasticCurve:
    """A curve whose points are tied to their anchors with the weights `hold`.

    A point that is pushed takes about `hold ** -0.25` spacings on each side with it.
    """

    def __init__(self, hold: Values) -> None:
        self._hold = hold
        self._blur = gaussian_smooth(np.eye(len(hold)), 1.2)

    def solve(
        self,
        shape: Points,
        anchors: Points,
        obstacles: Sequence[Obstacle],
        area: Area | None = None,
    ) -> Points:
        """The curve that bends as `shape` does, near `anchors` and clear of the obstacles."""
        elastic, load = self._free_system(shape, anchors)
        curve = dpbsv(elastic, load.ravel(), lower=1)[1].reshape(-1, 2)
        rows = np.zeros((3, len(obstacles), len(curve)))
        for index, each in enumerate(obstacles):
            rows[0, index], rows[1, index], rows[2, index] = each.least, each.target, each.pull
        least, target, pull = rows
        touching = None
        for _ in range(_LINEARISATIONS):
            found = [each.gaps(curve) for each in obstacles]
            gap, outward = (np.array(each) for each in zip(*found, strict=True))
            # Blurred, so that the planes turn gradually as points pass a corner.
            outward = self._blur @ outward
            offset = (outward * curve).sum(axis=2) - gap
            blocks = outward[..., [0, 1, 0]] * outward[..., [0, 1, 1]]
            along = outward[..., ::-1] * (1, -1)
            friction = _FRICTION * smoothstep(1.5, -0.5, gap - least) ** 2 + 0.3 * pull
            rubbing = np.einsum(
                "on,onk->nk", friction, along[..., [0, 1, 0]] * along[..., [0, 1, 1]]
            )
            held = load + np.einsum("on,onk->nk", friction * (along * curve).sum(axis=2), along)
            push, slope, wanted = _area_plane(curve, area)
            touching = gap < least if touching is None else touching
            for _ in range(_MAX_STEPS):
                pressed = _PENETRATION * touching
                block = rubbing + np.einsum("on,onk->nk", pull + pressed, blocks)
                force = pull * (target + offset) + pressed * (least + offset)
                band = elastic.copy()
                band[0] += block[:, :2].ravel()
                band[1, ::2] = block[:, 2]
                loads = np.array([(held + np.einsum("on,onk->nk", force, outward)).ravel(), push])
                free, swelling = dpbsv(band, loads.T, lower=1)[1].T
                # The area ties all points together, so it is added by Sherman and Morrison's rule.
                share = (wanted - slope @ free) / (1 / _AREA + max(slope @ swelling, 0))
                curve = (free + share * swelling).reshape(-1, 2)
                before, touching = (
                    touching,
                    np.einsum("onk,nk->on", outward, curve) - offset < least,
                )
                if np.array_equal(before, touching):
                    break
        return np.asarray(curve)

    def _free_system(self, shape: Points, anchors: Points) -> tuple[Values, Points]:
        """The lower band and the load with no obstacles. The unknowns are each point's x and y.

        Weights go by length, so the curve is as stiff where its points crowd together.
        """
        steps = np.maximum(np.diff(distances_along(shape)) / _SPACING, 0.1)
        lengths = np.convolve(steps, (0.5, 0.5))
        # Each row of three gives the bend at one point from it and its two neighbours.
        before, after = 1 / steps[:-1], 1 / steps[1:]
        rows = np.array([before, -before - after, after]) / np.sqrt(lengths[1:-1])
        count = len(before)
        bends = sum(rows[k, :, None] * shape[k : k + count] for k in range(3))
        band = np.zeros((5, len(shape)))
        band[0] = self._hold * lengths
        load = band[0, :, None] * anchors
        for k in range(3):
            band[: 5 - 2 * k : 2, k : k + count] += rows[k] * rows[k:]
            load[k : k + count] += rows[k, :, None] * bends
        return band.repeat(2, axis=1), load


def enclosed_area(outline: Points) -> float:
    """Positive for an outline that runs clockwise in the picture."""
    corners = outline @ (1, 1j)
    return (
        float((np.vdot(corners[:-1], corners[1:]) + corners[-1].conjugate() * corners[0]).imag) / 2
    )


def _area_plane(curve: Points, area: Area | None) -> tuple[Values, Values, float]:
    """The push that swells the curve, the area's gradient, and its wanted dot product with it."""
    slope = np.zeros_like(curve)
    if area is None:
        return slope.ravel(), slope.ravel(), 0.0
    slope[1:-1] = (curve[2:] - curve[:-2])[:, ::-1] * (0.5, -0.5)
    lacking = area.size - enclosed_area(np.concatenate([curve, area.closing]))
    return (slope * area.give[:, None]).ravel(), slope.ravel(), lacking + (slope * curve).sum()
