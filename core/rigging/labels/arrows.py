"""Find arrows that have no words, by their shape."""

import cv2
import numpy as np

from core.rigging.labels.letters import PROBABLE
from core.rigging.labels.pieces import Flags, InkedPage, Pieces, cores, disc
from core.rigging.masks import Mask, fill_from_nearest, mask_below
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference

_LENGTHS = (6.0, 45.0)  # millimetres
_WIDEST_HEAD = 5.0


def free_arrows(page: InkedPage) -> Mask:
    """The arrows that touch nothing. The network often sees only the head of one with no words."""
    found, dark = np.zeros_like(page.ink), page.inks[..., :3].sum(axis=2) < 0
    # The gap between a dark arrow and a dark line is lighter than the background, and so is ink.
    for shade in (dark, ~dark):
        marks = Pieces(page.ink * shade, page.density)
        arrows = (marks.length > _LENGTHS[0]) & (marks.length < _LENGTHS[1])
        arrows &= marks.share(page.probability > PROBABLE) > 0
        for number, box in marks.each(arrows):
            arrows[number] = _is_arrow(marks.numbers[box] == number)
        found |= marks.paint(marks.standing_out(arrows, page))
    if not found.any():
        return found
    # The middle of a broad head is taken for its background, and so is missing from the ink.
    colour = fill_from_nearest(page.picture, cores(page, found))
    solid = mask_below(colour_difference(page.picture, colour), 3 * COLOUR_TOLERANCE)
    return found | (
        solid & cv2.morphologyEx(found, cv2.MORPH_CLOSE, disc(_WIDEST_HEAD, page.density))
    )


def _is_arrow(mark: Flags) -> bool:
    """Whether a mark is a slender, even shaft with a pointed head that stands out from it."""
    places = np.argwhere(mark).astype(np.float32)
    places -= places.mean(axis=0)
    along, across = np.linalg.eigh(places.T @ places)[1].T[::-1] @ places.T
    steps = np.round(along - along.min()).astype(int)
    # The spread of the pixels at each step, so that a head of two barbs counts as a wide one.
    counts = np.maximum(np.bincount(steps), 1)
    spread = np.bincount(steps, across**2) / counts - (np.bincount(steps, across) / counts) ** 2
    widths = np.sqrt(12 * spread.clip(0) + 1)
    widths = widths if widths.argmax() < len(widths) / 2 else widths[::-1]
    barbs, head = int(widths.argmax()), widths.max()
    shaft = widths[2 * barbs + 1 :]
    if len(shaft) < max(barbs, 4) or barbs < 0.4 * head or np.ptp(along) < 2 * np.ptp(across):
        return False
    thin, thick = np.quantile(shaft, (0.25, 0.95))
    return bool(thick < min(0.6 * head, 1.3 * thin + 1))
