"""The tongue's upper surface, from tip to root: fit a pose's curve to one drawing's shape."""

import cv2
import numpy as np

from core.tract import reference
from core.tract.curves import Points, gaussian_smooth, normals, resample, smoothstep

# The fraction of the tongue's length at which each point lies.
FRACTIONS = np.linspace(0, 1, 2 * reference.TONGUE_POINTS - 1)
ROOT_POINTS = 16  # the last points, which blend the posed tongue into the drawn root
_BODY_WEIGHTS = (smoothstep(0.05, 0.25, FRACTIONS) * smoothstep(0.95, 0.7, FRACTIONS))[:, None]
_ROOT_WEIGHTS = smoothstep(0.7, 1, FRACTIONS)[:, None]
_BACK_START = int(0.5 * len(FRACTIONS))  # where the back of the tongue starts
_PHARYNX_FRACTION = 0.72  # the fraction of the tongue's length that is level with the lower teeth
_MAX_LEAN = 0.8  # the most that the tongue leans back, per millimetre above its root
_STIFFNESS = 9  # points over which the bends that a head's roof causes are smoothed


def subdivide(tongue: Points) -> Points:
    """Insert a point between every two, so that a tooth's edge cannot slip between them."""
    dense = np.repeat(tongue, 2, axis=0)
    dense = (dense[:-1] + dense[1:]) / 2
    dense[3:-3:2] += (tongue[1:-2] + tongue[2:-1] - tongue[:-3] - tongue[3:]) / 16
    return dense


def drawn_fractions(drawn: Points, neutral: Points) -> Points:
    """Where to sample the drawn tongue, so that it matches `neutral` in the pharynx."""
    heights = np.maximum.accumulate(resample(drawn, 101)[45:, 1])
    throat = 45 + np.searchsorted(heights, np.interp(_PHARYNX_FRACTION, FRACTIONS, neutral[:, 1]))
    return np.interp(FRACTIONS, [0, _PHARYNX_FRACTION, 1], [0, np.clip(throat / 100, 0.5, 0.88), 1])


def back_offsets(drawn: Points, neutral: Points) -> Points:
    """The offsets that give the back of any posed tongue the shape that the artist drew."""
    as_drawn = neutral + (drawn - neutral) * smoothstep(0.45, 1, FRACTIONS)[:, None]
    return (
        gaussian_smooth(_fill_concavities(as_drawn) - neutral, 2)
        * smoothstep(0.25, 0.45, FRACTIONS)[:, None]
    )


def hollowness(neutral: Points) -> float:
    """From 0 to 1: how much of the hollow above the root must be filled.

    A root that is not tucked under the tongue would leave a hollow above it in high sounds.
    """
    return smoothstep(
        -5, 2, float(neutral[-1, 0] - np.interp(_PHARYNX_FRACTION, FRACTIONS, neutral[:, 0]))
    )


def smooth_dorsum(mapped: Points, posed: Points) -> Points:
    """Remove the kinks and the peak that `mapped` gained when `posed` was mapped into a head."""
    moves = mapped - posed
    top = mapped + (gaussian_smooth(moves, _STIFFNESS) - moves) * _BODY_WEIGHTS
    heights = posed[0, 1] - posed[:, 1]
    weights = np.exp((heights - heights.max()) / 2)
    peak, lift = weights @ np.column_stack([FRACTIONS, moves[0, 1] - moves[:, 1]]) / weights.sum()
    # A high palate pulls the top of the tongue into a point, unless its front bulges too.
    bulge = 0.4 * max(lift, 0) * smoothstep(8, 25, float(heights.max()))
    front = np.sin(np.pi * np.minimum(FRACTIONS / (peak + 0.04), 1)) ** 2
    return top + normals(top) * (bulge * front)[:, None]


def blend_into_root(top: Points, neutral: Points, root: Points, hollow: float) -> Points:
    """Blend the tongue smoothly into `root`, which moves with the jaw."""
    top = top + (root[-1] - top[-1]) * _ROOT_WEIGHTS
    # If the root was drawn high, limit how far a retracted tongue overhangs it.
    if high := 0.8 * smoothstep(40, 32, float(neutral[-1, 1])):
        overhang, drawn = (
            (curve - curve[-1])[_BACK_START:] @ (1, _MAX_LEAN) for curve in (top, neutral)
        )
        top[_BACK_START:, 0] -= high * gaussian_smooth(
            np.maximum(overhang - np.maximum(drawn, 0), 0), 5
        )
    if hollow:
        top[_BACK_START:] += hollow * gaussian_smooth(
            _fill_concavities(top[_BACK_START:]) - top[_BACK_START:], 3
        )
    apart = top[-ROOT_POINTS:] - root
    slope = (apart[1] - apart[0]) * (ROOT_POINTS - 1)
    remaining = np.linspace(1, 0, ROOT_POINTS)[:, None]
    # A cubic that ends at a third of its mean slope: flatter makes a dimple, steeper a corner.
    top[-ROOT_POINTS:] = (
        root
        + apart[0] * (smoothstep(0, 1, remaining) + remaining * (1 - remaining) ** 2 / 3)
        + slope * remaining**2 * (1 - remaining)
    )
    return top


def _fill_concavities(curve: Points) -> Points:
    """Replace the curve's concave stretches with its convex hull."""
    within = (curve[0] + curve[-1]) / 2 - 30 * normals(curve[[0, -1]])[0]
    corners = cv2.convexHull(np.vstack([curve, within]).astype(np.float32), returnPoints=False)
    corners = np.union1d(corners[corners < len(curve)], [0, len(curve) - 1])
    return np.column_stack(
        [np.interp(range(len(curve)), corners, axis[corners]) for axis in curve.T]
    )
