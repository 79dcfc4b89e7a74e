"""Praat TextGrids: a tier of words, a tier of phones in IPA or a phone alphabet, or both."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from praatio import textgrid
from praatio.utilities.constants import Interval
from praatio.utilities.errors import PraatioException

from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.languages.accent import AccentCode
from core.languages.registry import language_of
from core.media.limits import read_file
from core.phonetics.words import Pronunciation, Word
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress
from core.speech.timed_labels import SHORTEST_GAP, TimedLabel, timeline_from_words, word_from_labels

# What aligners and people call each tier, and write for a silence.
PHONE_TIER = re.compile("phon|seg|ipa", re.IGNORECASE)
WORD_TIER = re.compile("word|ort", re.IGNORECASE)
SILENCE = re.compile(r"sil|sp|spn|pau|h#|<.*>|[#_.*?-]*")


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
    read_file(path)
    broken = InputError(
        f"{path} is not a whole TextGrid; save it again from Praat as a text file in UTF-8."
    )
    try:
        grid = textgrid.openTextgrid(str(path), True, "silence", "rename")
    except (PraatioException, ValueError, LookupError, AttributeError, TypeError) as error:
        raise broken from error
    tiers = {
        tier.name: [
            Interval(max(start, 0.0), end, label.partition("\n")[0].strip())
            for start, end, label in tier.entries
            if end > 0 and not SILENCE.fullmatch(label.lower())
        ]
        for tier in grid.tiers
        if isinstance(tier, textgrid.IntervalTier)
    }
    names = [name for name, intervals in tiers.items() if intervals]
    if not names:
        raise InputError(f"{path} has no labelled intervals; label a tier of words or of phones.")
    phones = next(filter(PHONE_TIER.search, names), None)
    words = next(filter(WORD_TIER.search, names), names[0] if phones is None else None)
    # Praat fills a tier to its end, and the parser silently accepts a file that stops sooner.
    last = grid.tiers[-1]
    if words and last.name in tiers and PHONE_TIER.search(last.name):
        reach = last.entries[-1].end if last.entries else 0
        if reach < tiers[words][-1].end - SHORTEST_GAP:
            raise broken
    return tiers.get(words, []), tiers.get(phones, []), grid.maxTimestamp


def read_textgrid(path: Path, accent: AccentCode, progress: Progress = QUIET) -> Timeline:
    """The file's timeline. A word with no phones, or with one that has no clip, is looked up."""
    words, phones, duration = read_tiers(path)
    parse_label = _label_parser(phones, accent)
    timed: list[Word] = []
    for word, own in _phones_by_word(words, phones):
        try:
            timed += _timed_words(word, own, parse_label, accent, path, progress)
        except InputError as error:
            raise InputError(f"In {path} at {word.start:.2f} s: {error}") from error
    return timeline_from_words(timed, duration, accent)


def _phones_by_word(
    words: Sequence[Interval], phones: Sequence[Interval]
) -> list[tuple[Interval, list[Interval]]]:
    """Each word with its phones. A run of phones outside every word is a word with no label."""
    starts = [word.start for word in words]
    groups: list[tuple[Interval, list[Interval]]] = [(word, []) for word in words]
    for phone in phones:
        middle = (phone.start + phone.end) / 2
        place = bisect(starts, middle) - 1
        if place < 0 or middle >= words[place].end:
            place = -1
            if len(groups) == len(words) or phone.start - groups[-1][1][-1].end > SHORTEST_GAP:
                groups.append((Interval(phone.start, phone.end, ""), []))
        groups[place][1].append(phone)
    return sorted(groups, key=lambda group: group[0].start)


def _timed_words(
    word: Interval,
    phones: Sequence[Interval],
    parse_label: Callable[[str], Pronunciation],
    accent: AccentCode,
    path: Path,
    progress: Progress,
) -> Iterator[Word]:
    try:
        labels = [TimedLabel(start, end, parse_label(label)) for start, end, label in phones]
    except InputError as error:
        if not word.label:
            raise
        progress.warn(f"{path}: “{word.label}” is shown as the dictionary has it. {error}")
        labels = []
    if labels:
        yield word_from_labels(
            labels, accent, "" if word.label.startswith(("/", "{")) else word.label
        )
        return
    planned = plan_timeline(word.label, accent)
    times = [(phone.start, phone.end) for phone in planned.phones]
    span = (phones[0].start, phones[-1].end) if phones else (word.start, word.end)
    fitted = np.interp(times, (times[0][0], times[-1][1]), span)
    yield from planned.with_times(fitted.tolist(), word.end).words


def _label_parser(phones: Sequence[Interval], accent: AccentCode) -> Callable[[str], Pronunciation]:
    language = language_of(accent)
    if language.alphabet and language.alphabet.is_used_in([phone.label for phone in phones]):
        return language.alphabet.parse_label
    return lambda label: language.ipa.parse(label, accent)
