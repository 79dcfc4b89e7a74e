"""Lucide icons that follow the theme and stay sharp at any scale."""

from functools import cache

from lucide import lucide_icon
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from studio.shell.colours import colours


@cache
def icon_svg(name: str, colour: str) -> bytes:
    return lucide_icon(name, stroke=colour, stroke_width="1.8").encode()


@cache
def _render_icon(name: str, colour: str, width: int, height: int) -> QPixmap:
    """Draw an icon at the left of a pixmap. Any spare width is a gap before the button's text."""
    pixmap, side = QPixmap(max(width, 1), max(height, 1)), min(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(icon_svg(name, colour)).render(painter, QRectF(0, 0, side, side))
    return pixmap


class _ThemedEngine(QIconEngine):
    def __init__(self, name: str, role: str) -> None:
        super().__init__()
        self._name, self._role = name, role

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        role = "accent" if state == QIcon.State.On and self._role == "text" else self._role
        colour = getattr(colours(), "disabled" if mode == QIcon.Mode.Disabled else role)
        return _render_icon(self._name, colour, size.width(), size.height())

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))

    def clone(self) -> QIconEngine:
        return _ThemedEngine(self._name, self._role)


@cache
def icon(name: str, role: str = "text") -> QIcon:
    """Return the named Lucide icon. `role` is the field of `ThemeColours` that colours it."""
    return QIcon(_ThemedEngine(name, role))
