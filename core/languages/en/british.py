"""Convert an American pronunciation to southern British, for words that no British source has."""

import re
from dataclasses import replace

from core.languages.en.inventory import VOWELS
from core.languages.en.letter_alignment import align_letters
from core.phonetics.words import Pronunciation, Segment

_SAME_LEXICAL_SET = {
    "i": "iː",
    "ɛ": "e",
    "ɑ": "ɑː",
    "ɔ": "ɔː",
    "u": "uː",
    "oʊ": "əʊ",
    "ɝ": "ɜː",
    "ɚ": "ə",
}
_BEFORE_LOST_R = {
    "i": "ɪə", "ɪ": "ɪə", "ɛ": "eə", "eɪ": "eə", "æ": "eə", "ʊ": "ʊə", "u": "ʊə", "oʊ": "ɔː",
}  # fmt: skip


def to_british(american: Pronunciation, spelling: str = "") -> Pronunciation:
    """The British form. `spelling` tells apart vowels that American merges, as in "bomb" and "balm"
    or "marry" and "merry"."""
    symbols = tuple(segment.symbol for segment in american)
    spans = align_letters(spelling, symbols) if spelling else [(0, 0)] * len(symbols)
    british: list[Segment] = []
    for index, segment in enumerate(american):
        before = symbols[index - 1] if index else ""
        after, after_next = (*symbols[index + 1 : index + 3], "", "")[:2]
        start = spans[index][0]
        letters, earlier = spelling[start:].lower(), spelling[:start].lower()
        if segment.symbol == "ɹ" and before in VOWELS and after not in VOWELS:
            if before in ("aɪ", "aʊ", "ɔɪ"):
                british.append(Segment("ə"))
            continue
        if (
            segment.symbol == "u"
            and before in ("t", "d", "n", "θ")
            and re.match("u|ew|eu", letters)
        ):
            british.append(Segment("j"))
        symbol = _british_symbol(segment, after, after_next, letters, earlier)
        british.append(replace(segment, symbol=symbol))
        if segment.symbol in ("ɝ", "ɚ") and after in VOWELS:
            british.append(Segment("ɹ"))
    return tuple(british)


def _british_symbol(
    segment: Segment, after: str, after_next: str, letters: str, earlier: str
) -> str:
    symbol = segment.symbol
    if after == "ɹ" and after_next not in VOWELS:
        return _BEFORE_LOST_R.get(symbol) or _SAME_LEXICAL_SET.get(symbol, symbol)
    if symbol == "ɑ" and (
        letters[:1] == "o" or (earlier.endswith(("w", "qu")) and letters[:1] == "a")
    ):
        return "ɒ"
    if symbol in ("ɑ", "ɔ") and letters.startswith(("au", "aw")):
        return "ɔː"
    if symbol == "ɔ" and re.match("o[^aouwr]|orr", letters):
        return "ɒ"
    if symbol == "ɝ" and letters.startswith("urr") and after in VOWELS:
        return "ʌ"
    if after == "ɹ" and segment.stress:
        if symbol == "ɛ" and letters[:1] == "a":
            return "eə" if re.match("ai|are|ary", letters) else "æ"
        if symbol in ("i", "ʊ", "u") or (symbol == "ɪ" and letters[:1] == "e"):
            return _BEFORE_LOST_R[symbol]
    return _SAME_LEXICAL_SET.get(symbol, symbol)
