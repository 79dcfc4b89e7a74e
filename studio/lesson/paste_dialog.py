"""A dialog for pasting or typing a list of words."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from studio.shell.controls import column, label
from studio.shell.dialogs import Dialog


class PasteDialog(Dialog):
    def __init__(self, parent: QWidget, on_accepted: Callable[[str], object]) -> None:
        super().__init__(parent, "Paste a list", "Add to Lesson")
        self.text = QPlainTextEdit(placeholderText="think\nthink / sink\nthe third thing")
        self.text.setTabChangesFocus(True)
        self.text.setMinimumSize(460, 260)
        self.text.textChanged.connect(self._update_confirm)
        self.text.setPlainText(QGuiApplication.clipboard().text())
        self.text.selectAll()
        self._update_confirm()
        self.accepted.connect(lambda: on_accepted(self.text.toPlainText()))
        hint = (
            "One item a line. Columns copied from a spreadsheet can add a pronunciation and a note."
        )
        self.open_with(column(label(hint, "hint"), self.text))
        self.text.setFocus()

    def _update_confirm(self) -> None:
        self.confirm.setEnabled(bool(self.text.toPlainText().strip()))
