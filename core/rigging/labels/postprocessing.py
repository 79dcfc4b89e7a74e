"""Turn the network's probabilities into a mask of whole labels.

The rules are cautious: missing a label does less harm than removing part of the head.
"""

import cv2
import numpy as np

from core.media.picture import Picture
from core.rigging.labels.network import FeatureMap
from core.rigging.masks import Mask, connected_components, connected_to, mask_above
from core.rigging.metric_image import MetricGrid
from core.tract.anatomy import Anatomy

_UNLIKELY, _LIKELY, _SURE, _CERTAIN = 0.03, 0.35, 0.8, 0.96
_SURE_AREA = 1.5  # square millimetres of a component that must be sure for it to be kept
_AMPLE_SURE_AREA = 10.0  # a third of a larger component must be sure, up to this area
_LEAST_AREA = 12.0  # nothing is kept unless this much is certain: a letter or a dot
_ACCENT_AREA = 5.0  # square millimetres: the largest accent
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_SAME_INK = 40  # grey levels
# The points at which a head's own outline curls as tightly as a letter does.
_CURLED_POINTS = (
    "upper_lip",
    "lower_lip",
    "upper_teeth",
    "lower_teeth",
    "tongue_tip",
    "vocal_folds",
)


def label_mask(probability: FeatureMap, inked: Mask, density: float) -> Mask:
    """The mask of the connected components that are labels.

    `inked` comes from `find_label_inks`, and `density` is in pixels per millimetre.
    """
    near_ink = cv2.dilate(inked, _NEIGHBOURS) > 0
    probability = np.maximum(probability, inked / np.float32(255))
    count, components = connected_components(mask_above(probability, _LIKELY))
    sure, areas, in_ink = (
        np.bincount(components[which], minlength=count) / density**2
        for which in (probability > _SURE, components > 0, near_ink)
    )
    kept = sure >= np.clip(areas / 3, _SURE_AREA, _AMPLE_SURE_AREA)
    # A broad patch at the picture's edge is where the drawing was cut off.
    broad = cv2.erode(mask_above(probability, _LIKELY), np.ones((round(3 * density),) * 2)) > 0
    at_edge = np.isin(
        range(count), np.r_[components[[0, -1]].ravel(), components[:, [0, -1]].ravel()]
    )
    kept &= ~at_edge | (np.bincount(components[broad], minlength=count) < 0.2 * areas * density**2)
    if np.count_nonzero(kept[components] & (probability > _CERTAIN)) < _LEAST_AREA * density**2:
        return np.zeros_like(inked)
    # Accents and full stops are small, but stand close to a sure label.
    beside = (
        cv2.dilate(kept[components].view(np.uint8), np.ones((2 * round(2 * density) + 1,) * 2)) > 0
    )
    accents = components[beside & (probability > 0.5)]
    kept[accents] |= areas[accents] < _ACCENT_AREA
    # A label in its own ink keeps only that ink, not the lines that it lies among.
    own = near_ink | (probability > _SURE) | (in_ink < 0.6 * areas)[components]
    return np.uint8(255) * (kept[components] & own)


def remove_head_strokes(mask: Mask, inked: Mask, grid: MetricGrid, anatomy: Anatomy) -> Mask:
    """Remove the components that are probably part of the head.

    Those are in the head's ink and lie along a contour or on a tooth or a lip, or are a plain
    stroke inside the tongue, which is a crease or a muscle.
    """
    points = [np.array([anatomy.points[name]] * 2) for name in _CURLED_POINTS]
    contours = [anatomy.tongue, anatomy.palate, anatomy.velum, anatomy.wall]
    head = (grid.stroke(contours, 4) | grid.stroke(points, 8)) & cv2.erode(~inked, _NEIGHBOURS)
    tongue = grid.polygon(np.vstack([anatomy.tongue, anatomy.tongue[[-1, 0]] + (0, 15)]))
    count, components = connected_components(mask)
    kept = np.bincount(components[head > 0], minlength=count) < 0.8 * np.bincount(
        components.ravel()
    )
    for component in np.setdiff1d(components[tongue > 0], np.append(components[tongue == 0], 0)):
        width, length = sorted(
            cv2.minAreaRect(np.argwhere(components == component).astype(np.int32))[1]
        )
        kept[component] &= width > 2.5 * grid.place.scale or length < 9 * grid.place.scale
    return mask * kept[components]


def find_label_inks(
    colours: Picture, probability: FeatureMap, alpha: FeatureMap, density: float
) -> Mask:
    """The pixels connected to likely labels in a colour that the head itself does not use."""
    cores = mask_above(alpha, 0.6 * cv2.dilate(alpha, _NEIGHBOURS).clip(0.5))
    likely, found = cores & mask_above(probability, _LIKELY), np.zeros_like(cores)
    samples = colours[cv2.erode(likely, np.ones((2, 2))) > 0].astype(float)
    for _ in range(4):
        if len(samples) < _LEAST_AREA * density**2 / 2:
            break
        some = samples[:: len(samples) // 100 + 1]
        alike = np.abs(some[:, None] - some).max(axis=2) < _SAME_INK / 2
        colour = np.median(some[alike[alike.sum(axis=1).argmax()]], axis=0)
        samples = samples[np.abs(samples - colour).max(axis=1) > _SAME_INK]
        ink = cv2.inRange(colours, colour - _SAME_INK, colour + _SAME_INK)
        probabilities = probability[ink > 0]
        if np.mean(probabilities < _UNLIKELY) < 0.1 and probabilities.mean() > 0.45:
            found |= connected_to(cv2.dilate(ink, _NEIGHBOURS), likely & ink) & ink
    return found
