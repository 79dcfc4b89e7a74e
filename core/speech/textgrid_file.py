"""The interval tiers of a TextGrid in any of Praat's text forms: long, short or chronological.

In all three, only the numbers and quoted texts count. See "TextGrid file formats" in its manual.
"""

import codecs
import math
import re
from collections import deque
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from core.media.limits import read_file
from core.runtime.errors import InputError
from core.speech.timed_labels import SHORTEST_GAP

# A text, a comment, a number or any other word. Praat doubles a quotation mark inside a text, but
# scripts often write SAMPA's stress mark once.
_TOKEN = re.compile(
    r'"(?P<text>(?:[^"]|""|"(?=[^\s!]))*+)"|!.*|\[[^]\n]{0,20}\]'
    r"|(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![^\s!])|[^\s=]+"
)


class Interval(NamedTuple):
    start: float
    end: float
    label: str


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]


def read_interval_tiers(path: Path) -> tuple[list[Tier], float]:
    """The tiers, each with its labelled intervals in order, and the duration."""
    data = read_file(path)
    advice = "save it again from Praat as a text file in UTF-8."
    if data.startswith(b"ooBinaryFile"):
        raise InputError(f"{path} is in Praat's binary form; {advice}")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        values = _Values(data.decode("utf-16" if is_utf16 else "utf-8-sig"))
        read = _read_chronological if "chronological" in values.text() else _read_by_tier
        tiers, duration = read(values)
    except UnicodeError as error:
        raise InputError(f"{path} is not in UTF-8 or UTF-16; {advice}") from error
    except ValueError as error:
        raise InputError(f"{path} is not a whole TextGrid; {advice}") from error
    tiers = [_labelled(tier, path) for tier in tiers]
    return tiers, max([duration, *(tier.intervals[-1].end for tier in tiers if tier.intervals)])


class _Values:
    """A file's numbers and texts. Asking for a kind that is not next raises `ValueError`."""

    def __init__(self, text: str) -> None:
        self._left: deque[str | float] = deque(
            float(token["number"]) if token["number"] else token["text"].replace('""', '"')
            for token in _TOKEN.finditer(text)
            if token.lastgroup
        )

    def next_is(self, kind: type) -> bool:
        return bool(self._left) and isinstance(self._left[0], kind)

    def text(self) -> str:
        if not self.next_is(str):
            raise ValueError("a text is missing")
        return str(self._left.popleft())

    def number(self) -> float:
        if not self.next_is(float) or not math.isfinite(number := float(self._left.popleft())):
            raise ValueError("a number is missing")
        return number

    def end_of_span(self) -> float:
        self.number()
        return self.number()

    def entry(self, kind: str) -> Interval:
        """An interval, or a point as an interval with no length."""
        start = self.number()
        return Interval(start, self.number() if kind == "IntervalTier" else start, self.text())


def _read_by_tier(values: _Values) -> tuple[list[Tier], float]:
    """Aligners miscount entries, so the counts serve only to notice a file that stops early."""
    if values.text() != "TextGrid":
        raise ValueError("another kind of Praat object")
    duration = values.end_of_span()
    count = values.number() if values.next_is(float) else math.inf
    tiers, whole = [], False
    while values.next_is(str):
        kind, name = values.text(), values.text()
        end, size, entries = values.end_of_span(), values.number(), []
        while values.next_is(float):
            entries.append(values.entry(kind))
        tiers.append(Tier(name, entries))
        whole = len(entries) >= size or (bool(entries) and entries[-1].end >= end - SHORTEST_GAP)
    if len(tiers) < count or not whole:
        raise ValueError("the file stops early")
    return tiers, duration


def _read_chronological(values: _Values) -> tuple[list[Tier], float]:
    duration, count = values.end_of_span(), values.number()
    headings: dict[float, tuple[str, Tier]] = {}
    while values.next_is(str):
        headings[len(headings) + 1] = values.text(), Tier(values.text(), [])
        values.end_of_span()
    while values.next_is(float):
        if (number := values.number()) not in headings:
            raise ValueError("an entry belongs to no tier")
        kind, tier = headings[number]
        tier.intervals.append(values.entry(kind))
    if len(headings) < count or values.next_is(str):
        raise ValueError("the file stops early")
    return [tier for _, tier in headings.values()], duration


def _labelled(tier: Tier, path: Path) -> Tier:
    """Keep the first line of each label, and drop points and whatever lies before time 0."""
    intervals = sorted(
        Interval(max(start, 0.0), end, label.strip().splitlines()[0].strip())
        for start, end, label in tier.intervals
        if end > max(start, 0) and label.strip()
    )
    for index, (first, second) in enumerate(pairwise(intervals)):
        if first.end > second.start + SHORTEST_GAP or first.start == second.start:
            raise InputError(
                f"In {path}, two intervals of the tier “{tier.name}” overlap at "
                f"{second.start:.2f} s; correct their times."
            )
        intervals[index] = first._replace(end=min(first.end, second.start))
    return Tier(tier.name, intervals)
