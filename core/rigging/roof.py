"""Trace what the tongue moves against: hard palate, soft palate and the wall of the throat."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.rigging.edges import (
    SNAP_REACH,
    TOUCH_DISTANCE,
    LineStyle,
    index_near,
    is_drawn,
    snap_to_edge,
)
from core.rigging.masks import Mask
from core.rigging.metric_image import MetricImage
from core.rigging.soft_palate import trace_velum_back
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances, gaussian_smooth, normals, resample_by_step, unit

_MIN_THICKNESS = 4.5  # millimetres: a soft palate thinner than this cannot bend
_STRIDE = 5  # millimetres by which the wall is followed upward at a time
_ANCHOR_LENGTH = 7  # millimetres of clear wall needed on each side to interpolate it


def trace_roof(
    image: MetricImage, air: MetricImage, tissue: MetricImage, anatomy: Anatomy
) -> tuple[Anatomy, dict[str, LineStyle]]:
    wall, wall_line = _trace_wall(image, air, anatomy)
    palate, palate_line = snap_to_edge(image, air, anatomy.palate[::-1], SNAP_REACH)
    velum, velum_line = snap_to_edge(image, air, anatomy.velum[::-1], SNAP_REACH)
    lines = {"palate": palate_line, "velum": velum_line, "wall": wall_line}
    anatomy = replace(anatomy, wall=wall, palate=palate[::-1], velum=velum[::-1])
    anatomy = replace(anatomy, roof_line_width=min(palate_line.width, velum_line.width))
    anatomy, lines["velum"] = _add_velum_back(image, air, tissue, anatomy, lines)
    anatomy = _place_hinge(anatomy)
    if anatomy.has_nose and wall_line.width:
        hidden = distances(wall, anatomy.velum_back) < wall_line.width + TOUCH_DISTANCE
        anatomy = replace(anatomy, wall=_interpolate_wall(wall, hidden))
    return anatomy, lines


def _trace_wall(image: MetricImage, air: MetricImage, anatomy: Anatomy) -> tuple[Points, LineStyle]:
    """Trace the pharynx wall. Above the uvula it is seldom labelled, so it is followed in steps."""
    known = anatomy.wall[anatomy.wall[:, 1] > anatomy.velum[-1, 1] - 4]
    if len(known) < 20 or not anatomy.has_wall:
        return anatomy.wall, LineStyle()
    wall, line = snap_to_edge(image, air, known[::-1], SNAP_REACH)
    for _ in range(48 // _STRIDE):
        if wall[-1, 1] < anatomy.velum[0, 1] - 12:
            break
        heading = unit(wall[-1] - wall[-5])
        heading = unit(np.array([np.clip(heading[0], -0.7, 0.5), min(heading[1], -0.7)]))
        ahead = np.vstack([wall[-9:], wall[-1] + _STRIDE * heading])
        found = snap_to_edge(image, air, ahead, 1.3 + line.width / 2, line)[0]
        onward = found if found[-_STRIDE, 1] < wall[-1, 1] else resample_by_step(ahead, 1)
        wall = np.vstack([wall, onward[-_STRIDE:]])
    return gaussian_smooth(resample_by_step(wall[::-1], 1), 1.5), line


def _interpolate_wall(wall: Points, hidden: Mask) -> Points:
    """Interpolate the wall where it is `hidden`: the soft palate's line pulls the trace aside."""
    if not hidden.any():
        return wall
    first, last = np.flatnonzero(hidden)[[0, -1]]
    if first < _ANCHOR_LENGTH or last + _ANCHOR_LENGTH >= len(wall):
        return wall
    clear = np.r_[first - _ANCHOR_LENGTH : first, last + 1 : last + 1 + _ANCHOR_LENGTH]
    span, interpolated = np.arange(first, last + 1), wall.copy()
    interpolated[span] = np.vander(span, 4) @ np.polyfit(clear, wall[clear], 3)
    return gaussian_smooth(interpolated, 1) if np.abs(interpolated - wall).max() < 1 else wall


def _add_velum_back(
    image: MetricImage,
    air: MetricImage,
    tissue: MetricImage,
    anatomy: Anatomy,
    lines: Mapping[str, LineStyle],
) -> tuple[Anatomy, LineStyle]:
    """Add the nasal side of the soft palate, or record that no nasal cavity is drawn."""
    velum, line = anatomy.velum, lines["velum"]
    back = None
    if anatomy.has_nose:
        back = trace_velum_back(tissue, anatomy, line.width, lines["wall"].width)
    reach = 2.2
    if back is None or not is_drawn(image, back):
        hollow_above = bool(np.median(tissue.at(velum + 5 * normals(velum))) < 128)
        back, reach = anatomy.velum_back + velum[-1] - anatomy.velum_back[0], _MIN_THICKNESS - 1
        if not (anatomy.has_nose and hollow_above):
            return replace(anatomy, velum_back=back, has_nose=False), line
    # A line may not show against a dark mouth, and yet be drawn on the nasal side.
    back, line = snap_to_edge(image, air, back[::-1], reach, line if line.width else None)
    # Snap both sides again as one curve, so that the uvula's own shape is found.
    whole = np.vstack([velum, back[-2::-1]])
    whole = snap_to_edge(image, air, whole[::-1], 0.8 + line.width / 2, line)[0][::-1]
    tip = index_near(whole, velum[-1])
    return replace(anatomy, velum=whole[: tip + 1], velum_back=whole[tip:]), line


def _place_hinge(anatomy: Anatomy) -> Anatomy:
    """Move the soft palate's hinge back to where it is thick enough to bend."""
    velum, back = anatomy.velum, anatomy.velum_back
    hinge = min(int(np.argmax(distances(velum, back) > _MIN_THICKNESS)), len(velum) // 2)
    if hinge:
        behind = np.flatnonzero(back[:, 0] >= min(velum[hinge, 0], back[0, 0]))
        back = back[: max(4, int(behind[-1]) + 1)]
    return replace(
        anatomy,
        palate=np.vstack([anatomy.palate[:-1], velum[: hinge + 1]]),
        velum=velum[hinge:],
        velum_back=back,
        points={**anatomy.points, "uvula": back[0], "palate_end": velum[hinge]},
    )
