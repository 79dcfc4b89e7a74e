"""A viewport that reports what the mouse and keys do to its handles, and brush strokes."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from core.render.qt import pixel_polygon
from core.tract.curves import Points
from studio.canvas.overlay import Handle, Overlay, paint_overlay, paint_window
from studio.canvas.viewport import Viewport

Key = Qt.Key
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_REACH = 12  # pixels of the screen


class Canvas(Viewport):
    picked = Signal(str)
    grabbed = Signal(str)  # a drag or a nudge begins
    dragged = Signal(str, object)  # the handle and its new place
    released = Signal()
    clicked = Signal(object)  # while `placing`, or with Alt under a brush
    stroked = Signal(object)
    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.overlay = Overlay()
        self.selected = ""
        self.named = True
        self.placing = False
        self.brush: tuple[float, str] | None = None  # radius and colour
        self._held: tuple[str, Points] | None = None  # and its offset from the pointer
        self._stroke: list[Points] = []
        self._pointer: QPointF | None = None
        self._hovered = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Picture")

    @property
    def dragging(self) -> bool:
        return self._held is not None

    def lay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.update()

    def select(self, name: str) -> None:
        self.selected = name
        if handle := self.handle(name):
            self.reveal(handle.place)
        self.update()

    def handle(self, name: str) -> Handle | None:
        return next((each for each in self.overlay.handles if each.name == name), None)

    def zoom_in_on_selected(self, factor: float | None) -> None:
        handle = self.handle(self.selected)
        self.zoom(factor, self.to_widget(handle.place) if handle else None)

    def _handle_at(self, place: Points) -> Handle | None:
        def distance(handle: Handle) -> float:
            return float(np.linalg.norm(handle.place - place)) * self.scale + 3 * (
                handle.form == "bead"
            )

        nearest = min(self.overlay.handles, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _REACH and not self.placing else None

    def _inside(self, place: Points) -> Points:
        return np.clip(place, -0.5, np.subtract(self.extent, 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, place = event.position(), self.to_picture(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.picture is None:
            return
        if self.placing or (self.brush and event.modifiers() & Qt.KeyboardModifier.AltModifier):
            self._pointer = None
            self.clicked.emit(self._inside(place))
        elif self.brush:
            self._stroke = [place]
        elif handle := self._handle_at(place):
            self._held, self.selected = (handle.name, handle.place - place), handle.name
            self.picked.emit(handle.name)
            self.grabbed.emit(handle.name)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place, shapes = self.to_picture(event.position()), Qt.CursorShape
        if self._held:
            self.dragged.emit(self._held[0], self._inside(place + self._held[1]))
        elif self._stroke:
            self._stroke.append(place)
        elif event.buttons():
            if self._pointer is None:
                return
            self.pan((place - self.to_picture(self._pointer)) * self.scale)
        else:
            handle = self._handle_at(place)
            self._hovered = handle.name if handle else ""
            idle = shapes.CrossCursor if self.placing or self.brush else shapes.OpenHandCursor
            self.setCursor(shapes.SizeAllCursor if handle else idle)
        self._pointer = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, stroke = self._held, self._stroke
        self._held, self._stroke = None, []
        if held:
            self.released.emit()
        elif stroke:
            self.stroked.emit(np.array(stroke))

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer, self._hovered = None, ""
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, handle = event.keyCombination().key(), self.handle(self.selected)
        names = [each.name for each in self.overlay.handles]
        if key in _ARROWS and handle:
            # One pixel of the picture, or of the screen where the picture's are larger.
            step = min(1.0, 2 / self.scale) * (
                10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            )
            self.grabbed.emit(handle.name)
            self.dragged.emit(
                handle.name, self._inside(handle.place + np.multiply(_ARROWS[key], step))
            )
        elif key in (Key.Key_PageUp, Key.Key_PageDown) and names:
            at = names.index(handle.name) + (1 if key == Key.Key_PageDown else -1) if handle else 0
            self.select(names[at % len(names)])
            self.picked.emit(self.selected)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.keyCombination().key() in _ARROWS and not event.isAutoRepeat():
            self.released.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)
            if self.picture is not None:
                if (kept := self.overlay.window) is not None:
                    whole = np.array([(0, 0), self.extent]) - 0.5
                    paint_window(painter, self.to_widget(whole), self.to_widget(kept))
                small = painter.font()
                small.setPointSizeF(small.pointSizeF() * 0.9)
                painter.setFont(small)
                paint_overlay(
                    painter,
                    self.overlay,
                    self.to_widget,
                    {self.selected, self._hovered},
                    self.named,
                )
                if self.brush:
                    self._paint_brush(painter, *self.brush)
        self.painted.emit()

    def _paint_brush(self, painter: QPainter, radius: float, colour: str) -> None:
        if self._stroke:
            wet = QColor(colour)
            wet.setAlpha(150)
            pen = QPen(
                wet, 2 * radius * self.scale, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin
            )
            painter.setPen(pen)
            painter.drawPolyline(
                pixel_polygon(self.to_widget(np.array([*self._stroke, self._stroke[-1] + 0.01])))
            )
        if self._pointer is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for shade, extra in (("black", 1), ("white", 0)):
                painter.setPen(QColor(shade))
                painter.drawEllipse(
                    self._pointer, radius * self.scale + extra, radius * self.scale + extra
                )
