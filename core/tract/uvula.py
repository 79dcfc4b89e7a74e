"""The uvula swings forward on to the tongue, as in a uvular trill."""

import numpy as np

from core.tract.curves import Points, nearest, smoothstep

_LENGTH = 17.0  # millimetres of the soft palate's end that swing
_PRESS = 0.6
_FURTHEST = 9.0


def swing_uvula(velum: Points, tip: int, tongue: Points, share: float) -> Points:
    """The soft palate's outline, with its point `tip` moved `share` of the way to the tongue."""
    if share <= 0:
        return velum
    reach = nearest(velum[tip][None], tongue)[0][0] - velum[tip]
    distance = max(float(np.hypot(*reach)), 1e-6)
    move = share * reach * min(distance + _PRESS, _FURTHEST) / distance
    return velum + np.outer(smoothstep(_LENGTH, 2, np.hypot(*(velum - velum[tip]).T)), move)
