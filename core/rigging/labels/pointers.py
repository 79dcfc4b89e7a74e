"""Find the straight pointers that start at words, and that the network partly misses."""

from collections.abc import Iterator

import cv2
import numpy as np

from core.rigging.labels.letters import LIKELY, WIDEST_LINE
from core.rigging.labels.network import FeatureMap
from core.rigging.labels.pieces import InkedPage
from core.rigging.labels.strokes import Stroke, find_strokes, followed
from core.rigging.masks import Mask, connected_components

_LEAST_WORD = 10.0  # square millimetres of ink
ALONG_OUTLINE = 0.75  # a stroke with this share of its length on the outline is part of it
# Lengths are in millimetres.
POINTER_GAP, _POINTER_START = 5.0, 8.0  # from words to a faint pointer, and its least length
_RULED, _AIM = 20.0, 2.0  # the least length of an unseen pointer, and the most that it misses by


def distance_to_words(letters: Mask, density: float) -> FeatureMap:
    """In millimetres. A speck or a single small letter is no word."""
    words = connected_components(cv2.dilate(letters, np.ones((1, round(3 * density) | 1))))[1]
    is_word = np.bincount(words.ravel(), (letters > 0).ravel()) > _LEAST_WORD * density**2
    return np.asarray(cv2.distanceTransform(~(letters * is_word[words]), cv2.DIST_L2, 3) / density)


def _near_words(ink: Mask, apart: FeatureMap, density: float) -> Iterator[Stroke]:
    """The straight lines in the neighbourhood of words, each turned to lead away from them."""
    for stroke in find_strokes(ink * (apart < 5 * _POINTER_START), _POINTER_START * density):
        gaps = stroke.sample(apart, np.array([0, stroke.length]), np.zeros(1)).ravel()
        yield stroke if gaps[0] < gaps[1] else stroke.reversed()


def gap_behind(stroke: Stroke, apart: FeatureMap, reach: float = 1) -> float:
    """How near to words a stroke would come if it began up to `reach` pixels sooner."""
    return float(stroke.sample(apart, -np.arange(reach), np.zeros(1)).min())


def _run_on(stroke: Stroke, probability: FeatureMap, density: float) -> tuple[Stroke, float]:
    """The stroke carried on through the stretches that the network sees, and the share seen."""
    along = np.arange(np.hypot(*probability.shape))
    seen = stroke.sample(probability, along, np.arange(-1.0, 2)).max(axis=1) > LIKELY
    # A short stretch is only a line that crosses it.
    long = np.ones((round(WIDEST_LINE * density) | 1, 1))
    seen = cv2.morphologyEx(seen.view(np.uint8)[:, None], cv2.MORPH_OPEN, long).ravel() > 0
    on = np.flatnonzero(seen | (along <= stroke.length))
    end = on[np.append(np.diff(on) > _POINTER_START * density, True).argmax()]
    return stroke.between(0, end), float(seen[:end].mean())


def faint_pointers(ink: Mask, apart: FeatureMap, probability: FeatureMap, density: float) -> Mask:
    """The straight lines that start at words, and of which the network sees only a stretch."""
    found = np.zeros_like(ink)
    for start in _near_words(ink, apart, density):
        if gap_behind(start, apart) < POINTER_GAP:
            stroke, seen = _run_on(start, probability, density)
            if seen > 0.35:
                stroke.paint(found, 255)
    return found


def ruled_pointers(page: InkedPage, ink: Mask, apart: FeatureMap) -> Iterator[Stroke]:
    """The long straight lines in `ink` that aim at words and cross the head's outline."""
    density = page.density
    first = np.arange(_POINTER_START * density)
    for start in _near_words(ink, apart, density):
        if gap_behind(start, apart, _RULED * density) > POINTER_GAP:
            continue
        stroke = followed(start, page.picture, WIDEST_LINE * density)
        stroke, seen = _run_on(stroke, page.probability, density)
        # Unlike hatching, a pointer starts over a blank page.
        sides = np.outer((-1, 1), np.arange(1, 3 * density) + stroke.width / 2 + 1).ravel()
        if (
            stroke.length > _RULED * density
            and seen > 0.1
            and gap_behind(stroke, apart, len(first)) < _AIM
            and stroke.sample(ink, first, sides).mean() < 0.2 * 255
            and 0 < stroke.share_of(page.head.outline) < ALONG_OUTLINE / 2
        ):
            yield stroke.widened(ink, density)
