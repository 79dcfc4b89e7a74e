"""Break a caption into lines and, when it is too long to read at once, into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.media.picture import Size
from core.render.captions.entries import Entry

Line = tuple[Entry, ...]
# In ems.
WORD_GAP = 0.36
LINE_GAP = 0.2
SIDE_ROOM = 0.3
SHRINK = 0.95


@dataclass(frozen=True)
class Page:
    lines: tuple[Line, ...]
    em: float  # pixels


def paginate(
    entries: Sequence[Entry], size: Size, line_height: float, largest: float, smallest: float
) -> tuple[Page, ...]:
    """One page in the largest type that fits; failing that, several in the smallest."""
    width, height = size
    em = min(largest, height / line_height)
    while True:
        room = max(1, int((height / em + LINE_GAP + 1e-6) / (line_height + LINE_GAP)))
        measure = width / em - SIDE_ROOM
        fits = max(entry.width for entry in entries) <= measure
        if fits and len(_wrapped(entries, measure)) <= room:
            return (Page(_balanced(entries, measure), em),)
        if em * SHRINK < smallest:
            break
        em *= SHRINK
    pages = []
    for passage in _passages(entries, measure, room):
        lines = _balanced(passage, measure)
        for first in range(0, len(lines), room):
            shown = lines[first : first + room]
            pages.append(Page(shown, min(em, width / (max(map(width_of, shown)) + SIDE_ROOM))))
    return tuple(pages)


def width_of(line: Sequence[Entry]) -> float:
    return sum(entry.width for entry in line) + WORD_GAP * (len(line) - 1)


def _passages(entries: Sequence[Entry], measure: float, room: int) -> list[list[Entry]]:
    """A sentence starts a page, and so does a clause that would not end on the page before."""
    passages: list[list[Entry]] = []
    ends = [end for end, entry in enumerate(entries[:-1], 1) if entry.word.pause]
    for start, end in pairwise([0, *ends, len(entries)]):
        clause = list(entries[start:end])
        goes_on = start and entries[start - 1].word.pause == "comma"
        if goes_on and len(_wrapped(passages[-1] + clause, measure)) <= room:
            passages[-1] += clause
        else:
            passages.append(clause)
    return passages


def _wrapped(entries: Sequence[Entry], measure: float) -> list[Line]:
    lines: list[Line] = []
    for entry in entries:
        if lines and width_of((*lines[-1], entry)) <= measure:
            lines[-1] += (entry,)
        else:
            lines.append((entry,))
    return lines


def _balanced(entries: Sequence[Entry], measure: float) -> tuple[Line, ...]:
    """As few lines as fit, of much the same length, so that no word is left alone on the last."""
    lines = _wrapped(entries, measure)
    for step in range(1, 14):
        narrower = _wrapped(entries, measure * SHRINK**step)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return tuple(lines)
