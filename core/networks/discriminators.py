"""PatchGAN discriminators over frames or over clips, with least-squares losses."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.func import functional_call


class Discriminator(nn.Module):
    """Scores each patch of (n, 3, h, w) frames or, if `temporal`, of (n, 3, time, h, w) clips."""

    def __init__(self, widths: Sequence[int], temporal: bool = False) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise((3, *widths)):
            self.layers.append(
                nn.Conv3d(inputs, outputs, (2, 4, 4), (1, 2, 2), (0, 1, 1))
                if temporal
                else nn.Conv2d(inputs, outputs, 4, 2, 1)
            )
            self.layers.append(nn.LeakyReLU(0.2))
        self.layers.append((nn.Conv3d if temporal else nn.Conv2d)(widths[-1], 1, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        return self.layers(pictures).float()

    def losses(self, real: Tensor, fake: Tensor) -> tuple[Tensor, Tensor]:
        """Return the generator's loss and the discriminator's.

        Each has gradients only for its own network, so they can be summed.
        """
        frozen = {name: parameter.detach() for name, parameter in self.named_parameters()}
        generator_loss = (functional_call(self, frozen, fake) - 1).square().mean()
        on_real, on_fake = self(torch.cat([real, fake.detach()])).chunk(2)
        return generator_loss, ((on_real - 1).square().mean() + on_fake.square().mean()) / 2
