"""Simple shapes, and drawing them on a picture in the head's millimetres."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import ArrayLike, NDArray

from core.tract.curves import Points
from core.tract.mapping import Affine

_SHIFT = 3  # OpenCV draws at eighths of a pixel


@dataclass(frozen=True, eq=False)
class Canvas:
    """Colours are blue, green and red, or one grey, from 0 to 255."""

    pixels: MatLike
    place: Affine  # millimetres to pixels
    pen: float = 0.9  # the millimetres of a line of width 1

    def fill(self, outline: Points, colour: ArrayLike) -> None:
        cv2.fillPoly(self.pixels, [self._fixed(outline)], _scalar(colour), cv2.LINE_8, _SHIFT)

    def stroke(self, curve: Points, colour: ArrayLike, width: int = 1) -> None:
        thickness, curves = self._thickness(width), [self._fixed(curve)]
        cv2.polylines(self.pixels, curves, False, _scalar(colour), thickness, cv2.LINE_AA, _SHIFT)

    def dash(self, curve: Points, colour: ArrayLike, width: int = 1) -> None:
        for start in range(0, len(curve) - 1, 2):
            self.stroke(curve[start : start + 2], colour, width)

    def write(self, text: str, corner: Points, colour: ArrayLike, size: float, font: int) -> None:
        at, scale = self.place(corner).astype(int).tolist(), size * self.place.scale
        cv2.putText(self.pixels, text, at, font, scale, _scalar(colour), 1, cv2.LINE_AA)

    def _thickness(self, width: int) -> int:
        return max(1, round(width * self.pen * self.place.scale))

    def _fixed(self, points: Points) -> NDArray[np.int32]:
        return (self.place(points) * 2**_SHIFT).astype(np.int32)


def _scalar(colour: ArrayLike) -> list[float]:
    return [float(value) for value in np.ravel(colour)]


def oval(centre: ArrayLike, radii: ArrayLike, squareness: float = 1, turn: float = 0) -> Points:
    angles = np.linspace(0, 2 * np.pi, 33)
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    ring = np.sign(ring) * np.abs(ring) ** (1 / squareness) * radii
    cosine, sine = np.cos(turn), np.sin(turn)
    return np.add(centre, ring @ np.array([[cosine, sine], [-sine, cosine]]))


def box(low: ArrayLike, high: ArrayLike) -> Points:
    (left, top), (right, bottom) = np.asarray(low), np.asarray(high)
    return np.array(
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float
    )
