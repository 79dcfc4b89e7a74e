"""A bar that shows errors, warnings and results without interrupting the user."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import Qt
from PySide6.QtWidgets import QFrame, QLabel

from studio.shell.controls import button, icon_button, label, row, set_role
from studio.shell.icons import icon

_ICONS = {
    "info": ("circle-check", "accent"),
    "warning": ("triangle-alert", "warning"),
    "error": ("circle-alert", "danger"),
}
_INFO_TIMEOUT_MS = 12_000
_MAX_LINES = 4


class MessageBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._on_button: Callable[[], object] | None = None
        self._icon = QLabel()
        self._text = label()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._button = button("", self._on_button_clicked)
        self._dismiss_timer = QTimer(self, singleShot=True, interval=_INFO_TIMEOUT_MS)
        self._dismiss_timer.timeout.connect(self.dismiss)
        close = icon_button("x", "Dismiss", self.dismiss)
        layout = row(self._icon, self._text, self._button, close, margins=(14, 5, 8, 5))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def error(self, message: str) -> None:
        self._show_lines("error", [message])

    def warn(self, message: str) -> None:
        """Add a warning. Warnings accumulate until they are dismissed, so that none hides
        another."""
        earlier = self._lines if self.property("role") != "info" else []
        self._show_lines("warning", list(dict.fromkeys([*earlier, message])))

    def inform(
        self, message: str, button_text: str = "", on_button: Callable[[], object] | None = None
    ) -> None:
        """Show a result, with an optional button. It times out unless warnings are showing too."""
        if self._lines and self.property("role") == "warning":
            self._show_lines("warning", [message, *self._lines])
        else:
            self._show_lines("info", [message])
            self._dismiss_timer.start()
        self._on_button = on_button
        self._button.setText(button_text)
        self._button.setVisible(bool(button_text))

    def dismiss(self) -> None:
        self._lines = []
        self.hide()

    def dismiss_error(self) -> None:
        if self.property("role") == "error":
            self.dismiss()

    def _on_button_clicked(self) -> None:
        if self._on_button:
            self._on_button()

    def _show_lines(self, kind: str, lines: list[str]) -> None:
        self._dismiss_timer.stop()
        self._lines = lines
        set_role(self, kind)
        self._icon.setPixmap(icon(*_ICONS[kind]).pixmap(18))
        more = [f"… and {len(lines) - _MAX_LINES} more (point here to read them)"]
        self._text.setText("\n".join(lines[:_MAX_LINES] + more * (len(lines) > _MAX_LINES)))
        self._text.setToolTip(Qt.convertFromPlainText(self.text) if len(lines) > _MAX_LINES else "")
        self._button.hide()
        self.show()
