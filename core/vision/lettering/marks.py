"""From the network's chances to whole marks. A miss does less harm than lifting part of a head."""

import cv2
import numpy as np

from core.media.picture import Picture
from core.tract.anatomy import Anatomy
from core.tract.curves import Points
from core.vision.lettering.leaders import ruled_leaders
from core.vision.lettering.network import DENSITY, Features
from core.vision.parts.sheet import Grid, Mask, Sheet, numbered, over, touching

_NEVER, LIKELY, _SURE = 0.02, 0.45, 0.9
_SURE_AREA = 1.5  # square millimetres of a mark that must be sure for all of it to be lifted
_CONVINCING = 10.0  # or half of it, up to this
_LEAST_AREA = 25.0  # and of a whole drawing, for anything to be: about two letters
_SAME_INK = 45  # levels
# Where a head's own line curls as tightly as a letter does.
_CURLS = (
    "upper_lip",
    "lower_lip",
    "upper_teeth",
    "lower_teeth",
    "tongue_tip",
    "tongue_root",
    "uvula",
    "vocal_folds",
)
_DOTS = np.ones((13, 13), np.uint8)  # how far an accent or a full stop stands from its letter
_FRINGE = np.ones((3, 3), np.uint8)


def whole_marks(
    colours: Picture, touched: Features, covered: Features, grid: Grid, anatomy: Anatomy
) -> tuple[Features, Features]:
    """The network's findings, less what is doubtful and with what the sure marks imply."""
    kept = _sure(touched)
    if not kept.any():
        return np.zeros_like(touched), np.zeros_like(covered)
    kept |= touching(over(touched, LIKELY), cv2.dilate(kept, _DOTS) & over(touched, 0.7))
    contours = [anatomy.tongue, anatomy.palate, anatomy.velum]
    ink = _own_ink(colours, touched, kept & over(covered, 0.6), grid, np.vstack(contours))
    spots = [np.array([anatomy.points[name]] * 2) for name in _CURLS]
    head = grid.stroke([*contours, anatomy.wall], 4) | grid.stroke(spots, 9)

    count, marks = numbered(kept)
    areas, near_ink = np.bincount(marks.ravel()), cv2.dilate(ink, _FRINGE) > 0
    # A mark in an ink of its own is that ink and no more, whatever lines it lies among.
    inked = np.bincount(marks[near_ink], minlength=count) > 0.5 * areas
    # One that lies all along a contour, or on a tooth or a lip, is part of the head.
    apart = np.bincount(marks[head > 0], minlength=count) < 0.75 * areas
    kept = kept * np.where(inked[marks], near_ink, apart[marks])
    if np.count_nonzero(kept[touched > _SURE]) < _LEAST_AREA * DENSITY**2:
        return np.zeros_like(touched), np.zeros_like(covered)
    chosen = cv2.dilate(kept, _FRINGE) > 0
    implied = (ink > 0) * np.float32(0.55)  # touched for certain, but covered only in part
    if areas[1:][inked[1:]].sum() < 0.7 * areas[1:].sum():
        implied = np.maximum(implied, ruled_leaders(colours, touched, kept, head))
    return np.maximum(touched * chosen, implied), np.maximum(covered * chosen, implied)


def _sure(touched: Features) -> Mask:
    count, marks = numbered(over(touched, LIKELY))
    areas = np.bincount(marks[touched > _SURE], minlength=count) / DENSITY**2
    # A small blot with a doubtful rim is more often marrow or a shadow than a letter.
    wholes = np.bincount(marks.ravel()) / DENSITY**2
    return (255 * (areas >= np.clip(0.5 * wholes, _SURE_AREA, _CONVINCING))).astype(np.uint8)[marks]


def _own_ink(
    colours: Picture, touched: Features, cores: Mask, grid: Grid, contours: Points
) -> Mask:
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
        along = np.mean(Sheet(grid.grow(ink, 1.5), grid.place).at(contours) > 0)
        if along < 0.4 and np.mean(touched[ink > 0] < _NEVER) < 0.12:
            found |= touching(cv2.dilate(ink, _FRINGE), cores) & ink
    return found
