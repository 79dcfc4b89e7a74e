"""Words in a diagram that has units of its own."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter


def fit(painter: QPainter, box: QRectF, size: tuple[float, float]) -> None:
    """Put a diagram of this size, in its own units, in the middle of the box."""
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
    """At a font size of `height` units, with the middle of its small letters at `centre`."""
    metrics, scale = QFontMetricsF(font), height / font.pixelSize()
    painter.save()
    painter.translate(*centre)
    painter.scale(scale, scale)
    painter.setFont(font)
    painter.setPen(colour)
    painter.drawText(QPointF(-metrics.horizontalAdvance(word), metrics.xHeight()) / 2, word)
    painter.restore()
