"""Train the network that finds labels."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from core.networks.weights import write_tensors
from core.runtime.progress import QUIET, Progress
from core.training.lettering.pages import SIDE, TOUCHED, invent_page
from core.training.loop import Schedule, mixed_precision, train
from core.vision.lettering.network import MULTIPLE, WIDTHS, hourglass, levelled

SCHEDULE = Schedule(12_000, rate=4e-3, decay=0.6, checkpoint_every=500)
BATCH, CROP = 6, 160
STEPS_A_PAGE = 7


class Marker(nn.Module):
    """Gives (n, 2, h, w) logits: that a label touches a pixel, and of the share that it covers."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()
        self.marks = nn.Conv2d(WIDTHS[0], 8, 1)
        nn.init.constant_(self.marks.get_parameter("bias"), -3)  # few pixels are labels
        self(torch.zeros(2, 3, MULTIPLE, MULTIPLE))  # the first pass makes the layers

    def forward(self, colours: Tensor) -> Tensor:
        features = hourglass(colours, self._layer, nn.Upsample(scale_factor=2))
        return functional.pixel_shuffle(self.marks(features).float(), 2)

    def folded(self) -> dict[str, Tensor]:
        """The weights as `find_marks` takes them, with each batch norm in its convolution."""
        pairs: dict[str, Any] = dict(self.eval().layers.items())
        plain = {name: nn.utils.fuse_conv_bn_eval(*pair) for name, pair in pairs.items()}
        plain["marks"] = self.marks
        kernels = {name: layer.weight.permute(2, 3, 1, 0) for name, layer in plain.items()}
        biases = {f"{name}.bias": layer.get_parameter("bias") for name, layer in plain.items()}
        return {name: values.detach().half() for name, values in (kernels | biases).items()}

    def _layer(self, name: str, features: Tensor, width: int, size: int, stride: int) -> Tensor:
        if name not in self.layers:
            weighing = nn.Conv2d(
                features.shape[1], width, size, stride, (size - 1) // 2, bias=False
            )
            self.layers[name] = nn.Sequential(weighing, nn.BatchNorm2d(width))
        return self.layers[name](features).relu_()


def train_lettering(
    _: Path | None, out: Path, progress: Progress = QUIET, *, steps: int | None = None
) -> None:
    """It needs no data, and writes its labels in whatever fonts are installed."""
    schedule = replace(SCHEDULE, steps=steps or SCHEDULE.steps)
    count, pages = 1 + schedule.steps // STEPS_A_PAGE, []
    for seed in range(count):
        progress.report("Inventing drawings", seed / count)
        pages.append(invent_page(np.random.default_rng([1, seed])))
    torch.manual_seed(0)
    model = Marker().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def losses(random: Generator) -> dict[str, Tensor]:
        crops = [_crop(pages[index], random) for index in random.integers(count, size=BATCH)]
        colours, wanted = (torch.from_numpy(np.stack(part)) for part in zip(*crops, strict=True))
        with mixed_precision(colours.device):
            logits = model(colours.permute(0, 3, 1, 2))
        chance, touched = logits[:, 0].sigmoid(), wanted[:, 0]
        return {
            "pixels": 10 * functional.binary_cross_entropy_with_logits(logits, wanted),
            "overlap": 1 - (2 * (chance * touched).sum() + 50) / ((chance + touched).sum() + 50),
        }

    checkpoint = out.with_name(f"{out.name}.checkpoint")
    train(model, losses, schedule, checkpoint, progress)
    write_tensors(model.folded(), out)
    checkpoint.unlink()


def _crop(
    page: NDArray[np.uint8], random: Generator
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    top, left = random.integers(SIDE - CROP + 1, size=2)
    crop = page[top : top + CROP, left : left + CROP]
    strength = random.uniform(0.6, 1.1) * random.choice([1, -1], p=[0.9, 0.1])
    colours = levelled(crop[..., :3], page)[..., random.permutation(3)]
    cover = crop[..., 3]
    wanted = np.stack([cover > TOUCHED, cover / 255]).astype(np.float32)
    return colours * np.float32(strength), wanted
