"""Phones as a voice reads them. All our voices were trained on eSpeak's British symbols."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.phonetics.inventory import SOUNDS
from core.phonetics.words import Phone, Word

# Whatever is not listed is written as it stands.
SPELLINGS = {
    "i": "iː", "e": "ɛ", "æ": "a", "ɑ": "ɒ", "ɔ": "ɔː", "oʊ": "əʊ", "u": "uː", "ɝ": "ɜː",
    "ɚ": "əɹ", "ɪə": "iə",
    "s̪": "θ", "ɬ": "ʃ", "ɮ": "ʒ", "ʋ": "w", "ʔ": "t", "x": "h", "ɕ": "ʃ", "ɸ": "f", "β": "v",
    "ʂ": "ʃ", "y": "uː", "r": "ɹ",
}  # fmt: skip
STRESS_MARKS = ("", "ˈ", "ˌ")
ENDINGS = {"comma": ",", "question": "?", "exclamation": "!"}
# "The next word is": the voices learnt from sentences, and garble a word that stands alone.
CARRIER = "ðə nˈɛkst wˈɜːd ɪz, "
AFTER = ""


@dataclass(frozen=True)
class Script:
    symbols: str
    bounds: tuple[int, ...]  # where each phone's symbols start, and where the last one's end


def write_script(words: Sequence[Word]) -> Script:
    symbols, bounds = CARRIER, []
    for word in words:
        symbols += " " * bool(bounds)
        for index in range(len(word.phones)):
            bounds.append(len(symbols))
            symbols += _spell(word.phones, index)
    return Script(symbols + ENDINGS.get(words[-1].pause, ".") + AFTER, (*bounds, len(symbols)))


def _spell(phones: Sequence[Phone], index: int) -> str:
    phone = phones[index]
    spelling = SPELLINGS.get(phone.symbol, phone.symbol)
    if SOUNDS[phone.symbol].is_vowel:
        return STRESS_MARKS[phone.stress] + spelling
    return "ə" * ("syllabic" in phone.traits) + spelling
