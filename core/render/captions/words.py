"""What the caption shows for each word, measured in ems of the spelling."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from PySide6.QtGui import QFont, QFontMetricsF

from core.animation.timeline import Timeline
from core.languages.notation import caption
from core.languages.registry import language_of
from core.phonetics.notation import CaptionText
from core.phonetics.words import Word
from core.render.fonts import font
from core.render.look import Look

PUNCTUATION = {"comma": ",", "stop": ".", "question": "?", "exclamation": "!"}
BRACKETS = {"ipa": ("/", "/"), "narrow": ("[", "]"), "spelling": ("", "")}
HAIR_SPACE, THIN_SPACE = "\u200a", "\u2009"
MEASURED_AT = 200  # pixels


@dataclass(frozen=True)
class TextStyle:
    size: float  # ems
    weight: int
    gap: str  # follows the letters of each sound, to leave room for the highlight
    family: str = ""

    def font(self, em: float) -> QFont:
        chosen = font(self.size * em, self.weight, self.family)
        # A row is drawn in pieces, which must not move when the highlight does.
        chosen.setKerning(False)
        chosen.setFeature(QFont.Tag("liga"), 0)
        return chosen


@dataclass(frozen=True)
class TextRow:
    """One way of writing a word. `spans` holds the part of the text for each phone."""

    text: str
    spans: tuple[tuple[int, int], ...]
    text_style: TextStyle
    width: float


@dataclass(frozen=True)
class CaptionWord:
    """A word's rows. The current sound is highlighted in `sounds`, with `spelling` above it."""

    word: Word
    spelling: TextRow | None
    sounds: TextRow

    @property
    def width(self) -> float:
        return max(self.sounds.width, self.spelling.width if self.spelling else 0)


def caption_words(timeline: Timeline, look: Look, enclosed: bool = True) -> tuple[CaptionWord, ...]:
    """Measure each word. An `enclosed` transcription has slashes, or square brackets if narrow."""
    words, notation = timeline.words, look.notation
    one_row = notation == "spelling" or all(word.typed for word in words)
    letters = TextStyle(1, 600, HAIR_SPACE * one_row, look.font)
    symbols = TextStyle(1 if one_row else 0.84, 400, THIN_SPACE)
    usual = BRACKETS["narrow" if language_of(timeline.accent).ipa.is_phonetic else "ipa"]
    opening, closing = (
        (usual if notation == "ipa" else BRACKETS[notation]) if enclosed else ("", "")
    )
    shown = []
    for index, word in enumerate(words):
        first, last = index == 0, index == len(words) - 1
        punctuation = "" if last and word.pause == "stop" else PUNCTUATION.get(word.pause, "")
        # A word typed as sounds shows its IPA in place of its spelling.
        before, after = usual if word.typed else ("", "")
        spelled = caption(word, timeline.accent, "spelling")
        text_style = replace(letters, family="") if word.typed else letters
        spelling = _row(before, spelled, after + punctuation, text_style)
        if notation == "spelling":
            shown.append(CaptionWord(word, None, spelling))
        else:
            transcribed = caption(word, timeline.accent, notation)
            sounds = _row(opening * first, transcribed, closing * last, symbols)
            shown.append(CaptionWord(word, None if one_row else spelling, sounds))
    return tuple(shown)


def _row(before: str, written: CaptionText, after: str, text_style: TextStyle) -> TextRow:
    text = written.text
    # A stress mark is too close to its sound to be left out of the highlight.
    spans = tuple((len(text[:start].rstrip("ˈˌ")), end) for start, end in written.spans)
    cuts = sorted({0, len(text), *(end for start, end in spans if end > start)})
    gap = text_style.gap
    whole = gap.join([before, *(text[start:end] for start, end in pairwise(cuts)), after])
    width = QFontMetricsF(text_style.font(MEASURED_AT)).horizontalAdvance(whole) / MEASURED_AT

    def moved(index: int) -> int:
        return len(before) + index + len(gap) * bisect_right(cuts, index)

    shifted = tuple((moved(a), moved(b - 1) + 1 if b > a else moved(a)) for a, b in spans)
    return TextRow(whole, shifted, text_style, width)
