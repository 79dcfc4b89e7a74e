"""The friction cue: turbulent air after a narrow gap."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from core.render.cues.air_path import AirPath
from core.render.cues.strokes import CuePalette, with_opacity

JET_LENGTH = 30.0  # millimetres
# For each speck: where it starts along the jet, and how far it strays to the side.
_COUNT = np.arange(30)
_SPECKS = (_COUNT + 0.5) / len(_COUNT), (_COUNT * 0.618034 % 1) * 2 - 1


def paint_friction(
    painter: QPainter, air_path: AirPath, source: float, time: float, colours: CuePalette
) -> None:
    """Paint a jet of specks from the constriction at `source`, wider where there is room."""
    reach = min(JET_LENGTH, air_path.length - source - 3)
    travelled = (_SPECKS[0] + 2.2 * time) % 1
    here, further = air_path.at(source + reach * travelled**0.8 + np.array([[0], [1.5]]))
    heading = (further - here)[:, :2] @ (1, 1j)
    spread = np.minimum(0.46 * here[:, 2], 0.6 + 6 * travelled) * _SPECKS[1]
    specks = here[:, :2] @ (1, 1j) + 1j * spread * heading / (np.abs(heading) + 1e-9)
    radii = 0.36 + 0.3 * np.sin(np.pi * travelled**1.5)
    painter.setPen(with_opacity(colours.halo, 0))
    for colour, rim in ((with_opacity(colours.halo, 0.8), 0.22), (with_opacity(colours.air, 1), 0)):
        painter.setBrush(colour)
        for speck, radius in zip(specks.tolist(), (radii + rim).tolist(), strict=True):
            painter.drawEllipse(QPointF(speck.real, speck.imag), radius, radius)
