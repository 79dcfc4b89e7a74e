"""What the caption shows for each word, measured in ems of the spelling."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from PySide6.QtGui import QFont, QFontMetricsF

from core.animation.timeline import Timeline
from core.phonetics.notation import Caption, caption
from core.phonetics.words import Word
from core.render.fonts import font
from core.render.look import Look

PUNCTUATION = {"comma": ",", "stop": ".", "question": "?", "exclamation": "!"}
BRACKETS = {"ipa": ("/", "/"), "narrow": ("[", "]"), "spelling": ("", "")}
HAIR_SPACE, THIN_SPACE = "\u200a", "\u2009"
MEASURED_AT = 200  # pixels


@dataclass(frozen=True)
class Lettering:
    size: float  # ems
    weight: int
    gap: str  # after the letters of each sound, to leave room for lighting them
    family: str = ""

    def font(self, em: float) -> QFont:
        chosen = font(self.size * em, self.weight, self.family)
        # A row is drawn in pieces, which must not move when another letter is lit.
        chosen.setKerning(False)
        chosen.setFeature(QFont.Tag("liga"), 0)
        return chosen


@dataclass(frozen=True)
class Row:
    """One way of writing a word. `spans` holds the part of the text for each phone."""

    text: str
    spans: tuple[tuple[int, int], ...]
    lettering: Lettering
    width: float


@dataclass(frozen=True)
class Entry:
    """`sounds` is the row in which the current sound is lit, with `spelling` above it."""

    word: Word
    spelling: Row | None
    sounds: Row

    @property
    def width(self) -> float:
        return max(self.sounds.width, self.spelling.width if self.spelling else 0)


def entries_of(timeline: Timeline, look: Look, enclosed: bool = True) -> tuple[Entry, ...]:
    """An `enclosed` transcription stands between slashes, or square brackets if it is narrow."""
    words, notation = timeline.words, look.notation
    one_row = notation == "spelling" or all(word.typed for word in words)
    letters = Lettering(1, 600, HAIR_SPACE * one_row, look.font)
    symbols = Lettering(1 if one_row else 0.84, 400, THIN_SPACE)
    opening, closing = BRACKETS[notation] if enclosed else ("", "")
    entries = []
    for index, word in enumerate(words):
        first, last = index == 0, index == len(words) - 1
        mark = "" if last and word.pause == "stop" else PUNCTUATION.get(word.pause, "")
        slash = "/" * word.typed  # such a word has no spelling, and its IPA stands in for one
        spelled = caption(word, timeline.accent, "spelling")
        lettering = replace(letters, family="") if word.typed else letters
        spelling = _row(slash, spelled, slash + mark, lettering)
        if notation == "spelling":
            entries.append(Entry(word, None, spelling))
        else:
            said = caption(word, timeline.accent, notation)
            sounds = _row(opening * first, said, closing * last, symbols)
            entries.append(Entry(word, None if one_row else spelling, sounds))
    return tuple(entries)


def _row(before: str, written: Caption, after: str, lettering: Lettering) -> Row:
    text = written.text
    # A stress mark stands too close to its sound to be left off the lit tile.
    spans = tuple((len(text[:start].rstrip("ˈˌ")), end) for start, end in written.spans)
    cuts = sorted({0, len(text), *(end for start, end in spans if end > start)})
    gap = lettering.gap
    whole = gap.join([before, *(text[start:end] for start, end in pairwise(cuts)), after])
    width = QFontMetricsF(lettering.font(MEASURED_AT)).horizontalAdvance(whole) / MEASURED_AT

    def moved(index: int) -> int:
        return len(before) + index + len(gap) * bisect_right(cuts, index)

    shifted = tuple((moved(a), moved(b - 1) + 1 if b > a else moved(a)) for a, b in spans)
    return Row(whole, shifted, lettering, width)
