"""Place and move a word's main stress."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.languages.en.inventory import SOUNDS, STRESSED_FORM, is_syllabic
from core.languages.en.letter_alignment import align_letters
from core.phonetics.words import Pronunciation, Segment

# One run of capitals among small letters, though not the plural of "CDs".
_CAPITALS = re.compile(r"(?![A-Z]+s$)(?=.*[a-z])[a-z-]*([A-Z]{2,}|(?<=-)[AEIOU](?=-))[a-z-]*")


def move_main_stress(readings: Sequence[Pronunciation], syllable: int) -> Pronunciation:
    """The first reading, with its main stress on that syllable.

    If another reading already has it there, as one of "record" does, that one is taken whole, since
    its vowels differ too.
    """
    nuclei = [[s for s in reading if is_syllabic(s)] for reading in readings]
    for reading, peaks in zip(readings, nuclei, strict=True):
        if len(peaks) == len(nuclei[0]) and peaks[syllable].stress == 1:
            return reading
    moved: list[Segment] = []
    count = -1
    for segment in readings[0]:
        count += is_syllabic(segment)
        if count != syllable or not is_syllabic(segment):
            moved.append(Segment(segment.symbol, 2 * (segment.stress == 2), segment.traits))
        elif SOUNDS[segment.symbol].is_vowel:
            moved.append(Segment(STRESSED_FORM.get(segment.symbol, segment.symbol), 1))
        else:
            moved += [Segment("ʌ", 1), Segment(segment.symbol)]
    return tuple(moved)


def marked_syllable(written: str, reading: Pronunciation) -> int | None:
    """The index of the syllable that "baNAna", "REcord" or "reˈcord" picks out, or None."""
    capitals = _CAPITALS.fullmatch(written)
    if not capitals and "ˈ" not in written:
        return None
    start, end = capitals.span(1) if capitals else (written.index("ˈ"), len(written))
    spans = align_letters(written, tuple(segment.symbol for segment in reading))
    peaks = [span for span, segment in zip(spans, reading, strict=True) if is_syllabic(segment)]
    return next((n for n, (first, last) in enumerate(peaks) if last > start and first < end), None)


def with_main_stress(segments: Pronunciation) -> Pronunciation:
    """Give the word exactly one main stress, unless every vowel is a schwa."""
    vowels = (i for i, s in enumerate(segments) if SOUNDS[s.symbol].is_vowel and is_syllabic(s))
    full = [i for i in vowels if segments[i].symbol not in STRESSED_FORM]
    primary = [i for i, segment in enumerate(segments) if segment.stress == 1]
    secondary = [i for i in full if segments[i].stress == 2]
    strong = [i for i in full if segments[i].symbol != "ɪ"]
    # An initial /ɪ/ is usually a weak prefix when a diphthong or long vowel follows: "believe".
    long = [i for i in strong[:1] if i < len(segments) - 1]
    main = primary[-1:] or secondary[:1] or long or full[:1]
    return tuple(
        replace(segment, stress=1 if index in main else 2) if index in main + primary else segment
        for index, segment in enumerate(segments)
    )
