"""A crop as a window with handles on its corners and sides."""

import numpy as np

from core.media.picture import Size
from core.project.assets import Crop
from core.tract.curves import Points
from studio.canvas.overlay import Handle, Overlay

_SMALLEST = 16
_GRIPS = {f"{x} {y}": (x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)}


def crop_corners(crop: Crop | None, size: Size) -> Points:
    """The outer corners of its first and last pixels."""
    crop = crop or Crop(0, 0, *size)
    return np.array([(crop.x, crop.y), (crop.x + crop.width, crop.y + crop.height)]) - 0.5


def crop_overlay(corners: Points) -> Overlay:
    low, high = np.sort(corners, axis=0)
    handles = (Handle(name, low + (high - low) * at, form="square") for name, at in _GRIPS.items())
    return Overlay(tuple(handles), window=corners)


def dragged_corners(corners: Points, grip: str, to: Points) -> Points:
    low, high = np.sort(corners, axis=0)
    at = np.array(_GRIPS[grip])
    return np.array(
        [
            np.where(at == 0, np.minimum(to, high - _SMALLEST), low),
            np.where(at == 1, np.maximum(to, low + _SMALLEST), high),
        ]
    )


def crop_within(corners: Points, size: Size) -> Crop | None:
    """None for the whole picture."""
    low, high = np.clip(np.round(np.sort(corners, axis=0) + 0.5), 0, size).astype(int)
    crop = Crop(*low.tolist(), *(high - low).tolist())
    return None if crop == Crop(0, 0, *size) else crop
