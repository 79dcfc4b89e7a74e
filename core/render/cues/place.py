"""The place cue: a ring round the place of articulation."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from core.render.cues.sprite import CachedSprite
from core.render.cues.strokes import MARKER_YELLOW, CuePalette, pen, with_opacity
from core.tract.curves import Points

RING_RADIUS = 6.8  # millimetres: wide enough to leave the contact itself in plain view


def paint_place(painter: QPainter, position: Points, colours: CuePalette) -> None:
    _RING.paint(painter, position[0], position[1], colours)


def _draw_ring(painter: QPainter, colours: CuePalette) -> None:
    for fill, line in ((0.2, pen(MARKER_YELLOW, 1.5)), (0, pen(colours.place, 0.65))):
        painter.setBrush(with_opacity(MARKER_YELLOW, fill))
        painter.setPen(line)
        painter.drawEllipse(QPointF(), RING_RADIUS, RING_RADIUS)


_RING = CachedSprite(_draw_ring, QRectF(-8, -8, 16, 16), cache_size=8)
