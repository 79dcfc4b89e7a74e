"""Tones, as levels from 1 (extra low) to 5 (extra high)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from core.phonetics.prosody import PitchTarget
from core.phonetics.tables import chart_table
from core.phonetics.words import Phone, Segment, Word, is_nucleus
from core.runtime.errors import InputError

TONE_LETTERS = "˩˨˧˦˥"
LEVELS = {row["mark"]: tuple(map(int, row["levels"])) for row in chart_table("tones")}
_SEMITONES_A_LEVEL = 2.4


def tone_letters(tone: Sequence[int]) -> str:
    return "".join(TONE_LETTERS[level - 1] for level in tone)


def with_tone(nucleus: Segment | None, marks: str, word: str) -> Segment:
    """The peak of a syllable with the tone that these letters or marks give."""
    if nucleus is None or nucleus.tone:
        raise InputError(
            f"A tone in “{word}” has no syllable of its own; write one tone after each syllable."
        )
    return replace(nucleus, tone=tuple(level for mark in marks for level in LEVELS[mark]))


def tone_after(phones: Sequence[Phone], index: int) -> str:
    """The tone letters to write after this phone, if it ends a syllable."""
    syllable = phones[index].syllable
    if index + 1 < len(phones) and phones[index + 1].syllable == syllable:
        return ""
    return "".join(tone_letters(phone.tone) for phone in phones if phone.syllable == syllable)


def tone_targets(words: Sequence[Word]) -> list[PitchTarget]:
    """Each tone's levels, spread from its vowel to the last voiced sound of its syllable."""
    targets = []
    for word in words:
        for _, group in groupby(word.phones, lambda phone: phone.syllable):
            phones = list(group)
            for peak in (phone for phone in phones if phone.tone):
                sonorants = (p for p in phones if is_nucleus(p) or not p.sound.is_obstruent)
                length = max(phone.end for phone in sonorants) - peak.start
                levels = peak.tone * (2 if len(peak.tone) == 1 else 1)
                for step, level in enumerate(levels):
                    share = 0.1 + 0.8 * step / (len(levels) - 1)
                    targets.append((peak.start + share * length, (level - 3) * _SEMITONES_A_LEVEL))
    return targets
