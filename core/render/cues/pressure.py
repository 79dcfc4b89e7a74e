"""The pressure cue: air held behind a closure, and the puff of aspiration at its release."""

import numpy as np
from PySide6.QtGui import QPainter

from core.render.cues.air_path import AirPath
from core.render.cues.place import RING_RADIUS
from core.render.cues.strokes import CuePalette, arrowhead, path_of, pen, stroke, with_opacity
from core.tract.curves import Points

ENOUGH_ROOM = 6.5  # millimetres of gap in which a chevron fits


def paint_pressure(
    painter: QPainter, air_path: AirPath, closure: float, pressure: float, colours: CuePalette
) -> None:
    """Paint chevrons that crowd up behind the closure as the pressure grows.

    With suction they spread out, and point away from it.
    """
    back = closure - RING_RADIUS - np.arange(1.5, 24)
    room = back[np.argmax(np.minimum(air_path.at(back)[:, 2], ENOUGH_ROOM))]
    behind = np.maximum(room - np.arange(3) * (8.0 - 3.4 * pressure), (8, 5, 2))
    tips, tails = air_path.at(behind), air_path.at(behind - 2 * np.sign(pressure))
    sizes = np.clip(0.5 * tails[:, 2], 2.6, 3.8)
    chevrons = [
        arrowhead(tip[:2], (tip - tail)[:2], size)
        for tip, tail, size in zip(tips, tails, sizes, strict=True)
    ]
    stroke(painter, chevrons, colours.pressure, 1.1, colours.halo)


def paint_puff(painter: QPainter, lips: Points, strength: float, colours: CuePalette) -> None:
    """Paint a cloud in front of the lips, which swells and drifts off as it fades."""
    centre, turn = lips - (14.5 - 2 * strength, 0), np.linspace(0, 2 * np.pi, 71)
    radii = (0.8 + 0.2 * np.abs(np.sin(3.5 * turn + 0.6))) * (8.2 - 1.4 * strength)
    cloud = centre + np.column_stack([np.cos(turn), 0.82 * np.sin(turn)]) * radii[:, None]
    gusts = [
        centre + np.array([(x, y), (x - 4.6, 1.5 * y)]) for x, y in ((3, -1.7), (1.6, 0), (3, 1.7))
    ]
    painter.fillPath(path_of([cloud]), with_opacity(colours.halo, 0.92))
    painter.strokePath(path_of([cloud, *gusts]), pen(colours.air, 0.75))
