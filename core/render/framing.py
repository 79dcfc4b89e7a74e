"""Which part of a style's picture a frame shows, and how large."""

import numpy as np

from core.media.picture import Size
from core.rigging.tracing import Tracing
from core.tract.anatomy import box_corners, moving_bounds
from core.tract.mapping import Affine

_NOSE_TO_SPINE = np.array([(-46.0, -72.0), (112.0, 90.0)])  # millimetres
_WHOLE = 1.3  # a picture less than this much larger than the tract is shown whole


def frame_tract(tracing: Tracing, picture: Size, size: Size) -> Affine:
    """Return the map from the picture's pixels to those of a frame that the vocal tract fills."""
    low, high = moving_bounds(tracing.anatomy)
    nose = tracing.anatomy.points["nose_tip"]
    low = np.minimum(_NOSE_TO_SPINE[0], nose - (12, 25))
    high = np.maximum(_NOSE_TO_SPINE[1], high - (4, 16))
    pixels = tracing.place(box_corners(low, high)) + 0.5
    page, frame = np.array(picture, float), np.array(size, float)
    low, high = np.clip(pixels.min(axis=0), 0, page), np.clip(pixels.max(axis=0), 0, page)
    if (page < _WHOLE * (high - low)).all():
        low, high = np.zeros(2), page
    scale = float((frame / np.maximum(high - low, 1)).min())
    shown = frame / scale
    # Slide the view so that the picture fills as much of it as it can.
    corner = np.where(
        shown < page, np.clip((low + high - shown) / 2, 0, np.abs(page - shown)), (page - shown) / 2
    )
    return Affine.resizing(scale, tuple(np.round(corner * scale) / scale))
