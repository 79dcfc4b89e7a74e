"""The place cue: a ring round the place of articulation."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.render.cues.sprite import CachedSprite
from core.render.cues.strokes import MARKER_YELLOW, CuePalette, path_of, pen, with_opacity
from core.tract.curves import Points

RING_RADIUS = 6.8  # millimetres: wide enough to leave the contact itself in plain view
_WAVES, _WAVE_HEIGHT = 10, 0.85


def paint_place(painter: QPainter, position: Points, trilled: bool, colours: CuePalette) -> None:
    """The ring is wavy round a part that vibrates, so a still picture shows a trill too."""
    _RING.paint(painter, position[0], position[1], trilled, colours)


def _draw_ring(painter: QPainter, trilled: bool, colours: CuePalette) -> None:
    turn = np.linspace(0, 2 * np.pi, 161)
    radii = RING_RADIUS + trilled * _WAVE_HEIGHT * (1 + np.cos(_WAVES * turn))
    ring = path_of([np.column_stack([np.cos(turn), np.sin(turn)]) * radii[:, None]])
    for fill, line in ((0.2, pen(MARKER_YELLOW, 1.5)), (0, pen(colours.place, 0.65))):
        painter.setBrush(with_opacity(MARKER_YELLOW, fill))
        painter.setPen(line)
        painter.drawPath(ring)


_RING = CachedSprite(_draw_ring, QRectF(-10, -10, 20, 20), cache_size=8)
