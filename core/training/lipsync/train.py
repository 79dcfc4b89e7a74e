"""Trains LawDNet: the mel encoder, the audio-to-lip model, then the generator, coarse to fine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from core.networks.lawdnet import LAWDNET_CONFIGS, LawDNet, LawDNetConfig, MouthGenerator
from core.networks.lipsync_weights import load_lawdnet, load_syncnet
from core.networks.syncnet import WINDOW
from core.networks.weights import save_weights
from core.pipeline import audio_to_lips
from core.runtime.device import choose_device
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.speech.features import mel_filters
from core.training.lipsync.audio_to_lip import train_audio_to_lip, train_mel_encoder
from core.training.lipsync.batches import FrameRunSampler
from core.training.lipsync.losses import LipsyncGan, LossNetworks, gan_losses
from core.training.lipsync.recordings import (
    HELD_OUT_SPEAKERS,
    TrainingRecording,
    find_videos,
    read_recordings,
)
from core.training.lipsync.speaker_sampler import SpeakerSampler
from core.training.lipsync.sync_offset import correct_offsets
from core.training.lipsync.synthetic_speech import synthetic_recordings
from core.training.loop import Schedule, checkpoint_path, mixed_precision, train
from core.training.perceptual_loss import load_perceptual_loss


@dataclass(frozen=True)
class GeneratorStage:
    """One stage of the generator's coarse-to-fine training."""

    schedule: Schedule
    scale: float  # of the crop
    clips: int  # in a batch
    frames: int  # in a clip
    discriminators: tuple[str, ...] = ()
    precomputed_bytes: float = 0  # memory for examples made beforehand; 0 makes them on demand


