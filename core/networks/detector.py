"""The keypoint detector: equations 1 to 3 of the articulatory animation paper.

Places are (x, y) in input pixels, with (0, 0) at the centre of the first pixel.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hourglass import Hourglass, convolution
from core.tract.marks import MARKS, PARTS

STRIDE = 4  # input pixels to a cell of the maps
WINDOW = 2.5  # cells round a map's peak that count toward its weighted mean
FEATURES = 64


class Detection(NamedTuple):
    log_maps: Tensor  # (n, K, h, w): the logarithm of equation 2, without the background's map
    places: Tensor  # (n, K, 2): equation 3
    shown: Tensor  # (n, K): logit that the picture shows the mark, and does not just imply it
    log_error: Tensor  # (n, K): the logarithm of the expected error in pixels
    parts: Tensor  # (n, len(PARTS), 2h, 2w): logits


class Detector(nn.Module):
    """Finds the marks of a head that faces left. The way down starts as ResNet-18 does."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 64, 7, 2)
        self.hourglass = Hourglass((64, 128, 256, 160), (2, 2, 2, 1), (FEATURES, 96, 128, 160))
        self.scores = nn.Conv2d(FEATURES, len(MARKS) + 1, 1)
        self.parts = nn.Conv2d(FEATURES, 4 * len(PARTS), 1)
        self.judges = nn.Parameter(torch.zeros(2, len(MARKS), FEATURES + 1))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, pictures: Tensor) -> Detection:
        """`pictures` is (n, 3, height, width) RGB, each of mean 0 and deviation 1."""
        features = self.hourglass(functional.max_pool2d(self.stem(pictures), 3, 2, 1).relu_())
        parts = functional.pixel_shuffle(self.parts(features), 2)
        with torch.autocast(pictures.device.type, enabled=False):
            features = features.float()
            log_maps = self.scores(features).contiguous().log_softmax(1)[:, :-1]
            weights = peak_weights(log_maps)
            seen = weights.detach().flatten(2) @ features.flatten(2).mT
            shown, log_error = (seen[:, None] * self.judges[..., 1:]).sum(-1).unbind(1)
        shown, log_error = shown + self.judges[0, :, 0], log_error + self.judges[1, :, 0]
        return Detection(log_maps, weighted_mean(weights), shown, log_error, parts.float())


def cell_centres(count: int, like: Tensor) -> Tensor:
    return torch.arange(count, device=like.device) * STRIDE + (STRIDE - 1) / 2


def peak_weights(log_maps: Tensor) -> Tensor:
    """Each map round its peak, summing to 1: a second peak must not pull the mean between them."""
    height, width = log_maps.shape[2:]
    peak = log_maps.flatten(2).argmax(2, keepdim=True)
    rows = (torch.arange(height, device=peak.device) - peak // width).abs() > WINDOW
    columns = (torch.arange(width, device=peak.device) - peak % width).abs() > WINDOW
    near = log_maps.masked_fill(rows[..., :, None] | columns[..., None, :], -1e4)
    return near.flatten(2).softmax(2).view_as(log_maps)


def weighted_mean(weights: Tensor) -> Tensor:
    """Equation 3: (..., h, w) weights that sum to 1 give (..., 2) places."""
    height, width = weights.shape[-2:]
    x = weights.sum(-2) @ cell_centres(width, weights)
    return torch.stack([x, weights.sum(-1) @ cell_centres(height, weights)], -1)
