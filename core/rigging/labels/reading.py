"""Read a layer of labels as blocks of words, and lines with their arrowheads or rings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.media.picture import resize, size_of
from core.rigging.labels.lines import Line, line_along, trace_lines
from core.rigging.labels.marks import Owners, grown, letter_height, nearest_owners, word_blocks
from core.rigging.layers import Layer
from core.rigging.masks import Mask, connected_components, mask_above, mask_equal
from core.tract.curves import Points
from core.tract.mapping import Affine

_DENSITY, _MOST_ZOOM = 4.0, 2.0  # pixels to a millimetre at which a layer is read
# Lengths are in millimetres.
_MARGIN = 2.0
_LARGEST_HEAD = 22.0  # of an arrow, or a ring round what it points at
_BESIDE = 3.5  # the furthest that letters lie from their stem or underline
_LONGEST_STEM = 12.0
_CELL, _CELLS = 70.0, 3  # a chart has this many cells, of at least these square millimetres
_HEAD = 9.0  # all that comes this near to a pointer's tip is its head
_SCRAP = 1.5  # what reaches no further than this from a shaft is part of it
_INTRICATE = 2.1  # the edges of a word are this many times as long as the way round it


@dataclass(frozen=True, eq=False)
class Reading:
    """Each line and each block of words has its own number."""

    owners: Owners
    lines: dict[int, Line]
    blocks: tuple[int, ...]
    given: dict[int, int]  # for each line that a person marked, the index of that mark
    letter: float  # the height of a letter, in pixels
    density: float
    to_canvas: Affine

    @cached_property
    def inked(self) -> tuple[Points, Owners]:
        """The place and the owner of each pixel of ink."""
        return np.argwhere(self.owners)[:, ::-1].astype(float), self.owners[self.owners > 0]

    @cached_property
    def nearest(self) -> Owners:
        return nearest_owners(self.owners)[0]

    @cached_property
    def charted(self) -> frozenset[int]:
        """The lines that enclose the cells of a chart or a table, and so point at nothing."""
        ink = grown(mask_above(self.owners, 0), self.density, self.density)
        outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        cells = Counter(
            family[0, number, 3]
            for number, outline in enumerate(outlines)
            if cv2.contourArea(outline) > _CELL * self.density**2
        )
        charts = np.zeros_like(ink)
        for border in (outlines[n] for n, count in cells.items() if n >= 0 and count >= _CELLS):
            cv2.fillPoly(charts, [border], (255,))
        return frozenset(n for n, line in self.lines.items() if line.share_of(charts) > 0.9)

    def pixels(self, number: int) -> Points:
        places, numbers = self.inked
        return places[numbers == number]

    def shaft(self, number: int, margin: float = 0) -> Mask:
        mask = np.zeros(self.owners.shape, np.uint8)
        self.lines[number].paint(mask, 255, margin)
        return mask

    def pointer_area(self, number: int, line: Line) -> Mask:
        """A line, turned to end at its tip, with its head but not the letters or bends it touches.

        Where two lines cross, both have the crossing.
        """
        rest = mask_equal(self.owners, number) & ~self.shaft(number, 1)
        tip, reach = np.zeros_like(rest), round(min(_HEAD * self.density, line.length / 4))
        cv2.circle(tip, line.path[-1].round().astype(int).tolist(), reach, (255,), cv2.FILLED)
        count, pieces = connected_components(rest)
        is_far, is_head = (
            np.bincount(pieces[each > 0], minlength=count) > 0
            for each in (~self.shaft(number, _SCRAP * self.density), tip)
        )
        touched: Mask = cv2.dilate(rest * (is_far & ~is_head)[pieces], np.ones((5, 5), np.uint8))
        return (mask_equal(self.nearest, number) & ~touched) | self.shaft(number)


def read_labels(layer: Layer, density: float, marked: Sequence[Points] = ()) -> Reading:
    """`density` is the layer's pixels to a millimetre.

    Each of `marked` is the start and the end of a pointer, which may lie on another layer.
    """
    mask, to_canvas = _ink_of(layer, density)
    density /= to_canvas.scale
    letter = letter_height(mask, density)
    traced = trace_lines(mask, letter, density)
    given, taken = {}, np.zeros_like(mask)
    for index, ends in enumerate(marked):
        if line := line_along(to_canvas.inverse()(ends), traced, mask, density):
            given[index] = line
            line.paint(taken, 255, 2)
    found = [line for line in _leading(traced, mask, letter, density) if line.share_of(taken) < 0.6]
    lines = dict(enumerate([*given.values(), *found], 1))
    owners = _owners(list(lines.values()), mask)
    fittings = _fittings(mask, owners, letter, density)
    owners[fittings] = nearest_owners(owners)[0][fittings]
    owners, blocks = word_blocks(mask, owners, letter, len(lines))
    return Reading(owners, lines, blocks, dict(enumerate(given, 1)), letter, density, to_canvas)


def _ink_of(layer: Layer, density: float) -> tuple[Mask, Affine]:
    """The mask of a layer's ink, and the map from its pixels to those of the layer's canvas."""
    margin = round(_MARGIN * density) + 1
    alpha = np.pad(layer.pixels[..., 3], margin)
    before = np.array(size_of(alpha))
    width, height = np.ceil(before * min(_DENSITY / density, _MOST_ZOOM)).astype(int).tolist()
    alpha = resize(alpha, (width, height))
    mask = mask_above(alpha, np.maximum(cv2.dilate(alpha, np.ones((3, 3))) // 5 * 2, 24))
    corner = Affine.zoom(1, (layer.x - margin, layer.y - margin))
    return mask, Affine.stretching(before / (width, height)).then(corner)


def _owners(lines: list[Line], mask: Mask) -> Owners:
    owners = np.zeros(mask.shape, np.int32)
    for margin in (1, 0):
        for number, line in reversed(list(enumerate(lines, 1))):
            line.paint(owners, number, margin)
    return owners * (mask > 0)


def _leading(lines: list[Line], mask: Mask, letter: float, density: float) -> list[Line]:
    """The lines that are no stems or underlines of words, and no sides of a long line's ring."""
    pieces = connected_components(mask)[1]
    longest, kept = np.zeros(pieces.max() + 1), []
    for line in (
        line for line in lines if line.length > min(1.3 * letter, _LONGEST_STEM * density)
    ):
        x, y = np.clip(line.path.round().astype(int), 0, np.subtract(size_of(mask), 1)).T
        piece = np.bincount(pieces[y, x]).argmax()
        longest[piece] = max(longest[piece], line.length)
        aside = line.width / 2 + np.arange(2.5, max(min(0.7 * letter, _BESIDE * density), 3))
        sides = [line.sample(mask, each) > 127 for each in (aside, -aside)]
        is_ring = line.length < min(_LARGEST_HEAD * density, longest[piece] / 2.5)
        if line.length < 2 * letter:
            is_writing = np.hstack(sides).any(axis=1).mean() > 0.6
        else:
            # Letters along a line come and go, unlike another line that runs beside it.
            breaks = max(np.median(np.diff(side, axis=0).sum(axis=0)) for side in sides)
            is_writing = breaks > max(1.5 * line.length / letter, 6)
        if not is_ring and not is_writing:
            kept.append(line)
    return kept


