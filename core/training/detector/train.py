"""Train the detector."""

from dataclasses import replace
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from core.networks.detector import Detector
from core.networks.weights import load_weights, read_tensors, save_weights
from core.runtime.device import choose_device
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.training.detector.dataset import load_dataset
from core.training.detector.losses import Targets, detector_losses
from core.training.loop import Schedule, mixed_precision, train
from core.vision.sighting import WEIGHTS

ANEW = Schedule(16_000, rate=1.5e-3, decay=0.6)
FINE_TUNING = Schedule(1500, rate=3e-4, decay=0.6)
BATCH = 12
BACKGROUND_SCORE = 7.0  # nearly every cell is background, so the maps start out saying so
_STEM_NAMES = {"conv1": "stem.0", "bn1": "stem.1"}
_STAGE_NAMES = {
    "layer1": "hourglass.down.0",
    "layer2": "hourglass.down.1",
    "layer3": "hourglass.down.2",
    "conv1": "first.0",
    "bn1": "first.1",
    "conv2": "second.0",
    "bn2": "second.1",
    "downsample": "shortcut",
}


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
        _start_from_resnet(model, resnet)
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


def _start_from_resnet(model: Detector, path: Path) -> None:
    renamed = {}
    for name, tensor in read_tensors(path).items():
        names = _STAGE_NAMES if name.startswith("layer") else _STEM_NAMES
        if name.startswith(tuple(names)):
            renamed[".".join(names.get(word, word) for word in name.split("."))] = tensor
    own = model.state_dict()
    wanted = [name for name in own if name.startswith(("stem", *_STAGE_NAMES.values()))]
    if any(name not in renamed or renamed[name].shape != own[name].shape for name in wanted):
        raise InputError(
            f"{path} does not hold a ResNet-18; use model.safetensors of timm/resnet18.a1_in1k."
        )
    model.load_state_dict({name: renamed[name] for name in wanted}, strict=False)
    assert model.scores.bias is not None
    model.scores.bias.data[-1] = BACKGROUND_SCORE
