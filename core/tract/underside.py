"""The front of the tongue: from the floor of the mouth, up its underside and round its tip.

Points are complex numbers here, so that turning is multiplying.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points, at_shares, distances_along, smoothed, smoothstep

UNDERSIDE_POINTS = 24
ROUND_POINTS = 8  # of those, the ones that round the tip
STEM_POINTS = UNDERSIDE_POINTS - ROUND_POINTS + 1
_STEM = np.sin(np.linspace(0, 1.15, STEM_POINTS)) / np.sin(1.15)  # closer together near the tip
_ROUND = np.linspace(1, 0, ROUND_POINTS + 1)
_STRETCH = _STEM**1.3  # the share of the tip's movement that each point takes
_WAIST = np.sin(np.pi * _STEM**1.5) ** 2
_SLENDER, _MOST_SLENDER = 0.18, 2.2  # thickness lost for each millimetre of reach, and in all
_USUAL_TURN = 1.3  # radians round the tip, from the underside to the blade

Complex = NDArray[np.complexfloating[Any, Any]]


def sampled_underside(underside: Points) -> Points:
    """The artist's underside, point for point with `posed_underside`."""
    stem = max(0.55, 1 - 4 / distances_along(underside)[-1])  # the rest is the round of the tip
    shares = np.concatenate([_STEM * stem, np.linspace(stem, 1, ROUND_POINTS + 1)[1:]])
    return at_shares(underside, shares)


def posed_underside(drawn: Points, top: Points, least: float, tooth: Points) -> Points:
    """The artist's underside, stretched over `tooth` to a tip of radius `least` or more."""
    stem = smoothed(drawn[:STEM_POINTS], 1) @ (1, 1j)
    tip, onward, edge = complex(*top[0]), complex(*(top[1] - top[0])), complex(*tooth)
    onward /= abs(onward) + 1e-9
    round_length, turn = min(5.5, max(0.6 * distances_along(drawn)[-1], 3.5)), _USUAL_TURN
    for _ in range(3):  # how far the tip turns and how the stem meets it depend on each other
        radius = min(max(round_length / turn, least), 2.2 * least)  # a blunt tip is a wide one
        arc = tip + 1j * radius * onward * (1 - np.exp(-1j * turn * _ROUND))
        under = _over_tooth(_stretched(stem, arc[0]), edge)
        lead = np.angle(onward / (under[-1] - under[-3] + 1e-9) * np.exp(-1j * _USUAL_TURN))
        turn = (turn + 3 * min(max(lead + _USUAL_TURN, 0.3), 3.0)) / 4
    curve = np.concatenate([under, arc[1:]])
    return np.column_stack([curve.real, curve.imag])


def faired(front: Points, reach: float) -> Points:
    """The curve without any ripple or kink shorter than about `reach`; its ends stay put."""
    along = distances_along(front)
    # Its points are unevenly spaced, so each is moved onto a line fitted to its neighbours.
    apart = along - along[:, None]
    weights = np.exp(-0.5 * (apart / reach) ** 2) * np.gradient(along)
    first, second = (weights * apart).sum(axis=1), (weights * apart**2).sum(axis=1)
    weights *= second[:, None] - first[:, None] * apart + 1e-9
    fitted = weights @ front / weights.sum(axis=1, keepdims=True)
    free = smoothstep(0, reach, along) * smoothstep(0, 3 * reach, along[-1] - along)
    return front + (fitted - front) * free[:, None]


def _stretched(stem: Complex, end: complex) -> Complex:
    """A tongue that reaches out grows slender behind its tip."""
    chord = end - stem[0] + 1e-9
    slender = min(max(_SLENDER * (abs(chord) - abs(stem[-1] - stem[0])), 0), _MOST_SLENDER)
    # One that draws back or sinks takes up the slack, or its pocket would eat through its blade.
    sag = stem - stem[0] - (stem[-1] - stem[0]) * _STEM
    slack = smoothstep(0, 9, max((end - stem[-1]).real, (end - stem[-1]).imag))
    stem = stem - 0.8 * slack * sag
    return stem + (end - stem[-1]) * _STRETCH + 1j * chord / abs(chord) * slender * _WAIST


def _over_tooth(stem: Complex, edge: complex) -> Complex:
    """The stem, arched just enough to clear the tooth's edge."""
    chord = stem[-1] - stem[0] + 1e-9
    course, obstacle = (stem - stem[0]) / chord, (edge - stem[0]) / chord
    at = min(max(obstacle.real, 0.15), 0.92)
    blocked = obstacle.imag - np.interp(at, course.real, course.imag)
    if blocked <= 0:
        return stem
    arch = np.sin(np.pi / 2 * np.interp(course.real, [0, at, 1], [0, 1, 2]))
    return stem + 1j * chord * blocked * smoothstep(1.02, 0.85, obstacle.real) * arch
