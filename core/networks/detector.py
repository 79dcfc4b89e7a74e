"""The keypoint detector: equations 1 to 3 of the articulatory animation paper.

Positions are (x, y) in input pixels, with (0, 0) at the centre of the first pixel.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hourglass import Hourglass, convolution
from core.tract.detector_points import DETECTOR_POINTS, SEGMENTATION_CLASSES

STRIDE = 4  # input pixels to a cell of the heatmaps
WINDOW = 2.5  # cells round a heatmap's peak that count toward its weighted mean
FEATURES = 64


class DetectorOutput(NamedTuple):
    log_maps: Tensor  # (n, K, h, w): the logarithm of equation 2, without the background's map
    places: Tensor  # (n, K, 2): keypoint positions, by equation 3
    shown: Tensor  # (n, K): logit that the keypoint is visible, and not only implied
    log_error: Tensor  # (n, K): the logarithm of the expected error in pixels
    parts: Tensor  # (n, len(PARTS), 2h, 2w): logits


class Detector(nn.Module):
    """Finds the keypoints of a head that faces left. The encoder starts as ResNet-18 does."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 64, 7, 2)
        self.hourglass = Hourglass((64, 128, 256, 160), (2, 2, 2, 1), (FEATURES, 96, 128, 160))
        self.scores = nn.Conv2d(FEATURES, len(DETECTOR_POINTS) + 1, 1)
        self.parts = nn.Conv2d(FEATURES, 4 * len(SEGMENTATION_CLASSES), 1)
        # Two linear heads for each keypoint: its visibility and its expected error.
        self.judges = nn.Parameter(torch.zeros(2, len(DETECTOR_POINTS), FEATURES + 1))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, pictures: Tensor) -> DetectorOutput:
        """`pictures` is (n, 3, height, width) RGB, each of mean 0 and deviation 1."""
        features = self.hourglass(functional.max_pool2d(self.stem(pictures), 3, 2, 1).relu_())
        parts = functional.pixel_shuffle(self.parts(features), 2)
        with torch.autocast(pictures.device.type, enabled=False):
            features = features.float()
            log_maps = self.scores(features).contiguous().log_softmax(1)[:, :-1]
            weights = peak_weights(log_maps)
            keypoint_features = weights.detach().flatten(2) @ features.flatten(2).mT
            shown, log_error = (keypoint_features[:, None] * self.judges[..., 1:]).sum(-1).unbind(1)
        shown, log_error = shown + self.judges[0, :, 0], log_error + self.judges[1, :, 0]
        return DetectorOutput(log_maps, weighted_mean(weights), shown, log_error, parts.float())


def cell_centres(count: int, like: Tensor) -> Tensor:
    return torch.arange(count, device=like.device) * STRIDE + (STRIDE - 1) / 2


def peak_weights(log_maps: Tensor) -> Tensor:
    """Return each heatmap's weights near its peak, summing to 1.

    The rest is masked so that a second peak cannot pull the mean between the two.
    """
    height, width = log_maps.shape[2:]
    peak = log_maps.flatten(2).argmax(2, keepdim=True)
    rows = (torch.arange(height, device=peak.device) - peak // width).abs() > WINDOW
    columns = (torch.arange(width, device=peak.device) - peak % width).abs() > WINDOW
    near = log_maps.masked_fill(rows[..., :, None] | columns[..., None, :], -1e4)
    return near.flatten(2).softmax(2).view_as(log_maps)


def weighted_mean(weights: Tensor) -> Tensor:
    """Equation 3: (..., h, w) weights that sum to 1 give (..., 2) positions."""
    height, width = weights.shape[-2:]
    x = weights.sum(-2) @ cell_centres(width, weights)
    return torch.stack([x, weights.sum(-1) @ cell_centres(height, weights)], -1)
