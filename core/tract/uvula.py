"""The uvula swings forward on to the tongue, as in a uvular trill."""

import numpy as np

from core.tract.curves import Points, gaps, nearest, smoothstep

# Millimetres.
_LENGTHS = (6.0, 17.0)  # the least and the most of the soft palate's end that swings
_SEALED = 0.3  # a gap to the wall that lets no air by
_PRESS = 0.6
_FURTHEST = 9.0


def swing_uvula(velum: Points, tip: int, tongue: Points, wall: Points, share: float) -> Points:
    """The soft palate's outline, with its point `tip` moved `share` of the way to the tongue.

    Only what hangs below the top of the seal with the wall swings, so the nose stays shut.
    """
    if share <= 0:
        return velum
    reach = nearest(velum[tip][None], tongue)[0][0] - velum[tip]
    distance = max(float(np.hypot(*reach)), 1e-6)
    move = share * reach * min(distance + _PRESS, _FURTHEST) / distance
    from_tip, ports = np.hypot(*(velum - velum[tip]).T), gaps(velum, wall)[0]
    length = float(np.clip(from_tip[ports <= max(ports.min(), 0) + _SEALED].max(), *_LENGTHS))
    return velum + np.outer(smoothstep(length, 0.12 * length, from_tip), move)
