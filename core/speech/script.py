"""Phones as a voice reads them. All our voices were trained on eSpeak's British symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.phonetics.inventory import SOUNDS
from core.phonetics.words import Accent, Phone, Word
from core.speech.network import Network, Prior

# Whatever is not listed is written as it stands. The American voices say the r of "ɑː" unasked.
SPELLINGS = {
    "i": "iː", "e": "ɛ", "æ": "a", "ɑ": "ɒ", "ɔ": "ɔː", "oʊ": "əʊ", "u": "uː", "ɝ": "ɜː",
    "ɚ": "əɹ", "ɪə": "iə",
}  # fmt: skip
# No voice knows the learners' errors. Each starts as the mean of two English sounds.
BLENDS = {
    "s̪": ("s", "θ"), "ɬ": ("ʃ", "s"), "ɮ": ("ʒ", "l"), "ʋ": ("w", "v"), "ʔ": ("h", "t"),
    "x": ("h", "k"), "ɕ": ("ʃ", "s"), "ɸ": ("f", "f"), "β": ("v", "w"), "ʂ": ("ʃ", "ʃ"),
    "y": ("uː", "iː"), "r": ("ɹ", "d"),
}  # fmt: skip
STRESS_MARKS = ("", "ˈ", "ˌ")

# The voices learnt from sentences and garble a word that stands alone. So it is read inside these
# carriers, by the pause that follows it, and what the voice makes of it in each is averaged.
LAST = "ðə nˈɛkst wˈɜːd ɪz, {}."
LISTED = "wˈʌn, tˈuː, {}, fˈɔː, fˈaɪv."
MIDDLE = "ðə nˈɛkst wˈɜːd ɪz, {}, and ðˈɛn wiː stˈɒp."
CARRIERS = {
    "comma": (LISTED, MIDDLE),
    "question": ("dˈɪd juː sˈeɪ, {}?",),
    "exclamation": ("hiː ʃˈaʊtɪd, {}!", LAST),
}
SHORT = 2  # words
BEFORE, AFTER = 4, 3  # a carrier's tokens that are kept: the pauses on either side


@dataclass(frozen=True)
class Reading:
    prior: Prior
    bounds: tuple[int, ...]  # the token at which each phone starts, and at which the last ends


def read_phrase(words: Sequence[Word], accent: Accent, network: Network) -> Reading:
    carriers = CARRIERS.get(words[-1].pause, (LAST, LISTED, MIDDLE))
    symbols, bounds = _script(words, accent, 0)
    parts = []
    for script in dict.fromkeys((symbols, _script(words, accent, 1)[0])):
        for carrier in carriers if len(words) <= SHORT else carriers[:1]:
            prior, start = network.encode(carrier.format(script)), 2 * carrier.index("{")
            kept = slice(start - BEFORE, start + 2 * len(script) + AFTER)
            parts.append((prior.mean[:, kept], prior.spread[:, kept], prior.frames[kept]))
    prior = Prior(*(np.mean(values, axis=0) for values in zip(*parts, strict=True)))
    return Reading(prior, tuple(BEFORE + 2 * bound for bound in bounds))


def _script(words: Sequence[Word], accent: Accent, side: int) -> tuple[str, list[int]]:
    spellings = SPELLINGS | {symbol: pair[side] for symbol, pair in BLENDS.items()}
    symbols, bounds = "", list[int]()
    for word in words:
        symbols += " " * bool(bounds)
        for index in range(len(word.phones)):
            bounds.append(len(symbols))
            symbols += _spell(word.phones, index, accent, spellings)
    return symbols, [*bounds, len(symbols)]


def _spell(
    phones: Sequence[Phone], index: int, accent: Accent, spellings: Mapping[str, str]
) -> str:
    phone = phones[index]
    spelling = spellings.get(phone.symbol, phone.symbol)
    after = phones[index + 1] if index + 1 < len(phones) else None
    if not SOUNDS[phone.symbol].is_vowel:
        return "ə" * ("syllabic" in phone.traits) + spelling
    if phone.symbol == "ɑ" and after and after.symbol == "ɹ" and after.syllable == phone.syllable:
        spelling = "ɑː"
    elif phone.symbol == "ɔ" and after and after.symbol in ("ɡ", "ŋ", "f", "θ", "s"):
        spelling = "ɒ"  # or "dog" is said as "dork"
    elif phone.symbol == "ə" and accent == "us" and phone.syllable and not after:
        spelling = "ʌ"  # or "tuna" is said as "tuner"
    elif phone.symbol == "ə" and index == 0 and after and after.syllable:
        spelling = "ɐ"  # "about"
    elif spelling == "iː" and not phone.stress and phone.syllable:
        spelling = "i"  # "happy"
    return STRESS_MARKS[phone.stress] + spelling
