"""Convolutions of size 1, computed as matrix products.

Warps and softmaxes are quickest with the channels first in memory, and larger convolutions with
them last. A matrix product reads either order and writes either, so no copy has to change it.
"""

import torch
from torch import Tensor, nn


class Pointwise(nn.Conv2d):
    def __init__(self, inputs: int, outputs: int, *, bias: bool, channels_last: bool) -> None:
        """`channels_last` is the memory order of the result."""
        super().__init__(inputs, outputs, 1, bias=bias)
        self._channels_last = channels_last

    def forward(self, maps: Tensor) -> Tensor:
        weights, cells = self.weight.flatten(1).expand(len(maps), -1, -1), maps.flatten(2)
        if self._channels_last:
            mixed = torch.bmm(cells.mT, weights.mT).unflatten(1, maps.shape[2:]).permute(0, 3, 1, 2)
        else:
            mixed = torch.bmm(weights, cells).unflatten(2, maps.shape[2:])
        return mixed if self.bias is None else mixed.add_(self.bias[:, None, None])


def normalised_pointwise(inputs: int, outputs: int) -> nn.Sequential:
    """A pointwise convolution with the channels last, and its batch norm."""
    return nn.Sequential(
        Pointwise(inputs, outputs, bias=False, channels_last=True), nn.BatchNorm2d(outputs)
    )
