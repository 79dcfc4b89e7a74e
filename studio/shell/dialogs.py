"""Questions and small dialogs. None blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QMessageBox, QWidget

from studio.shell.controls import button, column


def ask(
    parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object] | None]
) -> None:
    """In order: the safe default, the one that loses something, and perhaps one for Escape."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Tonguetip", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    kinds = QMessageBox.ButtonRole
    roles = (kinds.AcceptRole, kinds.DestructiveRole, kinds.RejectRole)
    buttons = [box.addButton(text, role) for text, role in zip(answers, roles, strict=False)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[2 if len(buttons) > 2 else 0])
    follow_ups = dict(zip(buttons, answers.values(), strict=True))

    def answered() -> None:
        if follow_up := follow_ups.get(box.clickedButton()):  # type: ignore[call-overload]
            follow_up()

    box.finished.connect(answered)
    box.open()


class Dialog(QDialog):
    """A body over standard buttons: `verb` and Cancel, or only Close."""

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(
            button("Cancel" if verb else "Close", self.reject),
            QDialogButtonBox.ButtonRole.RejectRole,
        )
        if verb:
            self.confirm = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
            self.confirm.setDefault(True)
        self.buttons.accepted.connect(self.accept)

    def open_with(self, body: QLayout | QWidget) -> None:
        self.setLayout(column(body, self.buttons, margins=(18, 16, 18, 14), spacing=14))
        self.open()
