"""Where the item's text is typed: one field, or two for a comparison."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from core.phonetics.inventory import SOUNDS
from studio.bench import Bench
from studio.lesson.cursor import Cursor
from studio.shell.controls import icon_button, label, row, set_role
from studio.shell.fields import Line
from studio.shell.ipa_chart import IpaChart

_PROMPTS = {
    "speech": "Type a word, a sentence, or IPA between slashes",
    "comparison": "First word",
    "title": "Heading",
    "clip": "Name",
}


class Script(QFrame):
    typing = Signal()  # before the edit
    entered = Signal()

    def __init__(self, bench: Bench, cursor: Cursor) -> None:
        super().__init__()
        set_role(self, "header")
        self._document, self._cursor = bench.document, cursor
        prompts = (_PROMPTS["speech"], "Second word")
        self.lines = [
            Line(prompt, partial(self._type, half)) for half, prompt in enumerate(prompts)
        ]
        for line in self.lines:
            set_role(line, "large")
            line.returnPressed.connect(self.entered)
            line.editingFinished.connect(bench.document.end_gesture)
        self._versus = label("against", "hint", wrap=False)
        self.chart = icon_button("grid-3x3", "Insert a sound from the IPA chart", self._open_chart)
        self.setLayout(
            row(
                self.lines[0],
                self._versus,
                self.lines[1],
                self.chart,
                margins=(14, 10, 10, 10),
                spacing=8,
            )
        )

    def refresh(self) -> None:
        item = self._document.item
        kind = item.kind if item else "speech"
        self.lines[0].setPlaceholderText(_PROMPTS[kind])
        self.lines[0].put(item.said.text if item else "")
        self.lines[1].put(item.versus.text if item and item.versus else "")
        for second in (self._versus, self.lines[1]):
            second.setVisible(kind == "comparison")
        self.chart.setVisible(kind in ("speech", "comparison"))

    def begin(self) -> None:
        self.lines[0].setFocus()
        self.lines[0].selectAll()

    def _type(self, half: int, text: str) -> None:
        self._cursor.half = half
        self.typing.emit()
        self._cursor.retype(text)

    def _open_chart(self) -> None:
        line, utterance = self.lines[self.lines[1].hasFocus()], self._cursor.utterance
        accent = (utterance and utterance.accent) or self._document.lesson.speech.accent

        def insert(symbol: str) -> None:
            line.setFocus()
            if line.text()[: line.cursorPosition()].count("/") % 2:
                line.insert(SOUNDS[symbol].printed)
            else:
                line.insert(f"/{SOUNDS[symbol].printed}/")
                line.cursorBackward(False)

        IpaChart(self, "Insert a sound", accent, "", insert)
