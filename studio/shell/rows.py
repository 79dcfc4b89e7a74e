"""A list whose rows have an icon, a title and a line of detail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Signal,
)
from PySide6.QtGui import QColor, QDropEvent, QFont, QKeyEvent, QPainter, Qt
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from studio.shell.colours import colours
from studio.shell.icons import icon

ModelIndex = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


@dataclass(frozen=True)
class ListRow:
    id: str
    title: str
    detail: str
    icon: str
    colour_role: str = "muted"  # The theme colour of the icon and the detail.


class _RowModel(QAbstractListModel):
    rows: Sequence[ListRow] = ()

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{row.title}, {row.detail}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return Qt.convertFromPlainText(
                f"{row.title}\n{row.detail}", Qt.WhiteSpaceMode.WhiteSpaceNormal
            )
        return None

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        drag_flag = (
            Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        )
        return super().flags(index) | drag_flag

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, model: _RowModel, lines: int) -> None:
        super().__init__(model)
        self._model, self._lines = model, lines

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(60, self._lines * (option.fontMetrics.height() + 4) + 2 * self._lines - 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        row, theme, box = self._model.rows[index.row()], colours(), option.rect
        icon(row.icon, row.colour_role).paint(
            painter, QRect(box.x() + 8, box.center().y() - 7, 16, 16)
        )
        text_rect = box.adjusted(34, 5, -8, -5) if self._lines == 2 else box.adjusted(34, 0, -8, 0)
        stacked = self._lines == 2
        align = Qt.AlignmentFlag
        title_alignment, detail_alignment = (align.AlignTop, align.AlignBottom) if stacked else (
            align.AlignVCenter, align.AlignVCenter | align.AlignRight)  # fmt: skip
        title_font = QFont(option.font)
        title_font.setWeight(QFont.Weight.DemiBold if stacked else QFont.Weight.Normal)
        painter.save()
        for text, font, colour, alignment in (
            (row.title, title_font, theme.text, title_alignment),
            (row.detail, option.font, getattr(theme, row.colour_role), detail_alignment),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            elided = painter.fontMetrics().elidedText(
                text[:200], Qt.TextElideMode.ElideRight, text_rect.width()
            )
            painter.drawText(text_rect, alignment, elided)
        painter.restore()


class RowList(QListView):
    picked = Signal(str)
    selection_changed = Signal()
    deleted = Signal()
    # Carries the id of the row to move the selected rows before, or None for the end.
    dropped = Signal(object)

    def __init__(self, name: str, lines: int = 2) -> None:
        super().__init__(uniformItemSizes=True, spacing=1)
        self.setAccessibleName(name)
        self._model = _RowModel(self)
        self._updating = False
        self.setModel(self._model)
        self.setItemDelegate(_RowDelegate(self._model, lines))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentChanged.connect(self._emit_picked)
        self.selectionModel().selectionChanged.connect(self._emit_selection_changed)

    @property
    def rows(self) -> Sequence[ListRow]:
        return self._model.rows

    @property
    def selected(self) -> list[str]:
        return [self.rows[n].id for n in sorted(index.row() for index in self.selectedIndexes())]

    def enable_reordering(self) -> None:
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)

    def set_rows(self, rows: Sequence[ListRow], current: str) -> None:
        """Show the rows and make `current` the current one. A selection that contains it is
        kept."""
        self._updating = True
        selected, ids = self.selected, [row.id for row in rows]
        if ids != [row.id for row in self.rows]:
            self._model.beginResetModel()
            self._model.rows = rows
            self._model.endResetModel()
        else:
            before, self._model.rows = self.rows, rows
            for number, (old, new) in enumerate(zip(before, rows, strict=True)):
                if old != new:
                    self.update(self._model.index(number))
        if current in ids and self.currentIndex().row() != ids.index(current):
            selection, flag = self.selectionModel(), QItemSelectionModel.SelectionFlag
            selection.setCurrentIndex(self._model.index(ids.index(current)), flag.ClearAndSelect)
            for number in (
                n for n, each in enumerate(ids) if current in selected and each in selected
            ):
                selection.select(self._model.index(number), flag.Select)
        self._updating = False

    def _emit_picked(self, index: QModelIndex) -> None:
        if index.isValid() and not self._updating:
            self.picked.emit(self.rows[index.row()].id)

    def _emit_selection_changed(self) -> None:
        if not self._updating:
            self.selection_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.deleted.emit()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        half = self.sizeHintForRow(0) // 2
        position = event.position().toPoint()
        position.setY(position.y() + half)
        before = next(
            (row.id for n, row in enumerate(self.rows)
             if self.visualRect(self._model.index(n)).bottom() >= position.y()),
            None,
        )  # fmt: skip
        # The view must not move the rows itself: they follow the edit to the lesson.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(QListView.State.NoState)
        self.dropped.emit(before)
