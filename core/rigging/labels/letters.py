"""Find the letters of labels, judging each mark of ink as a whole."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.rigging.labels.marks import Owners
from core.rigging.labels.network import FeatureMap
from core.rigging.masks import Mask, connected_components, connected_to, mask_above

POSSIBLE, LIKELY, PROBABLE, SURE, VERY_SURE, CERTAIN = 0.1, 0.35, 0.65, 0.8, 0.92, 0.96
_WORD = 0.45  # the least mean probability of a word
# Lengths are in millimetres.
WIDEST_LINE = 3.0
_SMALLEST_LETTER, _LARGEST_LETTER, _LARGEST_MARK = 1.2, 15.0, 45.0
_LONGEST_NUMBER = 8.0  # with the gap round it
_LEAST_AREA = 8.0  # nothing is lifted unless this many square millimetres are certain
_GROUND = 0.1  # the most that the ground round a letter varies, as a share of its contrast
_FAINTEST_CONTRAST = 60  # grey levels
_SAME_INK = 0.98  # the cosine between two colours
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def find_letters(
    page: Picture,
    ink: Mask,
    inks: NDArray[Any],
    probability: FeatureMap,
    head: Mask,
    density: float,
) -> tuple[Mask, Mask, Mask]:
    """The whole marks of labels, the letters among those, and the sure letters among those.

    `inks` is each pixel's difference from its background.
    """
    whole, letters = _free_marks(page, ink, probability, head, density)
    written_over = _words_on_lines(ink, probability, head | whole, density)
    each = connected_components(letters | written_over)[1]
    mean = means(each, probability)
    # A doubtful letter must be in an ink that other letters are in.
    colours = np.column_stack([means(each, inks[..., channel]) for channel in range(4)])
    area = np.bincount(each.ravel()) * (mean > VERY_SURE) / density**2
    usual = np.argsort(-area)[:200]
    alike = same_ink(colours[:, None], colours[usual]) @ area[usual]
    kept = ((mean > CERTAIN) & (area > _LEAST_AREA / 2)) | (alike > 0.1 * area[usual].sum())
    kept[0] = False
    letters, sure = (np.uint8(255) * which[each] for which in (kept, kept & (mean > SURE)))
    return (whole * (each == 0)) | letters, letters, sure


def same_ink(first: NDArray[Any], second: NDArray[Any]) -> Any:
    """Whether two differences from the background could be one colour at different strengths."""
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return (first.astype(float) * second).sum(axis=-1) >= _SAME_INK * lengths


def _free_marks(
    page: Picture, ink: Mask, probability: FeatureMap, head: Mask, density: float
) -> tuple[Mask, Mask]:
    """The marks of labels that touch nothing else, and those of them that cannot be dashes."""
    count, marks, stats, _ = cv2.connectedComponentsWithStats(ink)
    marks, side = np.asarray(marks, np.int32), stats[:, 2:4].max(axis=1) / density
    mean, sure = means(marks, probability), means(marks, probability > SURE)
    off_head = (means(marks, head > 0) < 0.7) | ((mean > SURE) & (side < _LARGEST_LETTER / 3))
    possible = off_head & (side < _LARGEST_LETTER) & (mean > POSSIBLE)
    likely = (possible & (mean > LIKELY)) | (off_head & (side < _LARGEST_MARK) & (sure > 0.25))
    likely[np.r_[marks[[0, -1]].ravel(), marks[:, [0, -1]].ravel()]] = False
    letters, canvas = np.zeros(count, bool), Box(0, 0, *size_of(ink))
    for mark in np.flatnonzero(likely & (side > _SMALLEST_LETTER)):
        area = Box(*stats[mark, :4]).inset(-density - 2).within(canvas).area
        letters[mark] = _is_letter(page[area], ink[area], marks[area] == mark, density)
    if np.count_nonzero(letters[marks] & (probability > CERTAIN)) < _LEAST_AREA * density**2:
        return np.zeros_like(ink), np.zeros_like(ink)
    # A letter of which the network is unsure is known by the sure letters in its word.
    gap = np.ones((round(2 * density) | 1, round(3 * density) | 1))
    words = cv2.dilate((letters | possible)[marks].view(np.uint8), gap)
    _, all_words, word_stats, _ = cv2.connectedComponentsWithStats(words)
    word_numbers = np.asarray(all_words, np.int32) * letters[marks]
    is_word = means(word_numbers, probability) > _WORD
    letters &= means(marks, is_word[word_numbers]) > 0
    # A short dash with no other near it is a tick or the number one.
    sizes = word_stats[:, 2:4].max(axis=1) / density
    is_short = means(marks, (sizes < _LONGEST_NUMBER)[all_words]) > 0
    letters |= likely & is_short & (side > 1.5 * _SMALLEST_LETTER) & (mean > _WORD)
    trusted = letters[marks].view(np.uint8)
    in_word = possible & (means(marks, connected_to(words, trusted) > 0) > 0)
    return np.uint8(255) * (letters | in_word | (likely & (mean > SURE)))[marks], trusted


def _words_on_lines(ink: Mask, probability: FeatureMap, taken: Mask, density: float) -> Mask:
    """Rows of letters of which the network is certain, though they touch hatching or lines."""
    sure = ink & mask_above(probability, SURE)
    rows = cv2.dilate(sure, np.ones((1, round(3 * density) | 1)))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(rows)
    words = np.asarray(numbers, np.int32) * (sure > 0)
    count = len(certain := means(words, probability > CERTAIN))
    width, height = stats[:count, 2:4].T / density
    area = np.bincount(words.ravel()) / density**2
    is_row = (width > 2 * height) & (height < _LARGEST_LETTER) & (area > 0.15 * width * height)
    is_row &= (height > 3 * _SMALLEST_LETTER) & (means(words, taken > 0) < 0.03)
    return np.uint8(255) * (is_row & (certain > 0.35) & (certain * area > 2 * _LEAST_AREA))[words]


def _is_letter(page: Picture, ink: Mask, own: NDArray[np.bool_], density: float) -> bool:
    """Whether a mark is no dash, patch or long line, and lies on an even ground, unlike shading."""
    hull = cv2.convexHull(np.argwhere(own).astype(np.int32))
    short, long = np.sort(cv2.minAreaRect(hull)[1]) + 1
    depth = cv2.distanceTransform(own.view(np.uint8), cv2.DIST_L2, 3).max() / density
    is_patch = depth > WIDEST_LINE / 2 and own.sum() > 0.85 * cv2.contourArea(hull)
    is_wiry = long > _LARGEST_LETTER * density and own.sum() < 0.15 * short * long
    thickness = np.clip(1.5 * own.sum() / long, _SMALLEST_LETTER * density, WIDEST_LINE * density)
    return not (short < thickness or is_patch or is_wiry) and stands_out(page, ink, own)


def stands_out(page: Picture, ink: Mask, own: NDArray[np.bool_], share: float = 0.5) -> bool:
    """Whether a mark is strong, and at least this share of the ground round it is even."""
    around = page[cv2.dilate(ink, _NEIGHBOURS) == 0].astype(float)
    if not len(around):
        return False
    ground = np.median(around, axis=0)
    uneven = np.quantile(np.abs(around - ground).max(axis=1), share)
    return bool(uneven < _GROUND * (np.abs(page[own] - ground).max() - _FAINTEST_CONTRAST))


def means(pieces: Owners, values: NDArray[np.generic]) -> NDArray[np.float64]:
    """The mean of the values in each numbered piece."""
    where, count = pieces > 0, pieces.max() + 1
    numbers = pieces[where]
    sums = np.bincount(numbers, values[where].astype(float), count)
    return sums / np.maximum(np.bincount(numbers, minlength=count), 1)
