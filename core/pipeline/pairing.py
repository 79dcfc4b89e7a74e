"""Align two performances in time, sound by sound, with a pause where they differ."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

import numpy as np

from core.phonetics.words import Phone, is_nucleus
from core.pipeline.drills import named_phones
from core.pipeline.performance import Performance

MAX_PAUSES = 3
VISIBLE_TRAITS = frozenset(("flap", "glottal"))

PairedTimes = tuple[float, float]  # a time in the first performance, and one in the second


@dataclass(frozen=True)
class ContrastPause:
    start: float  # seconds of the side-by-side scene
    end: float
    times: PairedTimes
    phones: tuple[Phone, Phone]


@dataclass(frozen=True)
class Pairing:
    clock: tuple[float, ...]
    times: tuple[PairedTimes, ...]
    pauses: tuple[ContrastPause, ...]

    @property
    def duration(self) -> float:
        return self.clock[-1]

    def at(self, time: float) -> PairedTimes:
        first, second = (np.interp(time, self.clock, own) for own in zip(*self.times, strict=True))
        return float(first), float(second)

    def pause_at(self, time: float) -> ContrastPause | None:
        return next((pause for pause in self.pauses if pause.start <= time <= pause.end), None)


def pair(first: Performance, second: Performance, seconds: float, key_sound: str = "") -> Pairing:
    """The quicker performance is slowed to match the other, so that no closure is lost."""
    matches = _matches(first.timeline.phones, second.timeline.phones)
    contrasts = _contrasts(matches, first, second, key_sound)
    keys = [{phone: time for time, phone in reversed(each.keys)} for each in (first, second)]
    anchors: list[tuple[PairedTimes, tuple[Phone, Phone] | None]] = [((0.0, 0.0), None)]
    for a, b in matches:
        middle = keys[0].get(a, a.start), keys[1].get(b, b.start)
        starts = min(a.start, middle[0]), min(b.start, middle[1])
        anchors += [(starts, None), (middle, None)] + [(middle, (a, b))] * ((a, b) in contrasts)
    anchors += [((a.end, b.end), None), ((first.duration, second.duration), None)]
    times = [(a, b) for a, b in np.maximum.accumulate([own for own, _ in anchors]).tolist()]
    lengths = (
        seconds if phones else max(now[0] - before[0], now[1] - before[1])
        for (before, now), (_, phones) in zip(pairwise(times), anchors[1:], strict=True)
    )
    clock = tuple(accumulate(lengths, initial=0.0))
    pauses = (
        ContrastPause(clock[n - 1], clock[n], times[n], phones)
        for n, (_, phones) in enumerate(anchors)
        if phones
    )
    return Pairing(clock, tuple(times), tuple(pauses))


def _sound(phone: Phone) -> tuple[str, frozenset[str]]:
    return phone.sound.same_as or phone.symbol, phone.traits & VISIBLE_TRAITS


def _matches(first: tuple[Phone, ...], second: tuple[Phone, ...]) -> list[tuple[Phone, Phone]]:
    """Each phone with its counterpart, or with the nearest phone if the other side has none."""
    if [*map(is_nucleus, first)] == [*map(is_nucleus, second)]:
        return list(zip(first, second, strict=True))
    matcher = SequenceMatcher(None, [*map(_sound, first)], [*map(_sound, second)], autojunk=False)
    return [
        (first[max(min(a + step, a_end - 1), 0)], second[max(min(b + step, b_end - 1), 0)])
        for _, a, a_end, b, b_end in matcher.get_opcodes()
        for step in range(max(a_end - a, b_end - b))
    ]


def _contrasts(
    matches: list[tuple[Phone, Phone]], first: Performance, second: Performance, key_sound: str
) -> list[tuple[Phone, Phone]]:
    """Where to pause: at the key sound, else at differing sounds, else at differing stress."""
    named = {p for each in (first, second) for p in named_phones(each.timeline, key_sound)}
    unlike = [(a, b) for a, b in matches if _sound(a) != _sound(b)]
    choices = (
        [(a, b) for a, b in unlike if named & {a, b}],
        unlike,
        [(a, b) for a, b in matches if is_nucleus(a) and a.stress != b.stress],
        [(a, b) for a, b in matches if a.ipa != b.ipa],
        [(a, b) for a, b in matches if named & {a, b}],
        matches[:1],
    )
    return next(filter(None, choices))[:MAX_PAUSES]
