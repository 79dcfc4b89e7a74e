"""What the tongue cannot cross, and the contacts and narrow gaps that it keeps in every head."""

from functools import lru_cache, partial

import numpy as np

from core.tract import reference
from core.tract.curves import (
    Points,
    as_complex,
    as_points,
    distances_along,
    gaps,
    interpolate_rows,
    normals,
    smoothstep,
)
from core.tract.elastic import GapMeasure, Obstacle, Values

OVERLAP = 0.3  # closed surfaces overlap by this much, so that no hairline of air shows between
OPEN_GAP = 3.5  # millimetres: a gap this wide is not a constriction

_PULL = 0.03  # the weight that draws a contact shut
_PRESS = 0.5  # how far through the roof it is drawn
_NARROW = 1.6  # the gap at which that weight has fallen by half
_DOWN_AND_BACK = (1 + 1j) / np.sqrt(2)
_UPPER_LIP = reference.POINTS["upper_lip"] - reference.POINTS["upper_teeth"]


def tongue_boundary(roof: Points, wall: Points, lip: Points | None = None) -> Points:
    """The line that the tongue cannot cross: upper lip, upper teeth, roof and pharynx wall."""
    edge = roof[0] + (-1, -0.1)
    lip = roof[0] + _UPPER_LIP if lip is None else np.array([min(lip[0], edge[0] - 4), lip[1]])
    throat = wall[wall[:, 1] > roof[-1, 1] + 8]
    return np.vstack([lip + (-6, -2.5), lip, edge, roof, throat])


@lru_cache(maxsize=64)
def reference_boundary(velum: float) -> Points:
    return tongue_boundary(reference.roof(velum), reference.PHARYNX_WALL)


def roof_obstacle(
    boundary: Points, wanted: Values, line_width: float = 0.0, open_gap: float = OPEN_GAP
) -> Obstacle:
    """The obstacle that holds each contact and narrow gap in `wanted` against `boundary`.

    Both are stacks. A wider gap is held more loosely. `line_width` is the width of the outlines,
    which hide that much of any gap.
    """
    opened, gap = smoothstep(0, 0.8, wanted), np.maximum(wanted, 0)
    target = np.minimum(gap, open_gap) + opened * line_width
    target -= (1 - opened) * OVERLAP / (1 + 2 * line_width)  # outlines cover a hairline themselves
    narrowest = target.min(axis=1, keepdims=True)
    return Obstacle(
        partial(gaps, boundary=boundary),
        least=narrowest + (target - narrowest) * smoothstep(1, 6, wanted),
        target=target - _PRESS * (1 - opened) + np.maximum(gap - OPEN_GAP, 0) * open_gap / OPEN_GAP,
        pull=_PULL / (1 + (gap / _NARROW) ** 4),
    )


def floor_gaps(floor: Points) -> GapMeasure:
    """As `curves.gaps`, for a stack of lines over the lower teeth and down to the mouth's floor.

    Gaps are measured up and back, so the way out of the teeth never flips from behind to above.
    """
    turned, sides = as_complex(floor) / _DOWN_AND_BACK, as_complex(normals(floor))
    least = 0.5 * distances_along(floor)  # an overhanging tooth is taken as a steep slope
    along = np.maximum.accumulate(turned.real - least, axis=1) + least

    def measure(points: Points) -> tuple[Values, Points]:
        places = as_complex(points) / _DOWN_AND_BACK
        outward = interpolate_rows(places.real, along, sides)
        outward /= np.abs(outward)
        above = interpolate_rows(places.real, along, turned.imag) - places.imag
        return above * np.maximum(-(outward / _DOWN_AND_BACK).imag, 0.3), as_points(outward)

    return measure


def clearance(upper: Points, lower: Points, gap: float) -> float:
    """How far `lower` must move down to be `gap` from `upper`; a negative gap is an overlap."""
    across = np.abs(upper[:, :1] - lower[:, 0])
    # Points far apart in x cannot block each other. Their effect falls off steeply, not at once, so
    # that the result stays smooth.
    rise = np.sqrt(np.maximum(max(gap, 0) ** 2 - across**2, 0)) + min(gap, 0)
    rise -= 4 * np.maximum(across - max(gap, 0.3), 0)
    return float((upper[:, 1:] - lower[:, 1] + rise).max())
