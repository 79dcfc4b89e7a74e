"""Dialogs that show a word list as a table, and let the user correct it before it is imported."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.languages.accent import AccentCode
from core.lesson.lists.table import ListTable, Role
from core.lesson.word_list import WordList, collect_items, parse_table
from core.runtime.errors import InputError
from studio.lesson.import_table import ImportTable, RowPreview, preview_rows
from studio.shell.controls import button, column, label, row
from studio.shell.dialogs import Dialog
from studio.shell.fields import CheckBox
from studio.shell.job_queue import JobQueue

_BATCH_SIZE = 100  # rows; the first batch fills the view


class ImportDialog(Dialog):
    """The items that it adds are the very ones that it showed."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        accent: AccentCode,
        on_added: Callable[[WordList], object],
    ) -> None:
        super().__init__(parent, title, "Add to Lesson")
        self._accent, self._on_added = accent, on_added
        self._table: ListTable | None = None
        self._title_rows = 0  # as judged
        self._adds_when_read = False
        self._jobs = JobQueue(self)
        self._jobs.failed.connect(self._show_fault)
        self.finished.connect(self._jobs.close)
        self.view = ImportTable(self._choose_role)
        self.title_box = CheckBox(
            "Title row", lambda on: self._change(title_rows=self._title_rows * on)
        )
        self.header_box = CheckBox("Header row", lambda on: self._change(has_header=on))
        self.vowel_box = CheckBox(
            "Vowels without ː are short", lambda on: self._change(short_vowels=on)
        )
        self.remarks, self.status = label(role="caution"), label(role="hint")
        self.next_doubt = button("", self.view.show_next_doubt, "circle-alert")
        self.next_doubt.setToolTip("Go to the next doubtful row")
        footer = row(self.status, self.next_doubt)
        footer.setStretchFactor(self.status, 1)
        self._body = column(
            row(self.title_box, self.header_box, self.vowel_box, None, spacing=18),
            self.view,
            self.remarks,
            footer,
        )
        self._body.setStretchFactor(self.view, 1)
        window = parent.window()
        self.resize(min(1200, window.width() - 40), min(680, window.height() - 40))

    def open_table(self, table: ListTable) -> None:
        self._start(table)
        self.open_with(self._body)

    def accept(self) -> None:
        """A long list is added as soon as its last row has been read."""
        self._adds_when_read = True
        if self._table and len(self.view.previews) == len(self._table.rows):
            try:
                listed = collect_items(self._table, [each.result for each in self.view.previews])
            except InputError as error:
                self._show_fault(str(error))
                return
            super().accept()
            self._on_added(listed)

    def _start(self, table: ListTable | None) -> None:
        self._title_rows = table.title_rows if table else 0
        self.title_box.setVisible(bool(self._title_rows))
        self.vowel_box.setVisible(bool(table and table.short_vowels))
        self._show(table)

    def _choose_role(self, at: int, role: Role) -> None:
        assert self._table
        self._show(self._table.with_role(at, role))

    def _change(self, **fields: Any) -> None:
        assert self._table
        self._show(replace(self._table, **fields))

    def _show(self, table: ListTable | None) -> None:
        self._jobs.cancel()
        self._table, self._adds_when_read = table, False
        self.view.show_table(table)
        self.title_box.set_value(bool(table and table.title_rows))
        self.header_box.set_value(bool(table and table.has_header))
        self.header_box.setEnabled(table is not None)
        self.vowel_box.set_value(bool(table and table.short_vowels))
        shown = table.used_columns if table and table.remarks else []
        remarks = table.remarks.items() if table else ()
        self.remarks.setText(" ".join(f"Column {shown.index(at) + 1} {it}." for at, it in remarks))
        self.remarks.setVisible(bool(remarks))
        self._add_previews([])

    def _add_previews(self, previews: list[RowPreview]) -> None:
        self.view.add_previews(previews)
        results = [each.result for each in self.view.previews]
        done, total = len(results), len(self._table.rows) if self._table else 0
        items = sum(len(result.items) for result in results)
        doubtful = sum(bool(result.doubts) for result in results)
        self.next_doubt.setText(f"{doubtful:,} doubtful row{'s' * (doubtful != 1)}")
        self.next_doubt.setVisible(doubtful > 0)
        self.confirm.setEnabled(items > 0 or done < total)
        if self._table and done < total:
            self.status.setText(f"Reading row {done + 1:,} of {total:,}…")
            batch = range(done, min(done + _BATCH_SIZE, total))
            work = partial(preview_rows, self._table, batch, self._accent)
            self._jobs.submit(work, self._add_previews)
        elif self._adds_when_read:
            self.accept()
        else:
            count = f"{items:,} item{'s' * (items != 1)}"
            self.status.setText(
                f"{count}. The menu above a column says what it holds." * bool(total)
            )

    def _show_fault(self, message: str) -> None:
        self._adds_when_read = False
        self.confirm.setEnabled(False)
        self.status.setText(message)


class PasteDialog(ImportDialog):
    """The table follows the text as it is typed."""

    def __init__(
        self, parent: QWidget, accent: AccentCode, on_added: Callable[[WordList], object]
    ) -> None:
        super().__init__(parent, "Paste a list", accent, on_added)
        self.text = QPlainTextEdit(placeholderText="think\nthink vs sink\nthe third thing")
        self.text.setAccessibleName("The list's text")
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(7 * self.fontMetrics().height())
        self.text.setPlainText(QGuiApplication.clipboard().text())
        self.text.selectAll()
        self.text.textChanged.connect(self._read_text)
        self._start(None)
        self._read_text()
        hint = label("Type one item on each line, or paste columns from a spreadsheet.", "hint")
        self.open_with(column(hint, self.text, self._body))
        self.text.setFocus()

    def _read_text(self) -> None:
        """The old table stays in view until the new one is ready, but cannot be added."""
        text, accent = self.text.toPlainText(), self._accent
        if not text.strip():
            self._start(None)
            return
        self.confirm.setEnabled(False)
        self.view.setEnabled(False)
        self._jobs.submit_and_cancel_older(
            lambda _: parse_table(text, accent), self._start, self._refuse
        )

    def _start(self, table: ListTable | None) -> None:
        self.view.setEnabled(True)
        super()._start(table)

    def _refuse(self, message: str) -> None:
        self._start(None)
        self._show_fault(message)
