"""Trains the inpainter, on synthetic heads and labels alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.networks.inpainter import InpainterNet
from core.networks.weights import save_weights
from core.runtime.device import choose_device
from core.runtime.progress import QUIET, Progress
from core.training.inpainter.examples import CHANNELS, CROPS_PER_PAGE, SIDE, Crops, random_crops
from core.training.label_finder.augmentation import LabelDataset
from core.training.label_finder.dataset import CLOSE_UP, WHOLE_HEAD, generate_dataset
from core.training.loop import Schedule, checkpoint_path, mixed_precision, train

SCHEDULE = Schedule(40_000, rate=4e-3, decay=0.6, weight_decay=0.02, checkpoint_every=500)
HEADS, PAGES_PER_HEAD = 180, 20  # for each of the two views
_BATCH = 16


def train_inpainter(
    _: Path | None,
    out: Path,
    progress: Progress = QUIET,
    *,
    steps: int | None = None,
    device: str = "auto",
) -> None:
    """Needs no data. The full set of crops takes about 3 GB of memory."""
    schedule, chosen = replace(SCHEDULE, steps=steps or SCHEDULE.steps), choose_device(device)
    crops = generate_crops(min(HEADS, 1 + schedule.steps), progress)
    torch.manual_seed(0)
    model, checkpoint = InpainterNet(), checkpoint_path(out)
    fit(model, crops, schedule, checkpoint, chosen, progress)
    save_weights(model, out)
    checkpoint.unlink()


def generate_crops(heads: int, progress: Progress = QUIET) -> Crops:
    pages, count = heads * PAGES_PER_HEAD, 0
    # Crops kept one by one would split the heap, and take five times the memory.
    crops = np.empty((2 * pages * CROPS_PER_PAGE, SIDE, SIDE, sum(CHANNELS.values())), np.uint8)
    for seed, grid in enumerate((WHOLE_HEAD, CLOSE_UP), 10):
        dataset = LabelDataset(
            *map(torch.from_numpy, generate_dataset(heads, seed, progress, grid))
        )
        for page in range(pages):
            progress.report("Labelling drawings", page / pages)
            for crop in random_crops(dataset, np.random.default_rng([seed, page])):
                crops[count], count = crop, count + 1
    return crops[:count]


def fit(
    model: InpainterNet,
    crops: Crops,
    schedule: Schedule,
    checkpoint: Path,
    device: torch.device,
    progress: Progress = QUIET,
) -> None:
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def losses(random: Generator) -> dict[str, Tensor]:
        chosen = crops[random.integers(len(crops), size=_BATCH)]
        chosen = np.rot90(chosen[:, :: random.choice([-1, 1])], int(random.integers(4)), (1, 2))
        batch = torch.from_numpy(chosen.transpose(0, 3, 1, 2).copy()).to(device) / 255
        picture, mask, fill, clean, repaint, cover, weight = batch.split(list(CHANNELS.values()), 1)
        with mixed_precision(device):
            found = model(picture, mask, fill)
        painted = torch.lerp(picture, found.colours, found.repaint.sigmoid())
        error, area = (painted - clean).abs(), weight.sum() + 1
        labels = functional.binary_cross_entropy_with_logits(
            torch.cat([found.repaint, found.cover], 1),
            torch.cat([repaint, cover], 1),
            weight,
            reduction="sum",
        )
        return {
            "colours": 10 * ((error + error.square()) * weight).sum() / area,
            "labels": 0.7 * labels / area,
        }

    train(model, losses, schedule, checkpoint, progress)
