"""A dialog for choosing a sound from a chart of the accent's phonemes and learners' errors."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QToolButton, QWidget

from core.languages.accent import AccentCode
from core.languages.registry import inventory, language_of
from core.phonetics.sounds import Sound
from studio.shell.chips import chip
from studio.shell.controls import column, heading, label, row
from studio.shell.dialogs import Dialog

_PLACES = (
    "bilabial",
    "labiodental",
    "dental",
    "alveolar",
    "postalveolar",
    "palatal",
    "velar",
    "glottal",
)
_MANNERS = ("plosive", "affricate", "nasal", "fricative", "lateral", "approximant")
_HEIGHTS = ("close", "near-close", "mid", "open-mid", "open")
_BACKNESS = ("front", "central", "back")


def _consonant_cell(sound: Sound) -> tuple[str, str]:
    return sound.manner, sound.place.replace("labiovelar", "velar")


def _vowel_cell(sound: Sound) -> tuple[str, str]:
    assert sound.height is not None and sound.backness is not None
    height = sum(sound.height < threshold for threshold in (0.9, 0.7, 0.4, 0.2))
    # The vowel of "goose" is taught as a back vowel even where it is fronted.
    backness = 2 if sound.rounded else (sound.backness > 0.3) + (sound.backness > 0.7)
    return _HEIGHTS[height], _BACKNESS[backness]


class IpaChart(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        accent: AccentCode,
        current: str,
        on_chosen: Callable[[str], object],
    ) -> None:
        super().__init__(parent, title)
        self._errors = language_of(accent).learner_errors
        self.sounds: dict[str, QToolButton] = {}
        self._on_chosen = on_chosen
        sounds = inventory(accent)
        consonants = self._table(
            _MANNERS, _PLACES, _consonant_cell, (s for s in sounds if not s.is_vowel)
        )
        vowels = self._table(
            _HEIGHTS, _BACKNESS, _vowel_cell, (s for s in sounds if s.manner == "vowel")
        )
        others = column(
            heading("Diphthongs"),
            self._rows([sound for sound in sounds if sound.manner == "diphthong"]),
            heading("Learners’ errors"),
            self._rows(list(self._errors)),
            None,
        )
        below = row(column(heading("Vowels"), vowels), None, others, spacing=30)
        self.open_with(column(heading("Consonants"), consonants, below))
        if current in self.sounds:
            self.sounds[current].setChecked(True)
            self.sounds[current].setFocus()

    def _table(
        self,
        rows: tuple[str, ...],
        columns: tuple[str, ...],
        cell_of: Callable[[Sound], tuple[str, str]],
        sounds: Iterable[Sound],
    ) -> QGridLayout:
        grid, centre = QGridLayout(), Qt.AlignmentFlag.AlignCenter
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for number, name in enumerate(rows, 1):
            grid.addWidget(label(name, "hint", wrap=False), number, 0)
        for number, name in enumerate(columns, 1):
            grid.addWidget(label(name, "hint", wrap=False), 0, number, centre)
        cells: dict[tuple[str, str], list[QWidget]] = {}
        for sound in sounds:
            cells.setdefault(cell_of(sound), []).append(self._button(sound))
        for (row_name, column_name), buttons in cells.items():
            grid.addLayout(
                row(*buttons, spacing=3),
                rows.index(row_name) + 1,
                columns.index(column_name) + 1,
                centre,
            )
        return grid

    def _rows(self, sounds: list[Sound], length: int = 6) -> QLayout:
        lines = (sounds[start : start + length] for start in range(0, len(sounds), length))
        return column(
            *(row(*map(self._button, line), None, spacing=3) for line in lines), spacing=4
        )

    def _button(self, sound: Sound) -> QToolButton:
        button = self.sounds[sound.symbol] = chip(
            sound.printed, "sound", partial(self._pick, sound.symbol)
        )
        button.setToolTip(sound.example if sound in self._errors else f"as in “{sound.example}”")
        button.setAccessibleName(f"{sound.symbol}, {button.toolTip()}")
        return button

    def _pick(self, symbol: str) -> None:
        self.accept()
        self._on_chosen(symbol)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            focused, QToolButton
        ):
            focused.click()
        else:
            super().keyPressEvent(event)
