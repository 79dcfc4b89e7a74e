"""One run of training for the motion networks, whether from scratch or fine-tuning."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from core.runtime.progress import QUIET, Progress
from core.training.loop import Schedule, StepCallback, train
from core.training.motion.losses import MotionGan
from core.training.motion.pairs import PairDataset
from core.training.random_source import RandomSource

_MONITORING_PAIRS = 8


@dataclass(frozen=True)
class MotionConfig:
    schedule: Schedule
    batch_size: int
    augment_probability: float  # the fraction of pairs that are warped and recoloured
    from_scratch: (
        bool  # if not, batch norm statistics are frozen, as small batches would upset them
    )


def fit(
    gan: MotionGan,
    dataset: PairDataset,
    config: MotionConfig,
    checkpoint: Path,
    progress: Progress = QUIET,
    on_log: StepCallback | None = None,
) -> None:
    def losses(random: Generator) -> dict[str, Tensor]:
        if not config.from_scratch:
            for network in gan.model.children():
                network.eval()
        pairs = dataset.pairs(config.batch_size, random, config.augment_probability)
        return gan.losses(pairs, RandomSource.seeded(random, config.batch_size, dataset.device))

    train(gan.to(dataset.device), losses, config.schedule, checkpoint, progress, on_log)


@torch.no_grad()
def monitoring_loss(gan: MotionGan, dataset: PairDataset) -> float:
    """Returns the pixel loss on a fixed few pairs, which is steadier than a random batch's."""
    random, was_training = np.random.default_rng([0, 1]), gan.training
    pairs = dataset.pairs(_MONITORING_PAIRS, random, augment_probability=0)
    loss = gan.eval().losses(pairs, RandomSource.seeded(random, _MONITORING_PAIRS, dataset.device))[
        "pixels"
    ]
    gan.train(was_training)
    return float(loss)
