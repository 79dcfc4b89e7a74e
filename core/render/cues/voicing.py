"""The voicing cue: the vibration of the vocal folds."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.render.cues.sprite import CachedSprite
from core.render.cues.strokes import CuePalette, arc, path_of, pen, stroke, with_opacity
from core.tract.curves import Points

CYCLES_PER_SECOND = 5.0  # slow enough not to flicker
PHASES = 24


def paint_voicing(painter: QPainter, folds: Points, time: float, colours: CuePalette) -> None:
    """Paint a wave across the glottis, between two pairs of ripples."""
    _WAVE.paint(
        painter, folds[0], folds[1], round(CYCLES_PER_SECOND * time * PHASES) % PHASES, colours
    )


def _draw_wave(painter: QPainter, step: int, colours: CuePalette) -> None:
    phase, across = 2 * math.pi * step / PHASES, np.linspace(-1, 1, 81)
    displacement = 3.6 * np.cos(across * np.pi / 2) ** 2 * np.sin(3 * np.pi * across + phase)
    ripples = [
        arc(radius + 0.25 * math.sin(phase - radius), side - sweep, side + sweep)
        for radius, sweep in ((9.6, 17), (12.2, 21))
        for side in (0, 180)
    ]
    wave = np.column_stack([7.5 * across, displacement])
    painter.strokePath(
        path_of([wave[[0, -1]] * (1.25, 0)]), pen(with_opacity(colours.halo, 0.6), 10.5)
    )
    stroke(painter, [wave, *ripples], colours.voice, 1.1, colours.halo)


_WAVE = CachedSprite(_draw_wave, QRectF(-15, -6, 30, 12), cache_size=4 * PHASES)
