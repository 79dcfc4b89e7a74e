"""A small SyncNet (Chung and Zisserman 2016): embeds five frames of a mouth and their sound."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hourglass import Residual, convolution
from core.networks.mel_encoder import MelEncoder

WINDOW = 5
SIZE = (24, 32)  # rows and columns of the network's mouth crop
_EMBEDDING = 64


class SyncNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mel_encoder = MelEncoder(96, (1, 1), _EMBEDDING)
        self.video_encoder = nn.Sequential(
            convolution(WINDOW + 1, 32, 3, 2),
            nn.ReLU(),
            Residual(32, 48, 2),
            convolution(48, 64, 3, 2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(64 * SIZE[0] * SIZE[1] // 64, _EMBEDDING),
        )

    def embed_video(self, mouths: Tensor) -> Tensor:
        """Map (n, frames, 3, h, w) to unit vectors (n, frames - 4, d), one for each window."""
        grey = functional.adaptive_avg_pool2d(mouths.mean(2), SIZE)
        windows = grey.unfold(1, WINDOW, 1).flatten(0, 1)
        average = windows.mean(-1, keepdim=True)
        spread, level = torch.std_mean(average, (1, 2), keepdim=True)
        # Separate motion (each frame less the window's mean) from appearance (that mean).
        inputs = torch.cat([3 * (windows - average), average - level], -1) / (spread + 0.01)
        embedded = self.video_encoder(inputs.permute(0, 3, 1, 2)).float()
        return functional.normalize(embedded, dim=1).unflatten(0, (len(mouths), -1))

    def embed_audio(self, spectrum: Tensor) -> Tensor:
        """Map (n, 4 * frames, bands) to unit vectors (n, frames, d), each centred on its frame."""
        return functional.normalize(self.mel_encoder(spectrum), dim=1).mT
