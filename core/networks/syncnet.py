"""SyncNet (Chung and Zisserman 2016), small: five frames of a mouth and their sound, embedded."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hearing import Hearing
from core.networks.hourglass import Residual, convolution

WINDOW = 5
SIZE = (24, 32)  # rows and columns of the mouth as it is seen here
_EMBEDDING = 64


class SyncNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hearing = Hearing(96, (1, 1), _EMBEDDING)
        self.sight = nn.Sequential(
            convolution(WINDOW + 1, 32, 3, 2),
            nn.ReLU(),
            Residual(32, 48, 2),
            convolution(48, 64, 3, 2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(64 * SIZE[0] * SIZE[1] // 64, _EMBEDDING),
        )

    def see(self, mouths: Tensor) -> Tensor:
        """(n, frames, 3, h, w) to unit vectors (n, frames - 4, d), one for each five frames."""
        grey = functional.adaptive_avg_pool2d(mouths.mean(2), SIZE)
        windows = grey.unfold(1, WINDOW, 1).flatten(0, 1)
        usual = windows.mean(-1, keepdim=True)
        spread, level = torch.std_mean(usual, (1, 2), keepdim=True)
        # What moves is set apart from what the face looks like.
        seen = torch.cat([3 * (windows - usual), usual - level], -1) / (spread + 0.01)
        embedded = self.sight(seen.permute(0, 3, 1, 2)).float()
        return functional.normalize(embedded, dim=1).unflatten(0, (len(mouths), -1))

    def hear(self, spectrum: Tensor) -> Tensor:
        """(n, 4 * frames, bands) to unit vectors (n, frames, d), each centred on its frame."""
        return functional.normalize(self.hearing(spectrum), dim=1).mT
