"""The shape of the tongue's underside: from the floor of the mouth, round a pocket, to the tip.

Points are complex numbers here. Angles are radians from the direction of the throat, downward.
"""

import cmath
import math

import numpy as np

from core.tract.curves import Points, at_fractions, smoothstep

UNDERSIDE_POINTS = 28
# The fraction of the underside's length at which each point lies, closer together near the tip.
UNDERSIDE_FRACTIONS = np.sin(np.linspace(0, 0.85, UNDERSIDE_POINTS + 1)) / np.sin(0.85)

_WEDGE = 0.42  # the least angle between the two sides of the blade
_CURLED_WEDGE = 0.5  # what is added to it in a blade that stands up, whose underside bulges
_LEAST_DROOP = 0.3
_LEAST_ARC = 0.1  # round the tip
_CHORDS = ((0, 2), (3, 10), (3, 18))  # points of the top along its tip, its blade and its front
_ARC = np.linspace(1, 0, 10)[1:]
_STEPS = np.linspace(0, 1, 32)[:, None]
_BEZIER = (1, 4, 6, 4, 1) * _STEPS ** np.arange(5) * (1 - _STEPS) ** np.arange(4, -1, -1)


def underside_shape(top: Points, floor: Points, rise: float, radius: float) -> Points:
    """The underside of a tongue whose upper surface is `top`, with a tip of this radius.

    It leaves `floor` at the angle `rise`. A tip near the floor is blunt and rests over a thin
    cleft. The further it reaches, the thinner and longer the free blade, and the deeper the pocket.
    """
    tip, start = complex(*top[0]), complex(*floor)
    onward, blade, front = (cmath.phase(complex(*(top[b] - top[a]))) for a, b in _CHORDS)
    opened = float(smoothstep(12, 29, abs(start - tip)))
    centre = tip + 1j * radius * (1.3 - 0.3 * opened) * cmath.exp(1j * onward)
    reach, down = abs(start - centre), cmath.phase((start - centre) * -1j) + math.pi / 2
    # A tip that is drawn back behind a shallow floor has no pocket under it.
    hollow = float(smoothstep(3.0, 2.2, down))
    pocket = _soft_max(down - (0.65 + 0.45 * opened) * hollow, _LEAST_DROOP)
    rise = max(min(rise + 0.25 * opened, down - 1.55 + 0.45 * opened), down - math.pi + 0.3)
    wedge = _WEDGE + _CURLED_WEDGE * float(smoothstep(0.3, 0.9, blade))
    leaving, inward = _soft_max(pocket, blade + wedge), _soft_max(pocket, front + wedge)
    leaving = min(leaving, math.pi + onward - _LEAST_ARC)
    arc = centre + (tip - centre) * np.exp(-1j * (math.pi + onward - leaving) * _ARC)
    handles = (
        start,
        start + reach * (0.3 + 0.08 * opened) * cmath.exp(1j * rise),
        arc[0] + reach * (0.62 + 0.14 * opened) * cmath.exp(1j * (0.15 * pocket + 0.85 * inward)),
        arc[0] + reach * 0.3 * cmath.exp(1j * leaving),
        arc[0],
    )
    curve = np.concatenate([_BEZIER @ handles, arc[1:]])
    return at_fractions(np.column_stack([curve.real, curve.imag]), UNDERSIDE_FRACTIONS)


def _soft_max(first: float, second: float) -> float:
    return (first + second + math.hypot(first - second, 0.15)) / 2
