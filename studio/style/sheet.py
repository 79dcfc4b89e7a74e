"""Every phoneme in this style, with any that misses its contact flagged."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.media.picture import as_qimage
from core.project.lesson import Lesson
from studio.shell.colours import colours
from studio.shell.controls import column, heading, label, set_role
from studio.shell.icons import icon
from studio.shell.rows import Index
from studio.shell.worker import Lane
from studio.style.cells import THUMB, Cell, draw_cells

_NARROWEST = 86
_SETTLE_MS = 500


class _CellPainter(QStyledItemDelegate):
    def __init__(self, sheet: "Sheet") -> None:
        super().__init__(sheet)
        self._sheet = sheet

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """As many columns as fit, and no room left over."""
        room = self._sheet.grid.viewport().width() - 2
        width = room // max(room // _NARROWEST, 1)
        return QSize(width, width * THUMB[1] // THUMB[0])

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, theme, box = (
            self._sheet.cells[index.row()],
            colours(),
            option.rect.adjusted(2, 2, -2, -2),
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, as_qimage(cell.picture))
        tag = QRect(
            0,
            0,
            option.fontMetrics.horizontalAdvance(cell.symbol) + 12,
            option.fontMetrics.height() + 2,
        )
        tag.moveBottomRight(box.bottomRight())
        painter.fillRect(tag, QColor(theme.danger_back if cell.fault else theme.panel))
        painter.setPen(QColor(theme.text))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, cell.symbol)
        if cell.fault:
            sign = QRect(tag.left() - tag.height(), tag.top(), tag.height(), tag.height())
            painter.fillRect(sign, QColor(theme.danger_back))
            icon("triangle-alert", "danger").paint(painter, sign.adjusted(3, 2, -1, -2))
        chosen = option.state & QStyle.StateFlag.State_Selected
        if cell.fault or chosen:
            painter.setPen(QPen(QColor(theme.accent if chosen else theme.danger), 2))
            painter.drawRect(box)
        painter.restore()


class Sheet(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[Cell] = []
        self._asked: Lesson | None = None
        self.lane = Lane(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._draw)
        self.verdict = label(role="hint")
        self.grid = QListWidget()
        self.grid.setAccessibleName("Every sound")
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.grid.setItemDelegate(_CellPainter(self))
        for signal in (self.grid.clicked, self.grid.activated):
            signal.connect(lambda index: self.picked.emit(self.cells[index.row()].symbol))
        top = column(heading("Every sound"), self.verdict, margins=(2, 0, 12, 0), spacing=4)
        self.setLayout(column(top, self.grid, margins=(10, 4, 0, 0), spacing=6))

    def follow(self, lesson: Lesson) -> None:
        if (wanted := replace(lesson, items=(), title="")) != self._asked:
            self._asked = wanted
            self.lane.cancel()
            self._settle.start()

    def _draw(self) -> None:
        assert self._asked
        self.lane.overtake(partial(draw_cells, self._asked), self._show, partial(self._show, []))

    def _show(self, cells: list[Cell], otherwise: str = "Every contact is made.") -> None:
        if len(cells) != len(self.cells):
            self.grid.clear()
            self.grid.addItems([""] * len(cells))
        self.cells = cells
        for number, cell in enumerate(cells):
            self.grid.item(number).setText(cell.symbol)
            self.grid.item(number).setToolTip(cell.fault or f"Reshape /{cell.symbol}/")
        self.grid.viewport().update()
        missed = " ".join(f"/{cell.symbol}/" for cell in cells if cell.fault)
        self.verdict.setText(f"Check {missed}" if missed else otherwise)
        set_role(self.verdict, "flag" if missed else "hint")
