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

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Row:
    id: str
    title: str
    detail: str
    icon: str
    tone: str = "muted"  # the theme's colour for the icon and the detail


class _Model(QAbstractListModel):
    rows: Sequence[Row] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{row.title}, {row.detail}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return Qt.convertFromPlainText(
                f"{row.title}\n{row.detail}", Qt.WhiteSpaceMode.WhiteSpaceNormal
            )
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        moving = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | moving

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model, lines: int) -> None:
        super().__init__(model)
        self._model, self._lines = model, lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, self._lines * (option.fontMetrics.height() + 4) + 2 * self._lines - 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        row, theme, box = self._model.rows[index.row()], colours(), option.rect
        icon(row.icon, row.tone).paint(painter, QRect(box.x() + 8, box.center().y() - 7, 16, 16))
        room = box.adjusted(34, 5, -8, -5) if self._lines == 2 else box.adjusted(34, 0, -8, 0)
        stacked = self._lines == 2
        align = Qt.AlignmentFlag
        title_at, detail_at = (align.AlignTop, align.AlignBottom) if stacked else (
            align.AlignVCenter, align.AlignVCenter | align.AlignRight)  # fmt: skip
        strong = QFont(option.font)
        strong.setWeight(QFont.Weight.DemiBold if stacked else QFont.Weight.Normal)
        painter.save()
        for text, font, colour, where in (
            (row.title, strong, theme.text, title_at),
            (row.detail, option.font, getattr(theme, row.tone), detail_at),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(
                text[:200], Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(room, where, short)
        painter.restore()


class RowList(QListView):
    picked = Signal(str)
    selection_changed = Signal()
    deleted = Signal()
    dropped = Signal(object)  # the id of the row that the selected ones go before, or None

    def __init__(self, name: str, lines: int = 2) -> None:
        super().__init__(uniformItemSizes=True, spacing=1)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._putting = False
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model, lines))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentChanged.connect(self._announce)
        self.selectionModel().selectionChanged.connect(self._announce_selection)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    @property
    def selected(self) -> list[str]:
        return [self.rows[n].id for n in sorted(index.row() for index in self.selectedIndexes())]

    def allow_arranging(self) -> None:
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)

    def put(self, rows: Sequence[Row], current: str) -> None:
        """The selection is kept for as long as it holds `current`."""
        self._putting = True
        kept, ids = self.selected, [row.id for row in rows]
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
            for number in (n for n, each in enumerate(ids) if current in kept and each in kept):
                selection.select(self._model.index(number), flag.Select)
        self._putting = False

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid() and not self._putting:
            self.picked.emit(self.rows[index.row()].id)

    def _announce_selection(self) -> None:
        if not self._putting:
            self.selection_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.deleted.emit()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        half = self.sizeHintForRow(0) // 2
        spot = event.position().toPoint()
        spot.setY(spot.y() + half)
        before = next(
            (row.id for n, row in enumerate(self.rows)
             if self.visualRect(self._model.index(n)).bottom() >= spot.y()),
            None,
        )  # fmt: skip
        event.setDropAction(Qt.DropAction.IgnoreAction)  # the lesson moves the rows, not the view
        event.accept()
        self.setState(QListView.State.NoState)
        self.dropped.emit(before)
