"""A crop rectangle with handles on its corners and sides."""

import numpy as np

from core.lesson.assets import CropBox
from core.media.picture import Size
from core.tract.curves import Points
from studio.canvas.overlay import Handle, Overlay

_MIN_SIDE = 16
_HANDLES = {f"{x} {y}": (x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)}


def crop_corners(crop: CropBox | None, size: Size) -> Points:
    """Return the crop's top left and bottom right corners, on the outer edges of its pixels."""
    crop = crop or CropBox(0, 0, *size)
    return np.array([(crop.x, crop.y), (crop.x + crop.width, crop.y + crop.height)]) - 0.5


def crop_overlay(corners: Points) -> Overlay:
    low, high = np.sort(corners, axis=0)
    handles = (
        Handle(name, low + (high - low) * anchor, shape="square")
        for name, anchor in _HANDLES.items()
    )
    return Overlay(tuple(handles), crop=corners)


def drag_corners(corners: Points, handle: str, target: Points) -> Points:
    low, high = np.sort(corners, axis=0)
    anchor = np.array(_HANDLES[handle])
    return np.array(
        [
            np.where(anchor == 0, np.minimum(target, high - _MIN_SIDE), low),
            np.where(anchor == 1, np.maximum(target, low + _MIN_SIDE), high),
        ]
    )


def corners_to_crop(corners: Points, size: Size) -> CropBox | None:
    """Return the crop between the corners, clipped to the picture, or None if it keeps all of
    it."""
    low, high = np.clip(np.round(np.sort(corners, axis=0) + 0.5), 0, size).astype(int)
    crop = CropBox(*low.tolist(), *(high - low).tolist())
    return None if crop == CropBox(0, 0, *size) else crop
