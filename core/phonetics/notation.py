"""Write a word for a caption, with the place of each of its sounds."""

from dataclasses import dataclass
from typing import Literal

from core.phonetics.inventory import SOUNDS, VOWELS
from core.phonetics.words import Accent, Phone, Word

Notation = Literal["ipa", "narrow", "spelling"]
NOTATIONS: tuple[Notation, ...] = ("ipa", "narrow", "spelling")
_STRESS_MARKS = ("", "ˈ", "ˌ")
# Two sounds that would read as one without a dot between them.
_RUN_TOGETHER = frozenset(("tʃ", "dʒ", "ɪə", "ʊə", "eə", "əʊ", "eɪ", "ʌɪ", "əu", "ei"))
_CLOSING = frozenset(("aɪ", "eɪ", "ɔɪ", "aʊ", "oʊ", "əʊ"))  # nothing runs on from these


@dataclass(frozen=True)
class Caption:
    text: str
    spans: tuple[tuple[int, int], ...]  # for each phone, the part of the text to light


def caption(word: Word, accent: Accent, notation: Notation = "ipa") -> Caption:
    """A word that was typed as sounds has no spelling, and shows its IPA in place of one."""
    if notation == "spelling" and not word.typed:
        return Caption(word.text, tuple(phone.letters for phone in word.phones))
    return _transcription(word.phones, accent, narrow=notation == "narrow")


def transcribe(word: Word, accent: Accent) -> str:
    """The word as a learner's dictionary prints it. Read as IPA, this gives its sounds again."""
    return write_ipa(word.phones, accent)


def write_ipa(phones: tuple[Phone, ...], accent: Accent) -> str:
    return _transcription(phones, accent, narrow=False).text


def _transcription(phones: tuple[Phone, ...], accent: Accent, narrow: bool) -> Caption:
    text, spans = "", list[tuple[int, int]]()
    several = bool(phones) and phones[-1].syllable > 0
    main = next((phone.syllable for phone in phones if phone.stress == 1), len(phones))
    for index, phone in enumerate(phones):
        letters = phone.ipa if narrow else _printed(phones, index, accent)
        before = phones[index - 1] if index else None
        opens = several and (before is None or before.syllable != phone.syllable)
        # Learners' dictionaries leave out a lesser stress that follows the main one.
        mark = _STRESS_MARKS[phone.stress] if opens and (narrow or phone.syllable <= main) else ""
        if mark and before and before.symbol == "ɚ" and phone.symbol in VOWELS and not narrow:
            text = f"{text[:-1]}{mark}r"  # "around"
            spans[-1] = (spans[-1][0], len(text))
        else:
            joined = before is not None and before.symbol not in _CLOSING
            text += mark or ("." if joined and text[-1] + letters[0] in _RUN_TOGETHER else "")
        spans.append((len(text), len(text) + len(letters)))
        text += letters
    return Caption(text, tuple(spans))


def _printed(phones: tuple[Phone, ...], index: int, accent: Accent) -> str:
    phone = phones[index]
    after = phones[index + 1].symbol if index + 1 < len(phones) else ""
    printed = SOUNDS[phone.symbol].printed
    if printed in ("iː", "uː") and phone.stress == 0:
        # The weak vowels of "happy", "radio" and "influence"; but "value" keeps its length.
        ending = not after or (after in ("z", "d") and index + 2 == len(phones))
        final_u = printed == "uː" and ending and phone.syllable > 0
        closed = after and not ending and phones[index + 1].syllable == phone.syllable
        return printed if final_u or closed else printed[0]
    final_r = phone.symbol == "ɹ" and not after and "linking" not in phone.traits
    if final_r and accent == "gb" and index and phones[index - 1].symbol in VOWELS:
        return "ɹ"  # a final r would be read as the silent one of British dictionaries
    if "syllabic" in phone.traits and after in VOWELS:
        return printed + "\u0329"
    return printed
