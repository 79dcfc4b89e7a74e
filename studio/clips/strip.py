"""A clip's frames as a strip: the playhead, the trim, the sound's phases and corrected frames."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from studio.canvas.overlay import OWN, paint_handle
from studio.shell.colours import colours

PHASES = ("Approach", "Hold", "Release")
LANES = {"frames": (8, 22), "trim": (34, 22), "marks": (60, 28)}  # top and height
_LEFT, _RIGHT, _REACH = 84, 18, 8


class Strip(QWidget):
    scrubbed = Signal(int)
    edge_dragged = Signal(str, int, int)  # the lane, which of its edges, and the frame
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.count, self.frame = 1, 0
        self.edges: dict[str, Sequence[int]] = {"trim": (), "marks": ()}
        self.corrected: Sequence[int] = ()
        self._held: tuple[str, int] | None = None
        self.setFixedHeight(98)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Frames")

    def pixel(self, frame: int, lane: str) -> QPointF:
        top, height = LANES[lane]
        share = frame / max(self.count - 1, 1)
        return QPointF(_LEFT + share * (self.width() - _LEFT - _RIGHT), top + height / 2)

    def _frame_at(self, x: float) -> int:
        share = (x - _LEFT) / (self.width() - _LEFT - _RIGHT)
        return round(min(max(share, 0), 1) * (self.count - 1))

    def _edge_at(self, spot: QPointF) -> tuple[str, int] | None:
        for lane, frames in self.edges.items():
            # Of edges on one frame, take the one on the pointer's side.
            away = [
                abs(self.pixel(at, lane).x() + n * 0.1 - spot.x()) for n, at in enumerate(frames)
            ]
            if away and min(away) <= _REACH and 0 <= spot.y() - LANES[lane][0] <= LANES[lane][1]:
                return lane, away.index(min(away))
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._edge_at(event.position())
        if self._held is None:
            self.scrubbed.emit(self._frame_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame, shapes = self._frame_at(event.position().x()), Qt.CursorShape
        if self._held:
            self.edge_dragged.emit(*self._held, frame)
        if event.buttons():
            self.scrubbed.emit(frame)
        else:
            self.setCursor(
                shapes.SplitHCursor if self._edge_at(event.position()) else shapes.ArrowCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            self.scrubbed.emit(min(max(self.frame + by, 0), self.count - 1))
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, align = colours(), Qt.AlignmentFlag
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.field))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.muted))
            for (top, height), name in zip(
                LANES.values(), ("Frames", "Trim", "Sound"), strict=True
            ):
                painter.drawText(
                    QRectF(0, top, _LEFT - 16, height), align.AlignRight | align.AlignVCenter, name
                )
            painter.setPen(QColor(theme.disabled))
            for frame in range(0, self.count, max(1, 6 * self.count // self.width())):
                spot = self.pixel(frame, "frames")
                painter.drawLine(spot - QPointF(0, 4), spot + QPointF(0, 4))
            for frame in self.corrected:
                paint_handle(painter, self.pixel(frame, "frames"), OWN, "square")
            self._paint_span(painter, "trim", (0, self.count - 1), theme.raised, "")
            self._paint_lane(painter, "trim", [(theme.selection, "")])
            self._paint_lane(
                painter,
                "marks",
                list(zip((theme.raised, theme.selection, theme.raised), PHASES, strict=True)),
            )
            x = self.pixel(self.frame, "frames").x()
            painter.setPen(QPen(QColor(theme.playhead), 2))
            painter.drawLine(QPointF(x, 4), QPointF(x, self.height() - 4))

    def _paint_lane(self, painter: QPainter, lane: str, spans: list[tuple[str, str]]) -> None:
        for frames, (colour, name) in zip(pairwise(self.edges[lane]), spans, strict=False):
            self._paint_span(painter, lane, frames, colour, name)
        painter.setPen(QPen(QColor(colours().accent), 4, c=Qt.PenCapStyle.RoundCap))
        for frame in self.edges[lane]:
            spot, half = self.pixel(frame, lane), QPointF(0, LANES[lane][1] / 2 - 2)
            painter.drawLine(spot - half, spot + half)

    def _paint_span(
        self, painter: QPainter, lane: str, frames: tuple[int, int], colour: str, name: str
    ) -> None:
        left, right = (self.pixel(frame, lane).x() for frame in frames)
        box = QRectF(left, LANES[lane][0], right - left, LANES[lane][1])
        painter.fillRect(box, QColor(colour))
        if self.fontMetrics().horizontalAdvance(name) + 8 < box.width():
            painter.setPen(QColor(colours().text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
