"""Smooth maps of the plane, from picture to head and from head to head."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points


@dataclass(frozen=True, eq=False)
class Affine:
    matrix: NDArray[np.float64]  # 2 x 3, as OpenCV takes it

    @classmethod
    def zoom(cls, scale: float, shift: tuple[float, float] | Points = (0, 0)) -> "Affine":
        return cls(np.array([[scale, 0, shift[0]], [0, scale, shift[1]]], float))

    @classmethod
    def resizing(cls, scale: float, corner: tuple[float, float] = (0, 0)) -> "Affine":
        """The map from a picture's pixels to those of its enlargement, cropped at `corner`."""
        return cls.zoom(scale, (0.5 - np.array(corner)) * scale - 0.5)

    @classmethod
    def stretching(cls, scales: Points) -> "Affine":
        """The map from a picture's pixels to those of a copy resized by `scales` in x and y."""
        return cls(np.column_stack([np.diag(scales), (scales - 1) / 2]))

    def __call__(self, points: Points) -> Points:
        return points @ self.matrix[:, :2].T + self.matrix[:, 2]

    def then(self, other: "Affine") -> "Affine":
        return Affine(other.matrix @ np.vstack([self.matrix, (0, 0, 1)]))

    def inverse(self) -> "Affine":
        return Affine(np.linalg.inv(np.vstack([self.matrix, (0, 0, 1)]))[:2])

    @cached_property
    def scale(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.matrix[:, :2]))))


class ThinPlateSpline:
    """The least bent map from `source` to `target`. With more `slack` it fits less exactly."""

    def __init__(self, source: Points, target: Points, slack: float = 1e-6) -> None:
        self._centre = source.mean(axis=0)
        self._size = max(float(np.abs(source - self._centre).max()), 1e-9)
        knots, count = (source - self._centre) / self._size, len(source)
        self._terms = np.vstack([-2 * knots.T, (knots * knots).sum(axis=1), np.ones(count)])
        system = np.zeros((count + 3, count + 3))
        system[:count] = self._basis(source)
        system[count:, :count] = system[:count, count:].T
        system += np.diag([slack] * count + [-1e-9] * 3)
        self._weights = np.linalg.solve(system, np.vstack([target, np.zeros((3, 2))]))

    def __call__(self, points: Points) -> Points:
        return self._basis(points) @ self._weights

    def _basis(self, points: Points) -> NDArray[np.float64]:
        scaled = (points - self._centre) / self._size
        # One product gives every squared distance, as |p|² - 2 p·k + |k|².
        ones = np.ones((len(scaled), 1))
        squared = (
            np.hstack([scaled, ones, (scaled * scaled).sum(axis=1, keepdims=True)]) @ self._terms
        )
        squared *= np.log(squared + 1e-12)
        return np.hstack([squared, scaled, ones])


def mean_value_map(points: Points, polygon: Points, values: Points) -> Points:
    """Spread the values at a polygon's corners over the points (Hormann and Floater 2006)."""
    closed, places = np.vstack([polygon, polygon[:1]]).astype(np.float32), points.astype(np.float32)
    x, y = (closed[:, axis, None] - np.ascontiguousarray(places[:, axis]) for axis in (0, 1))
    lengths = cv2.magnitude(x, y) + np.float32(1e-6)
    x /= lengths
    y /= lengths
    # The tangent of half of each side's angle is taken from the sum of its unit spokes, which
    # keeps its precision in float32 for a point beside the side.
    sums_x, sums_y = x[:-1] + x[1:], y[:-1] + y[1:]
    halves = (sums_x * y[1:] - sums_y * x[1:]) / (sums_x * sums_x + sums_y * sums_y + 1e-12)
    weights = halves.copy()
    weights[1:] += halves[:-1]
    weights[0] += halves[-1]
    weights /= lengths[:-1]
    totals = np.vstack([values.T, np.ones(len(values))]).astype(np.float32) @ weights
    return np.asarray(totals[:2] / totals[2], float).T
