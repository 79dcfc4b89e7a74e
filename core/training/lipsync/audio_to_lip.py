"""Trains the two networks that predict lip shapes from audio. Face landmarks give the targets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.networks.audio_to_lip import AudioToLip
from core.networks.lawdnet import SHAPE_SPREAD
from core.networks.mel_encoder import MelEncoder
from core.networks.whisper import Whisper
from core.pipeline.audio_to_lips import RANGE_GAIN
from core.runtime.progress import QUIET, Progress
from core.speech.features import Spectrum
from core.training.lipsync.augmentation import augment_spectrum
from core.training.lipsync.recordings import TrainingRecording
from core.training.lipsync.speaker_sampler import SpeakerSampler
from core.training.loop import Schedule, mixed_precision, train
from core.vision.faces.outline import MEASURED_FIELDS

_BATCH_SIZE, _FRAMES = 16, 44  # recordings in a batch, and frames from each
_SHAPE_WEIGHTS = (3, 1, 1, 0.5, 0.5)  # the gap matters most
_CUE_WEIGHT = 3


def train_mel_encoder(
    encoder: MelEncoder,
    recordings: Sequence[TrainingRecording],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = QUIET,
) -> None:
    like = encoder.filters
    draw = _batch_sampler(recordings, lambda recording: recording.power, like)

    def losses(random: Generator) -> dict[str, Tensor]:
        spectra, labels = draw(random)
        with mixed_precision(like.device):
            return {"shape": _shape_loss(encoder(spectra).mT, labels)}

    train(encoder, losses, schedule, checkpoint, progress)


def train_audio_to_lip(
    model: AudioToLip,
    whisper: Whisper,
    recordings: Sequence[TrainingRecording],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = QUIET,
) -> None:
    """Whisper stays frozen. Cues are learned only from recordings whose words are known."""
    like = model.filters
    draw = _batch_sampler(recordings, lambda recording: recording.whisper_power, like)

    def losses(random: Generator) -> dict[str, Tensor]:
        spectra, labels = draw(random)
        torch.manual_seed(random.integers(1 << 32))  # for the dropout
        with mixed_precision(like.device):
            predicted = model(whisper(spectra))
        cues = labels[..., MEASURED_FIELDS:]
        cue_loss = functional.binary_cross_entropy_with_logits(
            predicted[..., MEASURED_FIELDS:], cues.nan_to_num(), cues.isfinite().float()
        )
        return {"shape": _shape_loss(predicted, labels), "cues": _CUE_WEIGHT * cue_loss}

    train(model, losses, schedule, checkpoint, progress)


def _shape_loss(predicted: Tensor, labels: Tensor) -> Tensor:
    """Weights an error in a clip's mean lightly, since much of that is the speaker's habit."""
    error = predicted[..., :MEASURED_FIELDS] - labels[..., :MEASURED_FIELDS]
    squares = 0.3 * error.square() + (error - error.mean(1, keepdim=True)).square()
    return (squares * labels.new_tensor(_SHAPE_WEIGHTS)).mean()


def _batch_sampler(
    recordings: Sequence[TrainingRecording],
    spectrum_of: Callable[[TrainingRecording], Any],
    like: Tensor,
) -> Callable[[Generator], list[Tensor]]:
    """Returns a function that draws a batch of spectra and labels.

    A frame's labels are its lip shape, in units of `SHAPE_SPREAD`, and then its cues.
    """
    sampler, gains = SpeakerSampler(recordings), _speaker_gains(recordings)

    def example(recording: TrainingRecording, random: Generator) -> tuple[Spectrum, np.ndarray]:
        frames, tempo = np.arange(len(recording.shapes)), np.exp(random.uniform(-0.4, 0.28))
        times = tempo * np.arange(_FRAMES)
        times += random.uniform(0, frames[-1] - times[-1])
        shapes = recording.shapes * gains[recording.speaker] / SHAPE_SPREAD
        labels = [np.interp(times, frames, field) for field in (*shapes.T, *recording.cues.T)]
        return augment_spectrum(
            spectrum_of(recording), times[0], _FRAMES, tempo, random
        ), np.transpose(labels)

    def draw(random: Generator) -> list[Tensor]:
        examples = [example(recording, random) for recording in sampler.draw(_BATCH_SIZE, random)]
        return [like.new_tensor(np.array(part)) for part in zip(*examples, strict=True)]

    return draw


def _speaker_gains(recordings: Sequence[TrainingRecording]) -> dict[str, float]:
    """Returns gains that bring several speakers' movements to one size.

    A single speaker keeps their own size.
    """
    gaps: dict[str, list[float]] = defaultdict(list)
    for recording in recordings:
        gaps[recording.speaker] += recording.shapes[:, 0].tolist()
    if len(gaps) == 1:
        return dict.fromkeys(gaps, 1 / RANGE_GAIN)
    return {
        speaker: SHAPE_SPREAD[0] / max(float(np.std(speaker_gaps)), 1)
        for speaker, speaker_gaps in gaps.items()
    }
