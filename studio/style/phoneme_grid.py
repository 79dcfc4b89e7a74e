"""A grid of every phoneme in the current style, which says what to mend in any that is wrong."""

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

from core.lesson.lesson import Lesson
from core.media.picture import as_qimage
from studio.shell.colours import colours
from studio.shell.controls import column, heading, label, set_role
from studio.shell.icons import icon
from studio.shell.job_queue import JobQueue
from studio.shell.rows import ModelIndex
from studio.style.thumbnails import THUMBNAIL_SIZE, PhonemeThumbnail, SoundSheet, draw_sheet

_MIN_CELL_WIDTH = 86
_REDRAW_DELAY_MS = 500
_MOST_SENTENCES = 2
_CHECKING = "Checking every sound…"
_ALL_WELL = "Every sound opens and shuts where it should."


class _ThumbnailDelegate(QStyledItemDelegate):
    def __init__(self, owner: "PhonemeGrid") -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        """Size the cells so that as many columns as fit share the whole width."""
        available = self._owner.grid.viewport().width() - 2
        width = available // max(available // _MIN_CELL_WIDTH, 1)
        return QSize(width, width * THUMBNAIL_SIZE[1] // THUMBNAIL_SIZE[0])

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        thumbnail, theme, box = (
            self._owner.thumbnails[index.row()],
            colours(),
            option.rect.adjusted(2, 2, -2, -2),
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, as_qimage(thumbnail.picture))
        tag = QRect(
            0,
            0,
            option.fontMetrics.horizontalAdvance(thumbnail.symbol) + 12,
            option.fontMetrics.height() + 2,
        )
        tag.moveBottomRight(box.bottomRight())
        painter.fillRect(tag, QColor(theme.danger_back if thumbnail.fault else theme.panel))
        painter.setPen(QColor(theme.text))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, thumbnail.symbol)
        if thumbnail.fault:
            icon_rect = QRect(tag.left() - tag.height(), tag.top(), tag.height(), tag.height())
            painter.fillRect(icon_rect, QColor(theme.danger_back))
            icon("triangle-alert", "danger").paint(painter, icon_rect.adjusted(3, 2, -1, -2))
        selected = option.state & QStyle.StateFlag.State_Selected
        if thumbnail.fault or selected:
            painter.setPen(QPen(QColor(theme.accent if selected else theme.danger), 2))
            painter.drawRect(box)
        painter.restore()


class PhonemeGrid(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.thumbnails: list[PhonemeThumbnail] = []
        self._requested: Lesson | None = None
        self.jobs = JobQueue(self)
        self._redraw_timer = QTimer(self, singleShot=True, interval=_REDRAW_DELAY_MS)
        self._redraw_timer.timeout.connect(self._request_thumbnails)
        self.summary = label(role="hint")
        self.grid = QListWidget()
        self.grid.setAccessibleName("Every sound")
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.grid.setItemDelegate(_ThumbnailDelegate(self))
        for signal in (self.grid.clicked, self.grid.activated):
            signal.connect(lambda index: self.picked.emit(self.thumbnails[index.row()].symbol))
        top = column(heading("Every sound"), self.summary, margins=(2, 0, 12, 0), spacing=4)
        self.setLayout(column(top, self.grid, margins=(10, 4, 0, 0), spacing=6))

    def set_lesson(self, lesson: Lesson) -> None:
        if (wanted := replace(lesson, items=(), title="")) != self._requested:
            if self._requested and self._requested.style != wanted.style:
                self._show_only(_CHECKING)
            self._requested = wanted
            self.jobs.cancel()
            self._redraw_timer.start()

    def _request_thumbnails(self) -> None:
        assert self._requested
        self.jobs.submit_and_cancel_older(
            partial(draw_sheet, self._requested), self._show_sheet, self._show_only
        )

    def _show_sheet(self, sheet: SoundSheet) -> None:
        self._show_thumbnails(sheet.thumbnails)
        notes, faults = sheet.check.notes(), sheet.check.sentences(len(sheet.check.faults))
        shown = [*faults[:_MOST_SENTENCES], *notes]
        if len(faults) > _MOST_SENTENCES:
            shown.append("Point at a marked sound to see its other faults.")
        self.summary.setText("\n".join(shown) or _ALL_WELL)
        self.summary.setToolTip("\n".join(faults))
        set_role(self.summary, "flag" if faults or sheet.check.lacks else "hint")

    def _show_only(self, message: str) -> None:
        self._show_thumbnails([])
        self.summary.setText(message)
        self.summary.setToolTip("")
        set_role(self.summary, "hint")

    def _show_thumbnails(self, thumbnails: list[PhonemeThumbnail]) -> None:
        if len(thumbnails) != len(self.thumbnails):
            self.grid.clear()
            self.grid.addItems([""] * len(thumbnails))
        self.thumbnails = thumbnails
        for number, thumbnail in enumerate(thumbnails):
            self.grid.item(number).setText(thumbnail.symbol)
            self.grid.item(number).setToolTip(thumbnail.fault or f"Reshape /{thumbnail.symbol}/")
        self.grid.viewport().update()
