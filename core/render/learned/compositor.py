"""Apply the networks' 256-pixel output at a picture's own size, so that its detail survives.

Much of a frame shows one layer alone. So tiles are grouped by the layers that have a share in them,
and only those are warped and blended. Blending is in whole numbers, with weights that sum to 255.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, compress, pairwise
from operator import iadd, ior
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, clamp_to_alpha, is_opaque, size_of
from core.networks.motion.priors import FIELD_SIZE
from core.render.learned.tiles import MapPlacement, TileNumbers, Tiles, Values
from core.rigging.network_square import SIDE
from core.tract.mapping import Affine

ChannelMaps = NDArray[Any]  # float32, with the channels first
_Colours = Callable[[TileNumbers], Values]
_TILES_PER_CELL = 1.5  # along a side of a field's cell; a field is taken as bilinear in each tile
_BATCH_PIXELS = 2**16  # worked on at a time, which is few enough to stay in the processor's cache


class Compositor:
    def __init__(self, picture: Picture, to_square: Affine, fills: ChannelMaps) -> None:
        """`to_square` maps the picture's pixels to the square's. `fills` are (n, 4) BGRA."""
        self._picture, self._opaque = picture, is_opaque(picture)
        self._fills = fills.astype(np.float32)
        self._to_pixels = (to_square.inverse().matrix[:, :2] * SIDE / 2).astype(np.float32)
        self._to_field = to_square.then(Affine.resizing(FIELD_SIZE / SIDE))
        side = math.ceil(1 / (self._to_field.scale * _TILES_PER_CELL))
        self._tiles = Tiles(size_of(picture), side)
        self._on_shares = MapPlacement(self._tiles, to_square, SIDE)
        self._on_light = MapPlacement(self._tiles, to_square.then(Affine.resizing(0.5)), SIDE // 2)

    def compose(self, fields: ChannelMaps, shares: ChannelMaps, light: ChannelMaps) -> Picture:
        """Do as `core.networks.motion.model.compose_frames` does, with colours from 0 to 255."""
        layers: list[_Colours] = [
            partial(self._tiles.sample, self._picture, self._positions(field)) for field in fields
        ]
        layers.append(partial(self._on_shares.sample, self._fill_colours(shares[len(fields) :])))
        # Running totals keep their order when they are rounded and interpolated, so the weights
        # between them are never negative and always sum to 255.
        totals = [cv2.convertScaleAbs(t, alpha=255) for t in accumulate(shares[: len(fields)])]
        shown = [self._on_shares.touching(weight > 0) for weight in _weights_between(totals)]
        lit = self._on_light.touching(np.abs(light[0]) >= 0.5)
        all_totals = cv2.merge(totals)
        pixels = np.empty((self._tiles.count, self._tiles.side**2, 4), np.uint8)
        for (*has_share, has_light), tiles in self._batches([*shown, lit]):
            colours = [layer(tiles) for layer in compress(layers, has_share)]
            if len(colours) > 1:
                weights = _weights_between(cv2.split(self._on_shares.sample(all_totals, tiles)))
                colours = [_blend(colours, compress(weights, has_share))]
            if has_light:
                colours = [_lighten(colours[0], self._on_light.sample(light[0], tiles))]
            pixels[tiles] = colours[0] if self._opaque else clamp_to_alpha(colours[0])
        return self._tiles.join(pixels)

    def _positions(self, field: ChannelMaps) -> Values:
        """Return where in the picture each node of the tiles takes its colour."""
        offsets = np.array([self._tiles.at_nodes(part, self._to_field) for part in field])
        return self._tiles.nodes + self._to_pixels @ offsets

    def _fill_colours(self, shares: ChannelMaps) -> Picture:
        """Return the mean of the fill colours, weighted by their shares, in each cell."""
        weights = shares.reshape(len(shares), -1) + np.float32(1e-6)
        weights /= weights.sum(axis=0)
        return cv2.convertScaleAbs(weights.T @ self._fills).reshape(SIDE, SIDE, 4)

    def _batches(self, masks: list[Values]) -> Iterator[tuple[list[bool], TileNumbers]]:
        """Yield batches of tiles that lie in the same masks, and which masks those are."""
        kinds = reduce(ior, (mask * np.uint8(1 << bit) for bit, mask in enumerate(masks)))
        step = max(1, _BATCH_PIXELS // self._tiles.side**2)
        for kind in np.flatnonzero(np.bincount(kinds)):
            tiles = np.flatnonzero(kinds == kind)
            within = [bool(mask[tiles[0]]) for mask in masks]
            for first in range(0, len(tiles), step):
                yield within, tiles[first : first + step]


def _weights_between(totals: Sequence[Values]) -> list[Values]:
    """Turn the layers' running totals into their weights, followed by that of the fill."""
    return [totals[0], *(after - before for before, after in pairwise(totals)), ~totals[-1]]


def _blend(colours: list[Values], weights: Iterable[Values]) -> Values:
    products = (
        cv2.multiply(colour, cv2.merge([weight] * 4), dtype=cv2.CV_16U)
        for colour, weight in zip(colours, weights, strict=True)
    )
    return cv2.convertScaleAbs(reduce(iadd, products), alpha=1 / 255)


def _lighten(colours: Values, light: Values) -> Values:
    """Add `light` to the three colours, and leave alpha as it is."""
    lighter, darker = (cv2.convertScaleAbs(part(light, 0)) for part in (np.maximum, np.minimum))
    none = np.zeros_like(lighter)
    colours = cv2.add(colours, cv2.merge([lighter, lighter, lighter, none]))
    return cv2.subtract(colours, cv2.merge([darker, darker, darker, none]))
