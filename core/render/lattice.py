"""Warp a picture by a flow that is computed on a coarse lattice."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.rigging.masks import Mask
from core.tract.curves import Points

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
        cells = np.indices((self.rows, self.columns))[::-1].reshape(2, -1).T
        return (cells + 0.5) * self.cell - 0.5 + (self.x, self.y)

    def field(self, moves: Points) -> FlowField:
        return moves.astype(np.float32).reshape(self.rows, self.columns, 2)

    def cells_in_use(self, picture: Picture) -> Mask:
        """Return a mask of the cells in or beside which the picture is not transparent."""
        size, shift = (self.columns * self.cell, self.rows * self.cell), (-self.x, -self.y)
        alpha = cv2.extractChannel(picture, 3)
        alpha = cv2.warpAffine(alpha, np.column_stack([np.eye(2), shift]), size)
        used = cv2.dilate(alpha, np.ones((2 * self.cell + 1,) * 2, np.uint8))
        return np.ascontiguousarray(used[self.cell // 2 :: self.cell, self.cell // 2 :: self.cell])

    def warp(self, picture: Picture, offsets: FlowField) -> Picture:
        """Return this box of the picture, with each pixel sampled at its offset."""
        return self._warp_cells(picture, offsets, 0, self.rows, 0, self.columns)

    def warp_strips(
        self, picture: Picture, offsets: FlowField, wanted: Mask
    ) -> Iterator[tuple[int, int, Picture]]:
        """As `warp`, but yield (x, y, picture) for only the strips that cover `wanted` cells."""
        step = max(1, _STRIP_HEIGHT // self.cell)
        bands = np.zeros((-(-self.rows // step), self.columns + 2), bool)
        bands[:, 1:-1] = np.maximum.reduceat(wanted, range(0, self.rows, step))
        runs = np.argwhere(bands[:, 1:] != bands[:, :-1]).reshape(-1, 4).tolist()
        for band, left, _, right in runs:
            top, bottom = band * step, min((band + 1) * step, self.rows)
            piece = self._warp_cells(picture, offsets, top, bottom, left, right)
            yield self.x + left * self.cell, self.y + top * self.cell, piece

    def _warp_cells(
        self, picture: Picture, offsets: FlowField, top: int, bottom: int, left: int, right: int
    ) -> Picture:
        # Interpolate from the rows above and below too, so that strips meet without a seam.
        first, cell = max(top - 1, 0), self.cell
        corner = np.array([self.x + left * cell, self.y + top * cell], np.float32)
        dense = cv2.resize(offsets[first : bottom + 1, left:right] + corner, None, fx=cell, fy=cell)
        return backward_warp(picture, dense[(top - first) * cell : (bottom - first) * cell])


def backward_warp(values: Picture, offsets: FlowField) -> Picture:
    """Return, at each position, the value that lies at that position plus its offset."""
    flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return cv2.remap(values, offsets, None, flags, None, cv2.BORDER_REPLICATE)


def invert_flow(flow: FlowField, iterations: int) -> FlowField:
    """Turn a forward flow into the offsets of a backward warp. Both are measured in cells."""
    offsets = -flow
    for _ in range(iterations):  # damped: a plain iteration oscillates where the part stretches
        offsets = cv2.addWeighted(offsets, 0.45, backward_warp(flow, offsets), -0.55, 0)
    return offsets
