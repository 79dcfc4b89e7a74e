"""Operations on masks: thresholds, connected components and blending."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture

# A uint8 array: 0 or 255 for a region, and in between for a soft edge. It is left untyped, since
# numpy's stubs take `&` of OpenCV's loosely typed results for booleans.
Mask: TypeAlias = Any


def connected_components(mask: Mask, connectivity: int = 8) -> tuple[int, NDArray[np.int32]]:
    """The number of components plus one, and each pixel's component, with 0 for none."""
    count, components = cv2.connectedComponents(mask, connectivity=connectivity)
    return count, np.asarray(components, np.int32)


def connected_to(mask: Mask, seeds: Mask) -> Mask:
    """The connected components of `mask` that hold a seed."""
    count, components = connected_components(mask, 4)
    keep = np.zeros(count, np.uint8)
    keep[components[seeds > 0]] = 255
    keep[0] = 0
    return keep[components]


def pixel_disc(radius: int) -> Mask:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def grow_by(values: Mask, pixels: int) -> Mask:
    return cv2.dilate(values, pixel_disc(pixels))


def mask_bounds(mask: Mask, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns in which the mask is set."""
    x, y, width, height = cv2.boundingRect(mask)
    margin *= width > 0
    return np.s_[max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin]


def apply_mask(picture: Picture, mask: Mask) -> Picture:
    """The picture where the mask is set, and transparent elsewhere."""
    return blend(np.zeros(picture.shape, np.uint8), picture, mask)


def blend(picture: Picture, other: Picture, mask: Mask) -> Picture:
    """The picture, with `other` in its place where the mask is set."""
    mixed = cv2.copyTo(other, mask, picture.copy())
    # Nearly all of any mask is wholly on or off, so only the rest is worked out.
    if (soft := cv2.findNonZero(cv2.inRange(mask, 1, 254))) is not None:
        pixels = tuple(soft.reshape(-1, 2).T[::-1])
        alpha = mask[pixels][:, None] / np.float32(255)
        mixed[pixels] = picture[pixels] * (1 - alpha) + other[pixels] * alpha + 0.5
    return mixed


def fill_from_nearest(picture: Picture, known: Mask) -> Picture:
    """Give each pixel the colour of the nearest `known` one."""
    if not known.any():
        return picture.copy()
    return picture.view(np.uint32)[known > 0][nearest_pixels(known)].view(np.uint8)


def nearest_pixels(mask: Mask) -> NDArray[np.int32]:
    """For each pixel, the nearest one of the mask, as an index among those in row order."""
    each = cv2.DIST_LABEL_PIXEL
    nearest = cv2.distanceTransformWithLabels(~mask, cv2.DIST_L2, 5, labelType=each)[1]
    return np.asarray(nearest, np.int32) - 1


def mask_above(values: NDArray[Any], level: Any) -> Mask:
    return cv2.compare(values, level, cv2.CMP_GT)


def mask_equal(values: NDArray[Any], level: Any) -> Mask:
    return cv2.compare(values, level, cv2.CMP_EQ)


def mask_below(values: NDArray[Any], level: Any) -> Mask:
    return cv2.compare(values, level, cv2.CMP_LT)
