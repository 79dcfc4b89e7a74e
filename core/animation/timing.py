"""Lay a text's sounds out in time."""

from core.animation.durations import Timing, durations
from core.animation.edits import Edits
from core.animation.timeline import Timeline
from core.phonetics.reading import read_text
from core.phonetics.words import Accent, Pause, Word
from core.runtime.errors import InputError

LEAD_IN, LEAD_OUT = 0.2, 0.3
SPEED_RANGE = (0.05, 4.0)
DEFAULT_TIMING = Timing()
_PAUSES: dict[Pause, float] = {
    "": 0, "comma": 0.25, "stop": 0.5, "question": 0.5, "exclamation": 0.5,
}  # fmt: skip


def plan_timeline(
    text: str,
    accent: Accent = "us",
    *,
    speed: float = 1.0,
    timing: Timing = DEFAULT_TIMING,
    edits: Edits = (),
) -> Timeline:
    low, high = SPEED_RANGE
    if not low <= speed <= high:
        raise InputError(f"A speed of {speed:g} is out of range; use {low:g} to {high:g}.")
    chosen = {(e.word, e.text): e.pronunciation for e in edits if e.accent == accent}
    return time_words(read_text(text, accent, chosen), accent, timing, edits).at_speed(speed)


def time_words(
    words: tuple[Word, ...], accent: Accent, timing: Timing = DEFAULT_TIMING, edits: Edits = ()
) -> Timeline:
    """The mouth starts and ends at rest, and rests at punctuation."""
    edited = {(edit.word, edit.text): edit for edit in edits if edit.accent == accent}
    times, now = [], LEAD_IN
    for index, word in enumerate(words):
        edit = edited.get((index, word.text))
        held = dict(edit.lengths) if edit else {}
        ends_phrase = bool(word.pause) or index == len(words) - 1
        for phone, length in enumerate(durations(word, ends_phrase, timing)):
            times.append((now, now + held.get(phone, length)))
            now = times[-1][1]
        now += edit.pause if edit and edit.pause is not None else _PAUSES[word.pause]
    return Timeline(words, 0.0, accent).with_times(times, times[-1][1] + LEAD_OUT)
