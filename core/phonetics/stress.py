"""Put a word's main stress where a teacher wants it."""

import re
from collections.abc import Sequence

from core.phonetics.inventory import STRESSED_FORM, VOWELS, is_nucleus
from core.phonetics.letters import align_letters
from core.phonetics.words import Pronunciation, Segment

# One run of capitals among small letters, though not the plural of "CDs".
_CAPITALS = re.compile(r"(?![A-Z]+s$)(?=.*[a-z])[a-z-]*([A-Z]{2,}|(?<=-)[AEIOU](?=-))[a-z-]*")


def stress_on(readings: Sequence[Pronunciation], syllable: int) -> Pronunciation:
    """The first reading with its stress there. Another reading that already has it there, as one
    of "record" does, is taken whole, since its vowels differ too."""
    nuclei = [[s for s in said if is_nucleus(s)] for said in readings]
    for said, peaks in zip(readings, nuclei, strict=True):
        if len(peaks) == len(nuclei[0]) and peaks[syllable].stress == 1:
            return said
    moved: list[Segment] = []
    count = -1
    for segment in readings[0]:
        count += is_nucleus(segment)
        if count != syllable or not is_nucleus(segment):
            moved.append(Segment(segment.symbol, 2 * (segment.stress == 2), segment.traits))
        elif segment.symbol in VOWELS:
            moved.append(Segment(STRESSED_FORM.get(segment.symbol, segment.symbol), 1))
        else:
            moved += [Segment("ʌ", 1), Segment(segment.symbol)]
    return tuple(moved)


def marked_syllable(written: str, said: Pronunciation) -> int | None:
    """The syllable picked out in "baNAna", "REcord" or "reˈcord", if one is."""
    capitals = _CAPITALS.fullmatch(written)
    if not capitals and "ˈ" not in written:
        return None
    start, end = capitals.span(1) if capitals else (written.index("ˈ"), len(written))
    spans = align_letters(written, tuple(segment.symbol for segment in said))
    peaks = [span for span, segment in zip(spans, said, strict=True) if is_nucleus(segment)]
    return next((n for n, (first, last) in enumerate(peaks) if last > start and first < end), None)
