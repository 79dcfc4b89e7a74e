"""Where each part of a frame lies."""

from dataclasses import dataclass

from core.media.box import Box
from core.media.picture import Size

# Shares of the frame's shorter side.
MARGIN = 0.037
GAP = 0.026
# Width over height: a frame is wide above the first and upright below the second.
WIDE, UPRIGHT = 1.4, 0.8


@dataclass(frozen=True)
class Layout:
    """One large view, smaller tiles in order of importance, and room for words."""

    main: Box
    tiles: tuple[Box, ...]
    words: Box | None


def lay_out(size: Size, tiles: int, words: bool) -> Layout:
    page = Box(0, 0, *size).inset(MARGIN * min(size))
    gap, shape = GAP * min(size), size[0] / size[1]
    if not tiles and not words:
        return Layout(page, (), None)
    if shape >= WIDE:
        main, rest = beside(page, min(0.56, 1.02 * page.height / page.width), gap)
        if not (tiles and words):
            return Layout(main, _shared(rest, tiles, gap), rest if words else None)
        above, below = stacked(rest, 0.52, gap)
        return Layout(main, _shared(above, tiles, gap), below)
    if shape < UPRIGHT:
        share = 0.52 if tiles and words else 0.64
        main, rest = stacked(page, min(share, 1.15 * page.width / page.height), gap)
        if not (tiles and words):
            return Layout(main, _shared(rest, tiles, gap), rest if words else None)
        above, below = stacked(rest, 0.42, gap)
        return Layout(main, _shared(below, tiles, gap), above)
    above, below = stacked(page, 0.68, gap)
    if not tiles:
        return Layout(above, (), below)
    main, column = beside(above if words else centred(above.size, page), 0.65, gap)
    return Layout(main, _shared(column, tiles, gap), below if words else None)


def beside(box: Box, share: float, gap: float) -> tuple[Box, Box]:
    """Left and right, the left taking `share` of the width."""
    cut = box.x + share * box.width
    return (
        Box.between(box.x, box.y, cut - gap / 2, box.bottom),
        Box.between(cut + gap / 2, box.y, box.right, box.bottom),
    )


def stacked(box: Box, share: float, gap: float) -> tuple[Box, Box]:
    """Upper and lower, the upper taking `share` of the height."""
    upper, lower = beside(_turned(box), share, gap)
    return _turned(upper), _turned(lower)


def centred(size: Size, box: Box) -> Box:
    return Box(box.x + (box.width - size[0]) // 2, box.y + (box.height - size[1]) // 2, *size)


def shaped(box: Box, narrowest: float, widest: float) -> Box:
    """The most of the box whose width over height is within these bounds."""
    width = min(box.width, round(box.height * widest))
    return centred((width, min(box.height, round(box.width / narrowest))), box)


def _turned(box: Box) -> Box:
    return Box(box.y, box.x, box.height, box.width)


def _shared(box: Box, count: int, gap: float) -> tuple[Box, ...]:
    """Halve the longer side until there are enough; the first tiles are the larger."""
    if count <= 1:
        return (box,) * count
    first, second = (beside if box.width >= box.height else stacked)(box, 0.5, gap)
    return _shared(first, count // 2, gap) + _shared(second, count - count // 2, gap)
