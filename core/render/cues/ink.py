"""The colours and strokes that every cue is drawn with."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.render.qt import polygon
from core.tract.curves import Points, unit

HIGHLIGHT = "#ffdd5e"
HALO = 0.32  # millimetres of rim that part a mark from whatever it lies on


@dataclass(frozen=True)
class Palette:
    air: str
    voice: str
    pressure: str
    place: str
    text: str
    halo: str


LIGHT = Palette("#1259a8", "#b8300a", "#6d28a8", "#9a5b00", "#1f2a37", "#ffffff")
DARK = Palette("#7cc4ff", "#ff9d66", "#d3a6ff", "#ffd24d", "#f5f7fa", "#10151c")


def palette(dark: bool) -> Palette:
    return DARK if dark else LIGHT


def tinted(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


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
    """About the origin. Angles are degrees from the x axis toward the y axis."""
    angles = np.radians(np.linspace(start, end, 3 + int(abs(end - start) / 6)))
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def barbs(tip: Points, heading: Points, size: float) -> Points:
    """The open head of an arrow."""
    back = -size * unit(heading)
    side = 0.72 * back[::-1] * (1, -1)
    return np.array([tip + back + side, tip, tip + back - side])


def arrow(shaft: Points, size: float) -> list[Points]:
    return [shaft, barbs(shaft[-1], shaft[-1] - shaft[-2], size)]


def stroke(
    painter: QPainter, curves: Iterable[Points], colour: str, width: float, halo: str
) -> None:
    """Lines with a rim of `halo`, so that they show on any drawing."""
    path = path_of(curves)
    painter.strokePath(path, pen(tinted(halo, 0.8), width + 2 * HALO))
    painter.strokePath(path, pen(colour, width))
