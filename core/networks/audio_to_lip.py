"""The audio-to-lip model: from Whisper's features to lip shapes and lip contacts."""

import torch
from torch import Tensor, nn

from core.networks.mel_encoder import BINS
from core.networks.whisper import BANDS, LAYERS, WIDTH

LIP_CONTACTS = ("pbm", "fv")  # lips pressed together, and the lower lip against the teeth
_CHANNELS, _DILATIONS = 128, (1, 2, 4, 1)


class AudioToLip(nn.Module):
    """Maps (n, 2 * frames, LAYERS + 1, WIDTH) to (n, frames, measures + len(LIP_CONTACTS)).

    The contacts are logits.
    """

    filters: Tensor  # the mel filters of Whisper's input

    def __init__(self, measures: int) -> None:
        super().__init__()
        self.register_buffer("filters", torch.zeros(BANDS, BINS))
        self.depths = nn.Parameter(torch.zeros(LAYERS + 1))  # the weight of each Whisper layer
        self.gather = nn.Sequential(
            nn.BatchNorm1d(WIDTH, affine=False),
            nn.Dropout1d(0.4),
            nn.Conv1d(WIDTH, _CHANNELS, 3, 2, 1),
        )
        self.temporal = nn.ModuleList(
            nn.Sequential(
                nn.BatchNorm1d(_CHANNELS),
                nn.ReLU(),
                nn.Conv1d(_CHANNELS, _CHANNELS, 3, padding=dilation, dilation=dilation),
            )
            for dilation in _DILATIONS
        )
        last = nn.Conv1d(_CHANNELS, measures + len(LIP_CONTACTS), 1)
        last.bias = nn.Parameter(torch.tensor([0.0] * measures + [-3.0] * len(LIP_CONTACTS)))
        self.last = nn.Sequential(nn.BatchNorm1d(_CHANNELS), nn.ReLU(), last)

    def forward(self, whisper_features: Tensor) -> Tensor:
        features = self.gather(((5 * self.depths).softmax(0)[:, None] * whisper_features).sum(2).mT)
        for block in self.temporal:
            features = features + block(features)
        return self.last(features).mT.float()
