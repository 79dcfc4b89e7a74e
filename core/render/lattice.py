"""Warp a picture by a flow that is computed on a coarse lattice."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture
from core.rigging.masks import Mask
from core.tract.curves import Points, as_points

FlowField = NDArray[Any]  # float32 (rows, columns, 2)
# pixels: shorter strips follow a part's shape more closely, but each costs a call
_STRIP_HEIGHT = 72


@dataclass(frozen=True)
class Lattice:
    """A box of pixels in square cells. Flow is computed at their centres and interpolated."""

    x: int
    y: int
    columns: int
    rows: int
    cell: int

    @classmethod
    def around(cls, pixels: Points, cell: float) -> "Lattice":
        size = max(2, round(cell))
        low = np.floor(pixels.min(axis=0)).astype(int) - size
        columns, rows = (pixels.max(axis=0) - low) // size + 2
        return cls(int(low[0]), int(low[1]), int(columns), int(rows), size)

    @property
    def corners(self) -> Points:
        return np.array([(0, 0), (self.columns, self.rows)]) * self.cell + (self.x, self.y)

    def nodes(self) -> Points:
        return as_points(self.complex_nodes())

    def complex_nodes(self) -> NDArray[np.complex64]:
        """The cells' centres, row by row, as x + iy."""
        steps = (np.arange(max(self.rows, self.columns), dtype=np.float32) + 0.5) * self.cell - 0.5
        across, down = steps[: self.columns] + self.x, steps[: self.rows, None] + self.y
        return np.asarray(across + 1j * down).ravel()

    def field(self, moves: NDArray[Any]) -> FlowField:
        return np.ascontiguousarray(moves, np.float32).reshape(self.rows, self.columns, 2)

    def cells_in_use(self, picture: Picture) -> Mask:
        """Return a mask of the cells in or beside which the picture is not transparent."""
        size, shift = (self.columns * self.cell, self.rows * self.cell), (-self.x, -self.y)
        alpha = cv2.extractChannel(picture, 3)
        alpha = cv2.warpAffine(alpha, np.column_stack([np.eye(2), shift]), size)
        used = cv2.dilate(alpha, np.ones((2 * self.cell + 1,) * 2, np.uint8))
        return np.ascontiguousarray(used[self.cell // 2 :: self.cell, self.cell // 2 :: self.cell])

    def cells_in_polygon(self, polygon: Points, margin: int) -> Mask:
        """Return a mask of the cells in a polygon, and of `margin` more round it."""
        cells = np.round((polygon - (self.x, self.y) + 0.5) / self.cell - 0.5).astype(np.int32)
        inside = cv2.fillPoly(np.zeros((self.rows, self.columns), np.uint8), [cells], 1)
        return cv2.dilate(inside, np.ones((2 * margin + 1,) * 2, np.uint8))

    def strips(self, wanted: Mask) -> Iterator[Box]:
        """Yield boxes of pixels, counted from the lattice's corner, that cover `wanted` cells."""
        step = max(1, _STRIP_HEIGHT // self.cell)
        bands = np.zeros((-(-self.rows // step), self.columns + 2), bool)
        bands[:, 1:-1] = np.maximum.reduceat(wanted, range(0, self.rows, step))
        runs = np.argwhere(bands[:, 1:] != bands[:, :-1]).reshape(-1, 4).tolist()
        for band, left, _, right in runs:
            cells = left, band * step, right - left, min(step, self.rows - band * step)
            yield Box(*(self.cell * count for count in cells))

    def warp(self, picture: Picture, offsets: FlowField) -> Picture:
        """Return the lattice's box of the picture, with each pixel sampled at its offset."""
        whole = Box(0, 0, self.columns * self.cell, self.rows * self.cell)
        return self.warp_box(picture, offsets, whole)

    def warp_box(
        self, picture: Picture, offsets: FlowField, box: Box, out: Picture | None = None
    ) -> Picture:
        """As `warp`, for one of `strips`."""
        cell = self.cell
        # Interpolate from the rows above and below too, so that strips meet without a seam.
        first = max(box.y // cell - 1, 0)
        cells = offsets[first : box.bottom // cell + 1, box.x // cell : box.right // cell]
        placed = cv2.add(cells, (self.x + box.x, self.y + box.y, 0, 0))
        dense = cv2.resize(placed, None, fx=cell, fy=cell)[box.y - first * cell :][: box.height]
        return backward_warp(picture, dense, out)


def backward_warp(values: Picture, offsets: FlowField, out: Picture | None = None) -> Picture:
    """Return, at each position, the value that lies at that position plus its offset."""
    flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return cv2.remap(values, offsets, None, flags, out, cv2.BORDER_REPLICATE)


def invert_flow(flow: FlowField, iterations: int, tolerance: float) -> FlowField:
    """Turn a forward flow into the offsets of a backward warp. Both are measured in cells.

    It stops early once no offset changes by `tolerance`.
    """
    offsets = -flow
    for _ in range(iterations):  # damped: a plain iteration oscillates where the part stretches
        before = offsets
        offsets = cv2.addWeighted(offsets, 0.45, backward_warp(flow, offsets), -0.55, 0)
        if cv2.norm(before, offsets, cv2.NORM_INF) < tolerance:
            break
    return offsets
