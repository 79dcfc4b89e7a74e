"""Close the small gap that the detector leaves between tissues that touch.

Its maps share each cell, so two marks in one place push each other apart. Where the picture is
fine enough to show a narrow airway, the pixels between the marks say whether there is one.
"""

import cv2
import numpy as np
from cv2.typing import MatLike

from core.tract.curves import Points, nearest
from core.tract.marks import CHAIN_INDICES, INDEX

COARSEST_MOUTH = 60  # pixels
NARROW, INTO_TISSUE = 0.045, 0.015  # mouth lengths
SAME_COLOUR = 25
UPPER_TONGUE = CHAIN_INDICES["tongue"][:12]
LIPS = [INDEX["upper_lip"], INDEX["lower_lip"]]


def with_contacts(places: Points, colours: MatLike, mouth: float) -> Points:
    """One frame's marks, with touching lips together and a touching tongue on the palate."""
    if mouth < COARSEST_MOUTH:
        return places
    closed, tongue = places.copy(), places[UPPER_TONGUE]
    roof = nearest(tongue, places[CHAIN_INDICES["palate"]])[0]
    gaps = np.linalg.norm(roof - tongue, axis=1)
    widest = 1 + int(gaps[1:9].argmax())
    if gaps[widest] < NARROW * mouth:  # the tongue fills the mouth, so no pixel is surely air
        return places
    air = np.median(_along(colours, tongue[widest], roof[widest])[5:-5], axis=0)

    def touch(a: Points, b: Points) -> bool:
        if not 0 < (gap := float(np.linalg.norm(b - a))) < NARROW * mouth:
            return False
        beyond = (b - a) * INTO_TISSUE * mouth / gap
        unlike = np.linalg.norm(_along(colours, a - beyond, b + beyond) - air, axis=1)
        return bool(unlike.min() > max(SAME_COLOUR, 0.6 * unlike[[0, -1]].min()))

    for mark, low, high in zip(UPPER_TONGUE, tongue, roof, strict=True):
        if touch(low, high):
            closed[mark] = high
    if touch(*places[LIPS]):
        closed[LIPS] = places[LIPS].mean(axis=0)
    return closed


def _along(colours: MatLike, start: Points, end: Points) -> Points:
    line = np.linspace(start, end, 16, dtype=np.float32)[None]
    sampled = cv2.remap(colours, line, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return sampled[0].astype(float)
