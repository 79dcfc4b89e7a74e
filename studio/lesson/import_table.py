"""The table of a word list before it is imported: its cells, and what each row will become."""

import html
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from core.languages.accent import AccentCode
from core.lesson.lesson import Item, Lesson, SpeechSettings
from core.lesson.lists.items import RowResult, read_row
from core.lesson.lists.table import ROLES, ListTable, Role
from core.pipeline.utterances import transcription
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.shell.colours import colours
from studio.shell.fields import ComboBox
from studio.shell.icons import icon

_ROLE_NAMES = {role: role.capitalize() for role in ROLES}
_COLUMN_WIDTHS = (124, 220)
_RESULT_WIDTH = 380
_Index = QModelIndex | QPersistentModelIndex
_Data = Qt.ItemDataRole


@dataclass(frozen=True)
class RowPreview:
    result: RowResult
    summary: str


def preview_rows(
    table: ListTable, indices: range, accent: AccentCode, progress: Progress
) -> list[RowPreview]:
    lesson, previews = Lesson(speech=SpeechSettings(accent)), []
    for index in indices:
        progress.report("Reading the list", index / len(table.rows))
        result = read_row(table, index, accent)
        summary = ";   ".join(_summary(lesson, item) for item in result.items)
        if index < table.title_rows + table.has_header:
            row = table.rows[index]
            is_title = row == table.title_row and not table.own_title
            summary = "The lesson's title" if is_title else "Header" * (row == table.header)
        previews.append(RowPreview(result, summary or "Left out"))
    return previews


def _summary(lesson: Lesson, item: Item) -> str:
    if item.kind == "title":
        return f"Title card: {item.label}"
    parts = [" vs ".join(said.text for said in item.utterances)]
    with suppress(InputError):  # the row's doubt gives the reason
        parts.append(transcription(lesson, item))
    parts += [f"key sound {item.key_sound}"] * bool(item.key_sound)
    return "   ".join(filter(None, (*parts, item.note and f"({item.note})")))


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table: ListTable | None = None
        self.columns: list[int] = []  # of the table; the results come before them
        self.previews: list[RowPreview] = []

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.table.rows) if self.table else 0

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.columns) + 1 if self.table else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _Data.DisplayRole or not self.table:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.rows[section].number)
        return "Becomes" if section == 0 else ""

    def data(self, index: _Index, role: int = 0) -> Any:
        assert self.table
        table, at, theme = self.table, index.row(), colours()
        preview = self.previews[at] if at < len(self.previews) else RowPreview(RowResult(), "…")
        doubts = " ".join(doubt[0].upper() + doubt[1:] for doubt in preview.result.doubts)
        is_result = index.column() == 0
        is_above = at < table.title_rows + table.has_header
        if is_result:
            text, unused = (
                "\n".join(filter(None, (preview.summary, doubts))),
                not preview.result.items,
            )
        else:
            column = self.columns[index.column() - 1]
            text, unused = (
                table.rows[at].cell(column),
                table.roles[column] == "skip" and len(table.rows[at].cells) > 1,
            )
        match role:
            case _Data.DisplayRole:
                return text
            case _Data.ToolTipRole:
                return f"<p>{html.escape(text)}</p>" if text else None
            case _Data.DecorationRole if is_result and doubts:
                return icon("circle-alert", "warning")
            case _Data.BackgroundRole if doubts or is_result:
                return QColor(theme.warning_back if doubts else theme.panel)
            case _Data.ForegroundRole if is_result and doubts:
                return QColor(theme.warning)
            case _Data.ForegroundRole if unused or is_above:
                return QColor(theme.muted if is_result or is_above else theme.disabled)
            case _Data.FontRole if is_above and not is_result:
                font = QFont()
                font.setBold(True)
                return font
        return None


