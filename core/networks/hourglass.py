"""The hourglass network: an encoder and a decoder, joined by skip connections."""

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """A convolution and its batch norm."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs)
    )


def fold_batch_norms(model: nn.Module) -> None:
    """Fold each batch norm into the convolution before it. The model can then not be trained."""
    for module in [each for each in model.modules() if isinstance(each, nn.Sequential)]:
        match list(module):
            case [nn.Conv2d() as layer, nn.BatchNorm2d() as norm]:
                module[0] = nn.utils.fuse_conv_bn_eval(layer, norm)
                del module[1]


class Residual(nn.Module):
    """ResNet's basic block, so that pretrained ResNet weights can be loaded."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.first = convolution(inputs, outputs, stride=stride)
        self.second = convolution(outputs, outputs)
        same = inputs == outputs and stride == 1
        self.shortcut = nn.Identity() if same else convolution(inputs, outputs, 1, stride)

    def forward(self, features: Tensor) -> Tensor:
        return self.second(self.first(features).relu_()).add_(self.shortcut(features)).relu_()


class Hourglass(nn.Module):
    """Maps (n, down[0], h, w) to (n, up[0], h, w), for any h and w.

    Each level has half the resolution of the one before. `down` and `up` give its channels in the
    encoder and the decoder, and `blocks` its number of residual blocks in the encoder.
    """

    def __init__(self, down: Sequence[int], blocks: Sequence[int], up: Sequence[int]) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(
                Residual(down[max(level - 1, 0)], width, 2 if level else 1),
                *(Residual(width, width) for _ in range(count - 1)),
            )
            for level, (width, count) in enumerate(zip(down, blocks, strict=True))
        )
        self.across = nn.ModuleList(convolution(a, b, 1) for a, b in zip(down, up, strict=True))
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1, bias=False) for a, b in pairwise(up))
        self.up = nn.ModuleList(convolution(width, width) for width in up[:-1])

    def forward(self, features: Tensor) -> Tensor:
        skips = []
        for down, across in zip(self.down, self.across, strict=True):
            features = down(features)
            skips.append(across(features))
        features = skips.pop().relu()
        for level in reversed(range(len(skips))):
            context = functional.interpolate(self.narrow[level](features), skips[level].shape[2:])
            features = self.up[level](context.add_(skips[level]).relu_()).relu_()
        return features
