"""Close the small gap that the detector leaves between tissues that touch.

Its heatmaps compete for each cell, so two points in one place push each other apart. Where the
picture is fine enough to show a narrow airway, the pixels between the points say whether there is
one.
"""

import cv2
import numpy as np
from cv2.typing import MatLike

from core.tract.curves import Points, nearest
from core.tract.detector_points import CONTOUR_INDICES, POINT_INDEX

MIN_MOUTH_LENGTH = 60  # pixels; a smaller mouth cannot show a narrow airway
NARROW, INTO_TISSUE = 0.045, 0.015  # mouth lengths
SAME_COLOUR = 25
UPPER_TONGUE = CONTOUR_INDICES["tongue"][:12]
LIPS = [POINT_INDEX["upper_lip"], POINT_INDEX["lower_lip"]]


def close_contacts(positions: Points, colours: MatLike, mouth_length: float) -> Points:
    """One frame's points, with touching lips together and a touching tongue on the palate."""
    if mouth_length < MIN_MOUTH_LENGTH:
        return positions
    closed, tongue = positions.copy(), positions[UPPER_TONGUE]
    roof = nearest(tongue, positions[CONTOUR_INDICES["palate"]])[0]
    gaps = np.linalg.norm(roof - tongue, axis=1)
    widest = 1 + int(gaps[1:9].argmax())
    if (
        gaps[widest] < NARROW * mouth_length
    ):  # the tongue fills the mouth, so no pixel is surely air
        return positions
    air = np.median(_sample_line(colours, tongue[widest], roof[widest])[5:-5], axis=0)

    def touch(a: Points, b: Points) -> bool:
        if not 0 < (gap := float(np.linalg.norm(b - a))) < NARROW * mouth_length:
            return False
        beyond = (b - a) * INTO_TISSUE * mouth_length / gap
        difference = np.linalg.norm(_sample_line(colours, a - beyond, b + beyond) - air, axis=1)
        return bool(difference.min() > max(SAME_COLOUR, 0.6 * difference[[0, -1]].min()))

    for index, low, high in zip(UPPER_TONGUE, tongue, roof, strict=True):
        if touch(low, high):
            closed[index] = high
    if touch(*positions[LIPS]):
        closed[LIPS] = positions[LIPS].mean(axis=0)
    return closed


def _sample_line(colours: MatLike, start: Points, end: Points) -> Points:
    line = np.linspace(start, end, 16, dtype=np.float32)[None]
    sampled = cv2.remap(colours, line, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return sampled[0].astype(float)
