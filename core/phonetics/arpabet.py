"""Read ARPAbet, the American notation of the CMU dictionary."""

from functools import cache

from core.phonetics.inventory import STRESSED_FORM, VOWELS, symbol_named
from core.phonetics.syllables import stressed
from core.phonetics.words import Pronunciation, Segment
from core.runtime.errors import InputError

_UNSTRESSED_FORM = {full: weak for weak, full in STRESSED_FORM.items()}


def read_arpabet(text: str) -> Pronunciation:
    """One word as a person gives it, with or without stress digits."""
    segments = parse_arpabet(text.replace(",", " "))
    if not segments:
        raise InputError(f"{{{text}}} holds no sound; type ARPAbet such as {{TH IH1 NG K}}.")
    if not any(character.isdigit() for character in text):
        segments = stressed(segments)
    return tuple(
        segment if segment.stress else Segment(_UNSTRESSED_FORM.get(segment.symbol, segment.symbol))
        for segment in segments
    )


def parse_arpabet(text: str) -> Pronunciation:
    return tuple(map(_segment, text.split()))


@cache
def _segment(code: str) -> Segment:
    name, digit = (code[:-1], code[-1]) if code[-1] in "012" else (code, "")
    symbol = symbol_named(code, "us") if name.isascii() and name.isalpha() else None
    if symbol is None or symbol == "x" or (digit and symbol not in VOWELS):
        raise InputError(
            f"“{code}” is not an ARPAbet phoneme; put spaces between phonemes and a stress digit "
            "from 0 to 2 on vowels only, as in {TH IH1 NG K}."
        )
    return Segment(symbol, int(digit or 0))
