"""The signs for voice, place, pressure and aspiration."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from core.render.cues.airway import Course
from core.render.cues.ink import HIGHLIGHT, Palette, arc, barbs, path_of, pen, stroke, tinted
from core.render.cues.stamp import Stamp
from core.tract.curves import Points

RING = 6.8  # millimetres: wide enough to leave the contact itself in plain view
ROOMY = 6.5  # a gap that has room for a sign
BUZZ = 5.0  # drawn cycles a second, slow enough not to flicker
PHASES = 24


def paint_voice(painter: QPainter, folds: Points, time: float, colours: Palette) -> None:
    """A wave across the glottis, between two pairs of ripples."""
    _VOICE.paint(painter, folds[0], folds[1], round(BUZZ * time * PHASES) % PHASES, colours)


def paint_place(painter: QPainter, spot: Points, colours: Palette) -> None:
    _PLACE.paint(painter, spot[0], spot[1], colours)


def paint_pressure(
    painter: QPainter, course: Course, closure: float, pressure: float, colours: Palette
) -> None:
    """Chevrons that crowd up behind the closure as the pressure grows."""
    back = closure - RING - np.arange(1.5, 24)
    room = back[np.argmax(np.minimum(course.at(back)[:, 2], ROOMY))]
    behind = np.maximum(room - np.arange(3) * (8.0 - 3.4 * pressure), (8, 5, 2))
    tips, tails = course.at(behind), course.at(behind - 2)
    sizes = np.clip(0.5 * tails[:, 2], 2.6, 3.8)
    chevrons = [
        barbs(tip[:2], (tip - tail)[:2], size)
        for tip, tail, size in zip(tips, tails, sizes, strict=True)
    ]
    stroke(painter, chevrons, colours.pressure, 1.1, colours.halo)


def paint_puff(painter: QPainter, lips: Points, strength: float, colours: Palette) -> None:
    """A cloud blown from the lips, which swells and drifts off as it fades."""
    centre, turn = lips - (14.5 - 2 * strength, 0), np.linspace(0, 2 * np.pi, 71)
    billows = (0.8 + 0.2 * np.abs(np.sin(3.5 * turn + 0.6))) * (8.2 - 1.4 * strength)
    cloud = centre + np.column_stack([np.cos(turn), 0.82 * np.sin(turn)]) * billows[:, None]
    gusts = [
        centre + np.array([(x, y), (x - 4.6, 1.5 * y)]) for x, y in ((3, -1.7), (1.6, 0), (3, 1.7))
    ]
    painter.fillPath(path_of([cloud]), tinted(colours.halo, 0.92))
    painter.strokePath(path_of([cloud, *gusts]), pen(colours.air, 0.75))


def _draw_voice(painter: QPainter, step: int, colours: Palette) -> None:
    phase, across = 2 * math.pi * step / PHASES, np.linspace(-1, 1, 81)
    swing = 3.6 * np.cos(across * np.pi / 2) ** 2 * np.sin(3 * np.pi * across + phase)
    ripples = [
        arc(radius + 0.25 * math.sin(phase - radius), side - sweep, side + sweep)
        for radius, sweep in ((9.6, 17), (12.2, 21))
        for side in (0, 180)
    ]
    wave = np.column_stack([7.5 * across, swing])
    painter.strokePath(path_of([wave[[0, -1]] * (1.25, 0)]), pen(tinted(colours.halo, 0.6), 10.5))
    stroke(painter, [wave, *ripples], colours.voice, 1.1, colours.halo)


def _draw_place(painter: QPainter, colours: Palette) -> None:
    for fill, line in ((0.2, pen(HIGHLIGHT, 1.5)), (0, pen(colours.place, 0.65))):
        painter.setBrush(tinted(HIGHLIGHT, fill))
        painter.setPen(line)
        painter.drawEllipse(QPointF(), RING, RING)


_VOICE = Stamp(_draw_voice, QRectF(-15, -6, 30, 12), kept=4 * PHASES)
_PLACE = Stamp(_draw_place, QRectF(-8, -8, 16, 16), kept=8)
