"""A picture to zoom and pan. Places are its pixels, with (0, 0) at the first one's centre."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.media.picture import Picture, Size, as_qimage, resize, size_of
from core.tract.curves import Points
from studio.shell.colours import colours

_MARGIN = 28
_CLOSEST = 24.0  # times the zoom that fits


class Viewport(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.extent: Size = (1, 1)
        self.message = ""
        self.scale = 1.0
        self._corner = np.zeros(2)
        self._fitted = True
        self._backdrop: tuple[object, QPixmap] | None = None
        self.setMinimumSize(200, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def put(self, picture: Picture | None, extent: Size | None = None, message: str = "") -> None:
        """`extent` is the size that the picture stands for, if it is a smaller copy."""
        self.message = message
        if picture is not self.picture:
            self.picture, self._backdrop = picture, None
        if picture is not None and (size := extent or size_of(picture)) != self.extent:
            self.extent = size
            self.zoom(None)
        self.update()

    def to_widget(self, places: Points) -> Points:
        return (places + 0.5) * self.scale + self._corner

    def to_picture(self, pixel: QPointF) -> Points:
        return (np.array([pixel.x(), pixel.y()]) - self._corner) / self.scale - 0.5

    def zoom(self, factor: float | None, about: Points | None = None) -> None:
        """None fits the whole picture. `about` is the spot of the widget that stays put."""
        room = np.array([self.width(), self.height()], float)
        fit = float((np.maximum(room - 2 * _MARGIN, 20) / self.extent).min())
        self._fitted = factor is None or self.scale * factor <= fit
        if factor is None or self._fitted:
            self.scale, self._corner = fit, (room - np.multiply(self.extent, fit)) / 2
        else:
            scale, about = (
                min(self.scale * factor, fit * _CLOSEST),
                room / 2 if about is None else about,
            )
            self._corner = about + (self._corner - about) * scale / self.scale
            self.scale = scale
        self.update()

    def pan(self, by: Points) -> None:
        """Some of the picture always stays in view."""
        far = np.array([self.width(), self.height()]) - 2 * _MARGIN
        self._corner = np.clip(
            self._corner + by, 2 * _MARGIN - np.multiply(self.extent, self.scale), far
        )
        self._fitted = False
        self.update()

    def reveal(self, place: Points) -> None:
        spot = self.to_widget(place)
        if not self.rect().contains(int(spot[0]), int(spot[1])):
            self.pan(np.array([self.width(), self.height()]) / 2 - spot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.zoom(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(
            1.0018 ** event.angleDelta().y(), np.array([event.position().x(), event.position().y()])
        )

    def paint_picture(self, painter: QPainter) -> None:
        """Scaled once and kept, since a drag repaints far more often than the view changes."""
        key = (
            self.size(),
            self.devicePixelRatioF(),
            self.scale,
            *self._corner,
            colours(),
            self.message,
        )
        if self._backdrop is None or self._backdrop[0] != key:
            self._backdrop = key, self._draw_backdrop()
        painter.drawPixmap(0, 0, self._backdrop[1])

    def _draw_backdrop(self) -> QPixmap:
        ratio, theme = self.devicePixelRatioF(), colours()
        backdrop = QPixmap(self.size() * ratio)
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(QColor(theme.canvas))
        with QPainter(backdrop) as painter:
            if (picture := self.picture) is None:
                painter.setPen(QColor(theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(30, 0, -30, 0), flags, self.message)
                return backdrop
            width, height = np.multiply(self.extent, self.scale)
            if width * ratio < 0.6 * size_of(picture)[0]:  # Qt's own filter would drop thin lines
                picture = resize(
                    picture, (max(1, round(width * ratio)), max(1, round(height * ratio)))
                )
            place = QRectF(self._corner[0], self._corner[1], width, height)
            painter.fillRect(place, QColor("#ffffff"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, as_qimage(picture := np.ascontiguousarray(picture)))
        return backdrop
