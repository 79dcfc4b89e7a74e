"""Make a coarse mouth in a new shape from the outline of its lips alone, with no network.

It is a function of position, so it can be computed at any resolution: a low one for the network's
input, and the picture's own for the result.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core.render.photo.inside import Interior, draw_inside, tip_overhang
from core.tract.curves import smoothstep
from core.vision.faces.frontal import LOWER_FACE, FloatMap
from core.vision.faces.outline import COLUMN_POSITIONS, LipOutline, LipShape, apply_lip_shape

_STEP = 0.5  # mm between the columns of a table
_COLUMNS = np.arange(LOWER_FACE.x, LOWER_FACE.right + _STEP, _STEP)
_CHEEK_REACH = 64  # mm from the midline at which all movement has faded out
_NECK_REACH = 32  # mm below the chin at which it has faded out
_MARGINS = (0.7, 1.0)  # mm of each parted lip that is dropped, since it may be teeth or shadow
_SEAM, _PRESSED_SEAM = 0.55, 0.3  # the depth of the shadow between shut lips
_ROLLED = np.array([[0.0], [0.15]])  # the fraction of each lip that pressing hides


class CoarseMouth(NamedTuple):
    x: FloatMap  # where in the source each pixel's skin comes from
    y: FloatMap
    shade: FloatMap  # multiplies that skin
    opening: FloatMap  # how much of the pixel is the inside of the mouth
    inside: FloatMap  # (height, width, 3): its BGR colour under a light of 1
    depth: FloatMap  # mm inside the opening, negative outside it


def make_coarse_mouth(
    source: LipOutline,
    rest: LipOutline,
    interior: Interior,
    shape: LipShape,
    x: FloatMap,
    y: FloatMap,
    density: float,
) -> CoarseMouth:
    """Compute the coarse mouth at `x`, `y`, which have `density` samples to the millimetre."""
    tables = _column_tables(source, apply_lip_shape(rest, shape), shape.pressed)
    column, row = (x - LOWER_FACE.x) * np.float32(1 / _STEP), np.zeros_like(x)
    top, upper, lower, bottom, *moves, chin, drop, sideways, seam, level = (
        field
        for table in np.split(tables, (4, 8, 12), axis=2)
        for field in cv2.split(
            cv2.remap(table, column, row, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        )
    )
    # The face above the mouth and the face below it are each stretched evenly between their edges.
    under_nose = _ramp(y, np.float32(max(source.nose - 3, LOWER_FACE.y + 1)), top)
    above = under_nose * moves[0] + _ramp(y, top, upper) * (moves[1] - moves[0])
    to_chin = _ramp(y, bottom, chin)
    below = moves[2] + _ramp(y, lower, bottom) * (moves[3] - moves[2]) + to_chin * (drop - moves[3])
    below *= 1 - _ramp(y, chin, np.minimum(chin + _NECK_REACH, LOWER_FACE.bottom - 1))
    under_upper, over_lower = y - upper, lower - y
    from_y = y + np.where(under_upper < over_lower, above, below)
    from_x = x + sideways * smoothstep(0, 1, under_nose - to_chin)

    if shape.tip_out:
        over_lower = over_lower + tip_overhang(x, rest, shape)
    depth = np.minimum(under_upper, over_lower) * level
    soft = np.float32(min(density, 1.6))
    opening = _clip_unit(depth * soft + 0.5) * _clip_unit((lower - upper) * soft)
    near = _clip_unit(1 + depth * np.float32(1 / (1.1 + 0.5 / density)))
    # The shadow between shut lips fades from the lower lip as it drops.
    seam *= 1 - (over_lower < under_upper) * _clip_unit((lower - upper) * np.float32(1 / 4))
    inside = np.zeros((*x.shape, 3), np.float32)
    left, first, width, height = cv2.boundingRect((opening > 0).view(np.uint8))
    if width:
        area = np.s_[first : first + height, left : left + width]
        inside[area] = draw_inside(
            interior, rest, shape, [f[area] for f in (x, y, under_upper, over_lower)], density
        )
    return CoarseMouth(from_x, from_y, 1 - seam * near * near, opening, inside, depth)


def _column_tables(source: LipOutline, target: LipOutline, pressed: float) -> FloatMap:
    """Return (1, columns, 13): all that depends on x alone, in the order that the caller reads."""

    def along(values: FloatMap) -> FloatMap:
        return np.interp(_COLUMNS, target.columns, values)

    left, right = target.columns[[0, -1]]
    fade = smoothstep(-_CHEEK_REACH, left, _COLUMNS) * smoothstep(_CHEEK_REACH, right, _COLUMNS)
    apart = source.edges[2] - source.edges[1]
    was_open = smoothstep(0, 2, apart)
    moves = source.edges - target.edges
    # Pressed lips roll inward, which hides the shaded part of each.
    heights = source.edges[[1, 3]] - source.edges[[0, 2]]
    parted = np.maximum(was_open, 0.7 * smoothstep(0, 5, target.edges[2] - target.edges[1]))
    hidden = np.minimum(np.outer(_MARGINS, parted), 0.35 * heights)
    hidden += pressed * _ROLLED * (heights - hidden)
    moves[1] -= hidden[0]
    moves[2] += hidden[1]
    edges = target.edges + np.array([[-0.8], [0], [0], [0.8]])
    off_centre = ((_COLUMNS - (left + right) / 2) / _CHEEK_REACH) ** 2
    chin = np.maximum(target.chin - 34 * off_centre, along(edges[3]) + 12)
    drop = (source.chin - target.chin) * smoothstep(_CHEEK_REACH, 16, np.abs(_COLUMNS))
    # Lips that were apart have no shadow between them in the picture.
    seam = _SEAM * was_open * (1 - pressed) + _PRESSED_SEAM * pressed
    seam *= smoothstep(1, 0.85, np.abs(COLUMN_POSITIONS))
    # Turns a height above a sloping edge into a distance from it, which keeps the corners smooth.
    slope = np.gradient(along(target.edges[2] - target.edges[1]), _STEP)
    level = 1 / np.hypot(1, 0.7 * slope)
    rows = [
        *map(along, edges),
        *(along(move) * fade for move in moves),
        *(chin, drop, along(source.columns - target.columns) * fade**2, along(seam), level),
    ]
    return np.array(rows, np.float32).T[None]


def _clip_unit(values: FloatMap) -> FloatMap:
    return values.clip(0, 1, out=values)


def _ramp(y: FloatMap, start: FloatMap | np.float32, end: FloatMap) -> FloatMap:
    return _clip_unit((y - start) / np.maximum(end - start, np.float32(0.5)))
