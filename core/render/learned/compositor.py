"""Apply the networks' 256-pixel output at a picture's own size, so that its detail survives."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, clamp_to_alpha, is_opaque, size_of
from core.render.lattice import backward_warp
from core.rigging.network_square import SIDE
from core.tract.mapping import Affine

ChannelMaps = NDArray[Any]  # float32, with the channels first


class Compositor:
    def __init__(self, picture: Picture, to_square: Affine, fills: ChannelMaps) -> None:
        """`to_square` maps the picture's pixels to the square's. `fills` are (n, 4) BGRA."""
        self._picture, self._to_square, self._fills = picture, to_square, fills
        self._size, self._opaque = size_of(picture), is_opaque(picture)
        self._to_pixels = to_square.inverse().matrix[:, :2] * SIDE / 2

    def compose(self, fields: ChannelMaps, shares: ChannelMaps, light: ChannelMaps) -> Picture:
        """Do as `core.networks.motion.model.compose_frames` does, with colours from 0 to 255."""
        fill_shares = shares[len(fields) :]
        total = fill_shares.sum(axis=0)
        colours = np.tensordot(fill_shares + 1e-6, self._fills, (0, 0))
        colours /= total[..., None] + len(fill_shares) * 1e-6
        picture = self._to_picture(cv2.convertScaleAbs(colours))
        total = self._to_picture(total)
        for field, share in zip(fields, shares, strict=False):
            offsets = self._to_picture(cv2.transform(cv2.merge(list(field)), self._to_pixels))
            share = self._to_picture(share)
            picture = cv2.blendLinear(picture, backward_warp(self._picture, offsets), total, share)
            total += share
        if light.any():
            light = self._to_picture(light[0].round().astype(np.int16))
            light = cv2.merge([light, light, light, np.zeros_like(light)])
            picture = cv2.add(picture, light, dtype=cv2.CV_8U)
        if not self._opaque:
            picture = clamp_to_alpha(picture)
        return picture

    def _to_picture(self, values: NDArray[Any]) -> NDArray[Any]:
        """Resample a map of the square onto the picture: rotate it while small, then enlarge."""
        to_values = self._to_square.then(Affine.resizing(len(values) / SIDE))
        size = np.array(self._size)
        small = np.minimum(np.ceil(size * to_values.scale * 1.5), size).astype(int)
        back = Affine.stretching(size / small).then(to_values)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        rotated = cv2.warpAffine(
            values, back.matrix, small.tolist(), None, flags, cv2.BORDER_REPLICATE
        )
        return cv2.resize(rotated, self._size)
