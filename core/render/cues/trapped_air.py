"""Air that the larynx or the tongue moves, in ejectives, implosives and clicks.

The trapped air is tinted, and an arrow shows the move that squeezes it or draws it out. These
marks are part of the pressure cue.
"""

import numpy as np
from PySide6.QtGui import QLinearGradient, QPainter

from core.render.cues.air_path import AirwayGeometry
from core.render.cues.strokes import CuePalette, arrow, path_of, stroke, with_opacity
from core.tract.curves import Points, resample

_TINT = 0.3
# Millimetres from the vocal folds: the airway just above them, and the top of its back wall.
_LARYNX_TUBE = np.array([(-6, -12), (-8, -6), (-8, 0), (8, 0)])
_ARYTENOIDS = 14.0


def paint_larynx_piston(
    painter: QPainter, airway: AirwayGeometry, closure: Points, rising: bool, colours: CuePalette
) -> None:
    """Tint the air from the glottis to the closure, and show which way the larynx goes."""
    folds = airway.points["vocal_folds"]
    # The larynx is not traced, so the tint fades where its outline is only a guess.
    tint = QLinearGradient(0, folds[1] - 2 * _ARYTENOIDS, 0, folds[1])
    tint.setColorAt(0, with_opacity(colours.pressure, _TINT))
    tint.setColorAt(1, with_opacity(colours.pressure, _TINT / 4))
    painter.fillPath(path_of([_cavity(airway, closure)]), tint)
    shaft = folds + np.array([(-19, 3), (-19, -11)])
    stroke(
        painter, arrow(shaft if rising else shaft[::-1], 3.6), colours.pressure, 1.6, colours.halo
    )


def paint_shut_glottis(painter: QPainter, folds: Points, colours: CuePalette) -> None:
    stroke(painter, [folds + np.array([(-9.5, 0), (9.5, 0)])], colours.pressure, 2.6, colours.halo)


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


def _cavity(airway: AirwayGeometry, closure: Points) -> Points:
    """The outline of the airway behind the closure: down its front, and up its back."""
    shape, folds = airway.shape, airway.points["vocal_folds"]
    floor = np.vstack([airway.lips, airway.points["lower_teeth"], shape.tongue])
    floor = floor[: np.flatnonzero(floor[:, 1] < shape.epiglottis[1]).max(initial=1) + 1]
    wall = resample(shape.wall, 80)
    ceiling = np.vstack([airway.lips, shape.roof, wall[wall[:, 1] > shape.roof[-1, 1]]])
    ceiling = ceiling[ceiling[:, 1] < folds[1] - _ARYTENOIDS]
    front, back = (
        side[np.hypot(*(side - closure).T).argmin() :]
        for side in (np.vstack([floor, shape.epiglottis]), ceiling)
    )
    return np.vstack([front, folds + _LARYNX_TUBE, back[::-1]])
