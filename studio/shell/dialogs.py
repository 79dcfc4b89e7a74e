"""Message boxes and small dialogs. They do not block, and report the answer by callback."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QMessageBox, QWidget

from studio.shell.controls import button, column


def ask(
    parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object] | None]
) -> None:
    """Open a message box. `answers` maps each button's text to its callback.

    The first answer is the safe default and the second is the destructive one. Escape chooses the
    third if there is one, and otherwise the first."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Tonguetip", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    role_type = QMessageBox.ButtonRole
    roles = (role_type.AcceptRole, role_type.DestructiveRole, role_type.RejectRole)
    buttons = [box.addButton(text, role) for text, role in zip(answers, roles, strict=False)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[2 if len(buttons) > 2 else 0])
    callbacks = dict(zip(buttons, answers.values(), strict=True))

    def answered() -> None:
        if callback := callbacks.get(box.clickedButton()):  # type: ignore[call-overload]
            # A callback may open a file dialog, whose event loop would delete the box while Qt is
            # still handling its click.
            QTimer.singleShot(0, parent, callback)

    box.finished.connect(answered)
    box.open()


class Dialog(QDialog):
    """A dialog with standard buttons: `accept_text` and Cancel, or only Close if that is empty."""

    def __init__(self, parent: QWidget, title: str, accept_text: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(
            button("Cancel" if accept_text else "Close", self.reject),
            QDialogButtonBox.ButtonRole.RejectRole,
        )
        if accept_text:
            self.confirm = self.buttons.addButton(
                accept_text, QDialogButtonBox.ButtonRole.AcceptRole
            )
            self.confirm.setDefault(True)
        self.buttons.accepted.connect(self.accept)

    def open_with(self, body: QLayout | QWidget) -> None:
        self.setLayout(column(body, self.buttons, margins=(18, 16, 18, 14), spacing=14))
        self.open()
