"""Fit a diagram that has units of its own into a box, and write words in it."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter


def fit_diagram(painter: QPainter, box: QRectF, size: tuple[float, float]) -> None:
    """Transform the painter so that a diagram of this size is centred in the box and fits it."""
    scale = min(box.width() / size[0], box.height() / size[1])
    painter.translate(box.center())
    painter.scale(scale, scale)
    painter.translate(-size[0] / 2, -size[1] / 2)


def draw_word(
    painter: QPainter,
    word: str,
    centre: tuple[float, ...],
    font: QFont,
    height: float,
    colour: QColor,
) -> None:
    """Draw a word at a font size of `height` units, with its lower-case letters on `centre`."""
    metrics, scale = QFontMetricsF(font), height / font.pixelSize()
    painter.save()
    painter.translate(*centre)
    painter.scale(scale, scale)
    painter.setFont(font)
    painter.setPen(colour)
    painter.drawText(QPointF(-metrics.horizontalAdvance(word), metrics.xHeight()) / 2, word)
    painter.restore()
