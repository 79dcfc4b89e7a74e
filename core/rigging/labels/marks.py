"""Read a mask of labels as blocks of words and the pointers that lead from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.labels.strokes import Stroke, find_strokes
from core.rigging.masks import Mask, connected_components, mask_above
from core.tract.curves import Points

Owners = NDArray[np.int32]  # a mark's number for each pixel, and 0 where there is none
_LETTER_RANGE = (3.0, 12.0)  # millimetres
_WIDEST = 4.0  # millimetres: of a pointer
# These are in letters' heights.
_WORD_GAP, _LINE_GAP = 1.3, 0.8
_LARGEST_HEAD = 2.2
_POINTER_GAP = 2.5  # between words and their pointer
_JOINT_GAP = 1.4
_JOINT_COST = 1.5  # a stroke leads from another only if no words are this near


class Pointer(NamedTuple):
    """A stroke that starts at its `source`: a block of words, another stroke, or 0 for none."""

    stroke: Stroke
    source: int
    has_head: bool


@dataclass(frozen=True, eq=False)
class Marks:
    """Strokes, each with its arrowhead or dot, and blocks of words. All have their own number."""

    owners: Owners
    strokes: dict[int, Stroke]
    blocks: tuple[int, ...]
    letter: float  # the height of a letter, in pixels

    def pixels(self, number: int) -> Points:
        places, numbers = self._inked
        return places[numbers == number]

    @cached_property
    def _inked(self) -> tuple[Points, Owners]:
        return np.argwhere(self.owners)[:, ::-1].astype(float), self.owners[self.owners > 0]

    def pointers(self) -> dict[int, Pointer]:
        """Each stroke by its number, after its source and turned to lead away from it."""
        words = mask_above(np.isin(self.owners, self.blocks).view(np.uint8), 0)
        nearest, apart = nearest_owners(self.owners * (words > 0))
        ends = {n: self._both_ways(n) for n in self.strokes}
        links = []
        for number, ways in ends.items():
            for way, other in (ways, ways[::-1]):
                x, y = np.clip(way.stroke.start.round(), 0, np.array(words.shape[::-1]) - 1)
                if (gap := apart[int(y), int(x)] / self.letter) < _POINTER_GAP:
                    source = int(nearest[int(y), int(x)])
                    links.append((gap + other.has_head, number, way._replace(source=source)))
        found: dict[int, Pointer] = {}
        tails = {way: self._tail(n, way.stroke) for n, ways in ends.items() for way in ways}
        while links := [link for link in links if link[1] not in found]:
            _, source, pointer = min(links, key=lambda link: link[0])
            found[source] = pointer
            tip = self._tail(source, pointer.stroke.reversed())
            for number in ends.keys() - found.keys():
                for way in ends[number]:
                    gap = np.abs(tip[:, None] - tails[way]).min(initial=np.inf) / self.letter
                    if gap < _JOINT_GAP:
                        links.append((gap + _JOINT_COST, number, way._replace(source=source)))
        loose = {n: max(ways, key=lambda way: way.has_head) for n, ways in ends.items()}
        return found | {number: way for number, way in loose.items() if number not in found}

    def _tail(self, number: int, stroke: Stroke) -> NDArray[np.complex128]:
        """Some pixels of a mark at the start of its stroke, and in any bend that leads to that."""
        pixels, own = self.pixels(number), self.strokes[number]
        along = (pixels - (own.start + own.end) / 2) @ stroke.axes[0]
        tail = pixels[along < 2 - own.length / 2] @ (1, 1j)
        return np.append(tail[:: 1 + len(tail) // 40], stroke.start @ (1, 1j))

    def _both_ways(self, number: int) -> tuple[Pointer, Pointer]:
        """A stroke with all that is joined to its ends, running each way."""
        stroke = self.strokes[number]
        along, across = stroke.axes @ (self.pixels(number) - stroke.start).T
        whole = stroke.between(along.min(initial=0), along.max(initial=stroke.length))
        # A head stands out on both sides of the line.
        sides = [
            along[side > stroke.width / 2 + 0.7] > stroke.length / 2 for side in (across, -across)
        ]
        start, end = (min((side == half).sum() for side in sides) for half in (False, True))
        least = 1 + 0.2 * stroke.width**2
        first, last = bool(start > least + 2 * end), bool(end > least + 2 * start)
        return Pointer(whole, 0, last), Pointer(whole.reversed(), 0, first)


def read_marks(mask: Mask, density: float) -> Marks:
    """`density` is in pixels per millimetre."""
    letter = letter_height(mask, density)
    strokes = dict(
        enumerate((s for s in find_strokes(mask, letter) if s.width < _WIDEST * density), 1)
    )
    owners = np.zeros(mask.shape, np.int32)
    for number, stroke in reversed(strokes.items()):
        stroke.paint(owners, number, 0.7)
    owners *= mask > 0
    rest = mask * (owners == 0)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(rest)
    nearest, apart = nearest_owners(owners)
    joined = np.bincount(pieces[apart < 1.5], minlength=count) > 0
    side = stats[:, 2:4].max(axis=1)
    beside = grown(rest * (~joined & (side > letter / 2))[pieces], 0.9 * letter, 0.7 * letter)
    in_word = np.bincount(pieces[beside > 0], minlength=count) > 0
    width = np.median([stroke.width for stroke in strokes.values()] or [0])
    is_line = stats[:, 4] < 2.2 * side * width  # a bend in a pointer
    fitting = joined & ~in_word & ((side < _LARGEST_HEAD * letter) | is_line)
    fittings = fitting[pieces] & (rest > 0)
    owners[fittings] = nearest[fittings]
    # Words that stand on their underline are no fittings of it.
    for number, stroke in list(strokes.items()):
        attached = np.count_nonzero(fittings & (owners == number))
        if abs(stroke.axes[0, 1]) < 0.1 and attached > 0.3 * letter * stroke.length:
            owners[owners == number] = 0
            del strokes[number]
    owners, blocks = word_blocks(mask, owners, letter, max(strokes, default=0))
    return Marks(owners, strokes, blocks, letter)


def word_blocks(
    mask: Mask, lines: Owners, letter: float, last: int
) -> tuple[Owners, tuple[int, ...]]:
    """The owners with the rest of the mask as blocks of words, which are numbered after `last`."""
    words, owners = mask * (lines == 0), lines.copy()
    blocks = connected_components(grown(words, _WORD_GAP * letter, _LINE_GAP * letter))[1]
    numbers = blocks[words > 0] + last
    # A speck is no word, and goes with the mark nearest to it.
    is_word = np.bincount(numbers) > (0.25 * letter) ** 2 + 2
    owners[words > 0] = numbers * is_word[numbers]
    nearest, apart = nearest_owners(owners)
    return nearest * ((mask > 0) & (apart < letter)), tuple(np.flatnonzero(is_word).tolist())


def nearest_owners(owners: Owners) -> tuple[Owners, NDArray[np.float32]]:
    """For each pixel, the nearest mark and its distance."""
    if not owners.any():
        return owners, np.full(owners.shape, np.inf, np.float32)
    apart, nearest = cv2.distanceTransformWithLabels(
        (owners == 0).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return owners[owners > 0][np.asarray(nearest, np.int32) - 1], np.asarray(apart, np.float32)


def grown(mask: Mask, across: float, down: float) -> Mask:
    return cv2.dilate(mask, np.ones((round(down) | 1, round(across) | 1), np.uint8))


def letter_height(mask: Mask, density: float) -> float:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:]
    short, long = np.sort(stats[:, 2:4], axis=1).T
    letters = (stats[:, 4] > 0.2 * short * long) & (short > 1.2 * density)
    heights = np.minimum(long, 1.5 * short)[letters] / density
    if not len(heights):
        return density * _LETTER_RANGE[0]
    usual = np.quantile(heights, 0.5, weights=heights, method="inverted_cdf")
    return density * float(np.clip(usual, *_LETTER_RANGE))
