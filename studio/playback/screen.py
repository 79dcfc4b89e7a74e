"""Where pictures are shown."""

from PySide6.QtCore import QEvent, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from core.media.picture import Picture, as_qimage, fit_size, size_of
from studio.shell.colours import colours


class Screen(QWidget):
    """Shows a picture as large as fits, or a few words in its place."""

    resized = Signal()
    shown = Signal()

    def __init__(self, margin: int = 14) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.message = ""
        self.backdrop = "canvas"  # one of the theme's colours, or any other
        self._margin = margin
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Preview")

    def pixels_for(self, shape: tuple[int, int]) -> tuple[int, int]:
        """The size at which a picture of this shape is drawn pixel for pixel."""
        for _ in range(2):  # settle any layout that is due, or the picture would be made twice
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        room = self._room().size() * self.devicePixelRatioF()
        return fit_size(shape, (max(int(room.width()), 128), max(int(room.height()), 128)))

    def put(self, picture: Picture) -> None:
        self.picture, self.message = picture, ""
        self.update()
        self.shown.emit()

    def say(self, message: str) -> None:
        self.picture, self.message = None, message
        self.update()

    def _room(self) -> QRectF:
        edge = self._margin
        return QRectF(self.rect()).adjusted(edge, edge, -edge, -edge)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, room = colours(), self._room()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(getattr(theme, self.backdrop, self.backdrop)))
            if self.picture is None:
                painter.setPen(QColor(theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room.adjusted(24, 0, -24, 0), flags, self.message)
                return
            size = QSizeF(*size_of(self.picture)) / self.devicePixelRatioF()
            fitted = size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(
                room.topLeft(), size if abs(fitted.width() - size.width()) < 3 else fitted
            )
            place.moveCenter(room.center())
            place.moveTopLeft(place.topLeft().toPoint())
            if self.picture[0, 0, 3] < 255:
                painter.fillRect(place, QColor("#ffffff"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, as_qimage(self.picture))
