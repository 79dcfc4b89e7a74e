"""The palate cue: a view from below of where the tongue touches, and where the air goes."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QLinearGradient, QPainter, QPainterPath, QTransform

from core.animation.contact import FRICTION_GAP, tongue_gaps
from core.render.cues import airflow, friction
from core.render.cues.air_path import AirPath
from core.render.cues.diagram import draw_word, fit_diagram
from core.render.cues.palatogram import HALF_WIDTHS, ROWS, central_contact, open_half_widths
from core.render.cues.sprite import CachedSprite
from core.render.cues.strokes import CuePalette, palette, path_of, pen, with_opacity
from core.tract.curves import Points, at_fractions, distances_along, gaussian_smooth, spline, unit
from core.tract.pose import Pose

SIZE = (88, 110)
TEETH_AT = (44, 21)
GUM, HARD, SOFT, LINE, ENAMEL = "#eba9a3", "#f9dcd3", "#f2bdb6", "#a5655f", "#fffdf7"
CONTACT, CONTACT_LINE = "#b8404d", "#7c2230"
# From the midline back: each tooth's length along the arch, its width across, and its roundness.
TEETH = ((8.4, 4.4, 2.0), (6.8, 4.6, 2.1), (7.6, 6.4, 3.1), (7.0, 8.0, 3.2), (6.8, 8.4, 3.2),
         (10.4, 10.0, 3.4), (9.6, 9.8, 3.6))  # fmt: skip
_OVER_MOUTH = 28  # the points of the tongue that lie under the palate, not in the throat
_MIRROR = np.array([-1, 1])


def paint_palate(
    painter: QPainter, box: QRectF, pose: Pose, time: float, font: QFont, dark: bool
) -> None:
    """Paint the palate in the box, with the front teeth at the top."""
    painter.save()
    fit_diagram(painter, box, SIZE)
    painter.translate(*TEETH_AT)
    _ROOF.paint(painter, 0, 0)
    half_widths = open_half_widths(pose)
    contact = _contact(half_widths)
    if central := central_contact(pose, half_widths):
        contact = QPainterPath()
        contact.addEllipse(QRectF(-11, central[0] - 3, 22, central[1] - central[0] + 6))
    _paint_contact(painter, contact)
    _TEETH.paint(painter, 0, 0)
    legend = QPainterPath()
    legend.addRoundedRect(-31, 81.5, 7, 5.5, 1.2, 1.2)
    _paint_contact(painter, legend)
    draw_word(
        painter, "tongue contact", (2.5, 84.3), font, 6.6, with_opacity(palette(dark).text, 0.8)
    )
    painter.setOpacity(min(1.0, 1.6 * max(abs(pose.airflow), pose.puff)))
    if painter.opacity() > 0.02 and pose.lip_gap > 0:
        _paint_air(painter, pose, half_widths, time, palette(False))
    painter.restore()


def _paint_contact(painter: QPainter, contact: QPainterPath) -> None:
    """Paint the area of contact, hatched so that it shows without colour."""
    hatching = QBrush(with_opacity("white", 0.4), Qt.BrushStyle.BDiagPattern)
    painter.fillPath(contact, with_opacity(CONTACT, 0.92))
    painter.fillPath(contact, hatching)
    painter.strokePath(contact, pen(CONTACT_LINE, 0.4))


def _contact(half_widths: Points) -> QPainterPath:
    """Return the area of contact: the palate, less the parts that are open to the air."""
    touched = HALF_WIDTHS - half_widths > 0.4
    edge = np.column_stack([np.where(touched, half_widths, HALF_WIDTHS + 2.2), ROWS])
    edge = np.vstack([edge[0] - (0, 3), gaussian_smooth(edge, 0.8), edge[-1] + (2, 3)])
    shut = np.r_[half_widths[0], half_widths, half_widths[-1]] == 0
    edge[shut, 0] = 0
    rim = np.column_stack([HALF_WIDTHS + 1.5, ROWS - 0.8])
    return _both_sides(rim).subtracted(_both_sides(edge)).simplified()


def _paint_air(
    painter: QPainter, pose: Pose, half_widths: Points, time: float, colours: CuePalette
) -> None:
    has_friction = pose.friction > 0.5
    if pose.airflow < 0:
        _paint_inflow(painter, pose, half_widths, time, colours)
        return
    if central := central_contact(pose, half_widths):
        middle = sum(central) / 2
        handles = [(4, 78), (16, middle + 4), (14, middle - 14), (6, 12), (4, -19)]
        air_paths = _on_both_sides(spline(handles, 30))
        source = air_paths[0].distance_to(np.array([16, middle]))
    elif pose.side_opening > 0.3:
        # The air leaves between the side teeth, behind the contact.
        y = float(ROWS[(HALF_WIDTHS - half_widths > 1.5) & (ROWS < 45)].max(initial=14)) + 5
        x = float(np.interp(y, ROWS, HALF_WIDTHS))
        curve = spline(
            [(3, 72), (5, y + 17), (x - 4, y + 2), (x + 10, y - 7), (x + 14, y - 22)], 24
        )
        air_paths = _on_both_sides(curve)
        source = air_paths[0].distance_to(np.array([x, y]))
    elif (gap := tongue_gaps(pose)[:_OVER_MOUTH].min()) > 0:
        # A jet from a groove stays narrow, and one from a flat slit is broad.
        widths = np.r_[2 * half_widths[::-1], np.full(2, 2 * half_widths[ROWS < 20].min() + 4)]
        rows = np.r_[ROWS[::-1], -6, -19]
        air_paths = [AirPath(np.column_stack([0 * rows, rows, widths]))]
        at_lips = pose.lip_gap < FRICTION_GAP or pose.lip_tuck > 0.5
        # the friction of /h/ is made out of sight
        has_friction = has_friction and (at_lips or gap < FRICTION_GAP)
        source = ROWS[-1] - (-3 if at_lips else ROWS[(half_widths / HALF_WIDTHS).argmin()])
    else:
        return
    for air_path in air_paths:
        end = air_path.length - airflow.ARROW_LENGTH - 1
        airflow.paint_stream(
            painter, air_path, 0, min(source, end) if has_friction else end, time, colours
        )
        if has_friction:
            friction.paint_friction(painter, air_path, source, time, colours)
        airflow.paint_exit(painter, air_path, colours)


def _paint_inflow(
    painter: QPainter, pose: Pose, half_widths: Points, time: float, colours: CuePalette
) -> None:
    """Paint air that is drawn in at the front or the sides, as far as any closure behind."""
    end = ROWS[(half_widths == 0) & (ROWS > 40)].min(initial=ROWS[-1]) - 2
    air_paths = [AirPath(np.array([(0, end, 9), (0, -19, 9)], float))]
    if pose.side_opening > 0.3:
        air_paths = _on_both_sides(spline([(4, 40), (20, 32), (39, 22)], 12))
    for air_path in air_paths:
        airflow.paint_inflow(painter, air_path, 0, time, colours)


def _on_both_sides(curve: Points) -> list[AirPath]:
    widths = np.full(len(curve), 9)
    return [AirPath(np.column_stack([curve * side, widths])) for side in (1, _MIRROR)]


def _draw_roof(painter: QPainter) -> None:
    """Draw the gums, the palate within them, and its ridges and midline."""
    back = [(27, 66), (21, 72.5), (12, 71.4), (5, 72), (2.6, 75.6), (0, 77.4)]
    gums = spline([(0, -5.6), (11, -3.8), (21, 4), (28, 18), (32.5, 36), (33.5, 52), *back], 70)
    roof = np.vstack([np.column_stack([HALF_WIDTHS + 1, ROWS - 1])[:-3], spline(back[1:], 16)])
    ridges = [
        spline([(1.5, y), (5 + y / 9, y - 0.9), (7 + y / 3, y + 1.2)], 8) for y in (8, 12, 16)
    ]
    lines = [*ridges, *(ridge * _MIRROR for ridge in ridges), np.array([(0, 6), (0, 50)])]
    shade = QLinearGradient(0, 44, 0, 60)
    shade.setStops([(0.0, QColor(HARD)), (1.0, QColor(SOFT))])
    painter.fillPath(_both_sides(gums), QColor(GUM))
    painter.fillPath(_both_sides(roof), shade)
    painter.strokePath(path_of(lines), pen(with_opacity(LINE, 0.3), 0.45))
    painter.strokePath(_both_sides(gums), pen(LINE, 0.5))


def _draw_teeth(painter: QPainter) -> None:
    arch = spline([(-8, -0.1), (0, -1.2), (8, -0.1), (15.5, 5), (21, 15), (25, 30), (27.5, 52)], 90)
    arch = arch[arch[:, 0] >= -0.2]
    start, length = 0.0, distances_along(arch)[-1]
    painter.setPen(pen(LINE, 0.4))
    painter.setBrush(QColor(ENAMEL))
    for tooth_length, tooth_width, radius in TEETH:
        first, last = at_fractions(arch, np.array([start, start + tooth_length]) / length)
        (x, y), (dx, dy) = (first + last) / 2, unit(last - first)
        tooth = QPainterPath()
        tooth.addRoundedRect(
            -tooth_length / 2, -tooth_width / 2, tooth_length, tooth_width, radius, radius
        )
        for side in (1, -1):
            painter.drawPath(QTransform(side * dx, dy, -side * dy, dx, side * x, y).map(tooth))
        start += tooth_length


def _both_sides(right: Points) -> QPainterPath:
    path = path_of([np.vstack([right, right[::-1] * _MIRROR])])
    path.closeSubpath()
    return path


_ROOF = CachedSprite(_draw_roof, QRectF(-35, -7, 70, 86), cache_size=3)
_TEETH = CachedSprite(_draw_teeth, QRectF(-35, -7, 70, 60), cache_size=3)
