"""Carry the tongue's contacts and narrow gaps from one head to another."""

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import Points, gaps, gaussian_smooth, smoothstep

OVERLAP = 0.3  # closed surfaces overlap by this much, so that no hairline of air shows between
OPEN_GAP = 3.5  # millimetres: a gap this wide is not a constriction


def tongue_boundary(roof: Points, wall: Points) -> Points:
    """The line that the tongue cannot cross: the upper teeth, the roof and the pharynx wall."""
    throat = wall[wall[:, 1] > roof[-1, 1] + 8]
    return np.vstack([roof[0] + (-14, -5), roof[0] + (-1, -0.1), roof, throat])


def reference_boundary(velum: float) -> Points:
    return tongue_boundary(reference.roof(velum), reference.PHARYNX_WALL)


def flatten_against(curve: Points, boundary: Points, least: float = 0.0) -> Points:
    """Flatten the curve wherever it comes nearer to the boundary than `least`."""
    gap, outward = gaps(curve, boundary)
    return curve + outward * np.maximum(least - gap, 0)[:, None]


def push_clear(curve: Points, boundary: Points, least: NDArray[np.float64], reach: float) -> Points:
    """Push the curve at least `least` from the boundary, in bumps about `reach` points wide."""
    gap, outward = gaps(curve, boundary)
    shortfall = least - gap
    too_near = np.flatnonzero(shortfall > 0.01)
    if not len(too_near):
        return curve
    bumps = shortfall[too_near] * np.exp(
        -0.5 * ((np.arange(len(curve))[:, None] - too_near) / reach) ** 2
    )
    weights = bumps**3 + 1e-30
    direction = weights @ outward[too_near] / weights.sum(axis=1, keepdims=True)
    return curve + gaussian_smooth(direction * bumps.max(axis=1, keepdims=True), 0.8)


def enforce_gaps(
    tongue: Points,
    boundary: Points,
    wanted: NDArray[np.float64],
    line_width: float = 0.0,
    open_gap: float = OPEN_GAP,
) -> Points:
    """Bend the tongue so that each contact and narrow gap in `wanted` holds against `boundary`.

    Wide gaps are only kept at least `open_gap` wide. `line_width` is the width of the outlines,
    which hide that much of any gap.
    """
    opened = smoothstep(0, 0.8, wanted)
    target = (
        np.clip(wanted, 0, open_gap)
        + opened * line_width
        - (1 - opened) * (0 if line_width else OVERLAP)
    )
    narrowness = smoothstep(4, 1, wanted)
    for reach in (8.0, 4.0):
        gap, outward = gaps(tongue, boundary)
        error = target - gap
        weight = np.maximum(narrowness, smoothstep(0, 2, error))
        if not weight.any():
            return tongue
        pull = gaussian_smooth(
            np.column_stack([outward * (weight * error)[:, None], weight]), reach
        )
        tongue = tongue + pull[:, :2] / np.maximum(pull[:, 2:], 0.4)
    # A closure may pass through the roof here, and is then pressed flat against it.
    narrowest = max(float(target.min()), 0)
    least = np.minimum(target, (narrowest + target) / 2) - 3 * (1 - opened)
    tongue = push_clear(tongue, boundary, least, 3.5)
    if (closure := smoothstep(0.1, -0.3, wanted)).any():
        tongue = _seal_closure(tongue, boundary, target, closure)
    return flatten_against(tongue, boundary, target.min())


def _seal_closure(
    tongue: Points, boundary: Points, target: NDArray[np.float64], closure: NDArray[np.float64]
) -> Points:
    """Shut whatever is still open along a closure, overshooting a little."""
    gap, outward = gaps(tongue, boundary)
    shortfall = closure * np.minimum(target - gap, 0)
    seal = gaussian_smooth(np.column_stack([outward * shortfall[:, None], shortfall < 0]), 2.5)
    return tongue + 1.3 * seal[:, :2] / np.maximum(seal[:, 2:], 0.35)


def clearance(upper: Points, lower: Points, gap: float) -> float:
    """How far `lower` must move down to be `gap` from `upper`; a negative gap is an overlap."""
    across = np.abs(upper[:, :1] - lower[:, 0])
    # Points far apart in x cannot block each other. Their effect falls off steeply, not at once, so
    # that the result stays smooth.
    rise = np.sqrt(np.maximum(max(gap, 0) ** 2 - across**2, 0)) + min(gap, 0)
    rise -= 4 * np.maximum(across - max(gap, 0.3), 0)
    return float((upper[:, 1:] - lower[:, 1] + rise).max())
