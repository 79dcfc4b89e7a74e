"""An area of a picture that a person marked. It is kept as paths, so it holds at any scale."""

import math
from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from core.media.box import Box
from core.rigging.masks import Mask
from core.tract.curves import Points
from core.tract.mapping import Affine

Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]
PixelPoint = tuple[Pixels, Pixels]
Path = Annotated[tuple[PixelPoint, ...], Meta(min_length=1)]
Length = Annotated[float, Meta(gt=0, le=4000)]

_SHIFT = 4  # OpenCV draws at sixteenths of a pixel
_WIDEST = 32767  # OpenCV's widest line


def as_path(points: ArrayLike) -> Path:
    return tuple((x, y) for x, y in np.round(np.asarray(points, float), 2).tolist())


@dataclass(frozen=True)
class Selection:
    """All within `radius` of the paths and, if `filled`, all that they enclose.

    A path inside another is a hole.
    """

    paths: Annotated[tuple[Path, ...], Meta(min_length=1)]
    radius: Length = 0.5
    filled: bool = True

    @classmethod
    def of_stroke(cls, points: Points, radius: float) -> "Selection":
        path = cv2.approxPolyDP(points.astype(np.float32), 0.3, closed=False)
        return cls((as_path(path.reshape(-1, 2)),), round(radius, 2), filled=False)

    @classmethod
    def of_mask(cls, mask: Mask) -> "Selection | None":
        """The selection of exactly the mask's pixels, or None if it has none."""
        contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        return cls(tuple(as_path(each[:, 0]) for each in contours)) if contours else None

    def moved(self, place: Affine) -> "Selection":
        paths = tuple(as_path(place(np.array(path))) for path in self.paths)
        return Selection(paths, self.radius * place.scale, self.filled)

    def box(self, margin: float = 0) -> Box:
        points, reach = np.vstack(self.paths), math.ceil(self.radius + margin) + 1
        return Box.between(*(points.min(axis=0) - reach), *(points.max(axis=0) + reach + 1))

    def mask(self, box: Box, soft: bool = False) -> Mask:
        """The selection within a box of the picture. If `soft`, its edge is anti-aliased."""
        mask = np.zeros(box.size[::-1], np.uint8)
        paths = [
            np.round((np.array(path + path[-1:]) - box[:2]) * 2**_SHIFT).astype(np.int32)
            for path in self.paths
        ]
        if self.filled:
            cv2.fillPoly(mask, paths, 255, cv2.LINE_8, _SHIFT)
        width = int(np.clip(round(2 * self.radius), 1, _WIDEST))
        cv2.polylines(mask, paths, self.filled, 255, width, cv2.LINE_8, _SHIFT)
        return cv2.GaussianBlur(mask, (3, 3), 0.7) if soft else mask
