"""The names of the parts. The words stand still, and their lines follow what moves."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from core.render.cues.ink import palette, path_of, pen, tinted
from core.tract.curves import Points, at_shares, nearest
from core.tract.head import Shape

# Each name stands this many millimetres, back and down, from a landmark that never moves.
PLACES = {
    "lips": ("upper_teeth", -31, 14),
    "teeth": ("upper_teeth", -29, -17),
    "alveolar ridge": ("palate_end", -46, -27),
    "hard palate": ("palate_end", -12, -17),
    "soft palate": ("palate_end", 36, -22),
    "nasal cavity": ("palate_end", -14, -38),
    "uvula": ("palate_end", 53, 12),
    "pharynx": ("palate_end", 56, 42),
    "vocal folds": ("palate_end", -22, 100),
    "tip": ("upper_teeth", 25, 24),
    "blade": ("upper_teeth", 32, 14),
    "back": ("upper_teeth", 52, 12),
    "root": ("upper_teeth", 49, 32),
}


def paint_labels(painter: QPainter, shape: Shape, bounds: QRectF, font: QFont, dark: bool) -> None:
    """The painter is in the shape's pixels. Every word is kept within `bounds`."""
    colours, size = palette(dark), font.pixelSize()
    toward = np.array([shape.scale if shape.facing == "left" else -shape.scale, shape.scale])
    corners = np.array([(bounds.left(), bounds.top()), (bounds.right(), bounds.bottom())])
    parts, plates, lines = _parts(shape, toward), {}, []
    for name, (landmark, *offset) in PLACES.items():
        spots = [spot for spot in parts[name] if bounds.contains(*spot)]
        if not spots:
            continue
        half = np.array(
            [QFontMetricsF(font).horizontalAdvance(name) / 2 + 0.35 * size, 0.68 * size]
        )
        low, high = corners + np.outer((1, -1), half + 0.3 * size)
        centre = np.clip(shape.points[landmark] + toward * offset, low, high)
        plates[name] = QRectF(*(centre - half), *(2 * half))
        if name != "nasal cavity":  # which lies where it is written
            lines += [
                np.array([np.clip(spot, centre - half, centre + half), spot]) for spot in spots
            ]
    painter.save()
    painter.strokePath(path_of(lines), pen(tinted(colours.halo, 0.6), 0.16 * size))
    painter.strokePath(path_of(lines), pen(colours.text, max(0.055 * size, 0.8)))
    painter.setPen(pen(colours.halo, 0.05 * size))
    painter.setBrush(QColor(colours.text))
    for line in lines:
        painter.drawEllipse(QPointF(*line[1]), 0.14 * size, 0.14 * size)
    painter.setFont(font)
    painter.setBrush(tinted(colours.halo, 0.88))
    for name, plate in plates.items():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(plate, 0.35 * size, 0.35 * size)
        painter.setPen(QColor(colours.text))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
    painter.restore()


def _parts(shape: Shape, toward: Points) -> dict[str, list[Points]]:
    """The spots that each name points at."""
    points, tongue = shape.points, shape.tongue
    soft = shape.roof[int(nearest(points["palate_end"][None], shape.roof)[1][0]) :]
    wall = nearest(tongue[29:30], shape.wall)[0][0]
    return {
        "lips": [points["upper_lip"] + toward * (-3, -4), points["lower_lip"] + toward * (-3, 4)],
        "teeth": [points["upper_teeth"] + toward * (1, -4)],
        "alveolar ridge": [points["alveolar_ridge"] + toward * (-0.5, -1)],
        "hard palate": [nearest(points["palate_end"][None] + toward * (-14, -3), shape.roof)[0][0]],
        "soft palate": [at_shares(soft, 0.45) + toward * (1.5, -2.5)],
        "nasal cavity": [shape.nasal[len(shape.nasal) // 2]],
        "uvula": [points["uvula"] + toward * (0, -2.5)],
        "pharynx": [wall + toward * (-2.5, 0)],
        "vocal folds": [points["vocal_folds"] + toward * (-4, 0)],
        "tip": [tongue[0] + toward * (1.5, 0.5)],
        "blade": [tongue[5] + toward * (0.5, 1.5)],
        "back": [tongue[19] + toward * (-1, 1.5)],
        "root": [tongue[33] + toward * (-2, 0)],
    }
