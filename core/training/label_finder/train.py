"""Trains the label finder."""

from dataclasses import replace
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from core.networks.weights import write_tensors
from core.runtime.device import choose_device
from core.runtime.progress import QUIET, Progress
from core.training.label_finder.augmentation import LabelDataset, sample_batch
from core.training.label_finder.dataset import generate_dataset
from core.training.label_finder.losses import label_losses
from core.training.label_finder.model import LabelFinderNet
from core.training.loop import Schedule, checkpoint_path, mixed_precision, train

SCHEDULE = Schedule(30_000, rate=3e-3, decay=0.6, checkpoint_every=500)
CROP_SIDES = (256, 256, 256, 320)
DATASET_SIZE = 1300


def train_label_finder(
    _: Path | None,
    out: Path,
    progress: Progress = QUIET,
    *,
    steps: int | None = None,
    device: str = "auto",
) -> None:
    """Needs no data. The synthetic labels are written in whatever fonts are installed."""
    schedule, torch_device = replace(SCHEDULE, steps=steps or SCHEDULE.steps), choose_device(device)
    dataset = generate_dataset(min(DATASET_SIZE, 1 + schedule.steps), 1, progress)
    torch.manual_seed(0)
    model, checkpoint = LabelFinderNet(), checkpoint_path(out)
    fit(model, dataset, schedule, checkpoint, torch_device, progress)
    write_tensors(model.fused_weights(), out)
    checkpoint.unlink()


def fit(
    model: LabelFinderNet,
    dataset: LabelDataset,
    schedule: Schedule,
    checkpoint: Path,
    device: torch.device,
    progress: Progress = QUIET,
) -> None:
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    dataset = LabelDataset(*(torch.as_tensor(values, device=device) for values in dataset))
    batch_size = 2 if device.type == "cpu" else 16

    def losses(random: Generator) -> dict[str, Tensor]:
        batch = sample_batch(dataset, batch_size, int(random.choice(CROP_SIDES)), random)
        with mixed_precision(device):
            output = model((2 * batch.labelled - 1).contiguous(memory_format=torch.channels_last))
        return label_losses(output, batch)

    train(model, losses, schedule, checkpoint, progress)
