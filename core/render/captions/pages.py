"""Break a caption into lines and, when it is too long to read at once, into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.media.picture import Size
from core.render.captions.words import CaptionWord

CaptionLine = tuple[CaptionWord, ...]
# In ems.
WORD_GAP = 0.36
LINE_GAP = 0.2
SIDE_MARGIN = 0.3
SHRINK = 0.95


@dataclass(frozen=True)
class CaptionPage:
    lines: tuple[CaptionLine, ...]
    em: float  # pixels


def paginate(
    entries: Sequence[CaptionWord], size: Size, line_height: float, largest: float, smallest: float
) -> tuple[CaptionPage, ...]:
    """Return one page in the largest type that fits or, failing that, several in the smallest."""
    width, height = size
    em = min(largest, height / line_height)
    while True:
        max_lines = max(1, int((height / em + LINE_GAP + 1e-6) / (line_height + LINE_GAP)))
        max_width = width / em - SIDE_MARGIN
        fits = max(entry.width for entry in entries) <= max_width
        if fits and len(_wrap(entries, max_width)) <= max_lines:
            return (CaptionPage(_wrap_evenly(entries, max_width), em),)
        if em * SHRINK < smallest:
            break
        em *= SHRINK
    pages = []
    for passage in _split_passages(entries, max_width, max_lines):
        lines = _wrap_evenly(passage, max_width)
        for first in range(0, len(lines), max_lines):
            shown = lines[first : first + max_lines]
            pages.append(
                CaptionPage(shown, min(em, width / (max(map(width_of, shown)) + SIDE_MARGIN)))
            )
    return tuple(pages)


def width_of(line: Sequence[CaptionWord]) -> float:
    return sum(entry.width for entry in line) + WORD_GAP * (len(line) - 1)


def _split_passages(
    entries: Sequence[CaptionWord], max_width: float, max_lines: int
) -> list[list[CaptionWord]]:
    """Split before each sentence, and before a clause that would not fit on the previous page."""
    passages: list[list[CaptionWord]] = []
    ends = [end for end, entry in enumerate(entries[:-1], 1) if entry.word.pause]
    for start, end in pairwise([0, *ends, len(entries)]):
        clause = list(entries[start:end])
        continues = start and entries[start - 1].word.pause == "comma"
        if continues and len(_wrap(passages[-1] + clause, max_width)) <= max_lines:
            passages[-1] += clause
        else:
            passages.append(clause)
    return passages


def _wrap(entries: Sequence[CaptionWord], max_width: float) -> list[CaptionLine]:
    lines: list[CaptionLine] = []
    for entry in entries:
        if lines and width_of((*lines[-1], entry)) <= max_width:
            lines[-1] += (entry,)
        else:
            lines.append((entry,))
    return lines


def _wrap_evenly(entries: Sequence[CaptionWord], max_width: float) -> tuple[CaptionLine, ...]:
    """Wrap into the fewest lines, of similar length, so that the last is not a lone word."""
    lines = _wrap(entries, max_width)
    for step in range(1, 14):
        narrower = _wrap(entries, max_width * SHRINK**step)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return tuple(lines)
