"""Draws random strokes for synthetic training pictures."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QRadialGradient

from core.render.qt import polygon
from core.tract.curves import Points, gaussian_smooth, normals
from core.training.synthetic.canvas import FloatColour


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

    def brush(self, curve: Points, colour: FloatColour, width: float) -> None:
        """Draws a line whose width varies along it."""
        swell = gaussian_smooth(self.random.normal(0, 1, len(curve) + 20), 3)[10:-10]
        side = normals(curve) * (width / 2 * np.exp(swell).clip(0.3, 1.8))[:, None]
        self.fill(np.vstack([curve + side, (curve - side)[::-1]]), colour)

    def shade(self, curve: Points, colour: FloatColour, width: float) -> None:
        """Draws a soft band, made of faint strokes."""
        faint = qcolour(colour)
        faint.setAlpha(int(self.random.integers(8, 40)))
        for fraction in np.linspace(0.15, 1, 6):
            self.stroke(curve, QPen(faint, fraction * width, c=Qt.PenCapStyle.RoundCap))

    def fill(self, outline: Points, paint: FloatColour | QRadialGradient) -> None:
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(QBrush(qcolour(paint) if isinstance(paint, tuple) else paint))
        self.qt.drawPolygon(polygon(outline))


def qcolour(colour: FloatColour) -> QColor:
    return QColor(*(int(value) for value in colour[::-1]))
