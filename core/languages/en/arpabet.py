"""ARPAbet, the American phone alphabet of the CMU dictionary."""

import re
from functools import cache

from core.languages.accent import AccentCode
from core.languages.en.accents import ACCENTS
from core.languages.en.inventory import STRESSED_FORM, VOWELS
from core.languages.en.stress import with_main_stress
from core.languages.en.tables import read_table
from core.languages.language import PhoneAlphabet
from core.phonetics.words import Phone, Pronunciation, Segment
from core.runtime.errors import InputError

CODES = {row["symbol"]: row["arpabet"] for row in read_table("sounds") if row["arpabet"]}
_PHONEMES = {accent.code: accent.phonemes for accent in ACCENTS}
_LONGEST_FIRST = sorted({*CODES.values(), "AX"}, key=len, reverse=True)
_CODE = re.compile(f"(?:{'|'.join(_LONGEST_FIRST)})[012]?")
_TRANSCRIPTION = re.compile(r"([A-Z]{1,2}[012]? )*[A-Z]{2}[012]( [A-Z]{1,2}[012]?)*")
_UNSTRESSED_FORM = {full: weak for weak, full in STRESSED_FORM.items()}


def read_arpabet(text: str) -> Pronunciation:
    """Read one word as a person types it, with or without stress digits."""
    segments = parse_arpabet(text.replace(",", " "))
    if not segments:
        raise InputError(f"{{{text}}} holds no sound; type ARPAbet such as {{TH IH1 NG K}}.")
    if not any(character.isdigit() for character in text):
        segments = with_main_stress(segments)
    return tuple(
        segment if segment.stress else Segment(_UNSTRESSED_FORM.get(segment.symbol, segment.symbol))
        for segment in segments
    )


def parse_arpabet(text: str) -> Pronunciation:
    """Exactly the sounds and stresses that are written, in American symbols."""
    return tuple(map(_segment, text.split()))


@cache
def _segment(code: str) -> Segment:
    digit = code[-1] if code[-1] in "012" else ""
    symbol = _symbol_for_code(code, "us") if re.fullmatch("[A-Za-z]+[012]?", code) else None
    if symbol is None or (digit and symbol not in VOWELS):
        raise InputError(
            f"“{code}” is not an ARPAbet phoneme; put spaces between phonemes and a stress digit "
            "from 0 to 2 on vowels only, as in {TH IH1 NG K}."
        )
    return Segment(symbol, int(digit or 0))


def _symbol_for_code(name: str, accent: AccentCode) -> str | None:
    """The accent's symbol for a code in either case, or for the word "schwa"."""
    special = {"SCHWA": "ə", "AH0": "ə", "AX": "ə", "ER0": "ɚ" if accent == "us" else "ə"}
    code = name.upper()
    matching = (symbol for symbol in _PHONEMES[accent] if CODES.get(symbol) == code.rstrip("012"))
    return special.get(code) or next(matching, None)


def _phone_code(phone: Phone) -> str | None:
    code = CODES.get(phone.symbol)
    return f"{code}{phone.stress}" if code and phone.sound.is_vowel else code


def _sound_code(symbol: str) -> str | None:
    """A weak vowel keeps its stress digit, which is all that tells it from its strong partner."""
    return f"{CODES[symbol]}0" if symbol in STRESSED_FORM else CODES.get(symbol)


def parse_label(label: str) -> Pronunciation:
    """A TextGrid's label, which may hold two phones that were not told apart, as "PT" does."""
    code = re.sub("_[BIES]$", "", label.upper())  # Kaldi marks a phone's place in its word
    codes = _CODE.findall(code)
    return parse_arpabet(" ".join(codes) if "".join(codes) == code else label)


ARPABET = PhoneAlphabet(
    name="ARPAbet",
    phone_code=_phone_code,
    sound_code=_sound_code,
    symbol_for_code=_symbol_for_code,
    is_transcription=lambda text: bool(_TRANSCRIPTION.fullmatch(text)),
)
