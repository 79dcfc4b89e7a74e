"""Paint a mouth in a pose. The painter's units are millimetres, as in `core.render.front.lips`."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from core.render.cues.strokes import pen
from core.render.front.artwork import MillimetreBox, MouthArtwork, MouthPaint
from core.render.front.inside import paint_inside, paint_teeth
from core.render.front.lips import LipCurves, shape_lips
from core.render.front.paths import (
    MIRROR,
    mirror_half,
    paint_glow,
    path_between,
    path_through,
    vertical_gradient,
)
from core.tract.curves import Points
from core.tract.pose import Pose

REACH: MillimetreBox = (-35, -24, 70, 76)  # holds the mouth in every pose
_INCISORS = 14.7  # from the midline to the canine
# fractions of a half-width
_CREASES = np.array([-0.62, -0.44, -0.27, -0.09, 0.1, 0.26, 0.45, 0.61])
_CREASE_LENGTHS = np.resize((0.5, 0.72), (len(_CREASES), 1))  # fractions of the lip's thickness


def paint_mouth(painter: QPainter, pose: Pose, mouth: MouthArtwork) -> None:
    lips, paint = shape_lips(pose, mouth.proportions), mouth.paint
    width, level = lips.corner.tolist()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    paint_glow(
        painter, paint.shadow, 0, lips.lower_outer[0, 1] + 1, 0.72 * width, 4.5 + 2 * lips.rounding
    )
    for side in (-1, 1):
        paint_glow(painter, paint.shadow, side * (width + 0.2), level, 2.6, 3.2)
    if lips.opening > 0:
        paint_inside(painter, pose, lips, mouth)
    _paint_lip(painter, lips, lips.lower_inner, lips.lower_outer, paint.lower_lip, paint)
    _paint_lip_line(painter, lips, lips.lower_inner, paint)
    if lips.tuck > 0:  # the upper teeth rest on the lower lip, in front of its edge
        painter.save()
        reach = min(_INCISORS, 0.66 * lips.lower_inner[-1, 0])
        painter.setClipRect(QRectF(-reach, -3.4, 2 * reach, 5))
        painter.setOpacity(lips.tuck**4)
        paint_teeth(painter, mouth.upper_teeth, 0)
        painter.restore()
    _paint_lip(painter, lips, lips.upper_inner, lips.upper_outer, paint.upper_lip, paint)
    _paint_lip_line(painter, lips, lips.upper_inner, paint)


def _paint_lip(
    painter: QPainter,
    lips: LipCurves,
    inner: Points,
    outer: Points,
    colours: tuple[str, str],
    paint: MouthPaint,
) -> None:
    top, bottom = sorted((inner[0, 1], outer[0, 1]))
    width, thickness = lips.corner[0], bottom - top
    painter.fillPath(path_between(inner, outer), vertical_gradient(colours, top, bottom))
    if outer[0, 1] > inner[0, 1]:
        paint_glow(
            painter, paint.gloss, -0.08 * width, top + 0.42 * thickness, 0.5 * width, thickness / 4
        )
    else:
        for x in (-0.2 * width, 0.2 * width):
            paint_glow(painter, paint.gloss, x, top + 0.25 * thickness, 0.17 * width, thickness / 8)
    if QColor(paint.creases).alpha():
        painter.setOpacity(0.3 + 0.7 * lips.rounding)
        painter.fillPath(_creases(inner, outer), QColor(paint.creases))
        painter.setOpacity(1)
    if paint.lip_line:
        painter.strokePath(path_through(mirror_half(outer)), pen(paint.lip_edge, paint.lip_line))


def _paint_lip_line(painter: QPainter, lips: LipCurves, inner: Points, paint: MouthPaint) -> None:
    corner = lips.corner[None]
    line = path_through(corner * MIRROR, mirror_half(inner), corner)
    painter.strokePath(line, pen(paint.ink, paint.line))


def _creases(inner: Points, outer: Points) -> QPainterPath:
    """Return fine lines that fan out from the opening. They darken as the lips purse."""
    starts, ends = _points_along(inner, _CREASES * 1.15), _points_along(outer, _CREASES)
    ends = starts + (ends - starts) * _CREASE_LENGTHS
    path = QPainterPath()
    for (x0, y0), (x1, y1) in zip(starts.tolist(), ends.tolist(), strict=True):
        x, y = (x0 + x1) / 2 + 0.04 * x1, (y0 + y1) / 2
        path.moveTo(x0, y0)
        path.quadTo(x + 0.22, y, x1, y1)
        path.quadTo(x - 0.22, y, x0, y0)
    return path


def _points_along(half: Points, shares: np.ndarray) -> Points:
    """Return points at these fractions of a curve's half-width, read off its control polygon."""
    x = shares * half[-1, 0]
    return np.column_stack([x, np.interp(np.abs(x), *half.T)])
