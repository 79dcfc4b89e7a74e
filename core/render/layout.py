"""Where each part of a frame lies."""

from collections.abc import Callable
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


def lay_out(size: Size, tiles: int, words: bool, filled: Callable[[Size], Size]) -> Layout:
    """`filled` tells how much of a size the main view fills. The rest goes to the other parts."""
    page = Box(0, 0, *size).inset(MARGIN * min(size))
    gap, shape = round(GAP * min(size)), size[0] / size[1]
    if not tiles and not words:
        return Layout(centred(filled(page.size), page), (), None)
    arrange = _wide if shape >= WIDE else _upright if shape < UPRIGHT else _square
    main, for_tiles, for_words = arrange(page, gap, bool(tiles), words, filled)
    return Layout(main, _shared(for_tiles, tiles, gap), for_words if words else None)


def _wide(
    page: Box, gap: int, tiles: bool, words: bool, filled: Callable[[Size], Size]
) -> tuple[Box, Box, Box]:
    """The main view on the left, and tiles over words on the right."""
    size = filled((min(round(0.56 * page.width), page.height), page.height))
    left, right = beside(page, (size[0] + gap / 2) / page.width, gap)
    main = centred(size, left)
    if tiles and words:
        return main, *stacked(right, 0.52, gap)
    return main, right._replace(y=main.y, height=main.height), right


def _upright(
    page: Box, gap: int, tiles: bool, words: bool, filled: Callable[[Size], Size]
) -> tuple[Box, Box, Box]:
    """Words in the middle, where a phone's buttons do not cover them."""
    share = 0.55 if tiles and words else 0.64
    size = filled((page.width, min(round(share * page.height), round(1.15 * page.width))))
    upper, lower = stacked(page, (size[1] + gap / 2) / page.height, gap)
    main = centred(size, upper)
    for_words, for_tiles = stacked(lower, 0.43, gap) if tiles and words else (lower, lower)
    return main, for_tiles._replace(x=main.x, width=main.width), for_words


def _square(
    page: Box, gap: int, tiles: bool, words: bool, filled: Callable[[Size], Size]
) -> tuple[Box, Box, Box]:
    """The views side by side, over the words."""
    upper, lower = stacked(page, 0.68, gap)
    size = filled((round(0.64 * page.width) if tiles else page.width, upper.height))
    row = centred((page.width, size[1]), upper if words else page)
    if not tiles:
        return centred(size, row), row, lower
    left, right = beside(row, (size[0] + gap / 2) / page.width, gap)
    return centred(size, left), right, lower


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
    """Split the longer side until there are enough. In a squat box the first is the largest."""
    if count <= 1:
        return (box,) * count
    share = count // 2 / count if max(box.size) > 1.75 * min(box.size) else 0.5
    first, second = (beside if box.width >= box.height else stacked)(box, share, gap)
    return _shared(first, count // 2, gap) + _shared(second, count - count // 2, gap)
