"""Batches that mix real and synthetic pictures, cropped and augmented on the training device."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from core.training.detector.example import DetectorExample
from core.training.detector.example_tensors import ExampleTensors, stack_examples
from core.training.detector.geometric_augmentation import (
    random_crops,
    random_flips,
    random_occlusions,
)
from core.training.detector.losses import DetectorTargets
from core.training.detector.photometric_augmentation import (
    augment_drawings,
    augment_scans,
    standardise_batch,
)
from core.training.detector.synthetic_drawings import random_drawing, random_mouthless
from core.training.detector.synthetic_scans import random_scan
from core.training.random_source import RandomSource

# The share of each batch that comes from each source.
SCAN_SHARES = {
    "scans": 0.12,
    "masked_scans": 0.07,
    "pseudo_labelled_scans": 0.04,
    "synthetic_scans": 0.05,
}
DRAWING_SHARES = {
    "synthetic_drawings": 0.62,
    "drawings": 0.035,
    "pseudo_labelled_drawings": 0.01,
    "mouthless": 0.04,
    "photos": 0.015,
}
# The function that draws each synthetic source, and how many of every eight pictures it draws.
SYNTHETIC_SOURCES = {
    "synthetic_drawings": (random_drawing, 6),
    "synthetic_scans": (random_scan, 1),
    "mouthless": (random_mouthless, 1),
}
REFRESH_EVERY = 4  # steps
REFRESHES_KEPT = 60  # a synthetic picture stays in the buffer for this many refreshes


@dataclass(frozen=True)
class BatchConfig:
    batch_size: int
    new_groups: int  # groups of eight synthetic pictures that are drawn at each refresh
    workers: int  # processes that draw them


class SyntheticDataset(IterableDataset[dict[str, ExampleTensors]]):
    def __init__(self, new_groups: int, seed: int) -> None:
        self.new_groups, self.seed = new_groups, seed

    def __iter__(self) -> Iterator[dict[str, ExampleTensors]]:
        if worker := get_worker_info():
            cv2.setNumThreads(0)
        random = np.random.default_rng([self.seed, worker.id if worker else 0])
        while True:
            yield {
                source: stack_examples([draw(random) for _ in range(count * self.new_groups)])
                for source, (draw, count) in SYNTHETIC_SOURCES.items()
            }


class DetectorBatches:
    """Samples batches from the real examples and from a buffer of synthetic ones.

    Drawing a head takes longer than training on it, so each is reused for several crops.
    """

    def __init__(
        self,
        real: Mapping[str, Sequence[DetectorExample]],
        config: BatchConfig,
        device: torch.device,
    ) -> None:
        self._config, self._device, self._steps = config, device, 0
        self._sources = {
            name: stack_examples(rows).to(device) for name, rows in real.items() if rows
        }
        self._synthetic: Iterator[dict[str, ExampleTensors]] | None = None

    def draw(self, random: Generator) -> tuple[Tensor, DetectorTargets]:
        if self._steps % REFRESH_EVERY == 0:
            self._refresh(self._steps // REFRESH_EVERY, random)
        self._steps += 1
        rng = RandomSource.seeded(random, self._config.batch_size, self._device)
        generator = rng.generator
        shares = {
            name: share
            for name, share in (SCAN_SHARES | DRAWING_SHARES).items()
            if name in self._sources
        }
        # The counts match the shares as closely as whole numbers allow.
        ends = np.cumsum([0, *shares.values()]) / sum(shares.values()) * self._config.batch_size
        sizes = np.diff((ends + random.uniform(0.01, 0.99)).astype(int)).tolist()
        counts = dict(zip(shares, sizes, strict=True))
        chosen = [
            self._sample_rows(name, count, generator) for name, count in counts.items() if count
        ]
        scans = sum(counts.get(n, 0) for n in SCAN_SHARES)
        pictures, targets = random_crops(chosen, rng)
        drawing_rng = RandomSource(generator, rng.count - scans)
        augmented = [
            augment_drawings(random_occlusions(pictures[scans:], drawing_rng), drawing_rng)
        ]
        if scans:
            augmented.insert(0, augment_scans(pictures[:scans], RandomSource(generator, scans)))
        pictures, targets = random_flips(standardise_batch(torch.cat(augmented)), targets, rng)
        return pictures.contiguous(memory_format=torch.channels_last), targets

    def _sample_rows(self, source: str, count: int, generator: torch.Generator) -> ExampleTensors:
        examples = self._sources[source]
        filled = len(examples.marks)
        if source in SYNTHETIC_SOURCES:
            filled = (
                filled // REFRESHES_KEPT * min(-(-self._steps // REFRESH_EVERY), REFRESHES_KEPT)
            )
        return examples.rows(
            torch.randint(filled, (count,), generator=generator, device=self._device)
        )

    def _refresh(self, refresh: int, random: Generator) -> None:
        """Replaces the oldest synthetic pictures in the buffer with new ones."""
        if self._synthetic is None:
            dataset = SyntheticDataset(self._config.new_groups, int(random.integers(2**62)))
            pinned = self._device.type == "cuda"
            self._synthetic = iter(
                DataLoader(dataset, None, num_workers=self._config.workers, pin_memory=pinned)
            )
        for source, examples in next(self._synthetic).items():
            if not refresh:
                buffers = (
                    c.new_empty(REFRESHES_KEPT * len(c), *c.shape[1:], device=self._device)
                    for c in examples
                )
                self._sources[source] = ExampleTensors(*buffers)
            for buffer, new in zip(self._sources[source], examples, strict=True):
                start = refresh % REFRESHES_KEPT * len(new)
                buffer[start : start + len(new)].copy_(new, non_blocking=True)
