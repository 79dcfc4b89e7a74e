"""A block of the user's text, in any script, made to fit its box."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextOption

from core.media.box import Box
from core.render.fonts import font

SHRINK = 0.9


def draw_fitted(
    painter: QPainter,
    box: Box,
    text: str,
    pixels: float,
    colour: QColor,
    weight: int = 400,
    family: str = "",
) -> None:
    """Draw plain text, centred and wrapped, at a size of `pixels` or smaller if it must be."""
    option = QTextOption(Qt.AlignmentFlag.AlignCenter)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    # Words are split only when they are too long even at half the size.
    splitting_size = pixels / 2
    while True:
        if pixels < splitting_size:
            option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        painter.setFont(font(pixels, weight, family))
        needed = painter.boundingRect(QRectF(*box), text, option)
        if pixels < 2 or (needed.height() <= box.height and needed.width() <= box.width + 1):
            break
        pixels *= SHRINK
    painter.setPen(colour)
    painter.drawText(QRectF(*box), text, option)
