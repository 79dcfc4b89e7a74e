"""The bar that says what went wrong, or what is ready, without stopping the person's work."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import Qt
from PySide6.QtWidgets import QFrame, QLabel

from studio.shell.controls import button, icon_button, label, row, set_role
from studio.shell.icons import icon

_ICONS = {
    "news": ("circle-check", "accent"),
    "warning": ("triangle-alert", "warning"),
    "error": ("circle-alert", "danger"),
}
_NEWS_MS = 12_000
_LINES = 4


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._follow_up: Callable[[], object] | None = None
        self._sign = QLabel()
        self._text = label()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offer = button("", self._take_offer)
        self._fade = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fade.timeout.connect(self.dismiss)
        close = icon_button("x", "Dismiss", self.dismiss)
        layout = row(self._sign, self._text, self._offer, close, margins=(14, 5, 8, 5))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def error(self, message: str) -> None:
        self._say("error", [message])

    def warn(self, message: str) -> None:
        """Warnings gather until they are dismissed, so that none hides another."""
        earlier = self._lines if self.property("role") != "news" else []
        self._say("warning", list(dict.fromkeys([*earlier, message])))

    def news(
        self, message: str, offer: str = "", follow_up: Callable[[], object] | None = None
    ) -> None:
        if self._lines and self.property("role") == "warning":
            self._say("warning", [message, *self._lines])
        else:
            self._say("news", [message])
            self._fade.start()
        self._follow_up = follow_up
        self._offer.setText(offer)
        self._offer.setVisible(bool(offer))

    def dismiss(self) -> None:
        self._lines = []
        self.hide()

    def dismiss_error(self) -> None:
        if self.property("role") == "error":
            self.dismiss()

    def _take_offer(self) -> None:
        if self._follow_up:
            self._follow_up()

    def _say(self, kind: str, lines: list[str]) -> None:
        self._fade.stop()
        self._lines = lines
        set_role(self, kind)
        self._sign.setPixmap(icon(*_ICONS[kind]).pixmap(18))
        more = [f"… and {len(lines) - _LINES} more (point here to read them)"]
        self._text.setText("\n".join(lines[:_LINES] + more * (len(lines) > _LINES)))
        self._text.setToolTip(Qt.convertFromPlainText(self.text) if len(lines) > _LINES else "")
        self._offer.hide()
        self.show()
