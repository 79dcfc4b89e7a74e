"""A teacher's changes to one text.

Each function takes the edits so far and the timeline that they give, and returns new edits.
"""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any, ClassVar, Literal, Protocol, TypeVar

from core.animation.timeline import Timeline
from core.languages.accent import AccentCode
from core.phonetics.syllables import segments_of
from core.phonetics.words import Pronunciation, Segment, is_nucleus
from core.runtime.errors import InputError

SHORTEST_PHONE, LONGEST_PHONE = 0.015, 10.0  # seconds


@dataclass(frozen=True)
class WordEdit:
    """The changes to one word. They apply while word number `word` has this text and accent."""

    word: int
    text: str
    accent: AccentCode
    pronunciation: Pronunciation = ()
    lengths: tuple[tuple[int, float], ...] = ()  # a phone's index and its seconds at full speed
    pause: float | None = None  # seconds of rest after the word


Edits = tuple[WordEdit, ...]


class AttachedToWord(Protocol):
    """A dataclass that belongs to the word with this number."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def word(self) -> int: ...


Edit = TypeVar("Edit", bound=AttachedToWord)


def choose_pronunciation(edits: Edits, timeline: Timeline, word: int, ipa: str) -> Edits:
    """Give a word these sounds. Lengths that were set for its old sounds are dropped."""
    chosen = timeline.language.ipa.read_word(ipa, timeline.accent)
    return _with_changes(edits, timeline, word, pronunciation=chosen, lengths=())


def move_stress(edits: Edits, timeline: Timeline, word: int, syllable: int) -> Edits:
    target = timeline.words[word]
    if not any(phone.syllable == syllable and is_nucleus(phone) for phone in target.phones):
        raise InputError(
            f"“{target.text}” has no vowel in syllable {syllable + 1}; choose another syllable."
        )
    language = timeline.language
    others = (language.ipa.read_word(ipa, timeline.accent) for ipa in target.others)
    moved = language.prosody.move_main_stress([segments_of(target.phones), *others], syllable)
    return _with_changes(edits, timeline, word, pronunciation=moved, lengths=())


def replace_phone(edits: Edits, timeline: Timeline, word: int, phone: int, symbol: str) -> Edits:
    sounds, prosody = timeline.language.sounds, timeline.language.prosody
    if symbol not in sounds:
        raise InputError(f"There is no clip for “{symbol}”; choose a sound from the chart.")
    phones = timeline.words[word].phones
    segments = list(segments_of(phones))
    full_vowel = sounds[symbol].is_vowel and symbol not in prosody.weak_vowels
    takes_stress = full_vowel and is_nucleus(phones[phone])
    tone = phones[phone].tone if sounds[symbol].is_syllabic else ()
    opens = phone < len(segments) and segments[phone].opens
    segments[phone : phone + 1] = [
        Segment(symbol, phones[phone].stress * takes_stress, opens=opens, tone=tone)
    ]
    weak = timeline.words[word].phones[0].stress == 0 and phones[-1].syllable == 0
    chosen = (
        tuple(segments)
        if weak and len(timeline.words) > 1
        else prosody.with_main_stress(tuple(segments))
    )
    return _with_changes(edits, timeline, word, pronunciation=chosen)


def set_phone_length(
    edits: Edits, timeline: Timeline, word: int, phone: int, seconds: float
) -> Edits:
    """Make one sound last this long at full speed. All that follows moves."""
    lengths = dict(_edit_of(edits, timeline, word).lengths)
    lengths[phone] = min(max(seconds, SHORTEST_PHONE), LONGEST_PHONE)
    return _with_changes(edits, timeline, word, lengths=tuple(sorted(lengths.items())))


def drag_boundary(
    edits: Edits,
    timeline: Timeline,
    word: int,
    phone: int,
    time: float,
    edge: Literal["start", "end"] = "end",
) -> Edits:
    """Move one edge of a phone to `time`, so that it gains what its neighbour or a pause loses.

    No other boundary moves, except at the start of the text, where the sound grows or shrinks and
    the rest follows.
    """
    places = [(w, p) for w, each in enumerate(timeline.words) for p in range(len(each.phones))]
    phones, speed = timeline.phones, timeline.speed
    left = places.index((word, phone)) - (edge == "start")
    if left < 0:
        return set_phone_length(edits, timeline, word, phone, (phones[0].end - time) * speed)
    if left == len(phones) - 1:
        return set_phone_length(edits, timeline, word, phone, (time - phones[-1].start) * speed)
    before, after, least = phones[left], phones[left + 1], SHORTEST_PHONE / speed
    end, start = before.end, after.start
    if start - end < 1e-9:
        end = start = min(max(time, before.start + least), after.end - least)
    else:
        if edge == "end":
            end = min(max(time, before.start + least), start)
        else:
            start = max(min(time, after.end - least), end)
        edits = _with_changes(edits, timeline, places[left][0], pause=(start - end) * speed)
    edits = set_phone_length(edits, timeline, *places[left], (end - before.start) * speed)
    return set_phone_length(edits, timeline, *places[left + 1], (after.end - start) * speed)


def reset_word(edits: Edits, word: int) -> Edits:
    return tuple(edit for edit in edits if edit.word != word)


def follow_text(edits: tuple[Edit, ...], old: Timeline, new: Timeline) -> tuple[Edit, ...]:
    """Renumber the edits after the text is retyped, so that each stays with its word."""
    before, after = ([word.text for word in timeline.words] for timeline in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    moved = {a + step: b + step for a, b, size in blocks for step in range(size)}
    return tuple(replace(edit, word=moved[edit.word]) for edit in edits if edit.word in moved)


def _edit_of(edits: Edits, timeline: Timeline, word: int) -> WordEdit:
    key = (word, timeline.words[word].text, timeline.accent)
    return next((e for e in edits if (e.word, e.text, e.accent) == key), WordEdit(*key))


def _with_changes(edits: Edits, timeline: Timeline, word: int, **changes: Any) -> Edits:
    old = _edit_of(edits, timeline, word)
    return (*(edit for edit in edits if edit != old), replace(old, **changes))
