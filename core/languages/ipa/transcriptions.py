"""Read and write IPA exactly as the chart defines it."""

import re
import unicodedata
from dataclasses import replace

from core.languages.accent import AccentCode
from core.languages.tokens import Token
from core.phonetics.chart import SOUND, TIE, compose, decomposed, shown_mark
from core.phonetics.notation import STRESS_MARKS, CaptionText
from core.phonetics.tones import LEVELS, TONE_LETTERS, tone_after, with_tone
from core.phonetics.words import PauseKind, Phone, Pronunciation, Segment
from core.runtime.errors import InputError

_TONE_MARKS = "".join(mark for mark in LEVELS if mark not in TONE_LETTERS)
_PIECE = re.compile(
    f"(?P<sound>{SOUND.pattern})(?P<marks>[{_TONE_MARKS}]*)|(?P<tone>[{TONE_LETTERS}]+)|.", re.S
)
# A tone mark is moved behind the other diacritics of its letter.
_EARLY_TONE = re.compile(f"([{_TONE_MARKS}]+)((?:{TIE}.|[\u02b0-\u02b7ʼːˑ˞ˠˤ\u0300-\u036f])+)")
# An apostrophe makes a voiceless obstruent ejective, and is otherwise a stress mark.
_APOSTROPHE = re.compile("([ptʈckqʡɸfθsʃʂɕçxχɬ][\u0300-\u036fʷʲˠˤ]*)['’]")
_KEYBOARD = str.maketrans("'’,-", "ˈˈˌ.", "‿\u200b\u200c\u200d\u2060\ufeff")
_PAUSES: dict[str, PauseKind] = {
    ",": "comma", ";": "comma", "|": "comma", "\n": "comma", ".": "stop", "‖": "stop",
    "?": "question", "!": "exclamation",
}  # fmt: skip
_WORD = re.compile(r"([^\s|‖]*?[^\s|‖,.;?!])([,.;?!]*(?:[\s|‖][\s|‖,.;]*|$))")
_ADVICE = {"!": "the click is ǃ", "?": "the glottal stop is ʔ"}


def tokenise(text: str, accent: AccentCode) -> list[Token]:
    """The words of a transcription. Slashes and square brackets may be left out."""
    bare = re.sub(r"[/\[\]]", "", re.sub(r"(?<=[/\]])(?=[/\[])", " ", text)).strip()
    return [
        Token(word, next((_PAUSES[c] for c in after if c in _PAUSES), ""), read_word(word, accent))
        for word, after in _WORD.findall(bare)
    ]


def read_word(text: str, accent: AccentCode) -> Pronunciation:
    if segments := parse("".join(text.split()).strip("/[]"), accent):
        return segments
    raise InputError(f"“{text}” holds no sound; type IPA such as [ʈʰa].")


def parse(text: str, accent: AccentCode) -> Pronunciation:
    """Exactly the sounds, stresses and tones that are written."""
    plain = _APOSTROPHE.sub(r"\1ʼ", decomposed(text)).translate(_KEYBOARD)
    segments: list[Segment] = []
    stress, opens, peak = 0, False, None
    for piece in _PIECE.finditer(_EARLY_TONE.sub(r"\2\1", plain)):
        if piece["sound"]:
            sound = compose(piece["sound"])
            if piece["marks"] and sound.manner == "nasal":  # a nasal with a tone is a syllable
                sound = compose(piece["sound"] + "\u0329")
            segment = Segment(sound.symbol, stress * sound.is_syllabic, opens=opens)
            if piece["marks"]:
                segment = with_tone(segment if sound.is_syllabic else None, piece["marks"], text)
            if sound.is_syllabic:
                stress, peak = 0, len(segments)
            segments.append(replace(segment, opens=opens and bool(segments)))
            opens = False
        elif piece["tone"]:
            toned = with_tone(None if peak is None else segments[peak], piece["tone"], text)
            segments[peak or 0], opens = toned, True
        elif piece[0] in STRESS_MARKS or piece[0] == ".":
            stress, opens = stress if piece[0] == "." else STRESS_MARKS.index(piece[0]), True
        else:
            raise _unknown_symbol_error(piece[0], text)
    return tuple(segments)


def write_word(phones: tuple[Phone, ...], accent: AccentCode, narrow: bool) -> CaptionText:
    text, spans = "", []
    for index, phone in enumerate(phones):
        if not index or phones[index - 1].syllable != phone.syllable:
            # A dot is needed only where the syllable does not start as it would be read to.
            peak = next((i for i in range(index, len(phones)) if phones[i].sound.is_syllabic), 0)
            after_vowel = phones[index - 1].sound.is_syllabic
            is_plain = not index or peak == index + 1 or (peak == index and after_vowel)
            text += STRESS_MARKS[phone.stress] or "." * (not is_plain and text[-1] not in LEVELS)
        written = phone.symbol + tone_after(phones, index)
        spans.append((len(text), len(text) + len(written)))
        text += written
    return CaptionText(text, tuple(spans))


def write_phone(phone: Phone) -> str:
    stress = STRESS_MARKS[phone.stress * phone.sound.is_syllabic]
    return stress + phone.symbol + tone_after((phone,), 0)


def _unknown_symbol_error(symbol: str, word: str) -> InputError:
    if symbol in "ꜜꜛ↗↘":
        advice = "write the pitch of each syllable with tone letters, as in ma˥ma˦"
    elif unicodedata.category(symbol) in ("Mn", "Lm", "Sk"):
        advice = "put one of the chart's diacritics after a letter"
    else:
        advice = _ADVICE.get(symbol, "use the letters of the IPA chart")
    return InputError(f"“{shown_mark(symbol)}” in “{word}” cannot be shown as a sound; {advice}.")
