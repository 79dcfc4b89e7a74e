"""The U-Net that paints a drawing in under its labels."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.parts import Residual, conv_block, u_net

STRIDE = 8  # the sides of a picture must be multiples of this


class Inpainting(NamedTuple):
    """Maps of shape (n, channels, h, w)."""

    colours: Tensor  # of the drawing where it is repainted, from 0 to 1
    repaint: Tensor  # the logit of how much each pixel is repainted
    cover: Tensor  # the logit of how much of it a label covers


class InpainterNet(nn.Module):
    """Reads a picture, a rough mask of its labels, and a rough fill of that mask.

    It sees the pixels under the mask too, so it can keep a line that shows between two letters, and
    find an arrowhead that the mask missed.
    """

    def __init__(self) -> None:
        super().__init__()
        self.encoders = nn.ModuleList(
            [
                nn.Sequential(conv_block(10, 32, 2, 2), Residual(32)),
                nn.Sequential(conv_block(32, 48, 2, 2), Residual(48)),
                nn.Sequential(conv_block(48, 64, 2, 2), *(Residual(64) for _ in range(3))),
            ]
        )
        self.laterals = nn.ModuleList([nn.Conv2d(64, 48, 1), nn.Conv2d(48, 32, 1)])
        self.decoders = nn.ModuleList(
            nn.Sequential(Residual(width), Residual(width)) for width in (48, 32)
        )
        self.maps = nn.Conv2d(32, 4 * 5, 1)
        with torch.no_grad():
            self.maps.weight *= 0.3

    def forward(self, picture: Tensor, mask: Tensor, fill: Tensor) -> Inpainting:
        features = torch.cat([4 * picture - 2, 4 * fill - 2, 4 * (picture - fill), 2 * mask], 1)
        features = features.contiguous(memory_format=torch.channels_last)
        features = u_net(features, [], self.encoders, self.laterals, self.decoders)
        maps = functional.pixel_shuffle(self.maps(features), 2).float().contiguous()
        change, repaint, cover = maps.split([3, 1, 1], 1)
        # The dead zone lets a flat fill stay exactly flat.
        return Inpainting(fill + functional.softshrink(change / 4, 0.01), 2 * repaint, 2 * cover)
