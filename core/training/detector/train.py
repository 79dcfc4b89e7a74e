"""Train the detector."""

from dataclasses import replace
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from core.networks.detector import Detector
from core.networks.resnet import start_from_resnet
from core.networks.weights import load_weights, save_weights
from core.runtime.device import choose_device
from core.runtime.progress import QUIET, Progress
from core.training.detector.dataset import load_dataset
from core.training.detector.losses import Targets, detector_losses
from core.training.loop import Schedule, mixed_precision, train
from core.vision.sighting import WEIGHTS

ANEW = Schedule(18_000, rate=1.5e-3, decay=0.6)
FINE_TUNING = Schedule(1500, rate=3e-4, decay=0.6)
BATCH = 12
BACKGROUND_SCORE = 7.0  # nearly every cell is background, so the maps start out saying so


def train_detector(
    data: Path,
    out: Path,
    progress: Progress = QUIET,
    *,
    weights: Path | None = None,
    resnet: Path | None = None,
    steps: int | None = None,
    device: str = "auto",
) -> None:
    """Fine-tune `weights`, the shipped ones by default, or train anew from a ResNet-18's."""
    processor = choose_device(device)
    torch.manual_seed(0)
    model = Detector()
    if resnet:
        start_from_resnet(model, resnet)
        assert model.scores.bias is not None
        model.scores.bias.data[-1] = BACKGROUND_SCORE
    else:
        load_weights(model, weights or WEIGHTS)
    model.stem.requires_grad_(False)
    model.to(processor)
    progress.report("Reading the data", 0)
    dataset = load_dataset(data)

    def losses(random: Generator) -> dict[str, Tensor]:
        pictures, targets = dataset.batch(BATCH, random)
        with mixed_precision(processor):
            found = model(pictures.to(processor))
        return detector_losses(found, Targets(*(target.to(processor) for target in targets)))

    schedule = ANEW if resnet else FINE_TUNING
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    train(model, losses, replace(schedule, steps=steps or schedule.steps), checkpoint, progress)
    save_weights(model, out)
    checkpoint.unlink()
