"""Qt paths and brushes for shapes that are the same on both sides of the midline."""

from functools import cache

import numpy as np
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QRadialGradient

from core.tract.curves import Points

MIRROR = np.array([-1.0, 1.0])


def mirror_half(half: Points) -> Points:
    """Return the whole curve, left to right, from the Béziers of its right half."""
    return np.concatenate([half[:0:-1] * MIRROR, half])


def path_through(*curves: Points) -> QPainterPath:
    """Return a path of runs of cubic Béziers, each joined to the next by a straight line."""
    path = QPainterPath()
    path.moveTo(*curves[0][0].tolist())
    for curve in curves:
        path.lineTo(*curve[0].tolist())
        for piece in curve[1:].reshape(-1, 6).tolist():
            path.cubicTo(*piece)
    return path


def path_between(upper: Points, lower: Points) -> QPainterPath:
    """Return the shape between two curves, given as right halves."""
    path = path_through(mirror_half(upper), mirror_half(lower)[::-1])
    path.closeSubpath()
    return path


def vertical_gradient(colours: tuple[str, str], top: float, bottom: float) -> QLinearGradient:
    gradient = QLinearGradient(0, top, 0, bottom)
    gradient.setColorAt(0, QColor(colours[0]))
    gradient.setColorAt(1, QColor(colours[1]))
    return gradient


def paint_glow(
    painter: QPainter, colour: str, x: float, y: float, radius_x: float, radius_y: float
) -> None:
    """Paint an ellipse that fades from its centre to transparent."""
    if (brush := _glow_brush(colour)) is None:
        return
    painter.save()
    painter.translate(x, y)
    painter.scale(radius_x, radius_y)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(-1, -1, 2, 2, brush)
    painter.restore()


@cache
def _glow_brush(colour: str) -> QBrush | None:
    shade = QColor(colour)
    strength, gradient = shade.alphaF(), QRadialGradient(0, 0, 1)
    for place, share in ((0, 1), (0.3, 0.82), (0.75, 0.18), (1, 0)):
        shade.setAlphaF(strength * share)
        gradient.setColorAt(place, shade)
    return QBrush(gradient) if strength else None
