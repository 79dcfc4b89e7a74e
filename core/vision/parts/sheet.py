"""A picture addressed in the head's millimetres."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.tract.curves import Points
from core.tract.mapping import Affine

Mask = NDArray[Any]  # uint8: 0 or 255 for a region, and between for soft cover
_SHIFT = 4  # OpenCV draws at sixteenths of a pixel


@dataclass(frozen=True, eq=False)
class Grid:
    """A raster laid over the head."""

    size: tuple[int, int]
    place: Affine  # millimetres to pixels

    @classmethod
    def over(cls, low: Points, high: Points, density: float) -> "Grid":
        width, height = np.ceil((high - low) * density).astype(int)
        return cls((int(width), int(height)), Affine.zoom(density, -low * density))

    def blank(self) -> Mask:
        return np.zeros(self.size[::-1], np.uint8)

    def nodes(self) -> Points:
        """Every pixel's centre in millimetres, row by row."""
        return self.place.inverse()(
            np.indices(self.size[::-1])[::-1].reshape(2, -1).T.astype(float)
        )

    def polygon(self, outline: Points) -> Mask:
        mask = self.blank()
        cv2.fillPoly(mask, [self._fixed(outline)], 255, cv2.LINE_8, _SHIFT)
        return mask

    def stroke(self, curves: list[Points], width: float) -> Mask:
        mask, pixels = self.blank(), max(1, round(width * self.place.scale))
        cv2.polylines(
            mask, [self._fixed(c) for c in curves], False, 255, pixels, cv2.LINE_8, _SHIFT
        )
        return mask

    def grow(self, mask: Mask, reach: float) -> Mask:
        """The region widened by `reach` millimetres, or narrowed if that is negative."""
        radius = round(abs(reach) * self.place.scale)
        shape = cv2.MORPH_ELLIPSE if radius <= 6 else cv2.MORPH_RECT
        kernel = cv2.getStructuringElement(shape, (2 * radius + 1, 2 * radius + 1))
        return np.asarray((cv2.dilate if reach > 0 else cv2.erode)(mask, kernel), np.uint8)

    def spots(self, mask: Mask) -> Points:
        return self.place.inverse()(np.argwhere(mask)[:, ::-1].astype(float))

    def _fixed(self, points: Points) -> NDArray[np.int32]:
        return np.round(self.place(points) * 2**_SHIFT).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Sheet:
    pixels: NDArray[np.uint8]
    place: Affine  # millimetres to pixels

    @property
    def grid(self) -> Grid:
        return Grid((self.pixels.shape[1], self.pixels.shape[0]), self.place)

    def at(self, points: Points) -> NDArray[np.float64]:
        """The colours at points of shape (n, 2) or (m, n, 2)."""
        spots = self.place(points).astype(np.float32).reshape(-1, points.shape[-2], 2)
        found = cv2.remap(self.pixels, spots, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        return np.asarray(found, float).reshape(*points.shape[:-1], -1)

    def on(self, grid: Grid, flags: int = cv2.INTER_LINEAR) -> NDArray[np.uint8]:
        """The pixels resampled onto another raster."""
        back = grid.place.inverse().then(self.place).matrix
        flags |= cv2.WARP_INVERSE_MAP
        found = cv2.warpAffine(self.pixels, back, grid.size, None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(found, np.uint8)


def touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of `mask` that hold a seed."""
    count, pieces = cv2.connectedComponents(mask, connectivity=4)
    keep = np.zeros(count, np.uint8)
    keep[pieces[seeds > 0]] = 255
    keep[0] = 0
    return keep[pieces]


def through(picture: Picture, mask: Mask) -> Picture:
    """The picture where the mask is set, and clear elsewhere."""
    return cv2.multiply(picture, cv2.merge([mask] * 4), scale=1 / 255)


def blend(picture: Picture, other: Picture, mask: Mask) -> Picture:
    """The picture, with `other` in its place where the mask is set."""
    return cv2.add(through(picture, ~mask), through(other, mask))


def over(values: NDArray[Any], level: Any) -> Mask:
    return cv2.compare(values, level, cv2.CMP_GT)


def under(values: NDArray[Any], level: Any) -> Mask:
    return cv2.compare(values, level, cv2.CMP_LT)
