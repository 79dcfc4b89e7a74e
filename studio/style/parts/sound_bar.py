"""The bar under the canvas that moves the picture from how it was drawn into any sound."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from studio.document import Document
from studio.shell.controls import button, column, label, row, set_role
from studio.shell.fields import Slider
from studio.shell.ipa_chart import IpaChart

_HINTS = (
    "Slide to see the parts move. Use the wheel to zoom, and the right button to pan.",
    "Here you edit only what stays still. For a part that moves, go back to As Drawn.",
)


class SoundBar(QFrame):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.symbol, self.amount = "k", 0.0
        self.drawn = button("As Drawn", lambda: self.set_amount(0))
        self.slider = Slider(0, 1, self.set_amount)
        self.slider.setAccessibleName("How far the mouth has moved into the sound")
        self.sound = button("/k/", self._open_chart, "grid-3x3")
        self.sound.setToolTip("Choose a sound, here or in the grid")
        self._hint = label(_HINTS[0], "hint")
        set_role(self, "footer")
        controls = row(self.drawn, self.slider, self.sound, spacing=10)
        self.setLayout(column(controls, self._hint, margins=(12, 6, 12, 6), spacing=3))

    def choose(self, symbol: str) -> None:
        self.symbol = symbol
        self.sound.setText(f"/{symbol}/")
        self.set_amount(1)

    def set_amount(self, amount: float) -> None:
        self.amount = amount
        self.slider.set_value(amount)
        self._hint.setText(_HINTS[amount > 0])
        self.changed.emit()

    def _open_chart(self) -> None:
        accent = self._document.lesson.speech.accent
        IpaChart(self, "Choose a sound", accent, self.symbol, self.choose)
