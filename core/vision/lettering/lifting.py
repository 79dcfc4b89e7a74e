"""Split a flat drawing into the head and the labels on top of it."""

from collections.abc import Mapping
from functools import lru_cache

import cv2
import numpy as np

from core.media.picture import Picture, Size, flatten, resize, size_of
from core.tract.keypoints import Facing
from core.vision.lettering.healing import healed
from core.vision.lettering.marks import LIKELY, whole_marks
from core.vision.lettering.network import DENSITY, Features
from core.vision.parts.air import cover, unmixed
from core.vision.parts.sheet import Mask, over


def lift_lettering(picture: Picture, density: float, facing: Facing) -> Mapping[str, Picture]:
    """The layers `head` and `labels`, or none if nothing is written on the picture."""
    return _lifted(picture.tobytes(), size_of(picture), density, facing)


@lru_cache(2)  # by content, since each drag of a point makes a new style of the same picture
def _lifted(pixels: bytes, size: Size, density: float, facing: Facing) -> Mapping[str, Picture]:
    picture = np.frombuffer(pixels, np.uint8).reshape(*size[::-1], 4)
    touched, covered = _marks(picture, DENSITY / density, facing)
    if not touched.any():
        return {}
    touched, covered = (cv2.resize(values, size) for values in (touched, covered))
    marked = over(touched, 0.8 * LIKELY)
    # A label's soft edge, and the ringing of a JPEG, reach a little further.
    fringe = 2 * max(1, round(0.25 * density)) + 1
    hidden: Mask = cv2.dilate(
        marked, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (fringe, fringe))
    )
    head = healed(picture, hidden, density)
    # Where a label crosses a line of its own colour, only the network can say which is which.
    share = (cover(picture, head, 1) | over(covered, 0.6)) & hidden
    return {"head": head, "labels": unmixed(picture, head, share, hidden)}


def _marks(picture: Picture, scale: float, facing: Facing) -> tuple[Features, Features]:
    """The network knows heads at one scale, facing left, on a white page."""
    width, height = (max(1, round(side * scale)) for side in size_of(picture))
    way = 1 if facing == "left" else -1
    colours = np.ascontiguousarray(flatten(resize(picture, (width, height)))[:, ::way, :3])
    touched, covered = whole_marks(colours)
    return touched[:, ::way], covered[:, ::way]
