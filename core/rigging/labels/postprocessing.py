"""Turn the network's probabilities into a mask of whole labels.

Lifting a piece of the head does more harm than missing a label. So only letters are trusted on the
network's word, and all else must lead from them or have the shape of an arrow.
"""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.rigging.labels.arrows import free_arrows
from core.rigging.labels.growth import grow_labels, without_specks
from core.rigging.labels.head_map import HeadMap
from core.rigging.labels.inpainting import background_of
from core.rigging.labels.letters import (
    CERTAIN,
    LIKELY,
    SURE,
    VERY_SURE,
    WIDEST_LINE,
    find_letters,
    means,
    same_ink,
)
from core.rigging.labels.marks import Marks, read_marks
from core.rigging.labels.network import FeatureMap
from core.rigging.labels.pieces import InkedPage, cores, disc
from core.rigging.labels.pointers import (
    ALONG_OUTLINE,
    POINTER_GAP,
    distance_to_words,
    faint_pointers,
    gap_behind,
    ruled_pointers,
)
from core.rigging.labels.strokes import Stroke, followed
from core.rigging.masks import (
    Mask,
    connected_components,
    connected_to,
    fill_from_nearest,
    mask_above,
    mask_below,
)
from core.rigging.matting import colour_difference

_FAINTEST_INK, _OTHER_INK = 24, 70  # grey levels
# Lengths are in millimetres.
_EDGE = 1.5  # of the picture, which the network takes for a ruled line
_SHORTEST_BORDER = 30.0
_ARROWHEAD = 4.0  # wide


