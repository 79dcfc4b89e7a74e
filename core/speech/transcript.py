"""A timeline from sounds that come with their times, as a recogniser or a TextGrid gives them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from core.animation.timeline import Timeline
from core.phonetics.allophones import in_context
from core.phonetics.letters import align_letters
from core.phonetics.notation import write_ipa
from core.phonetics.syllables import syllabify
from core.phonetics.words import Accent, Pronunciation, Word

PAUSE = 0.01  # seconds; a shorter gap between two sounds is only rounding


class Heard(NamedTuple):
    start: float
    end: float
    sounds: Pronunciation  # several share the time equally


def heard_word(heard: Sequence[Heard], accent: Accent, spelling: str = "") -> Word:
    """Without a spelling the word is named by its IPA."""
    phones = syllabify(tuple(sound for each in heard for sound in each.sounds))
    times = [
        (start + (end - start) * i / len(sounds), start + (end - start) * (i + 1) / len(sounds))
        for start, end, sounds in heard
        for i in range(len(sounds))
    ]
    symbols = tuple(phone.symbol for phone in phones)
    spans = align_letters(spelling, symbols) if spelling else [(0, 0)] * len(phones)
    phones = tuple(
        replace(phone, start=start, end=end, letters=span)
        for phone, (start, end), span in zip(phones, times, spans, strict=True)
    )
    return Word(spelling or write_ipa(phones, accent), phones, typed=not spelling)


def phrases(words: Iterable[Word]) -> Iterator[list[Word]]:
    """The runs of words that have no pause between them."""
    phrase: list[Word] = []
    for word in words:
        if phrase and word.phones[0].start - phrase[-1].phones[-1].end > PAUSE:
            yield phrase
            phrase = []
        phrase.append(word)
    if phrase:
        yield phrase


def heard_timeline(words: Iterable[Word], duration: float, accent: Accent) -> Timeline:
    """Each sound is shown as the accent says it among its neighbours."""
    said = (word for phrase in phrases(words) for word in in_context(phrase, accent))
    return Timeline(tuple(said), duration, accent)