@dataclass(frozen=True)
class LipsyncConfig:
    encoder_schedule: Schedule
    audio_to_lip_schedule: Schedule
    stages: tuple[GeneratorStage, ...]
    synthetic_speech: bool = False  # whether the audio models also train on the built-in voices

    def with_steps(self, steps: int) -> "LipsyncConfig":
        """Returns this config scaled to about `steps` batches in all, in the same proportions."""
        schedules = (
            self.encoder_schedule,
            self.audio_to_lip_schedule,
            *(stage.schedule for stage in self.stages),
        )
        factor = steps / sum(schedule.steps for schedule in schedules)

        def scaled(schedule: Schedule) -> Schedule:
            count = max(1, round(factor * schedule.steps))
            return replace(schedule, steps=count, warm_up=min(schedule.warm_up, 1 + count // 10))

        stages = (replace(stage, schedule=scaled(stage.schedule)) for stage in self.stages)
        return LipsyncConfig(
            scaled(self.encoder_schedule),
            scaled(self.audio_to_lip_schedule),
            tuple(stages),
            self.synthetic_speech,
        )


BOTH_DISCRIMINATORS = ("spatial", "temporal")
FROM_SCRATCH = LipsyncConfig(
    Schedule(7000, rate=3e-3, decay=0.7, weight_decay=0.1, checkpoint_every=1000),
    Schedule(900, rate=3e-3, warm_up=30, decay=0.7, weight_decay=0.1),
    (
        GeneratorStage(Schedule(300, rate=2e-3, warm_up=30, decay=0.1), 0.5, 16, 1),
        GeneratorStage(Schedule(2000, rate=2e-3, warm_up=30, decay=0.3), 1, 16, 1, ("spatial",)),
        GeneratorStage(
            Schedule(1000, rate=7e-4, warm_up=30, decay=0.8), 1, 4, WINDOW, BOTH_DISCRIMINATORS
        ),
    ),
    synthetic_speech=True,
)
GPU_STAGES = (  # these replace the stages of `FROM_SCRATCH` on a GPU
    GeneratorStage(
        Schedule(100, rate=2e-3, warm_up=30, decay=0.1), 0.5, 128, 1, precomputed_bytes=6e7
    ),
    GeneratorStage(
        Schedule(1900, rate=1.5e-3, warm_up=30, decay=0.6),
        1,
        16,
        WINDOW,
        BOTH_DISCRIMINATORS,
        precomputed_bytes=4e9,
    ),
)
FINE_TUNING = LipsyncConfig(
    Schedule(200, rate=3e-4, warm_up=20, decay=0.7),
    Schedule(80, rate=5e-4, warm_up=10, decay=0.7),
    (
        GeneratorStage(
            Schedule(340, rate=5e-4, warm_up=20, decay=0.7), 1, 4, WINDOW, BOTH_DISCRIMINATORS
        ),
    ),
)


def train_lawdnet(
    data: Path,
    out: Path,
    progress: Progress = QUIET,
    *,
    weights: Path | None = None,
    size: str | None = None,
    steps: int | None = None,
    device: str = "auto",
) -> None:
    """Fine-tunes `weights` (by default the shipped ones), or trains a new model of `size`."""
    torch.manual_seed(0)
    if size:
        model = new_lawdnet(LAWDNET_CONFIGS[size]).to(choose_device(device))
    else:
        model = load_lawdnet(weights, device)
    config = FROM_SCRATCH if size else FINE_TUNING
    # At the paper's size, too few precomputed examples would fit in memory.
    if size == "small" and model.mel_encoder.filters.is_cuda:
        config = replace(config, stages=GPU_STAGES)
    train_on_videos(
        find_videos(data, HELD_OUT_SPEAKERS),
        model,
        config.with_steps(steps) if steps else config,
        out,
        progress,
    )


def new_lawdnet(design: LawDNetConfig) -> LawDNet:
    model = LawDNet(design)
    assert model.audio_to_lip
    model.mel_encoder.filters.copy_(torch.from_numpy(mel_filters()))
    model.audio_to_lip.filters.copy_(torch.from_numpy(mel_filters(for_whisper=True)))
    return model


def train_on_videos(
    videos: Sequence[Path],
    model: LawDNet,
    config: LipsyncConfig,
    out: Path,
    progress: Progress = QUIET,
) -> None:
    """Trains every part of the model. Each keeps a checkpoint beside `out` until all are done."""
    loss_networks, audio_to_lip = (
        load_loss_networks(model.mel_encoder.filters.device, progress),
        model.audio_to_lip,
    )
    whisper = audio_to_lips.load_whisper(model, progress.within(0, 0.03))
    if config.synthetic_speech and not whisper:
        raise InputError("Training anew needs Whisper; connect to the network and try again.")
    filters = model.mel_encoder.filters.cpu().numpy()
    whisper_power = audio_to_lip.filters.cpu().numpy() if audio_to_lip else None
    reading = progress.within(0.03, 0.15)
    recordings = read_recordings(
        videos, filters, model.config.size, reading, whisper_filters=whisper_power
    )
    audio_recordings = recordings = correct_offsets(recordings, loss_networks.syncnet)
    if config.synthetic_speech and whisper_power is not None:
        audio_recordings = recordings + synthetic_recordings(
            filters, whisper_power, progress.within(0.15, 0.17)
        )
    checkpoints = [
        checkpoint_path(out, part)
        for part in ("mel_encoder", "audio_to_lip", *range(len(config.stages)))
    ]
    train_mel_encoder(
        model.mel_encoder,
        audio_recordings,
        config.encoder_schedule,
        checkpoints[0],
        progress.within(0.17, 0.2),
    )
    if audio_to_lip and whisper:
        part = progress.within(0.2, 0.3)
        train_audio_to_lip(
            audio_to_lip,
            whisper,
            audio_recordings,
            config.audio_to_lip_schedule,
            checkpoints[1],
            part,
        )
    part = progress.within(0.3, 1)
    train_generator(
        model.generator, recordings, loss_networks, config.stages, checkpoints[2:], part
    )
    save_weights(model, out)
    for checkpoint in checkpoints:
        checkpoint.unlink(missing_ok=True)


def load_loss_networks(device: torch.device, progress: Progress = QUIET) -> LossNetworks:
    return LossNetworks(load_perceptual_loss(device, progress), load_syncnet(device=device.type))


def train_generator(
    generator: MouthGenerator,
    recordings: Sequence[TrainingRecording],
    loss_networks: LossNetworks,
    stages: Sequence[GeneratorStage],
    checkpoints: Sequence[Path],
    progress: Progress = QUIET,
) -> None:
    """Trains on each frame's true lip shape, so errors of the audio models do not blur it."""
    design, device = generator.config, generator.spread.device
    sampler = SpeakerSampler([recording for recording in recordings if recording.crops])
    gan = LipsyncGan(generator, design.features).to(device)

    def train_stage(stage: GeneratorStage, checkpoint: Path, part: Progress) -> None:
        size = round(design.width * stage.scale), round(design.height * stage.scale)
        run_sampler = FrameRunSampler(sampler, size, stage.frames)
        precomputed = (
            run_sampler.precompute(stage.precomputed_bytes, device, part.within(0, 0.1))
            if stage.precomputed_bytes
            else None
        )

        def losses(random: np.random.Generator) -> dict[str, Tensor]:
            count = stage.clips
            runs = (
                precomputed.sample(count, random)
                if precomputed
                else run_sampler.runs(count, random, device)
            )
            with mixed_precision(device):
                return gan_losses(gan, loss_networks, runs, stage.discriminators, random)

        train(gan, losses, stage.schedule, checkpoint, part.within(0.1 if precomputed else 0, 1))

    for index, (stage, checkpoint) in enumerate(zip(stages, checkpoints, strict=True)):
        train_stage(
            stage, checkpoint, progress.within(index / len(stages), (index + 1) / len(stages))
        )
