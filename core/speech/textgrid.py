"""Timelines to and from Praat TextGrids, which have a tier of words, of phones, or both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import numpy as np
from praatio import textgrid

from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.languages.accent import AccentCode
from core.languages.registry import DEFAULT_ACCENT, language_of
from core.phonetics.chart import compose
from core.phonetics.words import Pronunciation, Segment, Word
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress
from core.speech.labels import dictionary_readings, phones_by_word, with_following
from core.speech.textgrid_file import Interval, read_interval_tiers
from core.speech.tier_choice import TierChoice, choose_tiers
from core.speech.timed_labels import TimedLabel, timeline_from_words, word_from_labels


def write_textgrid(timeline: Timeline, path: Path) -> None:
    """Write a tier of words and a tier of phonemes in IPA."""
    write_phone = timeline.language.ipa.write_phone
    tiers = {
        "words": [(w.phones[0].start, w.phones[-1].end, w.text) for w in timeline.words],
        "phones": [(phone.start, phone.end, write_phone(phone)) for phone in timeline.phones],
    }
    grid = textgrid.Textgrid()
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, timeline.duration))
    with atomic_write(path) as draft:
        grid.save(str(draft), "long_textgrid", includeBlankSpaces=True)


def read_tiers(path: Path) -> tuple[list[Interval], list[Interval], float]:
    """The words and the phones, without silences, and the duration."""
    tiers, duration = read_interval_tiers(path)
    choice = choose_tiers(tiers, DEFAULT_ACCENT)
    return choice.words.intervals, choice.phones.intervals, duration


def read_textgrid(path: Path, accent: AccentCode, progress: Progress = QUIET) -> Timeline:
    """The file's timeline. A word with no phones, or with one that has no clip, is looked up."""
    tiers, duration = read_interval_tiers(path)
    choice = choose_tiers(tiers, accent)
    warnings = [choice.doubt] if choice.doubt else []
    timed: list[Word] = []
    for word, phones in phones_by_word(choice.words.intervals, choice.phones.intervals, accent):
        try:
            timed += _timed_words(word, phones, choice, accent, warnings)
        except InputError as error:
            raise InputError(f"In {path} at {word.start:.2f} s: {error}") from error
    if not timed:
        raise InputError(f"{path} has no labelled intervals; label a tier of words or of phones.")
    for warning in dict.fromkeys(warnings):
        progress.warn(f"{path}: {warning}")
    return timeline_from_words(timed, duration, accent)


def _timed_words(
    word: Interval,
    phones: Sequence[Interval],
    choice: TierChoice,
    accent: AccentCode,
    warnings: list[str],
) -> Iterator[Word]:
    try:
        read = [choice.alphabet.parse(*pair, accent) for pair in with_following(phones)]
    except InputError as error:
        if not word.label:
            raise
        warnings.append(f"“{word.label}” is shown as the dictionary has it. {error}")
        read = []
    if any(read):
        expected = _nearest_reading(word.label, read, accent)
        for index, (phone, sounds) in enumerate(zip(phones, read, strict=True)):
            if phone.label in choice.alphabet.approximate and all(
                each.symbol != sounds[0].symbol for each in expected
            ):
                read[index] = (Segment(compose(choice.alphabet.approximate[phone.label]).symbol),)
        said = _with_flaps_named([sound for sounds in read for sound in sounds], expected, accent)
        rest = iter(said if choice.marks_stress else _with_stress(said, expected, accent))
        read = [tuple(islice(rest, len(sounds))) for sounds in read]
        labels = _timed_labels(phones, read)
        yield word_from_labels(
            labels, accent, "" if word.label.startswith(("/", "{")) else word.label
        )
    elif word.label:
        planned = plan_timeline(word.label, accent)
        times = [(phone.start, phone.end) for phone in planned.phones]
        span = (phones[0].start, phones[-1].end) if phones else (word.start, word.end)
        fitted = np.interp(times, (times[0][0], times[-1][1]), span)
        yield from planned.with_times(fitted.tolist(), word.end).words


def _nearest_reading(text: str, read: Sequence[Pronunciation], accent: AccentCode) -> Pronunciation:
    symbols = [sound.symbol for sounds in read for sound in sounds]
    return max(
        dictionary_readings(text, accent),
        key=lambda each: SequenceMatcher(None, symbols, [s.symbol for s in each]).ratio(),
        default=(),
    )


def _with_stress(said: list[Segment], expected: Pronunciation, accent: AccentCode) -> list[Segment]:
    """Give the sounds the dictionary's stress, if they have as many syllables."""
    language = language_of(accent)

    def is_peak(sound: Segment) -> bool:
        return language.sounds[sound.symbol].is_vowel or "syllabic" in sound.traits

    peaks = [index for index, sound in enumerate(said) if is_peak(sound)]
    stresses = [sound.stress for sound in expected if is_peak(sound)]
    by_place = dict(zip(peaks, stresses, strict=True)) if len(peaks) == len(stresses) else {}
    return [
        sound
        if sound.symbol in language.prosody.weak_vowels or "syllabic" in sound.traits
        else replace(sound, stress=by_place.get(index, 0))
        for index, sound in enumerate(said)
    ]


def _with_flaps_named(
    said: list[Segment], expected: Pronunciation, accent: AccentCode
) -> list[Segment]:
    """A flap is the t of "latter" or the d of "ladder", and only the dictionary can say which."""
    sounds = language_of(accent).sounds
    kinds = {
        s.symbol: (sounds[s.symbol].manner, sounds[s.symbol].place) for s in (*said, *expected)
    }

    def nearest_stop(flap: Segment, index: int) -> str:
        places = [i for i, each in enumerate(expected) if kinds[each.symbol] == kinds[flap.symbol]]
        return expected[min(places, key=lambda i: abs(i - index))].symbol if places else flap.symbol

    return [
        replace(sound, symbol=nearest_stop(sound, index)) if "flap" in sound.traits else sound
        for index, sound in enumerate(said)
    ]


def _timed_labels(phones: Sequence[Interval], read: Sequence[Pronunciation]) -> list[TimedLabel]:
    """A label with no sounds, such as a plosive's closure, gives its time to the next."""
    labels, start = [], None
    for phone, sounds in zip(phones, read, strict=True):
        start = phone.start if start is None else start
        if sounds:
            labels.append(TimedLabel(start, phone.end, sounds))
            start = None
    return labels
