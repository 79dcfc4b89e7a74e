"""Trains the keypoint detector."""

import os
from collections.abc import Mapping, Sequence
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
from core.training.detector.batches import BatchConfig, DetectorBatches
from core.training.detector.dataset import load_dataset
from core.training.detector.example import DetectorExample
from core.training.detector.losses import detector_losses
from core.training.detector.pseudo_labels import pseudo_labelled_examples
from core.training.loop import Schedule, checkpoint_path, mixed_precision, train
from core.vision.inference import WEIGHTS

FROM_SCRATCH = Schedule(18_000, rate=2e-3, decay=0.6)
FINE_TUNING = Schedule(1500, rate=2e-4, decay=0.6)
CUDA_BATCHES = BatchConfig(batch_size=320, new_groups=32, workers=min(4, os.cpu_count() or 1))
DEFAULT_BATCHES = BatchConfig(batch_size=12, new_groups=2, workers=0)
BACKGROUND_BIAS = 7.0  # the initial logit of the background, which fills nearly every cell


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
    """Fine-tunes `weights` (by default the shipped ones), or trains anew from a ResNet-18."""
    model = initial_model(weights, resnet).to(choose_device(device))
    progress.report("Reading the data", 0)
    examples = load_dataset(data) | pseudo_labelled_examples(data, weights, device, progress)
    schedule = FROM_SCRATCH if resnet else FINE_TUNING
    batch_config = CUDA_BATCHES if model.judges.is_cuda else DEFAULT_BATCHES
    fit(
        model,
        examples,
        batch_config,
        replace(schedule, steps=steps or schedule.steps),
        out,
        progress,
    )


def initial_model(weights: Path | None, resnet: Path | None) -> Detector:
    torch.manual_seed(0)
    model = Detector()
    if resnet:
        start_from_resnet(model, resnet)
        assert model.scores.bias is not None
        model.scores.bias.data[-1] = BACKGROUND_BIAS
    else:
        load_weights(model, weights or WEIGHTS)
        model.stem.requires_grad_(False)  # it has little left to learn, and is slow to train
    return model


def fit(
    model: Detector,
    examples: Mapping[str, Sequence[DetectorExample]],
    batch_config: BatchConfig,
    schedule: Schedule,
    out: Path,
    progress: Progress = QUIET,
) -> None:
    batches = DetectorBatches(examples, batch_config, model.judges.device)

    def losses(random: Generator) -> dict[str, Tensor]:
        pictures, targets = batches.draw(random)
        with mixed_precision(pictures.device):
            predicted = model(pictures)
        return detector_losses(predicted, targets)

    checkpoint = checkpoint_path(out)
    train(model, losses, schedule, checkpoint, progress)
    save_weights(model, out)
    checkpoint.unlink(missing_ok=True)
