"""The perceptual loss: a distance between pictures in the early features of a ResNet-18."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.languages.voice import HUB
from core.networks.hourglass import Hourglass, convolution
from core.networks.resnet import start_from_resnet
from core.runtime.downloads import Download, Offline, fetch
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

RESNET = Download(
    f"{HUB}/timm/resnet18.a1_in1k/resolve/491b427b45c94c7fb0e78b5474cc919aff584bbf/model.safetensors",
    "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    46_807_446,
    "faces/resnet18.safetensors",
)


class PerceptualLoss(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 64, 7, 2)
        self.hourglass = Hourglass((64, 128), (2, 2), (1, 1))  # only the encoder is used
        self.requires_grad_(False).eval()

    def forward(self, real: Tensor, fake: Tensor) -> Tensor:
        """Returns the mean cosine distance of features at three depths, for BGR from 0 to 1."""
        pairs = zip(self._features(real), self._features(fake), strict=True)
        return torch.stack(
            [1 - functional.cosine_similarity(*pair).mean() for pair in pairs]
        ).mean()

    def _features(self, pictures: Tensor) -> list[Tensor]:
        rgb = ((pictures.flip(1) - 0.45) / 0.225).contiguous(memory_format=torch.channels_last)
        first = self.stem(rgb).relu()
        second = self.hourglass.down[0](functional.max_pool2d(first, 3, 2, 1))
        return [depth.float() for depth in (first, second, self.hourglass.down[1](second))]


def load_perceptual_loss(device: torch.device, progress: Progress = QUIET) -> PerceptualLoss:
    model = PerceptualLoss()
    try:
        start_from_resnet(model, fetch(RESNET, progress))
    except Offline as error:
        raise InputError(str(error)) from error
    return model.to(device)
