"""Draws random strokes for synthetic training pictures."""

from dataclasses import dataclass

from numpy.random import Generator
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from core.render.qt import polygon
from core.tract.curves import Points

FloatColour = tuple[float, ...]  # blue, green and red, from 0 to 255


@dataclass(frozen=True)
class RandomPainter:
    """A QPainter with a random source. Coordinates and widths are in millimetres."""

    qt: QPainter
    random: Generator

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def log_uniform(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.random.random())

    def pen(self, colour: FloatColour, width: float) -> QPen:
        cap = Qt.PenCapStyle.RoundCap if self.chance(0.6) else Qt.PenCapStyle.FlatCap
        return QPen(qcolour(colour), width, c=cap, j=Qt.PenJoinStyle.RoundJoin)

    def stroke(self, curve: Points, pen: QPen) -> None:
        self.qt.setPen(pen)
        self.qt.drawPolyline(polygon(curve))

    def fill(self, outline: Points, colour: FloatColour) -> None:
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(QBrush(qcolour(colour)))
        self.qt.drawPolygon(polygon(outline))


def qcolour(colour: FloatColour) -> QColor:
    return QColor(*(int(value) for value in colour[::-1]))
