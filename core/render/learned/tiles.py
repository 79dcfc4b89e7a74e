"""Cut a picture into square tiles, so that any set of them can be worked on in one call.

Tiles are numbered row by row. The pixels of n tiles are an array of (n, side * side, ...).
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, Size
from core.tract.mapping import Affine

TileNumbers = NDArray[np.intp]
Values = NDArray[Any]


class Tiles:
    def __init__(self, size: Size, side: int) -> None:
        self.side, self._size = side, size
        self._columns, self._rows = (math.ceil(length / side) for length in size)
        self.count = self._rows * self._columns
        self._node_to_pixels = Affine.zoom(side, (-0.5, -0.5))
        nodes = np.indices((self._rows + 1, self._columns + 1), float)[::-1].reshape(2, -1)
        # (2, nodes): the x and y of the nodes, which are the points where tiles meet.
        self.nodes: Values = self._node_to_pixels(nodes.T).T.astype(np.float32, order="C")
        first = np.arange(nodes.shape[1]).reshape(self._rows + 1, -1)[:-1, :-1].reshape(-1, 1)
        self.corners = first + np.array([0, 1, self._columns + 1, self._columns + 2])
        along = (np.arange(side, dtype=np.float32) + 0.5) / side
        self._bilinear = np.kron(*[np.array([1 - along, along])] * 2)

    def at_nodes(self, values: Values, to_values: Affine) -> Values:
        """Sample a map at each node. `to_values` maps the picture's pixels to the map's."""
        matrix = self._node_to_pixels.then(to_values).matrix
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = self._columns + 1, self._rows + 1
        return cv2.warpAffine(values, matrix, size, None, flags, cv2.BORDER_REPLICATE).ravel()

    def sample(self, values: Values, positions: Values, tiles: TileNumbers) -> Values:
        """Sample `values` for each pixel of the tiles, between the (2, nodes) positions."""
        places = positions.take(self.corners.take(tiles, 0), 1) @ self._bilinear
        x, y = places.reshape(2, self.side, -1)  # OpenCV is quicker on long rows
        found = cv2.remap(values, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return found.reshape(*places.shape[1:], *values.shape[2:])

    def join(self, pixels: Values) -> Picture:
        """Return the picture that the pixels of all the tiles make."""
        grid = pixels.reshape(self._rows, self._columns, self.side, -1).swapaxes(1, 2)
        return grid.reshape(self._rows * self.side, -1, 4)[: self._size[1], : self._size[0]]


class MapPlacement:
    """Where the tiles lie on square maps of `cells` cells a side."""

    def __init__(self, tiles: Tiles, to_cells: Affine, cells: int) -> None:
        self._tiles = tiles
        self._positions = to_cells(tiles.nodes.T).T.astype(np.float32, order="C")
        corners = self._positions[:, tiles.corners].clip(0, cells - 1)
        low, high = np.floor(corners.min(axis=2)), np.ceil(corners.max(axis=2))
        self._window = np.ones((int((high - low).max()) + 1,) * 2, np.uint8)
        self._first_cell = (low[1] * cells + low[0]).astype(np.intp)

    def touching(self, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return a mask of the tiles whose samples may read any of these cells."""
        spread = cv2.dilate(cells.view(np.uint8), self._window, anchor=(0, 0))
        return spread.take(self._first_cell).view(bool)

    def sample(self, values: Values, tiles: TileNumbers) -> Values:
        return self._tiles.sample(values, self._positions, tiles)
