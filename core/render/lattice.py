"""Warp a picture by a motion that is worked out on a coarse lattice."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.tract.curves import Points
from core.vision.parts.sheet import Mask

Field = NDArray[Any]  # float32 (rows, columns, 2)
_BAND = 72  # pixels: lower strips follow a part's shape more closely, but each costs a call


@dataclass(frozen=True)
class Lattice:
    """A box of pixels in square cells. Motion is worked out at their centres and spread between."""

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

    def field(self, moves: Points) -> Field:
        return moves.astype(np.float32).reshape(self.rows, self.columns, 2)

    def cells_in_use(self, picture: Picture) -> Mask:
        """The cells in or beside which the picture is not clear."""
        size, shift = (self.columns * self.cell, self.rows * self.cell), (-self.x, -self.y)
        alpha = cv2.extractChannel(picture, 3)
        alpha = cv2.warpAffine(alpha, np.column_stack([np.eye(2), shift]), size)
        used = cv2.dilate(alpha, np.ones((2 * self.cell + 1,) * 2, np.uint8))
        return np.ascontiguousarray(used[self.cell // 2 :: self.cell, self.cell // 2 :: self.cell])

    def pull(self, picture: Picture, reach: Field) -> Picture:
        """This box of the picture, with each pixel taken from `reach` away."""
        return self._piece(picture, reach, 0, self.rows, 0, self.columns)

    def pull_pieces(
        self, picture: Picture, reach: Field, wanted: Mask
    ) -> Iterator[tuple[int, int, Picture]]:
        """As `pull`, but only boxes that cover the `wanted` cells, each after its x and y."""
        step = max(1, _BAND // self.cell)
        bands = np.zeros((-(-self.rows // step), self.columns + 2), bool)
        bands[:, 1:-1] = np.maximum.reduceat(wanted, range(0, self.rows, step))
        runs = np.argwhere(bands[:, 1:] != bands[:, :-1]).reshape(-1, 4).tolist()
        for band, left, _, right in runs:
            top, bottom = band * step, min((band + 1) * step, self.rows)
            piece = self._piece(picture, reach, top, bottom, left, right)
            yield self.x + left * self.cell, self.y + top * self.cell, piece

    def _piece(
        self, picture: Picture, reach: Field, top: int, bottom: int, left: int, right: int
    ) -> Picture:
        # The rows above and below are spread too, so that one piece runs on into the next.
        first, cell = max(top - 1, 0), self.cell
        corner = np.array([self.x + left * cell, self.y + top * cell], np.float32)
        dense = cv2.resize(reach[first : bottom + 1, left:right] + corner, None, fx=cell, fy=cell)
        return fetched(picture, dense[(top - first) * cell : (bottom - first) * cell])


def fetched(values: Picture, reach: Field) -> Picture:
    """At each place, the value that lies `reach` away from it."""
    flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return cv2.remap(values, reach, None, flags, None, cv2.BORDER_REPLICATE)


def undone(push: Field, rounds: int) -> Field:
    """For each node, the way to the spot that `push` brings onto it; both count cells."""
    reach = -push
    for _ in range(rounds):  # damped, since a plain iteration swings where the part is stretched
        reach = cv2.addWeighted(reach, 0.45, fetched(push, reach), -0.55, 0)
    return reach
