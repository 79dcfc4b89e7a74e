"""Carry the tongue's contacts and narrow gaps from one head to another."""

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import Points, gaps, smoothed, smoothstep

OVERLAP = 0.3  # closed surfaces overlap by this much, so that no hairline of air shows between
AMPLE = 3.5  # a gap this wide is no constriction


def ceiling(roof: Points, wall: Points) -> Points:
    """All that the tongue cannot pass: from before the teeth, over the roof and down the throat."""
    throat = wall[wall[:, 1] > roof[-1, 1] + 8]
    return np.vstack([roof[0] + (-14, -5), roof[0] + (-1, -0.1), roof, throat])


def reference_ceiling(velum: float) -> Points:
    return ceiling(reference.roof(velum), reference.PHARYNX_WALL)


def flatten(curve: Points, boundary: Points, least: float = 0.0) -> Points:
    """The curve, pressed flat wherever it comes nearer to the boundary than `least`."""
    gap, outward = gaps(curve, boundary)
    return curve + outward * np.maximum(least - gap, 0)[:, None]


def ease_clear(curve: Points, boundary: Points, least: NDArray[np.float64], reach: float) -> Points:
    """The curve, eased away over about `reach` points wherever it is nearer than `least`."""
    gap, outward = gaps(curve, boundary)
    lack = least - gap
    caught = np.flatnonzero(lack > 0.01)
    if not len(caught):
        return curve
    bumps = lack[caught] * np.exp(-0.5 * ((np.arange(len(curve))[:, None] - caught) / reach) ** 2)
    weights = bumps**3 + 1e-30
    way = weights @ outward[caught] / weights.sum(axis=1, keepdims=True)
    return curve + smoothed(way * bumps.max(axis=1, keepdims=True), 0.8)


def hold_gaps(
    tongue: Points,
    boundary: Points,
    wanted: NDArray[np.float64],
    line: float = 0.0,
    ample: float = AMPLE,
) -> Points:
    """Bend the tongue so that each contact and narrow gap in `wanted` holds against `boundary`.

    Wide gaps are only kept `ample`. `line` is the width of the outlines, which hides that
    much of any gap.
    """
    opened = smoothstep(0, 0.8, wanted)
    target = np.clip(wanted, 0, ample) + opened * line - (1 - opened) * (0 if line else OVERLAP)
    firmness = smoothstep(4, 1, wanted)
    for reach in (8.0, 4.0):
        gap, outward = gaps(tongue, boundary)
        error = target - gap
        grip = np.maximum(firmness, smoothstep(0, 2, error))
        if not grip.any():
            return tongue
        pull = smoothed(np.column_stack([outward * (grip * error)[:, None], grip]), reach)
        tongue = tongue + pull[:, :2] / np.maximum(pull[:, 2:], 0.4)
    # A closure may pass through the roof here, and is then pressed flat against it.
    narrowest = max(float(target.min()), 0)
    least = np.minimum(target, (narrowest + target) / 2) - 3 * (1 - opened)
    tongue = ease_clear(tongue, boundary, least, 3.5)
    if (closure := smoothstep(0.1, -0.3, wanted)).any():
        tongue = _sealed(tongue, boundary, target, closure)
    return flatten(tongue, boundary, target.min())


def _sealed(
    tongue: Points, boundary: Points, target: NDArray[np.float64], closure: NDArray[np.float64]
) -> Points:
    """Shut, with a little to spare, whatever is still open along a closure."""
    gap, outward = gaps(tongue, boundary)
    lack = closure * np.minimum(target - gap, 0)
    seal = smoothed(np.column_stack([outward * lack[:, None], lack < 0]), 2.5)
    return tongue + 1.3 * seal[:, :2] / np.maximum(seal[:, 2:], 0.35)


def clearance(upper: Points, lower: Points, gap: float) -> float:
    """How far `lower` must move down to be `gap` from `upper`; a negative gap is an overlap."""
    across = np.abs(upper[:, :1] - lower[:, 0])
    # Points side by side cannot block each other, and fall away steeply so that this stays smooth.
    rise = np.sqrt(np.maximum(max(gap, 0) ** 2 - across**2, 0)) + min(gap, 0)
    rise -= 4 * np.maximum(across - max(gap, 0.3), 0)
    return float((upper[:, 1:] - lower[:, 1] + rise).max())
