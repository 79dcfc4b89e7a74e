"""The label finder as a torch module. At run time `core.rigging.labels` runs it on numpy."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.rigging.labels.network import SIZE_MULTIPLE, WIDTHS, hourglass


class LabelFinderNet(nn.Module):
    """Maps colours from -1 to 1 to the logits (n, 1, h, w) that a label touches each pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()
        self.marks = nn.Conv2d(WIDTHS[0], 4, 1)
        with torch.no_grad():
            self.marks.weight *= 0.3
            self.marks.get_parameter("bias")[:] = -3  # few pixels are labels
            self(
                torch.zeros(2, 3, SIZE_MULTIPLE, SIZE_MULTIPLE)
            )  # the first pass creates the layers

    def forward(self, colours: Tensor) -> Tensor:
        features = hourglass(colours, self._layer, _upsample)
        return functional.pixel_shuffle(self.marks(features), 2).float()

    def fused_weights(self) -> dict[str, Tensor]:
        """Returns the weights for inference, with each batch norm folded into its convolution."""
        pairs: dict[str, Any] = dict(self.eval().layers.items())
        fused = {name: nn.utils.fuse_conv_bn_eval(*pair) for name, pair in pairs.items()}
        fused["marks"] = self.marks
        kernels = {name: layer.weight.permute(2, 3, 1, 0) for name, layer in fused.items()}
        biases = {f"{name}.bias": layer.get_parameter("bias") for name, layer in fused.items()}
        return {name: values.detach().half() for name, values in (kernels | biases).items()}

    def _layer(self, name: str, features: Tensor, width: int, size: int, stride: int) -> Tensor:
        if name not in self.layers:
            convolution = nn.Conv2d(
                features.shape[1], width, size, stride, (size - 1) // 2, bias=False
            )
            self.layers[name] = nn.Sequential(convolution, nn.BatchNorm2d(width))
        return self.layers[name](features).relu_()


def _upsample(features: Tensor) -> Tensor:
    with torch.autocast(features.device.type, enabled=False):  # autocast would widen it to float32
        return functional.interpolate(features, scale_factor=2)
