"""The lateral cue: air that passes round the sides of the tongue."""

import numpy as np
from PySide6.QtGui import QPainter

from core.render.cues.air_path import AirwayGeometry
from core.render.cues.strokes import CuePalette, arrow, path_of, pen, stroke, with_opacity
from core.tract.curves import Points

_IN_POCKET = 12  # the point of the tongue to which a lateral click draws the air


def paint_lateral(
    painter: QPainter, airway: AirwayGeometry, inward: bool, colours: CuePalette
) -> None:
    """Paint the air that passes beside the tongue, which in a side view crosses its blade.

    The near side gets a solid arrow, and the far side a dashed line.
    """
    start, tip = (
        airway.midline[_IN_POCKET if inward else airway.lateral_split, :2],
        airway.shape.tongue[0],
    )
    end = (airway.points["upper_teeth"] + airway.points["lower_teeth"]) / 2 + (-2, 0.8)
    t = np.linspace(0, 1, 18)[:, None]

    def curve(dip: float) -> Points:
        leave, arrive = start - (0.6 * (start[0] - tip[0]), 0), np.array([tip[0] + dip, end[1] + 1])
        return (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * leave + t * arrive) + t**3 * end

    far, dashed = path_of([curve(7)[3:-3]]), pen(colours.air, 0.7)
    dashed.setDashPattern([1.4, 2.0])
    painter.strokePath(far, pen(with_opacity(colours.halo, 0.55), 1.2))
    painter.strokePath(far, dashed)
    stroke(painter, arrow(curve(21)[:: -1 if inward else 1], 2.6), colours.air, 1.15, colours.halo)