def label_mask(page: Picture, probability: FeatureMap, head: HeadMap, density: float) -> Mask:
    """The mask of whole labels. `density` is in pixels per millimetre."""
    unlabelled = cv2.erode(mask_below(probability, SURE), np.ones((3, 3)))
    background = background_of(fill_from_nearest(page, unlabelled), density)
    contrast = colour_difference(page, background)
    inks = cv2.subtract(page, background, dtype=cv2.CV_16S)
    strongest = cv2.dilate(contrast, np.ones((5, 5)))
    ink: Mask = mask_above(contrast, np.maximum(strongest // 3, _FAINTEST_INK))
    whole, letters, surely = find_letters(page, ink, inks, probability, head.expected, density)
    lines, middles = np.zeros_like(ink), np.zeros_like(ink)
    inner = np.zeros_like(ink)
    inner[Box(0, 0, *size_of(ink)).inset(_EDGE * density).area] = 255
    inked = InkedPage(page, ink & inner, inks, probability, head, density)
    arrows = free_arrows(inked)
    if not letters.any():
        return arrows

    apart = distance_to_words(surely, density)
    faint = faint_pointers(ink & ~whole, apart, probability, density)
    probability = np.maximum(probability, cv2.dilate(faint, np.ones((3, 3))) / np.float32(255))
    # A pointer that crosses a line of the head, or runs beside one, has little contrast there.
    likely = (mask_above(probability, LIKELY) & ink) | faint
    likely |= mask_above(probability, SURE) & mask_above(contrast, _FAINTEST_INK)
    marks = _read_labels((likely & inner) | whole, page, ink, letters, head, density)
    strokes = _pointers(marks, page, inks, whole, ink & unlabelled & ~(whole | faint), probability)
    for stroke in strokes.values():
        stroke.paint(lines, 255)
        stroke.paint(middles, 255, -stroke.width / 3)

    # What else touches words or a pointer is theirs if it is in their ink, and the network is sure.
    rest = np.isin(marks.owners, [*marks.blocks, *strokes]) & (lines == 0)
    known = (middles | surely) & ink & mask_above(contrast, 0.7 * strongest)
    own = cv2.subtract(fill_from_nearest(page, known), background, dtype=cv2.CV_16S)
    rest[rest] = same_ink(inks[rest], own[rest]) | (letters[rest] > 0)
    pieces = connected_components(rest.view(np.uint8))[1]
    beside_line = cv2.dilate(lines, np.ones((round(_ARROWHEAD * density) | 1,) * 2))
    on_head = means(pieces, (head.expected > 0) & (beside_line == 0)) > 0.15
    sure = ((means(pieces, probability) > SURE) & ~on_head) | (means(pieces, whole > 0) > 0.5)
    each = connected_components(whole)[1]
    certain = whole & np.uint8(255) * (means(each, probability) > CERTAIN)[each]
    found = lines | surely | certain | arrows | np.uint8(255) * sure[pieces]
    for stroke in ruled_pointers(inked, ink & ~found, apart):
        stroke.paint(found, 255, 0.5)
        stroke.paint(middles, 255, -stroke.width / 3)
    found = without_specks(inked, found)
    grown = grow_labels(inked, found, found & whole)
    words = whole & cv2.dilate(surely, disc(6, density)) | certain
    grown &= ~(_head_lines(inked, grown, middles) & ~words)
    return grown & ~_page_border(grown, ink, density)


def _page_border(found: Mask, ink: Mask, density: float) -> Mask:
    """The marks that run far along the bounds of all that is drawn, as a frame does."""
    rim = np.full_like(ink, 255)
    rim[Box(*cv2.boundingRect(ink)).inset(2 * _EDGE * density).area] = 0
    side = round(_SHORTEST_BORDER * density)
    runs: list[Mask] = [cv2.erode(found & rim, np.ones(shape)) for shape in ((1, side), (side, 1))]
    return connected_to(cv2.dilate(found, np.ones((3, 3))), runs[0] | runs[1])


def _head_lines(page: InkedPage, found: Mask, middles: Mask) -> Mask:
    """All that is drawn in the ink of the head's outline, if the pointers are in another."""
    outline, pointers = (
        page.picture[cores(page, each) > 0] for each in (page.head.outline & ~found, middles)
    )
    if not len(outline) or not len(pointers):
        return np.zeros_like(found)
    ink = np.median(outline, axis=0)
    share = [np.mean(np.abs(each - ink).max(axis=1) < _OTHER_INK) for each in (outline, pointers)]
    if share[0] < 0.6 or share[1] > 0.25:
        return np.zeros_like(found)
    lines = np.uint8(255) * (np.abs(page.picture - ink).max(axis=2) < _OTHER_INK)
    own = np.abs(page.picture - np.median(pointers, axis=0)).max(axis=2) < _OTHER_INK
    return cv2.dilate(lines, np.ones((3, 3))) & ~(middles * ~(lines > 0)) & ~(np.uint8(255) * own)


def _read_labels(
    mask: Mask, page: Picture, ink: Mask, letters: Mask, head: HeadMap, density: float
) -> Marks:
    """The blocks that hold letters, and the strokes that are lines, each followed to its ends."""

    def is_outline(stroke: Stroke) -> bool:
        """Whether it runs along the outline, unless it starts at letters and clear of other ink."""
        beyond, across = -density * np.arange(1, 2, 0.25), density * np.arange(-2.5, 2.6, 0.25)
        return stroke.share_of(head.outline) > ALONG_OUTLINE and not any(
            gap_behind(way, apart) < POINTER_GAP and way.sample(drawing, beyond, across).max() < 128
            for way in (stroke, stroke.reversed())
        )

    drawing, apart = ink & ~letters, cv2.distanceTransform(~letters, cv2.DIST_L2, 3) / density
    marks = read_marks(mask, density)
    share = means(marks.owners, letters > 0)
    # A stem or a row of letters may have been taken for a stroke.
    stems = [n for n, each in marks.pointers().items() if share[n] > 0.6 and not each.has_head]
    strokes = {
        number: followed(stroke, page, WIDEST_LINE * density)
        for number, stroke in marks.strokes.items()
        if number not in stems and stroke.contrast(page) > _FAINTEST_INK and not is_outline(stroke)
    }
    blocks = [block for block in marks.blocks if share[block] > 0.15]
    return replace(marks, strokes=strokes, blocks=(*blocks, *stems))


def _pointers(
    marks: Marks,
    page: Picture,
    inks: NDArray[Any],
    whole: Mask,
    drawing: Mask,
    probability: FeatureMap,
) -> dict[int, Stroke]:
    """The strokes that lead from words in one ink, and the arrows that stand free."""
    found: dict[int, Stroke] = {}
    is_free, likelihood = means(marks.owners, whole > 0) > 0.6, means(marks.owners, probability)

    def has_ink_of(number: int, source: int) -> bool:
        own, other = (tuple(marks.pixels(n).T[::-1].astype(int)) for n in (number, source))
        strength = np.abs(inks[other]).sum(axis=1)
        colour = page[other][strength >= np.quantile(strength, 0.7)].mean(axis=0)
        change = inks[own].mean(axis=0)
        return bool(same_ink(change, colour - page[own].mean(axis=0) + change))

    def aims_at(stroke: Stroke, words: int) -> bool:
        along, across = stroke.axes @ (marks.pixels(words) - stroke.start).T / marks.letter
        return bool(((along < 0.3) & (np.abs(across) < 0.8)).any())

    def runs_on(stroke: Stroke) -> bool:
        """Whether the drawing goes on where the stroke starts, so that it is only passing by."""
        reach = 0.6 * marks.letter
        before, across = (
            -np.arange(1.0, reach + 1),
            np.arange(-1, 1.1, 0.5) * (stroke.width / 2 + 1),
        )
        return bool(np.mean(stroke.sample(drawing, before, across).max(axis=1) > 127) > 0.7)

    for number, (stroke, source, has_head) in marks.pointers().items():
        if source in found:
            is_label = likelihood[number] > (SURE if has_head else VERY_SURE)
            is_label = is_label and has_ink_of(number, source)
        elif source in marks.blocks:
            is_label = likelihood[number] > SURE or has_ink_of(number, source)
            is_label = is_label and aims_at(stroke, source) and not runs_on(stroke)
        else:
            is_label = has_head and is_free[number]
        if is_label:
            found[number] = marks.strokes[number]
    return found
