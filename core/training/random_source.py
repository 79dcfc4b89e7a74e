"""Random numbers for a whole batch of pictures, drawn on the device that holds them."""

from dataclasses import dataclass

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

PER_PICTURE = (1, 1, 1)  # one number for each picture, in a shape that broadcasts over it


@dataclass(frozen=True)
class RandomSource:
    """Draws random tensors whose first dimension has one row for each of `count` pictures."""

    generator: torch.Generator
    count: int

    @classmethod
    def seeded(cls, random: Generator, count: int, device: torch.device) -> "RandomSource":
        return cls(torch.Generator(device).manual_seed(int(random.integers(2**62))), count)

    @property
    def device(self) -> torch.device:
        return self.generator.device

    def normal(self, deviation: float = 1, shape: tuple[int, ...] = PER_PICTURE) -> Tensor:
        return self._empty(shape).normal_(0, deviation, generator=self.generator)

    def uniform(
        self, low: float = 0, high: float = 1, shape: tuple[int, ...] = PER_PICTURE
    ) -> Tensor:
        return self._empty(shape).uniform_(low, high, generator=self.generator)

    def chance(self, probability: float, shape: tuple[int, ...] = PER_PICTURE) -> Tensor:
        """Returns a boolean tensor that is True with this probability."""
        return self.uniform(shape=shape) < probability

    def sometimes(self, probability: float, maximum: float) -> Tensor:
        """Returns a value of up to `maximum` with this probability, and otherwise 0."""
        return self.chance(probability) * self.uniform(0, maximum)

    def either(self, probability: float, first: Tensor | float, second: Tensor | float) -> Tensor:
        """Takes each picture's row from `first` with this probability, else from `second`."""
        return torch.where(self.chance(probability), first, second)

    def indices(self, choices: int) -> Tensor:
        return torch.randint(choices, (self.count,), generator=self.generator, device=self.device)

    def smooth_noise(self, side: int, cells: int, channels: int = 1) -> Tensor:
        """Returns square noise images, interpolated from a grid of `cells` by `cells`."""
        noise = self.normal(shape=(channels, cells, cells))
        return functional.interpolate(noise, side, mode="bilinear", align_corners=True)

    def _empty(self, shape: tuple[int, ...]) -> Tensor:
        return torch.empty(self.count, *shape, device=self.device)