def _fittings(mask: Mask, lines: Owners, letter: float, density: float) -> Mask:
    """Where the heads, rings and bends lie that are joined to the lines, unlike their words."""
    rest = mask * (lines == 0)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(rest)
    nearest, apart = nearest_owners(lines)
    touches = np.unique(np.column_stack([each[apart < 1.5] for each in (pieces, nearest)]), axis=0)
    touched = np.bincount(touches[:, 0], minlength=count)
    joined = touched > 0
    side = stats[:, 2:4].max(axis=1)
    beside = grown(rest * (~joined & (side > letter / 2))[pieces], 0.9 * letter, 0.7 * letter)
    in_word = np.bincount(pieces[beside > 0], minlength=count) > 0
    fitting = joined & ~in_word & (side < _LARGEST_HEAD * density)
    # A ring that several pointers end on belongs to none of them.
    fitting &= (touched == 1) | (stats[:, 2:4].min(axis=1) < _HEAD * density)
    # The edge of a line may be in another colour, and come away in pieces.
    fitting |= np.bincount(pieces[apart > _SCRAP * density], minlength=count) == 0
    fitting[0] = False
    for number in np.flatnonzero(fitting & (side > letter)):
        own = mask_equal(pieces, int(number))
        edges = cv2.findContours(own, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        hull = cv2.arcLength(cv2.convexHull(np.vstack(edges)), True)
        fitting[number] = sum(cv2.arcLength(edge, True) for edge in edges) < _INTRICATE * hull
    return fitting[pieces]
