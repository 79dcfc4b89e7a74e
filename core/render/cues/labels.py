"""The labels cue: names of the parts. The words stay still, and their lines follow the parts."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from core.render.cues.strokes import palette, path_of, pen, with_opacity
from core.tract.curves import Points, at_fractions, nearest
from core.tract.head import TractShape

# Each name stands this many millimetres, back and down, from a landmark that never moves.
LABEL_POSITIONS = {
    "upper lip": ("upper_teeth", -34, -13),
    "lower lip": ("upper_teeth", -32, 20),
    "teeth": ("upper_teeth", -25, 35),
    "alveolar ridge": ("palate_end", -51, -30),
    "hard palate": ("palate_end", -13, -29),
    "nasal cavity": ("palate_end", 10, -41),
    "soft palate": ("palate_end", 38, -27),
    "uvula": ("palate_end", 53, 12),
    "pharynx": ("palate_end", 56, 42),
    "vocal folds": ("palate_end", -22, 100),
    "tip": ("upper_teeth", 27, 31),
    "blade": ("upper_teeth", 36, 21),
    "back": ("upper_teeth", 53, 12),
    "root": ("upper_teeth", 50, 32),
}


def paint_labels(
    painter: QPainter, shape: TractShape, bounds: QRectF, font: QFont, dark: bool
) -> None:
    """Paint the labels within `bounds`. The painter's units are the shape's pixels."""
    colours, size = palette(dark), font.pixelSize()
    scales = np.array([shape.scale if shape.facing == "left" else -shape.scale, shape.scale])
    corners = np.array([(bounds.left(), bounds.top()), (bounds.right(), bounds.bottom())])
    targets, boxes, lines = _label_targets(shape, scales), {}, []
    for name, (landmark, *offset) in LABEL_POSITIONS.items():
        if not bounds.contains(*targets[name]):
            continue
        half = np.array(
            [QFontMetricsF(font).horizontalAdvance(name) / 2 + 0.35 * size, 0.68 * size]
        )
        low, high = corners + np.outer((1, -1), half + 0.3 * size)
        centre = np.clip(shape.points[landmark] + scales * offset, low, high)
        boxes[name] = QRectF(*(centre - half), *(2 * half))
        lines.append(
            np.array([np.clip(targets[name], centre - half, centre + half), targets[name]])
        )
    painter.save()
    painter.strokePath(path_of(lines), pen(with_opacity(colours.halo, 0.6), 0.16 * size))
    painter.strokePath(path_of(lines), pen(colours.text, max(0.055 * size, 0.8)))
    painter.setPen(pen(colours.halo, 0.05 * size))
    painter.setBrush(QColor(colours.text))
    for line in lines:
        painter.drawEllipse(QPointF(*line[1]), 0.14 * size, 0.14 * size)
    painter.setFont(font)
    painter.setBrush(with_opacity(colours.halo, 0.88))
    for name, box in boxes.items():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 0.35 * size, 0.35 * size)
        painter.setPen(QColor(colours.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
    painter.restore()


def _label_targets(shape: TractShape, scales: Points) -> dict[str, Points]:
    """Return the point that each label's line ends at."""
    points, tongue = shape.points, shape.tongue

    def on(curve: Points, point: Points, x: float = 0, y: float = 0) -> Points:
        return nearest((point + scales * (x, y))[None], curve)[0][0]

    soft = shape.roof[int(nearest(points["palate_end"][None], shape.roof)[1][0]) :]
    return {
        "upper lip": points["upper_lip"] + scales * (-2.5, -4.5),
        "lower lip": points["lower_lip"] + scales * (-2.5, 4),
        "teeth": points["lower_teeth"] + scales * (1, 3.5),
        "alveolar ridge": points["alveolar_ridge"] + scales * (-0.5, -1),
        "hard palate": on(shape.roof, points["palate_end"], -14, -3),
        "nasal cavity": on(shape.nasal, points["palate_end"], 8, -12) + scales * (0, -2),
        "soft palate": at_fractions(soft, 0.45) + scales * (1.5, -2.5),
        "uvula": points["uvula"] + scales * (0, -2.5),
        "pharynx": on(shape.wall, points["upper_teeth"], 85, 18) + scales * (-2.5, 0),
        "vocal folds": points["vocal_folds"] + scales * (-5, 0),
        "tip": tongue[0] + scales * (1.5, 0.5),
        "blade": tongue[5] + scales * (0.5, 1.5),
        "back": tongue[19] + scales * (-1, 1.5),
        "root": tongue[33] + scales * (-2, 0),
    }
