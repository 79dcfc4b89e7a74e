"""Run the inpainter on the tiles of a picture that hold a label."""

from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture
from core.rigging.masks import Mask, grow_by
from core.runtime.folders import RESOURCES

if TYPE_CHECKING:
    from core.networks.inpainter import InpainterNet

WEIGHTS = RESOURCES / "weights" / "inpainter.safetensors"
REACH = 7  # pixels from the mask within which the inpainter answers
_TILE, _MARGIN = 256, 24  # pixels; the margin is read round each tile
_DARK = 80  # of 255


class InpaintingMaps(NamedTuple):
    colours: Picture
    repaint: Mask  # how much of each pixel those colours replace
    cover: Mask  # how much of it a label covers


def predict_inpainting(picture: Picture, mask: Mask, fill: Picture) -> InpaintingMaps:
    from core.networks.inpainter import STRIDE

    # Most drawings that it learned from are on a pale page.
    inversion = np.uint8(255 * (np.median(fill[::4, ::4, 1]) < _DARK))
    planes = np.dstack([picture[..., :3] ^ inversion, mask, fill[..., :3] ^ inversion])
    planes = np.pad(planes, ((_MARGIN, _MARGIN + STRIDE),) * 2 + ((0, 0),), "edge")
    near, maps = grow_by(mask, REACH), np.zeros((*mask.shape, 5), np.uint8)
    for top, left in product(*(range(0, side, _TILE) for side in mask.shape)):
        x, y, width, height = cv2.boundingRect(near[top : top + _TILE, left : left + _TILE])
        if width:
            box = Box(left + x, top + y, width, height)
            read = Box(*box[:2], *(side + -side % STRIDE + 2 * _MARGIN for side in box.size))
            maps[box.area] = _run(planes[read.area])[_MARGIN:, _MARGIN:][:height, :width]
    colours = cv2.cvtColor(maps[..., :3] ^ inversion, cv2.COLOR_BGR2BGRA)
    return InpaintingMaps(colours, maps[..., 3].copy(), maps[..., 4] & near)


def _run(planes: Picture) -> Picture:
    """From a tile's picture, mask and fill to its five maps. All are bytes, with channels last."""
    import torch

    inputs = torch.from_numpy(planes[None]).permute(0, 3, 1, 2) / 255
    with torch.inference_mode():
        found = _network()(*inputs.split([3, 1, 3], 1))
    maps = torch.cat([found.colours, found.repaint.sigmoid(), found.cover.sigmoid()], 1)
    return (255 * maps[0].permute(1, 2, 0)).clamp(0, 255).round().byte().numpy()


@cache
def _network() -> "InpainterNet":
    from core.networks.inpainter import InpainterNet
    from core.networks.weights import load_weights

    network = InpainterNet()
    load_weights(network, WEIGHTS)
    return network.eval()
