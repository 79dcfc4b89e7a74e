"""Praat TextGrids: a tier of words, a tier of phones in IPA or ARPAbet, or both."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from praatio import textgrid
from praatio.utilities.constants import Interval
from praatio.utilities.errors import PraatioException

from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.media.limits import read_file
from core.phonetics.arpabet import parse_arpabet
from core.phonetics.inventory import SOUNDS, STRESSED_FORM, VOWELS
from core.phonetics.ipa import parse_ipa
from core.phonetics.words import Accent, Phone, Pronunciation, Word
from core.runtime.errors import InputError
from core.runtime.files import replacing
from core.runtime.progress import QUIET, Progress
from core.speech.transcript import PAUSE, Heard, heard_timeline, heard_word

# What aligners and people call each tier, and write for a silence.
PHONE_TIER = re.compile("phon|seg|ipa", re.IGNORECASE)
WORD_TIER = re.compile("word|ort", re.IGNORECASE)
SILENCE = re.compile(r"sil|sp|spn|pau|h#|<.*>|[#_.*?-]*")
CODES = sorted({sound.arpabet or "AX" for sound in SOUNDS.values()}, key=len, reverse=True)
CODE = re.compile(f"(?:{'|'.join(CODES)})[012]?")


def write_textgrid(timeline: Timeline, path: Path) -> None:
    """Phones are written as phonemes in IPA, with the stress mark on the vowel."""
    tiers = {
        "words": [(w.phones[0].start, w.phones[-1].end, w.text) for w in timeline.words],
        "phones": [(phone.start, phone.end, _label(phone)) for phone in timeline.phones],
    }
    grid = textgrid.Textgrid()
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, timeline.duration))
    with replacing(path) as draft:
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
    # Praat fills a tier to its end, and the parser takes a file that stops sooner without a word.
    last = grid.tiers[-1]
    if words and last.name in tiers and PHONE_TIER.search(last.name):
        reach = last.entries[-1].end if last.entries else 0
        if reach < tiers[words][-1].end - PAUSE:
            raise broken
    return tiers.get(words, []), tiers.get(phones, []), grid.maxTimestamp


def read_textgrid(path: Path, accent: Accent, progress: Progress = QUIET) -> Timeline:
    """A word that has no phones, or one without a clip, is said as the dictionary has it."""
    words, phones, duration = read_tiers(path)
    sounds = _arpabet if _in_arpabet(phones) else partial(parse_ipa, accent=accent)
    said: list[Word] = []
    for word, own in _groups(words, phones):
        try:
            said += _word(word, own, sounds, accent, path, progress)
        except InputError as error:
            raise InputError(f"In {path} at {word.start:.2f} s: {error}") from error
    return heard_timeline(said, duration, accent)


def _groups(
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
            if len(groups) == len(words) or phone.start - groups[-1][1][-1].end > PAUSE:
                groups.append((Interval(phone.start, phone.end, ""), []))
        groups[place][1].append(phone)
    return sorted(groups, key=lambda group: group[0].start)


def _word(
    word: Interval,
    phones: Sequence[Interval],
    sounds: Callable[[str], Pronunciation],
    accent: Accent,
    path: Path,
    progress: Progress,
) -> Iterator[Word]:
    try:
        heard = [Heard(start, end, sounds(label)) for start, end, label in phones]
    except InputError as error:
        if not word.label:
            raise
        progress.warn(f"{path}: “{word.label}” is shown as the dictionary has it. {error}")
        heard = []
    if heard:
        yield heard_word(heard, accent, "" if word.label.startswith(("/", "{")) else word.label)
        return
    planned = plan_timeline(word.label, accent)
    times = [(phone.start, phone.end) for phone in planned.phones]
    span = (phones[0].start, phones[-1].end) if phones else (word.start, word.end)
    fitted = np.interp(times, (times[0][0], times[-1][1]), span)
    yield from planned.with_times(fitted.tolist(), word.end).words


def _in_arpabet(phones: Sequence[Interval]) -> bool:
    """Its consonants look like IPA, but its vowels all have two letters and IPA's do not."""
    labels = [phone.label for phone in phones]
    return all(label.isascii() for label in labels) and any(
        label.isupper() or (len(label) > 1 and CODE.fullmatch(label.upper())) for label in labels
    )


def _arpabet(label: str) -> Pronunciation:
    """Two phones that could not be told apart may share a label: "PT"."""
    codes = CODE.findall(label.upper())
    return parse_arpabet(" ".join(codes) if "".join(codes) == label.upper() else label)


def _label(phone: Phone) -> str:
    if phone.symbol in VOWELS:
        return ("", "ˈ", "ˌ")[phone.stress * (phone.symbol not in STRESSED_FORM)] + phone.symbol
    # A plain r is read as the English one.
    letters = SOUNDS["r"].printed if phone.symbol == "r" else phone.symbol
    return letters + "\u0329" * ("syllabic" in phone.traits)
