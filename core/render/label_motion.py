"""Decide which marks of a label follow which part. Lengths are in millimetres."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.render.anchors import (
    Anchor,
    beside_anchor,
    part_anchor,
    tip_anchor,
    turning_anchor,
    words_anchor,
)
from core.render.style import Style
from core.rigging.labels.grouping import rounded_density
from core.rigging.labels.line_ends import Ends, is_pointer, line_ends, start_and_tip
from core.rigging.labels.lines import Line
from core.rigging.labels.reading import Reading, read_labels
from core.rigging.layers import Layer
from core.rigging.selection import PixelPoint
from core.tract.curves import Points, unit

_LONGEST_BRACKET = 40.0
_MOSTLY_LINE = 0.6  # a label whose line spans this share of it turns with the tongue
_SHORTEST_POINTER = 11.0  # a shorter one is too short to swing, so it takes a short word along
_LARGEST_NUMBER = 14.0  # with its arrow


class LabelPointer(NamedTuple):
    """Its points are in the pixels of the style's picture, and its `line` in the reading's."""

    line: Line
    start: Points
    end: Points  # as it was drawn
    tip: Points  # as it is shown
    anchor: Anchor | None
    choice: int | None  # its index in the style's `pointers`, if the artist overruled it


class LabelMotion(NamedTuple):
    reading: Reading
    pointers: dict[int, LabelPointer]  # by the numbers of the reading
    carried: dict[int, Anchor]  # the marks that move as they are, without swinging


def label_motion(style: Style, name: str) -> LabelMotion:
    layer, place = style.layers[name], style.tracing.place
    near = [n for n, each in enumerate(style.pointers) if _touches(layer, each.start, each.end)]
    marked = tuple((style.pointers[n].start, style.pointers[n].end) for n in near)
    reading, ends = _read(layer, rounded_density(place.scale), marked)
    centre = place.then(reading.to_canvas.inverse())(style.tracing.anatomy.points["tongue_body"])
    pointers, sources = {}, set()
    for number, both in ends.items():
        choice = near[reading.given[number]] if number in reading.given else None
        start, tip = start_and_tip(both, centre, reading.density) if choice is None else both
        if choice is not None or (
            is_pointer(start, tip, reading.density) and number not in reading.charted
        ):
            pointers[number] = _pointer(style, reading, number, tip.line, choice)
            sources.add(start.words)
    carried = {} if reading.given else _carried(style, reading, list(pointers.values()), sources)
    shown = {n: it._replace(anchor=carried.get(n, it.anchor)) for n, it in pointers.items()}
    return LabelMotion(reading, shown, carried)


def _touches(layer: Layer, *ends: PixelPoint) -> bool:
    box = layer.box.inset(-0.1 * max(layer.box.size))
    low, high = np.min(ends, axis=0), np.max(ends, axis=0)
    return bool((high > box[:2]).all() and (low < (box.right, box.bottom)).all())


@lru_cache(maxsize=128)
def _read(
    layer: Layer, density: float, marked: tuple[tuple[PixelPoint, PixelPoint], ...]
) -> tuple[Reading, dict[int, Ends]]:
    reading = read_labels(layer, density, [np.array(each) for each in marked])
    return reading, line_ends(reading)


def _pointer(
    style: Style, reading: Reading, number: int, line: Line, choice: int | None
) -> LabelPointer:
    start, end = line.path[[0, -1]]
    # A ring points at its middle.
    beyond = (reading.pixels(number) - end) @ unit(end - start)
    end = end + unit(end - start) * beyond.max(initial=0) / 2
    start, end = reading.to_canvas(np.array([start, end]))
    chosen = None if choice is None else style.pointers[choice]
    tip = np.array(chosen.tip) if chosen and chosen.tip else end
    first, last = style.tracing.place.inverse()(np.array([start, tip]))
    if chosen and chosen.part:
        return LabelPointer(line, start, end, tip, part_anchor(style, chosen.part, last), choice)
    return LabelPointer(line, start, end, tip, tip_anchor(style, last, unit(last - first)), choice)


def _carried(
    style: Style, reading: Reading, pointers: list[LabelPointer], sources: set[int]
) -> dict[int, Anchor]:
    to_head = reading.to_canvas.then(style.tracing.place.inverse())
    pixels, numbers = to_head(reading.inked[0]), (*reading.lines, *reading.blocks)
    if not len(pixels):
        return {}
    size, anchor = np.ptp(pixels, axis=0).max(), None
    if reading.lines and size < _LONGEST_BRACKET:
        # Words with a rule or a bracket that all lie along one part move with it as one.
        anchor = words_anchor(style, pixels, 0.9) or beside_anchor(style, pixels, 0.6)
        if anchor and any(each.anchor and each.anchor.part != anchor.part for each in pointers):
            anchor = None
        longest = max(np.ptp(to_head(line.path), axis=0).max() for line in reading.lines.values())
        if (
            anchor
            and anchor.part == "tongue"
            and size > _LARGEST_NUMBER
            and longest > _MOSTLY_LINE * size
        ):
            anchor = turning_anchor(style, anchor, pixels)
    if len(pointers) == 1 and size < _LARGEST_NUMBER + _SHORTEST_POINTER:
        length = np.hypot(*(pointers[0].end - pointers[0].start)) / style.tracing.place.scale
        anchor = anchor or (pointers[0].anchor if length < _SHORTEST_POINTER else None)
    if not pointers and size < _LARGEST_NUMBER:
        anchor = anchor or words_anchor(style, pixels) or beside_anchor(style, pixels, 0)
    if anchor:
        return dict.fromkeys(numbers, anchor)
    # Words that a line leads from stay with its start.
    free = set(reading.blocks) - sources
    written = {n: words_anchor(style, to_head(reading.pixels(n))) for n in free}
    return {block: each for block, each in written.items() if each}
