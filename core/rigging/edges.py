"""Snap a curve onto an edge of a picture, and measure the line that the artist drew there.

Curves are in millimetres and have the air on their left.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.rigging.matting import COLOUR_TOLERANCE
from core.tract.curves import Points, gaussian_smooth, normals

Sampler = Callable[[Points], NDArray[Any]]  # gives the values at points of any shape (..., 2)
_PROFILE_OFFSETS = np.arange(-5, 1.55, 0.1)
_SOFTEST = 0.7  # the widest fade that is taken for an edge
_SEARCH_STEPS = 15  # the offsets that are tried on each side of a curve


@dataclass(frozen=True)
class LineStyle:
    width: float = 0.0  # millimetres; 0 where the artist drew no outline
    colour: tuple[int, ...] = (0, 0, 0, 0)  # premultiplied BGRA
    softness: float = 0.0  # millimetres over which an edge with no line fades into the air


def offsets_to_edge(
    solid: Sampler, curve: Points, outward: Points, reach: float, blur: float
) -> NDArray[np.float64]:
    """How far outward each point must move to lie on the smoothest edge within `reach`.

    `solid` is 0 in the air and 1 in ink or tissue, and its edges are `blur` wide.
    """
    step = reach / _SEARCH_STEPS
    side = max(1, round(blur / step))
    offsets = np.arange(-_SEARCH_STEPS - side, _SEARCH_STEPS + 3 * side + 1) * step
    profiles = solid(curve[:, None] + offsets[:, None] * outward[:, None])
    count = 2 * _SEARCH_STEPS + 1
    inside, outside, beyond = (profiles[:, n * side :][:, :count] for n in (0, 2, 4))
    offsets = offsets[side:][:count]
    score = inside - outside - 0.3 * np.minimum(beyond, inside)
    chosen = np.arange(len(curve)), best_path(score, offsets)
    # The edge lies where the profile has fallen half way, which is finer than the steps.
    middle = profiles[:, side:][chosen]
    fall = inside[chosen] - outside[chosen]
    finer = side * step * (2 * (middle - outside[chosen]) / np.maximum(fall, 0.2) - 1)
    return offsets[chosen[1]] + np.where(fall > 0.2, finer.clip(-side * step, side * step), 0) / 2


def best_path(score: NDArray[Any], offsets: NDArray[Any]) -> NDArray[np.intp]:
    """For each cross-section of a curve, the index of the offset on the best smooth path.

    Scores run from 0 to 1, and small offsets are preferred. It is found by dynamic programming.
    """
    reach = offsets[-1]
    jump = np.abs(offsets[:, None] - offsets) / np.sqrt(reach)
    bend = (1.2 * jump**2 + 0.15 * jump).astype(np.float32)
    totals = np.asarray(score - 0.25 * (offsets / reach) ** 2, np.float32)
    for row in range(1, len(totals)):
        totals[row] += (totals[row - 1] - bend).max(axis=1)
    path = [int(totals[-1].argmax())]
    for before in totals[-2::-1]:
        path.append(int((before - bend[path[-1]]).argmax()))
    return np.array(path[::-1])


def snap_to_edge(solid: Sampler, curve: Points, reach: float) -> Points:
    """An open curve, moved onto the edge of an opaque area."""
    for search in (reach, 1.0):
        outward = normals(gaussian_smooth(curve, 1.5))
        offsets = offsets_to_edge(solid, curve, outward, search, search / 6)
        curve = gaussian_smooth(curve + offsets[:, None] * outward, 0.8)
    return curve


def measure_line(colours: Sampler, edge: Points, outward: Points) -> LineStyle:
    """The usual line just inside these points of an edge."""
    if len(edge) < 4:
        return LineStyle()
    profiles = colours(edge[:, None] + _PROFILE_OFFSETS[:, None] * outward[:, None])
    profile = np.median(profiles, 0)
    if np.ptp(profile, axis=0).max() < COLOUR_TOLERANCE:  # most points lie between dashes
        contrast = np.ptp(profiles, axis=1).max(axis=1)
        profile = np.median(profiles[contrast >= np.quantile(contrast, 0.7)], 0)
    air = profile[np.searchsorted(_PROFILE_OFFSETS, 0.9)]
    near = (_PROFILE_OFFSETS > -1.6) & (_PROFILE_OFFSETS < 0.5)
    # Ink is a colour that no blend of the air with the tissue further in can give.
    best, strongest = LineStyle(softness=_softness(profile)), 1.4 * COLOUR_TOLERANCE
    for depth in (-1.6, -2.6, -4.0):
        inner = profile[np.searchsorted(_PROFILE_OFFSETS, depth)]
        span = inner - air
        blend = np.clip((profile - air) @ span / (span @ span + 1e-6), 0, 1)
        ink = np.abs(profile - air - blend[:, None] * span).max(axis=1) * (depth < _PROFILE_OFFSETS)
        peak = int(np.argmax(ink * near))
        if ink[peak] > 1.15 * strongest:
            strongest = ink[peak]
            width = _half_way(profile, peak, air, 1) - _half_way(profile, peak, inner, -1)
            best = LineStyle(width, tuple(int(value) for value in profile[peak].round()))
    return best


def _softness(profile: NDArray[Any]) -> float:
    """The width of an edge's fade, or 0 if it is too faint to tell from the shading beside it."""
    near = profile[np.abs(_PROFILE_OFFSETS) < 1.25]
    rise, steepest = np.ptp(near, axis=0).max(), np.abs(np.diff(near, axis=0)).max()
    return min(0.1 * float(rise / steepest), _SOFTEST) if rise > 3 * COLOUR_TOLERANCE else 0


def has_ink(colours: Sampler, edge: Points, outward: Points, line: LineStyle) -> NDArray[np.bool_]:
    """Whether the line is there at each point of an edge."""
    depths = np.linspace(-line.width - 0.4, 0.4, 9)
    found = colours(edge[:, None] + depths[:, None] * outward[:, None])
    apart = np.abs(found - line.colour).max(axis=2)
    apart[found[..., 3] < 0.8 * line.colour[3]] = 255  # the soft edge of a pale layer is no ink
    # The tissue inside the line shows how unlike the ink a missing line is.
    tissue = colours(edge - (line.width + 0.8) * outward)
    return apart.min(axis=1) < 0.6 * np.median(np.abs(tissue - line.colour).max(axis=1))


def _half_way(profile: NDArray[Any], start: int, end: NDArray[Any], direction: int) -> float:
    """The offset at which the colour has gone half way from that at `start` to `end`."""
    span = end - profile[start]
    progress = np.maximum.accumulate(
        (profile[start::direction] - profile[start]) @ span / (span @ span + 1e-6)
    )
    return float(np.interp(0.5, progress, _PROFILE_OFFSETS[start::direction]))
