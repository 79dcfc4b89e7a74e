"""From the network's chances to whole marks. A miss does less harm than lifting part of a head."""

import cv2
import numpy as np

from core.media.picture import Picture
from core.vision.lettering.leaders import ruled_leaders
from core.vision.lettering.network import DENSITY, Features, find_marks
from core.vision.parts.sheet import Mask, numbered, over, touching

_NEVER, LIKELY, _SURE = 0.02, 0.3, 0.9
_SURE_AREA = 1.5  # square millimetres of a mark that must be sure for all of it to be lifted
_LEAST_AREA = 25.0  # and of a whole drawing, for anything to be: about two letters
_SAME_INK = 45  # levels
_DOTS = np.ones((13, 13), np.uint8)  # how far an accent or a full stop stands from its letter
_FRINGE = np.ones((3, 3), np.uint8)


def whole_marks(colours: Picture) -> tuple[Features, Features]:
    """As `find_marks`, less what is doubtful and with what the sure marks imply."""
    touched, covered = find_marks(colours)
    kept = _sure(touched)
    if not kept.any():
        return np.zeros_like(touched), np.zeros_like(covered)
    kept |= touching(over(touched, LIKELY), cv2.dilate(kept, _DOTS) & over(touched, 0.6))
    ink = _own_ink(colours, touched, kept & over(covered, 0.6))
    # A mark in an ink of its own is that ink and no more, whatever lines it lies among.
    count, marks = numbered(kept)
    near_ink = cv2.dilate(ink, _FRINGE) > 0
    inked = 2 * np.bincount(marks[near_ink], minlength=count) > np.bincount(marks.ravel())
    chosen = cv2.dilate(kept & ~(255 * (inked[marks] & ~near_ink)).astype(np.uint8), _FRINGE) > 0
    implied = np.maximum(ruled_leaders(colours, touched, kept), (ink > 0) * np.float32(0.55))
    return np.maximum(touched * chosen, implied), np.maximum(covered * chosen, implied)


def _sure(touched: Features) -> Mask:
    count, marks = numbered(over(touched, LIKELY))
    areas = np.bincount(marks[touched > _SURE], minlength=count) / DENSITY**2
    kept = areas >= _SURE_AREA
    kept &= areas[kept].sum() >= _LEAST_AREA
    return (255 * kept).astype(np.uint8)[marks]


def _own_ink(colours: Picture, touched: Features, cores: Mask) -> Mask:
    """All that is joined to the marks in one of their colours, if the head is not drawn in it."""
    found, samples = np.zeros_like(cores), colours[cores > 0].astype(float)
    for _ in range(3):
        if len(samples) < 10 * DENSITY**2:
            break
        some = samples[:: len(samples) // 100 + 1]
        alike = np.abs(some[:, None] - some).max(axis=2) < _SAME_INK / 2
        colour = np.median(some[alike[alike.sum(axis=1).argmax()]], axis=0)
        samples = samples[np.abs(samples - colour).max(axis=1) > _SAME_INK]
        ink = cv2.inRange(colours, colour - _SAME_INK, colour + _SAME_INK)
        if np.mean(touched[ink > 0] < _NEVER) < 0.12:
            found |= touching(cv2.dilate(ink, _FRINGE), cores) & ink
    return found