class ImportTable(QTableView):
    """Each column is headed by a menu of roles."""

    def __init__(self, on_role_chosen: Callable[[int, Role], object]) -> None:
        super().__init__(wordWrap=True, cornerButtonEnabled=False)
        self.setAccessibleName("The list")
        self.setTabKeyNavigation(False)
        self._on_role_chosen = on_role_chosen
        self._model = _Model(self)
        self.role_menus: list[ComboBox] = []
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        theme, line = colours(), self.fontMetrics().height()
        self.setStyleSheet(
            f"QTableView {{ background: {theme.field}; border: 1px solid {theme.line};"
            f" gridline-color: {theme.raised}; }}"
            f"QHeaderView, QHeaderView::section, QTableCornerButton::section {{ border: none;"
            f" background: {theme.raised}; color: {theme.muted}; }}"
            "QHeaderView::section { padding: 0 8px; }"
        )
        top, side = self.horizontalHeader(), self.verticalHeader()
        top.setFixedHeight(line + 24)
        top.setStretchLastSection(True)
        top.setSectionsClickable(False)
        top.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        top.sectionResized.connect(self._place_menus)
        top.geometriesChanged.connect(self._place_menus)
        self.horizontalScrollBar().valueChanged.connect(self._place_menus)
        side.setDefaultSectionSize(line + 12)
        side.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    @property
    def previews(self) -> list[RowPreview]:
        """Those of the first rows, as far as they have been worked out."""
        return self._model.previews

    def show_table(self, table: ListTable | None) -> None:
        model = self._model
        same_cells = bool(table and model.table and table.rows is model.table.rows)
        scrolled = self.verticalScrollBar().value()
        tall = [at for at, each in enumerate(model.previews) if each.result.doubts]
        model.beginResetModel()
        model.table, model.previews = table, []
        model.columns = model.columns if same_cells else table.used_columns if table else []
        model.endResetModel()
        for at in tall:
            self.setRowHeight(at, self.verticalHeader().defaultSectionSize())
        if same_cells:
            self.verticalScrollBar().setValue(scrolled)
        else:
            self._make_menus()
        for at, (menu, column) in enumerate(zip(self.role_menus, model.columns, strict=True), 1):
            assert table
            menu.set_value(table.roles[column])
            self.setColumnWidth(at, self._width_for([row.cell(column) for row in table.rows[:50]]))
        self.setColumnWidth(0, _RESULT_WIDTH)
        self._place_menus()

    def add_previews(self, previews: Sequence[RowPreview]) -> None:
        first, line = len(self.previews), self.fontMetrics().height()
        self.previews.extend(previews)
        for at, preview in enumerate(previews, first):
            if preview.result.doubts:
                wide = self.fontMetrics().horizontalAdvance(" ".join(preview.result.doubts))
                self.setRowHeight(at, min(2 + wide // (_RESULT_WIDTH - 60), 5) * line + 12)
        last_shown = self.rowAt(self.viewport().height())
        if not 0 <= last_shown < first:
            self.viewport().update()

    def show_next_doubt(self) -> None:
        doubtful = [at for at, each in enumerate(self.previews) if each.result.doubts]
        later = (at for at in doubtful if at > self.currentIndex().row())
        index = self._model.index(next(later, doubtful[0]), 0)
        self.setCurrentIndex(index)
        self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)

    def _width_for(self, cells: list[str]) -> int:
        widest = max(self.fontMetrics().horizontalAdvance(cell[:60]) for cell in cells)
        return min(max(widest + 24, _COLUMN_WIDTHS[0]), _COLUMN_WIDTHS[1])

    def _make_menus(self) -> None:
        for menu in self.role_menus:
            menu.hide()
            menu.deleteLater()
        self.role_menus = []
        for column in self._model.columns:
            menu = ComboBox(_ROLE_NAMES, partial(self._on_role_chosen, column))
            menu.setAccessibleName(f"Role of column {column + 1}")
            menu.setParent(self.horizontalHeader().viewport())
            menu.show()
            self.role_menus.append(menu)

    def _place_menus(self) -> None:
        top = self.horizontalHeader()
        for at, menu in enumerate(self.role_menus, 1):
            left, width = top.sectionViewportPosition(at), top.sectionSize(at)
            menu.setGeometry(left + 1, 5, min(width, _COLUMN_WIDTHS[1]) - 4, top.height() - 10)
