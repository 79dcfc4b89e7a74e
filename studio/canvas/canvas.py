"""A viewport that turns mouse and key events into handle drags, clicks and brush strokes."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from core.render.qt import pixel_polygon
from core.tract.curves import Points
from studio.canvas.overlay import (
    DOUBTFUL_COLOUR,
    Handle,
    Overlay,
    Polyline,
    paint_crop,
    paint_overlay,
)
from studio.canvas.viewport import Viewport

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_GRAB_DISTANCE = 12  # In screen pixels.
# Painters expect Alt, but many Linux desktops keep Alt-click for moving the window.
ALT_OR_CTRL = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier


class EditorCanvas(Viewport):
    picked = Signal(str)
    grabbed = Signal(str)  # A drag or a keyboard nudge begins.
    dragged = Signal(str, object)  # Carries the handle's name and its new position.
    released = Signal()
    clicked = Signal(object)  # Emitted while `placing`, or on Alt-click or Ctrl-click with a brush.
    stroked = Signal(object)
    deleted = Signal()
    escaped = Signal()
    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.overlay = Overlay()
        self.selected = ""
        self.labels_visible = True
        self.placing = False
        self.brush: tuple[float, str] | None = None  # Its radius in screen pixels, and its colour.
        self.lasso = False
        self.modifiers = Qt.KeyboardModifier.NoModifier  # Those held when the stroke began.
        # The dragged handle's name and its offset from the pointer.
        self._drag: tuple[str, Points] | None = None
        self._stroke: list[Points] = []
        self._pointer: QPointF | None = None
        self._hovered = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Picture")

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.update()

    def select(self, name: str) -> None:
        self.selected = name
        if handle := self.handle(name):
            self.ensure_visible(handle.position)
        self.update()

    def handle(self, name: str) -> Handle | None:
        return next((each for each in self.overlay.handles if each.name == name), None)

    def zoom_about_selected(self, factor: float | None) -> None:
        handle = self.handle(self.selected)
        self.zoom(factor, self.to_widget(handle.position) if handle else None)

    def _handle_at(self, position: Points) -> Handle | None:
        def distance(handle: Handle) -> float:
            return float(np.linalg.norm(handle.position - position)) * self.scale + 3 * (
                handle.shape == "bead"
            )

        nearest = min(
            (it for it in self.overlay.handles if not it.is_fixed), key=distance, default=None
        )
        return (
            nearest
            if nearest and distance(nearest) <= _GRAB_DISTANCE and not self.placing
            else None
        )

    def _clamp(self, position: Points) -> Points:
        return np.clip(position, -0.5, np.subtract(self.picture_size, 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, position = event.position(), self.to_picture(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.picture is None:
            return
        if self.placing or (self.brush and event.modifiers() & ALT_OR_CTRL):
            self._pointer = None
            self.clicked.emit(self._clamp(position))
        elif handle := self._handle_at(position):
            self._drag, self.selected = (handle.name, handle.position - position), handle.name
            self.picked.emit(handle.name)
            self.grabbed.emit(handle.name)
        elif self.brush or self.lasso:
            self._stroke, self.modifiers = [position], event.modifiers()
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, shapes = self.to_picture(event.position()), Qt.CursorShape
        if self._drag:
            self.dragged.emit(self._drag[0], self._clamp(position + self._drag[1]))
        elif self._stroke:
            self._stroke.append(position)
        elif event.buttons():
            if self._pointer is None:
                return
            self.pan((position - self.to_picture(self._pointer)) * self.scale)
        else:
            handle = self._handle_at(position)
            self._hovered = handle.name if handle else ""
            draws = self.placing or self.brush or self.lasso
            default_shape = shapes.CrossCursor if draws else shapes.OpenHandCursor
            self.setCursor(shapes.SizeAllCursor if handle else default_shape)
        self._pointer = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, stroke = self._drag, self._stroke
        self._drag, self._stroke = None, []
        if drag:
            self.released.emit()
        elif stroke:
            self.stroked.emit(np.array(stroke))
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer, self._hovered = None, ""
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, handle = event.keyCombination().key(), self.handle(self.selected)
        names = [each.name for each in self.overlay.handles]
        if key in _ARROWS and handle:
            # Nudge by one picture pixel, but by no more than two screen pixels.
            step = min(1.0, 2 / self.scale) * (
                10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            )
            self.grabbed.emit(handle.name)
            self.dragged.emit(
                handle.name, self._clamp(handle.position + np.multiply(_ARROWS[key], step))
            )
        elif key in (_Key.Key_PageUp, _Key.Key_PageDown) and names:
            index = (
                names.index(handle.name) + (1 if key == _Key.Key_PageDown else -1) if handle else 0
            )
            self.select(names[index % len(names)])
            self.picked.emit(self.selected)
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.deleted.emit()
        elif key == _Key.Key_Escape:
            self.escaped.emit()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.keyCombination().key() in _ARROWS and not event.isAutoRepeat():
            self.released.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)
            if self.picture is not None:
                if (crop := self.overlay.crop) is not None:
                    whole = np.array([(0, 0), self.picture_size]) - 0.5
                    paint_crop(painter, self.to_widget(whole), self.to_widget(crop))
                label_font = painter.font()
                label_font.setPointSizeF(label_font.pointSizeF() * 0.9)
                painter.setFont(label_font)
                paint_overlay(
                    painter,
                    self.overlay,
                    self.to_widget,
                    {self.selected, self._hovered},
                    self.labels_visible,
                )
                if self.brush:
                    self._paint_brush(painter, *self.brush)
                elif self._stroke:
                    lasso = Polyline(np.array([*self._stroke, self._stroke[0]]), DOUBTFUL_COLOUR)
                    paint_overlay(painter, Overlay((), (lasso,)), self.to_widget, set(), False)
        self.painted.emit()

    def _paint_brush(self, painter: QPainter, radius: float, colour: str) -> None:
        if self._stroke:
            stroke_colour = QColor(colour)
            stroke_colour.setAlpha(150)
            pen = QPen(
                stroke_colour,
                2 * radius,
                c=Qt.PenCapStyle.RoundCap,
                j=Qt.PenJoinStyle.RoundJoin,
            )
            painter.setPen(pen)
            painter.drawPolyline(
                pixel_polygon(self.to_widget(np.array([*self._stroke, self._stroke[-1] + 0.01])))
            )
        if self._pointer is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for shade, extra in (("black", 1), ("white", 0)):
                painter.setPen(QColor(shade))
                painter.drawEllipse(self._pointer, radius + extra, radius + extra)
