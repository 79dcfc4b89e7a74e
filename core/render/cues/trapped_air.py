"""Air that the larynx or the tongue moves, in ejectives, implosives and clicks.

The trapped air is tinted, and an arrow shows the move that squeezes it or draws it out. These
marks are part of the pressure cue.
"""

import numpy as np
from PySide6.QtGui import QPainter, QPainterPath

from core.render.cues.air_path import AirPath, AirwayGeometry
from core.render.cues.strokes import CuePalette, arrow, path_of, stroke, with_opacity
from core.tract.curves import Points, gaussian_smooth, normals

_TINT = 0.3
_WIDEST = 22.0  # millimetres of airway that are tinted


def paint_larynx_piston(
    painter: QPainter, airway: AirwayGeometry, closure: float, rising: bool, colours: CuePalette
) -> None:
    """Tint the air from the glottis to the closure, and show which way the larynx goes."""
    folds, mouth = airway.points["vocal_folds"], airway.mouth
    air = _area_along(mouth, mouth.distance_to(folds) + 5, closure)
    tongue = path_of([np.vstack([airway.shape.underside, airway.shape.tongue])])
    painter.fillPath(air.subtracted(tongue), with_opacity(colours.pressure, _TINT))
    shaft = folds + np.array([(-19, 7), (-19, -7)])
    marks = arrow(shaft if rising else shaft[::-1], 3.6)
    if rising:  # in an implosive the folds vibrate as they sink
        marks.append(folds + np.array([(-7, 0), (7, 0)]))
    stroke(painter, marks, colours.pressure, 1.6, colours.halo)


def paint_pocket(
    painter: QPainter, airway: AirwayGeometry, front: Points, back: Points, colours: CuePalette
) -> None:
    """Tint the air between a click's two closures, with an arrow where the tongue pulls down."""
    roof, tongue = airway.shape.roof, airway.shape.tongue
    first, last = (np.hypot(*(tongue - end).T).argmin() for end in (front, back))
    floor = tongue[first : last + 1]
    if front[0] < roof[0, 0]:  # the lips are shut, so the pocket is the whole front of the mouth
        floor = np.vstack([airway.points["lower_teeth"], floor])
    ceiling = roof[(roof[:, 0] >= front[0]) & (roof[:, 0] <= back[0])]
    painter.fillPath(
        path_of([np.vstack([floor, ceiling[::-1]])]), with_opacity(colours.pressure, _TINT + 0.1)
    )
    middle = floor[len(floor) // 2]
    shaft = middle + np.array([(0, 2), (0, 12)])
    stroke(painter, arrow(shaft, 3.4), colours.pressure, 1.4, colours.halo)


def _area_along(air_path: AirPath, start: float, end: float) -> QPainterPath:
    """The airway between two distances along a path."""
    samples = gaussian_smooth(air_path.at(np.linspace(start, end, 50)), 1.0)
    spine = samples[:, :2]
    across = normals(spine) * np.minimum(samples[:, 2:], _WIDEST) / 2
    return path_of([np.vstack([spine + across, (spine - across)[::-1]])]).simplified()
