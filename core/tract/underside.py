"""The front of the tongue: from the floor of the mouth, up its underside and round its tip.

Points are complex numbers here, so that a rotation is a multiplication. The stem is the part
between the floor and the rounded tip.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points, at_fractions, distances_along, gaussian_smooth, smoothstep

UNDERSIDE_POINTS = 24
TIP_POINTS = 8  # the last of those, which go round the tip
STEM_POINTS = UNDERSIDE_POINTS - TIP_POINTS + 1
_STEM = np.sin(np.linspace(0, 1.15, STEM_POINTS)) / np.sin(1.15)  # closer together near the tip
_TIP_ARC = np.linspace(1, 0, TIP_POINTS + 1)
_STRETCH = _STEM**1.3  # the fraction of the tip's movement that each point takes
_WAIST = np.sin(np.pi * _STEM**1.5) ** 2
# The thickness lost for each millimetre of stretch, and the most that is lost.
_THINNING, _MAX_THINNING = 0.18, 2.2
_USUAL_TURN = 1.3  # radians round the tip, from the underside to the blade

Complex = NDArray[np.complexfloating[Any, Any]]


def sample_underside(underside: Points) -> Points:
    """Sample the drawn underside, point for point with `pose_underside`."""
    stem = max(0.55, 1 - 4 / distances_along(underside)[-1])  # the rest is the rounded tip
    fractions = np.concatenate([_STEM * stem, np.linspace(stem, 1, TIP_POINTS + 1)[1:]])
    return at_fractions(underside, fractions)


def pose_underside(drawn: Points, top: Points, least: float, tooth: Points) -> Points:
    """Stretch the drawn underside over `tooth`, to a tip of radius `least` or more."""
    stem = gaussian_smooth(drawn[:STEM_POINTS], 1) @ (1, 1j)
    tip, onward, edge = complex(*top[0]), complex(*(top[1] - top[0])), complex(*tooth)
    onward /= abs(onward) + 1e-9
    arc_length, turn = min(5.5, max(0.6 * distances_along(drawn)[-1], 3.5)), _USUAL_TURN
    for _ in range(3):  # iterate: the tip's arc and the stem's angle depend on each other
        radius = min(max(arc_length / turn, least), 2.2 * least)  # a blunt tip is a wide one
        arc = tip + 1j * radius * onward * (1 - np.exp(-1j * turn * _TIP_ARC))
        under = _arch_over_tooth(_stretch_stem(stem, arc[0]), edge)
        lead = np.angle(onward / (under[-1] - under[-3] + 1e-9) * np.exp(-1j * _USUAL_TURN))
        turn = (turn + 3 * min(max(lead + _USUAL_TURN, 0.3), 3.0)) / 4
    curve = np.concatenate([under, arc[1:]])
    return np.column_stack([curve.real, curve.imag])


def smooth_front(front: Points, reach: float) -> Points:
    """Smooth away ripples and kinks shorter than about `reach`, keeping the ends fixed."""
    along = distances_along(front)
    # Its points are unevenly spaced, so each is moved onto a line fitted to its neighbours.
    apart = along - along[:, None]
    weights = np.exp(-0.5 * (apart / reach) ** 2) * np.gradient(along)
    first, second = (weights * apart).sum(axis=1), (weights * apart**2).sum(axis=1)
    weights *= second[:, None] - first[:, None] * apart + 1e-9
    fitted = weights @ front / weights.sum(axis=1, keepdims=True)
    free = smoothstep(0, reach, along) * smoothstep(0, 3 * reach, along[-1] - along)
    return front + (fitted - front) * free[:, None]


def _stretch_stem(stem: Complex, end: complex) -> Complex:
    """Stretch the stem to `end`, thinning the tongue behind its tip as it reaches out."""
    chord = end - stem[0] + 1e-9
    thinning = min(max(_THINNING * (abs(chord) - abs(stem[-1] - stem[0])), 0), _MAX_THINNING)
    # Straighten the stem as the tip moves back or down, or it would cut through the blade.
    sag = stem - stem[0] - (stem[-1] - stem[0]) * _STEM
    slack = smoothstep(0, 9, max((end - stem[-1]).real, (end - stem[-1]).imag))
    stem = stem - 0.8 * slack * sag
    return stem + (end - stem[-1]) * _STRETCH + 1j * chord / abs(chord) * thinning * _WAIST


def _arch_over_tooth(stem: Complex, edge: complex) -> Complex:
    """Arch the stem just enough to clear the tooth's edge."""
    chord = stem[-1] - stem[0] + 1e-9
    path, obstacle = (stem - stem[0]) / chord, (edge - stem[0]) / chord
    at = min(max(obstacle.real, 0.15), 0.92)
    blocked = obstacle.imag - np.interp(at, path.real, path.imag)
    if blocked <= 0:
        return stem
    arch = np.sin(np.pi / 2 * np.interp(path.real, [0, at, 1], [0, 1, 2]))
    return stem + 1j * chord * blocked * smoothstep(1.02, 0.85, obstacle.real) * arch
