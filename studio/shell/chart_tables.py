"""The parts of the IPA chart as layouts of buttons."""

from collections.abc import Callable, Iterable
from itertools import product

from PySide6.QtCore import QLineF, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QToolButton, QWidget

from core.phonetics.chart import LETTERS
from core.phonetics.tables import chart_table
from studio.shell.colours import colours
from studio.shell.controls import column, label, pane, row

ButtonMaker = Callable[[str], QToolButton]

KEY_SIZE = 27  # pixels
_PLACES = {
    "bilabial": "Bilabial", "labiodental": "Labio-\ndental", "dental": "Dental",
    "alveolar": "Alveolar", "postalveolar": "Post-\nalveolar", "retroflex": "Retroflex",
    "palatal": "Palatal", "velar": "Velar", "uvular": "Uvular", "pharyngeal": "Pharyn-\ngeal",
    "glottal": "Glottal",
}  # fmt: skip
# Each manner's title, and the places at which the chart judges it impossible.
_MANNERS = {
    "plosive": ("Plosive", ""),
    "nasal": ("Nasal", "pharyngeal glottal"),
    "trill": ("Trill", "velar glottal"),
    "flap": ("Tap or flap", "velar glottal"),
    "fricative": ("Fricative", ""),
    "lateral fricative": ("Lateral fricative", "bilabial labiodental pharyngeal glottal"),
    "approximant": ("Approximant", "glottal"),
    "lateral": ("Lateral approx.", "bilabial labiodental pharyngeal glottal"),
}
_HEIGHTS = {"Close": 1.0, "Close-mid": 2 / 3, "Open-mid": 1 / 3, "Open": 0.0}
_BACKNESS = {"Front": 0.0, "Central": 0.5, "Back": 1.0}


def letters_in(section: str) -> list[str]:
    return [each["symbol"] for each in chart_table("consonants") if each["section"] == section]


def consonant_table(button: ButtonMaker) -> QLayout:
    """The pulmonic consonants. In each cell the voiceless one is on the left."""
    grid, centre = QGridLayout(), Qt.AlignmentFlag.AlignCenter
    grid.setSpacing(1)
    for number, title in enumerate(_PLACES.values(), 1):
        grid.addWidget(name := label(title, "hint", wrap=False), 0, number)
        name.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        grid.setColumnStretch(number, 1)
    sounds = (LETTERS[symbol] for symbol in letters_in("pulmonic"))
    symbols = {(each.manner, each.place, each.voiced): each.symbol for each in sounds}
    for line, (manner, (title, impossible)) in enumerate(_MANNERS.items(), 1):
        grid.addWidget(label(f"{title}  ", "hint", wrap=False), line, 0)
        for number, place in enumerate(_PLACES, 1):
            pair = row(margins=(1, 1, 1, 1), spacing=0)
            for voiced in (False, True):
                symbol = symbols.get((manner, place, voiced))
                key = button(symbol) if symbol else QWidget()
                key.setFixedSize(KEY_SIZE, KEY_SIZE)
                pair.addWidget(key, alignment=centre)
            role = "impossible" if place in impossible.split() else "cell"
            grid.addWidget(pane(pair, role), line, number)
    return grid


def key_rows(buttons: Iterable[QToolButton], length: int) -> QLayout:
    keys = list(buttons)
    lines = (keys[start : start + length] for start in range(0, len(keys), length))
    return column(*(row(*line, None, spacing=2) for line in lines), spacing=2)


class VowelQuadrilateral(QWidget):
    """The vowels. Of each pair, the rounded one is on the right."""

    def __init__(self, button: ButtonMaker) -> None:
        super().__init__()
        self.setFixedSize(400, 216)
        vowels = [sound for sound in LETTERS.values() if sound.is_vowel]
        for vowel in vowels:
            place = (vowel.height or 0, vowel.backness or 0)
            is_paired = sum((each.height, each.backness) == place for each in vowels) > 1
            left = (-KEY_SIZE - 1, 1)[vowel.rounded] if is_paired else -KEY_SIZE // 2
            key = button(vowel.symbol)
            key.setParent(self)
            key.move(self._point(*place).toPoint() + QPoint(left, -KEY_SIZE // 2))

    def _point(self, height: float, backness: float) -> QPointF:
        front = 100 + 130 * (1 - height)
        return QPointF(front + backness * (370 - front), 34 + 168 * (1 - height))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().muted))
            advance = painter.fontMetrics().horizontalAdvance
            for (high, height), (back, backness) in product(_HEIGHTS.items(), _BACKNESS.items()):
                if not backness:
                    painter.drawLine(QLineF(self._point(height, 0), self._point(height, 1)))
                    painter.drawText(QPointF(0, self._point(height, 0).y() + 4), high)
                if not height:
                    painter.drawLine(QLineF(self._point(0, backness), self._point(1, backness)))
                    x = self._point(1, backness).x() - advance(back) / 2
                    painter.drawText(QPointF(x, 13), back)
