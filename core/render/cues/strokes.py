"""The colours and strokes that every cue is drawn with."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.render.qt import polygon
from core.tract.curves import Points, unit

MARKER_YELLOW = "#ffdd5e"
HALO = 0.32  # millimetres of outline that set a mark off from whatever it lies on


@dataclass(frozen=True)
class CuePalette:
    air: str
    voice: str
    pressure: str
    place: str
    text: str
    halo: str


LIGHT = CuePalette("#1259a8", "#b8300a", "#6d28a8", "#9a5b00", "#1f2a37", "#ffffff")
DARK = CuePalette("#7cc4ff", "#ff9d66", "#d3a6ff", "#ffd24d", "#f5f7fa", "#10151c")


def palette(dark: bool) -> CuePalette:
    return DARK if dark else LIGHT


def with_opacity(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: QColor | str, width: float) -> QPen:
    solid, cap, join = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(QColor(colour), width, solid, cap, join)


def path_of(curves: Iterable[Points]) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for curve in curves:
        path.addPolygon(polygon(curve))
    return path


def arc(radius: float, start: float, end: float) -> Points:
    """Return an arc about the origin. Angles are degrees from the x axis toward the y axis."""
    angles = np.radians(np.linspace(start, end, 3 + int(abs(end - start) / 6)))
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def arrowhead(tip: Points, direction: Points, size: float) -> Points:
    """Return the three points of an open arrowhead."""
    back = -size * unit(direction)
    side = 0.72 * back[::-1] * (1, -1)
    return np.array([tip + back + side, tip, tip + back - side])


def arrow(shaft: Points, size: float) -> list[Points]:
    return [shaft, arrowhead(shaft[-1], shaft[-1] - shaft[-2], size)]


def stroke(
    painter: QPainter, curves: Iterable[Points], colour: str, width: float, halo: str
) -> None:
    """Stroke lines with an outline of `halo`, so that they show on any drawing."""
    path = path_of(curves)
    painter.strokePath(path, pen(with_opacity(halo, 0.8), width + 2 * HALO))
    painter.strokePath(path, pen(colour, width))
