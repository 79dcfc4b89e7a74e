"""The timeline's rows of words, syllables and sounds."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QTransform
from PySide6.QtWidgets import QApplication, QStyleOptionGraphicsItem, QWidget

from core.animation.timeline import Timeline
from core.phonetics.notation import write_ipa
from core.render.fonts import font
from studio.shell.colours import colours

# Each row's top and height, in lines, from the top down.
ROWS = {
    "Voice": (0.0, 1.7),
    "Words": (1.7, 1.1),
    "Syllables": (2.8, 1.1),
    "Sounds": (3.9, 1.4),
    "Lips": (5.4, 1.0),
    "Tongue": (6.4, 1.0),
    "Soft palate": (7.4, 1.0),
    "Voicing": (8.4, 1.0),
}
HEIGHT = 9.5


@dataclass(frozen=True)
class Bar:
    row: str
    start: float
    end: float
    text: str
    word: int
    phone: int  # its first
    strong: bool = False
    guessed: bool = False


def bars_of(timeline: Timeline) -> list[Bar]:
    bars = []
    for w, word in enumerate(timeline.words):
        phones = word.phones
        name = f"{word.text} (guessed)" if word.guessed else word.text
        bars.append(Bar("Words", phones[0].start, phones[-1].end, name, w, 0, guessed=word.guessed))
        for number in dict.fromkeys(phone.syllable for phone in phones):
            own = [phone for phone in phones if phone.syllable == number]
            text = ("", "ˈ", "ˌ")[own[0].stress] + write_ipa(tuple(own), timeline.accent).lstrip(
                "ˈˌ"
            )
            first = phones.index(own[0])
            bars.append(
                Bar("Syllables", own[0].start, own[-1].end, text, w, first, own[0].stress == 1)
            )
        bars += [
            Bar("Sounds", each.start, each.end, each.ipa, w, p) for p, each in enumerate(phones)
        ]
    return bars


class Tiers(pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.bars: list[Bar] = []
        self.selected = (0, 0)
        self._bounds = QRectF()

    def put(self, timeline: Timeline | None) -> None:
        self.prepareGeometryChange()
        self.bars = bars_of(timeline) if timeline else []
        top, bottom = ROWS["Words"][0], sum(ROWS["Sounds"])
        self._bounds = QRectF(0, top, timeline.duration if timeline else 0, bottom - top)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, to_pixels, exposed = colours(), painter.transform(), option.exposedRect
        size = QFontMetrics(QApplication.font()).height() - 2
        painter.setTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for bar in self.bars:
            if bar.end < exposed.left() or bar.start > exposed.right():
                continue
            top, height = ROWS[bar.row]
            box = to_pixels.mapRect(QRectF(bar.start, top, bar.end - bar.start, height))
            box.adjust(1, 1.5, -1, -1.5)
            sound = bar.row == "Sounds"
            chosen = bar.word == self.selected[0] and (
                bar.row == "Words" or (sound and bar.phone == self.selected[1])
            )
            fill = (
                theme.warning_back if bar.guessed else theme.selection if chosen else theme.raised
            )
            painter.setBrush(QColor(fill))
            painter.setPen(
                QPen(QColor(theme.accent), 1.2) if chosen and sound else Qt.PenStyle.NoPen
            )
            painter.drawRoundedRect(box, 4, 4)
            weight = QFont.Weight.Bold if bar.strong else QFont.Weight.Normal
            painter.setFont(font(size + sound, weight.value))
            quiet = bar.row == "Syllables" and not bar.strong
            painter.setPen(
                QColor(theme.warning if bar.guessed else theme.muted if quiet else theme.text)
            )
            if painter.fontMetrics().horizontalAdvance(bar.text) <= box.width() + 2:
                painter.drawText(
                    box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, bar.text
                )
