"""Batches for the generator: runs of consecutive frames, made on demand or precomputed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader

from core.media.picture import Size
from core.render.photo.refinement import GeneratorInputs
from core.runtime.progress import QUIET, Progress
from core.speech.features import STEPS_PER_FRAME, log_mel
from core.training.lipsync.augmentation import make_training_frames
from core.training.lipsync.speaker_sampler import SpeakerSampler
from core.vision.faces.frontal import FloatMap

_CONTEXT = 4  # frames of sound on each side of a run, for the sync loss
_CHUNK_SIZE, _WORKERS = 16, 4  # runs that a process makes at a time, and how many processes do


class FrameRuns(NamedTuple):
    """A batch of runs. All but the spectra are (runs, frames, ...).

    The first four fields are the generator's inputs, which `sketches` gathers.
    """

    layers: Tensor
    source: Tensor
    shapes: Tensor
    light: Tensor
    real: Tensor
    spectra: Tensor  # (runs, steps, bands), centred on each run

    @property
    def sketches(self) -> GeneratorInputs:
        return GeneratorInputs(*(part.flatten(0, 1) for part in self[:4]))

    def sample(self, count: int, random: Generator) -> "FrameRuns":
        chosen = torch.from_numpy(random.integers(len(self.real), size=count))
        chosen = chosen.to(self.real.device, non_blocking=True)
        return FrameRuns(*(part[chosen].float() for part in self))


@dataclass(frozen=True)
class FrameRunSampler:
    sampler: SpeakerSampler
    size: Size
    frames: int  # in a run

    def runs(self, count: int, random: Generator, device: torch.device) -> FrameRuns:
        frames, spectra = [], []
        for recording in self.sampler.draw(count, random):
            # Frames are sampled more often the further their lips are from rest.
            moving = np.abs(recording.shapes[_CONTEXT : -_CONTEXT - self.frames]).sum(1) + 1.0
            start = _CONTEXT + random.choice(len(moving), p=moving / moving.sum())
            frames += make_training_frames(recording, start, self.frames, self.size, random)
            spectrum = log_mel(recording.power)[(start - _CONTEXT) * STEPS_PER_FRAME :]
            spectra.append(spectrum[: (self.frames + 2 * _CONTEXT) * STEPS_PER_FRAME])
        sketches = GeneratorInputs.of(
            [(source_face, shape) for source_face, shape, _ in frames], device
        )
        real = sketches.light.new_tensor(
            np.array([truth.transpose(2, 0, 1) for *_, truth in frames])
        )
        parts = (part.unflatten(0, (count, -1)) for part in (*sketches, real))
        return FrameRuns._make([*parts, real.new_tensor(np.array(spectra))])

    def precompute(
        self, memory: float, device: torch.device, progress: Progress = QUIET
    ) -> FrameRuns:
        """Makes about `memory` bytes of runs, since a GPU trains faster than they are made."""
        first = self._make_chunk([0])
        chunks = max(1, int(memory / sum(part.nbytes for part in first)))
        parts = [torch.empty((chunks, *p.shape), dtype=torch.half, device=device) for p in first]
        seeds: list[int] = list(range(chunks))
        loader = DataLoader(seeds, num_workers=_WORKERS, collate_fn=self._make_chunk)  # type: ignore[arg-type, var-annotated]
        for index, chunk in enumerate(loader):
            progress.report("Making examples", index / chunks)
            for whole, part in zip(parts, chunk, strict=True):
                whole[index].copy_(torch.from_numpy(part), non_blocking=True)
        return FrameRuns(*(part.flatten(0, 1) for part in parts))

    def _make_chunk(self, seeds: Sequence[int]) -> list[FloatMap]:
        """Returns arrays, since tensors would pass between processes in scarce shared memory."""
        runs = self.runs(_CHUNK_SIZE, np.random.default_rng([1, *seeds]), torch.device("cpu"))
        return [part.half().numpy() for part in runs]
