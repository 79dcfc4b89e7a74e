"""A widget that zooms and pans a picture.

Positions are in picture pixels, with (0, 0) at the centre of the top left pixel."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.media.picture import Picture, Size, as_qimage, resize, size_of
from core.tract.curves import Points
from studio.shell.colours import colours

_MARGIN = 28
_MAX_ZOOM = 24.0  # A multiple of the zoom at which the picture fits.


class Viewport(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.picture_size: Size = (1, 1)
        self.message = ""
        self.scale = 1.0
        self._offset = np.zeros(2)
        self._fitted = True
        self._cached_pixmap: tuple[object, QPixmap] | None = None
        self.setMinimumSize(200, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_picture(
        self, picture: Picture | None, full_size: Size | None = None, message: str = ""
    ) -> None:
        """Show a picture, or else `message`. For a reduced copy, `full_size` is the original
        size."""
        self.message = message
        if picture is not self.picture:
            self.picture, self._cached_pixmap = picture, None
        if picture is not None and (size := full_size or size_of(picture)) != self.picture_size:
            self.picture_size = size
            self.zoom(None)
        self.update()

    def to_widget(self, positions: Points) -> Points:
        return (positions + 0.5) * self.scale + self._offset

    def to_picture(self, pixel: QPointF) -> Points:
        return (np.array([pixel.x(), pixel.y()]) - self._offset) / self.scale - 0.5

    def zoom(self, factor: float | None, anchor: Points | None = None) -> None:
        """Zoom by `factor`, or to fit if it is None. The widget position `anchor` stays fixed."""
        available = np.array([self.width(), self.height()], float)
        fit = float((np.maximum(available - 2 * _MARGIN, 20) / self.picture_size).min())
        self._fitted = factor is None or self.scale * factor <= fit
        if factor is None or self._fitted:
            self.scale, self._offset = fit, (available - np.multiply(self.picture_size, fit)) / 2
        else:
            scale, anchor = (
                min(self.scale * factor, fit * _MAX_ZOOM),
                available / 2 if anchor is None else anchor,
            )
            self._offset = anchor + (self._offset - anchor) * scale / self.scale
            self.scale = scale
        self.update()

    def pan(self, delta: Points) -> None:
        """Pan by `delta` widget pixels, always keeping part of the picture in view."""
        max_offset = np.array([self.width(), self.height()]) - 2 * _MARGIN
        self._offset = np.clip(
            self._offset + delta,
            2 * _MARGIN - np.multiply(self.picture_size, self.scale),
            max_offset,
        )
        self._fitted = False
        self.update()

    def ensure_visible(self, position: Points) -> None:
        pixel = self.to_widget(position)
        if not self.rect().contains(int(pixel[0]), int(pixel[1])):
            self.pan(np.array([self.width(), self.height()]) / 2 - pixel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.zoom(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(
            1.0018 ** event.angleDelta().y(), np.array([event.position().x(), event.position().y()])
        )

    def paint_picture(self, painter: QPainter) -> None:
        """Paint the scaled picture from a cache, since a drag repaints without changing the
        view."""
        key = (
            self.size(),
            self.devicePixelRatioF(),
            self.scale,
            *self._offset,
            colours(),
            self.message,
        )
        if self._cached_pixmap is None or self._cached_pixmap[0] != key:
            self._cached_pixmap = key, self._render_pixmap()
        painter.drawPixmap(0, 0, self._cached_pixmap[1])

    def _render_pixmap(self) -> QPixmap:
        ratio, theme = self.devicePixelRatioF(), colours()
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(theme.canvas))
        with QPainter(pixmap) as painter:
            if (picture := self.picture) is None:
                painter.setPen(QColor(theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(30, 0, -30, 0), flags, self.message)
                return pixmap
            width, height = np.multiply(self.picture_size, self.scale)
            # Reduce the picture first, since Qt's own filter would drop thin lines.
            if width * ratio < 0.6 * size_of(picture)[0]:
                picture = resize(
                    picture, (max(1, round(width * ratio)), max(1, round(height * ratio)))
                )
            target = QRectF(self._offset[0], self._offset[1], width, height)
            painter.fillRect(target, QColor("#ffffff"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, as_qimage(picture := np.ascontiguousarray(picture)))
        return pixmap
