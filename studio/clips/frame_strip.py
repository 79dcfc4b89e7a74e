"""A clip's frames as a strip: the playhead, the trim, the sound's phases and corrected frames."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from studio.canvas.overlay import EDITED_COLOUR, paint_handle
from studio.shell.colours import colours

PHASES = ("Approach", "Hold", "Release")
ROWS = {"frames": (8, 22), "trim": (34, 22), "marks": (60, 28)}  # Each row's top and height.
_LEFT, _RIGHT, _GRAB_DISTANCE = 84, 18, 8


class FrameStrip(QWidget):
    scrubbed = Signal(int)
    edge_dragged = Signal(str, int, int)  # Carries the row, the edge's index in it, and the frame.
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.count, self.frame = 1, 0
        self.edges: dict[str, Sequence[int]] = {"trim": (), "marks": ()}
        self.corrected: Sequence[int] = ()
        self._dragged_edge: tuple[str, int] | None = None
        self.setFixedHeight(98)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Frames")

    def pixel(self, frame: int, row_name: str) -> QPointF:
        top, height = ROWS[row_name]
        fraction = frame / max(self.count - 1, 1)
        return QPointF(_LEFT + fraction * (self.width() - _LEFT - _RIGHT), top + height / 2)

    def _frame_at(self, x: float) -> int:
        fraction = (x - _LEFT) / (self.width() - _LEFT - _RIGHT)
        return round(min(max(fraction, 0), 1) * (self.count - 1))

    def _edge_at(self, position: QPointF) -> tuple[str, int] | None:
        for row_name, frames in self.edges.items():
            # Where several edges share a frame, take the one on the pointer's side.
            distances = [
                abs(self.pixel(frame, row_name).x() + n * 0.1 - position.x())
                for n, frame in enumerate(frames)
            ]
            if (
                distances
                and min(distances) <= _GRAB_DISTANCE
                and 0 <= position.y() - ROWS[row_name][0] <= ROWS[row_name][1]
            ):
                return row_name, distances.index(min(distances))
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_edge = self._edge_at(event.position())
        if self._dragged_edge is None:
            self.scrubbed.emit(self._frame_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame, shapes = self._frame_at(event.position().x()), Qt.CursorShape
        if self._dragged_edge:
            self.edge_dragged.emit(*self._dragged_edge, frame)
        if event.buttons():
            self.scrubbed.emit(frame)
        else:
            self.setCursor(
                shapes.SplitHCursor if self._edge_at(event.position()) else shapes.ArrowCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_edge = None
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            self.scrubbed.emit(min(max(self.frame + step, 0), self.count - 1))
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, align = colours(), Qt.AlignmentFlag
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.field))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.muted))
            for (top, height), name in zip(ROWS.values(), ("Frames", "Trim", "Sound"), strict=True):
                painter.drawText(
                    QRectF(0, top, _LEFT - 16, height), align.AlignRight | align.AlignVCenter, name
                )
            painter.setPen(QColor(theme.disabled))
            for frame in range(0, self.count, max(1, 6 * self.count // self.width())):
                position = self.pixel(frame, "frames")
                painter.drawLine(position - QPointF(0, 4), position + QPointF(0, 4))
            for frame in self.corrected:
                paint_handle(painter, self.pixel(frame, "frames"), EDITED_COLOUR, "square")
            self._paint_span(painter, "trim", (0, self.count - 1), theme.raised, "")
            self._paint_row(painter, "trim", [(theme.selection, "")])
            self._paint_row(
                painter,
                "marks",
                list(zip((theme.raised, theme.selection, theme.raised), PHASES, strict=True)),
            )
            x = self.pixel(self.frame, "frames").x()
            painter.setPen(QPen(QColor(theme.playhead), 2))
            painter.drawLine(QPointF(x, 4), QPointF(x, self.height() - 4))

    def _paint_row(self, painter: QPainter, row_name: str, spans: list[tuple[str, str]]) -> None:
        for frames, (colour, name) in zip(pairwise(self.edges[row_name]), spans, strict=False):
            self._paint_span(painter, row_name, frames, colour, name)
        painter.setPen(QPen(QColor(colours().accent), 4, c=Qt.PenCapStyle.RoundCap))
        for frame in self.edges[row_name]:
            position, half = self.pixel(frame, row_name), QPointF(0, ROWS[row_name][1] / 2 - 2)
            painter.drawLine(position - half, position + half)

    def _paint_span(
        self, painter: QPainter, row_name: str, frames: tuple[int, int], colour: str, name: str
    ) -> None:
        left, right = (self.pixel(frame, row_name).x() for frame in frames)
        box = QRectF(left, ROWS[row_name][0], right - left, ROWS[row_name][1])
        painter.fillRect(box, QColor(colour))
        if self.fontMetrics().horizontalAdvance(name) + 8 < box.width():
            painter.setPen(QColor(colours().text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
