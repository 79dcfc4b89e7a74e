"""What lies at the ends of a label's lines, which tells where each starts and where it points."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from core.rigging.labels.lines import Line
from core.rigging.labels.reading import Reading
from core.tract.curves import Points

# Lengths are in millimetres.
_JOINT = 1.5  # a line that ends this near to another meets it
_STRETCH = 6.0  # the end of a line, over which its direction is measured
_LONG = 25.0  # a line this long seldom points away from the mouth
_LONGEST_DASH = 15.0
_POINTER_GAP = 3.5  # letters' heights between words and their pointer
_SIDE_BY_SIDE = 0.55  # the least cosine between two lines that end together and make no corner


class LineEnd(NamedTuple):
    line: Line  # turned so that it ends here
    words: int  # the block of words that it leads to, or 0
    nearness: float  # of those words, from 0 to 1
    has_head: bool
    meets: int  # another line that it runs into, or 0


Ends = tuple[LineEnd, LineEnd]


def line_ends(reading: Reading) -> dict[int, Ends]:
    """The first and the last end of each line."""
    trees = {number: KDTree(reading.pixels(number)) for number in reading.lines}
    return {
        number: (_end(reading, trees, number, line.reversed()), _end(reading, trees, number, line))
        for number, line in reading.lines.items()
    }


def start_and_tip(ends: Ends, centre: Points, density: float) -> Ends:
    """A pointer leads from its words to its head, and from the margin towards the `centre`."""
    first, last = ends
    outer, inner = (np.hypot(*(end.line.path[-1] - centre)) for end in ends)
    inwards = (outer - inner) / max(first.line.length, _LONG * density)
    tips = [end.has_head - 2 * end.nearness - 0.5 * bool(end.meets) for end in ends]
    return (first, last) if tips[1] + inwards > tips[0] else (last, first)


def is_pointer(start: LineEnd, tip: LineEnd, density: float) -> bool:
    """Whether a line leads from something to a free tip, unlike a rule or a pointer's first leg."""
    is_long = tip.line.length > _LONGEST_DASH * density
    if tip.nearness > 0.8 and start.words == tip.words and not is_long:  # a stroke of a letter
        return False
    if start.meets and tip.meets and start.nearness < 0.5:  # a rung between two other lines
        return False
    leads = start.words or start.meets or is_long
    return tip.has_head or (bool(leads) and not tip.meets)


def _end(reading: Reading, trees: dict[int, KDTree], number: int, line: Line) -> LineEnd:
    (places, numbers), stretch = reading.inked, _STRETCH * reading.density
    end, (x, y) = line.path[-1], line.heading(stretch)
    along, across = np.array([(x, y), (-y, x)]) @ (places - end).T
    # Words count as nearer if the line aims at them.
    gaps = np.hypot(np.where(along > 0, along, 2 * along), 1.5 * across) / reading.letter
    gaps[~np.isin(numbers, reading.blocks)] = np.inf
    nearness = max(0, 1 - gaps.min() / _POINTER_GAP)
    words = int(numbers[gaps.argmin()]) if nearness else 0
    # A head stands out on both sides of the line.
    last = (numbers == number) & (along > -min(line.length / 2, stretch))
    sides = [np.sum(last & (side > line.width / 2 + 0.6)) for side in (across, -across)]
    has_head = bool(min(sides) > 0.3 * reading.density * line.width)
    own = np.vstack([end, places[last & (along > -_JOINT * reading.density)]])
    meets = (
        other
        for other, tree in trees.items()
        if other != number
        and tree.query(own)[0].min() < _JOINT * reading.density
        and _makes_corner(line, reading.lines[other], stretch)
    )
    return LineEnd(line, words, nearness, has_head, next(meets, 0))


def _makes_corner(line: Line, other: Line, stretch: float) -> bool:
    """Whether a line ends across another or leads on into it. Two may also point at one spot."""
    nearest = int(np.hypot(*(other.path - line.path[-1]).T).argmin())
    longer = max(other.path[: nearest + 1], other.path[nearest:][::-1], key=len)
    cosine = Line(longer, 0).heading(stretch) @ line.heading(stretch)
    is_end = len(longer) > len(other.path) - stretch
    return bool((cosine if is_end else abs(cosine)) < _SIDE_BY_SIDE)
