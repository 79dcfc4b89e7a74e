"""The U-Net that sorts a drawing's pixels into the parts of the head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

STRIDE = 16  # the sides of a picture must be multiples of this
GUIDE_STRIDE = 4  # pixels of the picture to one cell of the guides


def conv_block(before: int, after: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.block = conv_block(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.block(features)


def u_net(
    features: Tensor,
    skips: list[Tensor],
    encoders: nn.ModuleList,
    laterals: nn.ModuleList,
    decoders: nn.ModuleList,
) -> Tensor:
    """Go down the encoders and back up. `skips` are the finer features that came before them."""
    for encoder in encoders:
        features = encoder(features)
        skips = [*skips, features]
    for lateral, decoder, skip in zip(laterals, decoders, skips[-2::-1], strict=True):
        features = decoder(skip + functional.interpolate(lateral(features), scale_factor=2))
    return features


class PartsNet(nn.Module):
    """Reads a picture, and guides that say roughly where its articulators lie.

    The finest features are at half size; each cell gives the logits of its four pixels.
    """

    def __init__(self, guides: int, parts: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv_block(3, 32, 4, 2), conv_block(32, 32))
        self.shrink = conv_block(32, 48, 2, 2)
        self.guides = conv_block(guides, 48, 1)
        self.encoders = nn.ModuleList(
            [
                conv_block(48, 48),
                nn.Sequential(conv_block(48, 64, 3, 2), Residual(64)),
                nn.Sequential(conv_block(64, 96, 3, 2), Residual(96), Residual(96), Residual(96)),
            ]
        )
        self.laterals = nn.ModuleList(
            nn.Conv2d(before, after, 1) for before, after in ((96, 64), (64, 48), (48, 32))
        )
        self.decoders = nn.ModuleList(
            [
                nn.Sequential(conv_block(64, 64), Residual(64)),
                nn.Sequential(conv_block(48, 48), Residual(48)),
                conv_block(32, 32),
            ]
        )
        self.logits = nn.Conv2d(32, 4 * parts, 1)

    def forward(self, pictures: Tensor, guides: Tensor) -> Tensor:
        """Maps pictures (n, 3, h, w) from 0 to 1 to logits (n, parts, h, w)."""
        pictures = (4 * pictures - 2).contiguous(memory_format=torch.channels_last)
        skips = [self.stem(pictures)]
        features = self.shrink(skips[0]) + self.guides(guides)
        features = u_net(features, skips, self.encoders, self.laterals, self.decoders)
        return functional.pixel_shuffle(self.logits(features), 2)
