"""Moving air: its stream through mouth and nose, its hiss, and its way round the tongue."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from core.render.cues.airway import Airway, Course
from core.render.cues.ink import Palette, arrow, path_of, pen, stroke, tinted
from core.tract.curves import Points

SPACING, DASH = 9.0, 5.6  # millimetres
SPEED = 70.0  # millimetres a second: slow enough to follow, and far slower than real air
ARROW, JET = 9.0, 30.0
SIDES_PART = 12  # the point of the tongue above which the air parts for a lateral

# A dash is a drop that tapers behind: how far along it each rib lies, and how wide it is.
_RIBS = np.array([0, 0.3, 0.6, 0.82, 0.94, 1])
_RIB_WIDTHS = np.array([0.12, 0.55, 0.88, 1, 0.75, 0.2])
# The specks of a hiss: where each starts along the jet, and how far it strays to the side.
_COUNT = np.arange(30)
_SPECKS = (_COUNT + 0.5) / len(_COUNT), (_COUNT * 0.618034 % 1) * 2 - 1


def paint_stream(
    painter: QPainter, course: Course, since: float, until: float, time: float, colours: Palette
) -> None:
    """Dashes that drift along this stretch of the course. They thin out in a narrow gap."""
    heads = np.arange(SPEED * time % SPACING, course.length + DASH, SPACING)
    heads = heads[(heads > since + 1) & (heads < until + DASH - 1)]
    if not len(heads) or until <= since:
        return
    tails, heads = np.maximum(heads - DASH, since), np.minimum(heads, until)
    ribs = course.at(tails[:, None] + (heads - tails)[:, None] * _RIBS)
    spine = ribs[..., 0] + 1j * ribs[..., 1]
    across = 1j * np.gradient(spine, axis=1)
    widths = np.clip(0.2 * ribs[..., 2], 0.25, 0.72) * _RIB_WIDTHS
    across *= widths * ((heads - tails) / DASH)[:, None] ** 0.5 / (np.abs(across) + 1e-9)
    outlines = np.hstack([spine + across, (spine - across)[:, ::-1]])
    path = path_of(np.stack([outlines.real, outlines.imag], -1))
    painter.fillPath(path.translated(0.22, 0.22), tinted(colours.halo, 0.7))
    painter.fillPath(path, tinted(colours.air, 0.9))


def paint_exit(painter: QPainter, course: Course, colours: Palette) -> None:
    """The arrow with which the air leaves."""
    shaft = course.at(course.length - np.array([ARROW, ARROW / 2, 0]))[:, :2]
    stroke(painter, arrow(shaft, 3.0), colours.air, 1.15, colours.halo)


def paint_hiss(
    painter: QPainter, course: Course, source: float, time: float, colours: Palette
) -> None:
    """A jet of specks from the narrow gap at `source`, which spreads where there is room."""
    reach = min(JET, course.length - source - 3)
    flown = (_SPECKS[0] + 2.2 * time) % 1
    here, ahead = course.at(source + reach * flown**0.8 + np.array([[0], [1.5]]))
    heading = (ahead - here)[:, :2] @ (1, 1j)
    spread = np.minimum(0.46 * here[:, 2], 0.6 + 6 * flown) * _SPECKS[1]
    specks = here[:, :2] @ (1, 1j) + 1j * spread * heading / (np.abs(heading) + 1e-9)
    radii = 0.36 + 0.3 * np.sin(np.pi * flown**1.5)
    painter.setPen(tinted(colours.halo, 0))
    for colour, rim in ((tinted(colours.halo, 0.8), 0.22), (tinted(colours.air, 1), 0)):
        painter.setBrush(colour)
        for speck, radius in zip(specks.tolist(), (radii + rim).tolist(), strict=True):
            painter.drawEllipse(QPointF(speck.real, speck.imag), radius, radius)


def paint_sides(painter: QPainter, airway: Airway, colours: Palette) -> None:
    """Seen from the side, air that passes beside the tongue crosses in front of its blade.

    The near side has a whole arrow and the far side a broken line.
    """
    start, tip = airway.midline[SIDES_PART, :2], airway.shape.tongue[0]
    end = (airway.points["upper_teeth"] + airway.points["lower_teeth"]) / 2 + (-2, 0.8)
    t = np.linspace(0, 1, 18)[:, None]

    def way(dip: float) -> Points:
        leave, arrive = start - (0.6 * (start[0] - tip[0]), 0), np.array([tip[0] + dip, end[1] + 1])
        return (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * leave + t * arrive) + t**3 * end

    far, broken = path_of([way(7)[3:-3]]), pen(colours.air, 0.7)
    broken.setDashPattern([1.4, 2.0])
    painter.strokePath(far, pen(tinted(colours.halo, 0.55), 1.2))
    painter.strokePath(far, broken)
    stroke(painter, arrow(way(21), 2.6), colours.air, 1.15, colours.halo)
