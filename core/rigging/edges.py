"""Snap a contour onto the picture's own edge, and measure the line that the artist drew there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricImage
from core.tract.curves import Points, gaussian_smooth, normals, resample_by_step

SNAP_REACH = 6.5  # millimetres that a given contour may lie from its true edge
TOUCH_DISTANCE = 1.2  # millimetres: tracing or cutting a line disturbs any other this near
BOLD_WIDTH = 1.1  # millimetres: in a finer line, changes of width cannot be told from noise
_STEP = 0.1  # millimetres between samples across an edge
_PROFILE_OFFSETS = np.arange(-5, 1.55, _STEP)


@dataclass(frozen=True)
class LineStyle:
    width: float = 0.0  # millimetres; 0 where the artist drew no outline
    colour: tuple[int, ...] = (0, 0, 0, 0)  # premultiplied BGRA


OutlineStroke = tuple[Points, LineStyle]


def snap_to_edge(
    picture: MetricImage,
    air: MetricImage,
    curve: Points,
    reach: float,
    known: LineStyle | None = None,
) -> tuple[Points, LineStyle]:
    """Snap a curve that has air on its left to an edge within `reach`, and measure its line.

    The result follows the middle of the outline, or the edge itself where there is none. A `known`
    line style is not measured again.
    """
    curve = resample_by_step(curve, 0.7)
    curve = resample_by_step(
        gaussian_smooth(curve + offsets_to_edge(picture, air, curve, reach), 1.2), 0.7
    )
    for _ in range(2):
        curve = gaussian_smooth(
            curve + _align_profiles(picture, curve), max(1.0, 4 / picture.place.scale)
        )
    line, middle = _measure_line(np.median(_profiles(picture, curve, _PROFILE_OFFSETS), axis=0))
    if known is not None:
        line, middle = known, middle + (line.width - known.width) / 2
    return resample_by_step(curve + middle * normals(curve), 1), line


def is_drawn(picture: MetricImage, curve: Points) -> bool:
    """Whether the picture has an edge along most of the curve."""
    changes = np.ptp(_profiles(picture, curve, np.linspace(-1, 1, 7)), axis=1).max(axis=1)
    return bool(np.mean(changes > COLOUR_TOLERANCE) > 0.6)


def index_near(curve: Points, point: Points) -> int:
    """The index of the point nearest to `point`, kept a few points from either end of the curve."""
    return int(np.clip(np.linalg.norm(curve - point, axis=1).argmin(), 3, len(curve) - 4))


def _profiles(image: MetricImage, curve: Points, offsets: NDArray[Any]) -> NDArray[np.float64]:
    """Cross-sections of the curve, as (points, offsets, colour). Offsets grow toward the air."""
    return image.at(
        curve[:, None] + offsets[:, None] * normals(gaussian_smooth(curve, 1.5))[:, None]
    )


def offsets_to_edge(picture: MetricImage, air: MetricImage, curve: Points, reach: float) -> Points:
    """The offsets that move a curve onto the smoothest path with air on one side only.

    The path is found by dynamic programming over cross-sections of the curve.
    """
    step, side = 0.2, 4
    count = round(reach / step)
    offsets = np.arange(-count - side, count + side + 1) * step
    profiles = _profiles(picture, curve, offsets)
    apart = np.abs(profiles - _profiles(air, curve, offsets)).max(axis=2)
    solid = apart / (apart + 2 * COLOUR_TOLERANCE)
    sums = np.cumsum(np.pad(solid, ((0, 0), (1, 0))), axis=1) / side
    means = sums[:, side:] - sums[:, :-side]
    offsets = offsets[side:-side]
    score = means[:, : len(offsets)] - 1.3 * means[:, side + 1 :]
    # Where shaded air differs from its estimated colour, the local gradient still shows an edge.
    edge = np.abs(profiles[:, side + 2 : 2 - side] - profiles[:, side - 2 : -2 - side]).max(axis=2)
    score = 0.7 * np.maximum(score, 0) + 0.3 * edge / (edge + 3 * COLOUR_TOLERANCE)
    # Where the curve already lies on an edge, a stronger one further off must not draw it away.
    nearby_score = gaussian_smooth(score[:, np.abs(offsets) < 1.2].max(axis=1), 3)[:, None]
    score -= (0.04 + nearby_score) * (offsets / 3) ** 2
    bend = 0.5 * (offsets[:, None] - offsets) ** 2 + 0.1 * np.abs(offsets[:, None] - offsets)
    best, came_from = score[0], []
    for row in score[1:]:
        options = best - bend
        came_from.append(options.argmax(axis=1))
        best = row + options.max(axis=1)
    path = [int(best.argmax())]
    for origins in reversed(came_from):
        path.append(int(origins[path[-1]]))
    return offsets[path[::-1], None] * normals(gaussian_smooth(curve, 1.5))


def _align_profiles(picture: MetricImage, curve: Points) -> Points:
    """The small offsets that best align each cross-section with the median one."""
    slack = 5
    found = _profiles(picture, curve, np.arange(-12 - slack, 8 + slack) * _STEP)
    slopes = np.linalg.norm(np.gradient(found, axis=1), axis=2)
    median = np.median(slopes[:, slack:-slack], axis=0)
    fit = np.lib.stride_tricks.sliding_window_view(slopes, len(median), 1) @ median
    weights = (fit / (fit.max(axis=1, keepdims=True) + 1e-6)) ** 30 + 1e-9
    shifts = weights @ np.arange(-slack, slack + 1) * _STEP / weights.sum(axis=1)
    return shifts[:, None] * normals(curve)


def _measure_line(profile: NDArray[np.float64]) -> tuple[LineStyle, float]:
    """The line style in a cross-section, and the offset of the line's middle or of a bare edge."""
    air = profile[np.searchsorted(_PROFILE_OFFSETS, 0.9)]
    near = (_PROFILE_OFFSETS > -2.6) & (_PROFILE_OFFSETS < 0.5)
    # Ink is a colour that no blend of the air with the tissue further in can give.
    best_line, best_middle, strongest = LineStyle(), 0.0, 1.4 * COLOUR_TOLERANCE
    for depth in (-1.6, -2.6, -4.0):
        inner = np.searchsorted(_PROFILE_OFFSETS, depth)
        span = profile[inner] - air
        blend = np.clip((profile - air) @ span / (span @ span + 1e-6), 0, 1)
        ink = np.abs(profile - air - blend[:, None] * span).max(axis=1) * (depth < _PROFILE_OFFSETS)
        peak = int(np.argmax(ink * near))
        if ink[peak] > 1.15 * strongest:
            strongest = ink[peak]
            outer = _half_way(profile, peak, air, 1)
            width = outer - _half_way(profile, peak, profile[inner], -1)
            best_line = LineStyle(width, tuple(int(value) for value in profile[peak].round()))
            best_middle = outer - width / 2
    if best_line.width:
        return best_line, best_middle
    return best_line, _half_way(profile, int(np.searchsorted(_PROFILE_OFFSETS, -1.5)), air, 1)


def _half_way(
    profile: NDArray[np.float64], start: int, end: NDArray[np.float64], direction: int
) -> float:
    """The offset at which the colour has gone half way from that at `start` to `end`."""
    span = end - profile[start]
    progress = np.maximum.accumulate(
        (profile[start::direction] - profile[start]) @ span / (span @ span + 1e-6)
    )
    if progress[-1] < 0.5:
        return 0.0
    after = int(np.searchsorted(progress, 0.5))
    return float(
        np.interp(
            0.5,
            progress[after - 1 : after + 1],
            _PROFILE_OFFSETS[start::direction][after - 1 : after + 1],
        )
    )
