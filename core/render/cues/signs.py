"""The signs for voice, place, pressure and aspiration."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from core.render.cues.airway import Course
from core.render.cues.ink import Palette, arc, barbs, path_of, pen, stroke, tinted
from core.tract.curves import Points

RING = 6.8  # millimetres
ROOMY = 6.5  # a gap that has room for a sign
BUZZ = 5.0  # drawn cycles a second, slow enough not to flicker

_ACROSS = np.linspace(-1, 1, 41)
_TURN = np.linspace(0, 2 * np.pi, 71)
_BILLOWS = 0.8 + 0.2 * np.abs(np.sin(3.5 * _TURN + 0.6))
_CLOUD = np.column_stack([np.cos(_TURN), 0.82 * np.sin(_TURN)]) * _BILLOWS[:, None]


def paint_voice(
    painter: QPainter, folds: Points, strength: float, time: float, colours: Palette
) -> None:
    """A wave across the glottis, between two pairs of ripples."""
    phase = 2 * math.pi * BUZZ * time
    swing = (
        2.9 * strength * np.cos(_ACROSS * np.pi / 2) ** 2 * np.sin(3.5 * np.pi * _ACROSS + phase)
    )
    wave = folds + np.column_stack([7.5 * _ACROSS, swing])
    ripples = [
        arc(folds, radius + 0.25 * math.sin(phase - radius), side - sweep, side + sweep)
        for radius, sweep in ((9.6, 17), (12.2, 21))
        for side in (0, 180)
    ]
    stroke(painter, [wave, *ripples], colours.voice, 0.95, colours.halo)


def paint_place(painter: QPainter, spot: Points, colours: Palette) -> None:
    """A ring, wide enough to leave the contact itself in plain view."""
    centre = QPointF(*spot)
    painter.setBrush(tinted("#ffd84a", 0.2))
    painter.setPen(pen(tinted("#ffe27a", 0.95), 1.5))
    painter.drawEllipse(centre, RING, RING)
    painter.setBrush(tinted("#ffd84a", 0))
    painter.setPen(pen(colours.place, 0.65))
    painter.drawEllipse(centre, RING, RING)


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
    centre = lips - (14.5 - 2 * strength, 0)
    cloud = centre + _CLOUD * (8.2 - 1.4 * strength)
    painter.fillPath(path_of([cloud]), tinted(colours.halo, 0.92))
    gusts = [
        centre + np.array([(x, y), (x - 4.6, 1.5 * y)]) for x, y in ((3, -1.7), (1.6, 0), (3, 1.7))
    ]
    painter.strokePath(path_of([cloud, *gusts]), pen(colours.air, 0.75))
