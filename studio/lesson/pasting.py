"""Paste or type a list of words."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from studio.shell.controls import column, label
from studio.shell.dialogs import Dialog


class PasteDialog(Dialog):
    def __init__(self, parent: QWidget, added: Callable[[str], object]) -> None:
        super().__init__(parent, "Paste a list", "Add to Lesson")
        self.text = QPlainTextEdit(placeholderText="think\nthink / sink\nthe third thing")
        self.text.setTabChangesFocus(True)
        self.text.setMinimumSize(460, 260)
        self.text.textChanged.connect(self._check)
        self.text.setPlainText(QGuiApplication.clipboard().text())
        self.text.selectAll()
        self._check()
        self.accepted.connect(lambda: added(self.text.toPlainText()))
        advice = (
            "One item a line. Columns copied from a spreadsheet can add a pronunciation and a note."
        )
        self.open_with(column(label(advice, "hint"), self.text))
        self.text.setFocus()

    def _check(self) -> None:
        self.confirm.setEnabled(bool(self.text.toPlainText().strip()))
