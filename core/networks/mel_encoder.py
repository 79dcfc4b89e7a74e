"""The mel encoder: from a log-mel spectrum to features at the frame rate of the video."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from core.networks.hourglass import convolution

BANDS, BINS = 48, 257


class MelEncoder(nn.Module):
    """Maps (n, 4 * frames, BANDS) to (n, outputs, frames). Dilations widen the receptive field."""

    filters: Tensor  # the mel filters that it was trained with

    def __init__(self, width: int, dilations: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.register_buffer("filters", torch.zeros(BANDS, BINS))
        # Convolving along frequency as well as time makes it depend less on the voice.
        self.spectral = nn.Sequential(
            convolution(1, 16, 5, 2), nn.ReLU(), convolution(16, 32, 3, 2), nn.ReLU()
        )
        self.gather = nn.Conv2d(32 * BANDS // 4, width, 1)
        self.temporal = nn.ModuleList(
            nn.Sequential(
                nn.BatchNorm2d(width),
                nn.ReLU(),
                nn.Conv2d(width, width, (3, 1), padding=(dilation, 0), dilation=(dilation, 1)),
            )
            for dilation in dilations
        )
        self.last = nn.Sequential(nn.BatchNorm2d(width), nn.ReLU(), nn.Conv2d(width, outputs, 1))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, spectrum: Tensor) -> Tensor:
        spectral = self.spectral(spectrum[:, None]).permute(0, 2, 3, 1).flatten(2)
        features = self.gather(spectral[:, :, None].permute(0, 3, 1, 2))
        for block in self.temporal:
            features = features + block(features)
        return self.last(features)[..., 0].float()
