"""What shows between the lips: both rows of teeth and the tongue."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QTransform

from core.media.picture import Picture, as_qimage
from core.render.cues.strokes import pen
from core.render.front.artwork import TEETH_AREA, MouthArtwork, MouthPaint
from core.render.front.lips import LipCurves, lower_teeth_y, tip_out
from core.render.front.paths import (
    MIRROR,
    mirror_half,
    paint_glow,
    path_between,
    path_through,
    vertical_gradient,
)
from core.tract.curves import Points, smoothstep
from core.tract.pose import Pose

# Points of the tongue's curve, counted from its tip.
_BLADE, _BODY = slice(0, 3), slice(5, 20)
# The eye is a little below the mouth, so what lies deeper in it is seen lower down.
_PARALLAX = 0.17
_DOT_PITCH = 1.2
_DOT = np.zeros((6, 6, 4), np.uint8)
_DOT[2:4, 2:4, 3] = 255


def paint_inside(painter: QPainter, pose: Pose, lips: LipCurves, mouth: MouthArtwork) -> None:
    """Paint the inside of the mouth. Its edge is left rough, because the lip line covers it."""
    paint, teeth_y = mouth.paint, lower_teeth_y(pose)
    opening = path_between(lips.upper_inner, lips.lower_inner)

    def darken(opacity: float) -> None:
        if not opacity:
            return
        dark = QColor(paint.cavity)
        dark.setAlphaF(opacity)
        painter.fillRect(opening.boundingRect().adjusted(-1, -1, 1, 1), dark)

    painter.save()
    painter.setClipPath(opening)
    darken(1)
    # Little light gets past teeth that are nearly shut.
    if (shade := float(smoothstep(4, 1, teeth_y))) < 1:
        _paint_tongue(painter, pose, teeth_y, paint)
        darken(shade)
    paint_teeth(painter, mouth.lower_teeth, teeth_y)
    _paint_tip_between_teeth(painter, pose, teeth_y, paint)
    paint_teeth(painter, mouth.upper_teeth, 0)
    shadow = QColor(paint.gloom)
    for depth in (0.7, 1.5):
        painter.fillPath(
            path_between(lips.upper_inner - (0, 1), lips.upper_inner + (0, depth)), shadow
        )
    darken(float(smoothstep(0.6, 1, lips.rounding)))  # little light gets past pursed lips either
    painter.restore()


def paint_teeth(painter: QPainter, row: Picture, height: float) -> None:
    painter.drawImage(QRectF(*TEETH_AREA).translated(0, height), as_qimage(row))


def _paint_tongue(painter: QPainter, pose: Pose, teeth_y: float, paint: MouthPaint) -> None:
    depth, height = pose.tongue.T
    apparent = height + _PARALLAX * (depth - 5) + 0.2 * max(teeth_y, 0)
    lateral = min(max(pose.side_opening, 0), 1)
    at_teeth = float(smoothstep(5.5, 2.5, depth[0]))
    behind = 1 - at_teeth * (1 - lateral)

    back = float(apparent[_BODY].min())
    back += lateral * max(teeth_y + 1 - back, 0)
    body, visible_top = _dome(back, 22, 13, teeth_y), max(back, -1)  # above that, the teeth hide it
    _paint_tongue_shape(
        painter,
        body,
        vertical_gradient(paint.tongue_back, visible_top, max(visible_top + 6, teeth_y)),
        paint,
    )

    # A raised tip is stopped just behind the upper teeth, where its taper can still be seen.
    tip = max(float(apparent[_BLADE].min()) - 2, -2.6)
    raised = float(smoothstep(0, -6, height[0]))
    blade = _dome(tip, 17.5 - 8 * lateral, 8 + 2 * lateral, teeth_y)
    painter.save()
    painter.setOpacity(behind * (1 - 0.85 * float(smoothstep(12, 20, depth[0]))))
    _paint_tongue_shape(painter, blade, vertical_gradient(paint.tongue, tip, tip + 10), paint)
    # The furrow on top of the tongue gives way to the frenulum as its underside comes into view.
    for shown, start, end in ((1 - raised, back + 1.5, tip + 2), (raised, tip + 4, teeth_y + 4)):
        painter.setOpacity(0.55 * shown * behind)
        painter.fillPath(_furrow(start, max(start, end)), QColor(paint.tongue_edge))
    # Against the upper teeth the tongue spreads and seals the sides, as it does not for /l/.
    if behind < 1:
        painter.setOpacity(1 - behind)
        dropped = max(behind, float(smoothstep(2.2, 6, height[0])))
        spread = _dome(-7 + dropped * (tip + 7), 36 - 14 * dropped, 5 + 3 * dropped, teeth_y)
        _paint_tongue_shape(
            painter, spread, vertical_gradient(paint.tongue, -1, teeth_y + 3), paint
        )
    painter.restore()


def _paint_tip_between_teeth(
    painter: QPainter, pose: Pose, teeth_y: float, paint: MouthPaint
) -> None:
    """Paint a tip that has passed the lower teeth over them, as in /θ/."""
    out = tip_out(pose)
    if not out:
        return
    end = _half_oval(teeth_y + 2 * out, 16, -teeth_y - 4)
    tip = path_through(mirror_half(end))
    painter.save()
    painter.setOpacity(min(1, 2 * out))
    _paint_tongue_shape(painter, tip, vertical_gradient(paint.tongue, 0, teeth_y + 2), paint)
    paint_glow(painter, paint.gloss, -2.5, 0.5 * teeth_y, 7, 2)
    painter.setOpacity(0.55 * out)
    painter.fillPath(_furrow(-2, 0.6 * teeth_y), QColor(paint.tongue_edge))
    painter.restore()


def _paint_tongue_shape(
    painter: QPainter, shape: QPainterPath, fill: QLinearGradient, paint: MouthPaint
) -> None:
    painter.fillPath(shape, fill)
    if paint.tongue_dots:
        dots = QBrush(as_qimage(_DOT))
        transform = QTransform.fromTranslate(0, fill.start().y()).rotate(45)
        dots.setTransform(transform.scale(_DOT_PITCH / len(_DOT), _DOT_PITCH / len(_DOT)))
        painter.fillPath(shape, dots)
    painter.strokePath(shape, pen(paint.tongue_edge, 0.75 * paint.line))


def _half_oval(apex: float, half_width: float, height: float) -> Points:
    base = apex + height
    return np.array(
        [
            (0, apex),
            (0.55 * half_width, apex),
            (half_width, base - 0.6 * height),
            (half_width, base),
        ]
    )


def _dome(top: float, half_width: float, height: float, teeth_y: float) -> QPainterPath:
    """Return a mound whose sides run down behind the lower teeth."""
    foot = np.array([(half_width, max(top + height, teeth_y + 6))])
    return path_through(foot * MIRROR, mirror_half(_half_oval(top, half_width, height)), foot)


def _furrow(top: float, bottom: float) -> QPainterPath:
    path = QPainterPath()
    path.moveTo(0, top)
    path.quadTo(0.6, (top + bottom) / 2, 0, bottom)
    path.quadTo(-0.6, (top + bottom) / 2, 0, top)
    return path
