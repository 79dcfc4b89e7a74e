"""Trains the motion networks from scratch, or fine-tunes them on a user's unlabelled clips."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from core.networks.motion.model import MotionTransfer
from core.networks.weights import save_weights
from core.pipeline.style_import import learned_renderer, load_style
from core.render.learned.network import load_motion
from core.render.qt import ensure_qt
from core.render.style import built_in_styles
from core.runtime.device import choose_device
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.curves import Points
from core.training.detector.dataset import labelled_drawings
from core.training.detector.mri import HELD_OUT_SPEAKERS
from core.training.loop import Schedule, checkpoint_path
from core.training.motion.fitting import MotionConfig, fit, monitoring_loss
from core.training.motion.loss_history import LossHistory, write_plot
from core.training.motion.losses import MotionGan
from core.training.motion.pairs import PairDataset
from core.training.motion.real_clips import MAX_FRAMES, find_clips, read_training_clip, track_clips
from core.training.motion.synthetic_clips import animate_style, synthetic_clips
from core.training.motion.training_clip import TrainingClip
from core.training.perceptual_loss import load_perceptual_loss

ClipGroups = list[tuple[float, Sequence[TrainingClip]]]

FROM_SCRATCH = MotionConfig(
    Schedule(8000, 2e-3, 60, 0.75, 0.02, 1000),
    batch_size=24,
    augment_probability=0.9,
    from_scratch=True,
)
FINE_TUNING = MotionConfig(
    Schedule(3000, 4e-4, 20, 0.7, 0, 50, seconds=300),
    batch_size=3,
    augment_probability=0.15,
    from_scratch=False,
)
FINE_TUNING_FRAMES = 2000
SYNTHETIC_STYLES = 3600
# Fine-tuning replays some synthetic clips, or the networks would forget how to follow exact control
# points.
REPLAY_CLIPS, REPLAY_SHARE = 20, 0.2


def train_motion(
    data: Path,
    out: Path,
    progress: Progress = QUIET,
    *,
    weights: Path | None = None,
    anew: bool | None = None,
    steps: int | None = None,
    device: str = "auto",
) -> None:
    plot = partial(write_plot, path=out.with_name(f"{out.name}.loss.svg"))
    if anew:
        torch.manual_seed(0)
        gan = MotionGan(MotionTransfer(), load_perceptual_loss(choose_device(device), progress))
        groups = _full_dataset(data, device, progress.within(0, 0.3))
        _train_and_save(
            gan,
            groups,
            _with_steps(FROM_SCRATCH, steps),
            out,
            device,
            progress.within(0.3, 1),
            plot,
        )
        return
    start = learned_renderer(weights, device)
    model, paths = load_motion(start), find_clips(data)
    max_frames = frames_per_clip(len(paths))
    user_clips = [
        read_training_clip(*clip, max_frames)
        for clip in track_clips(paths, device, progress.within(0, 0.1))
    ]
    fine_tune(model, user_clips, out, progress.within(0.1, 1), plot, steps)


def frames_per_clip(clips: int) -> int:
    return min(MAX_FRAMES, max(2, FINE_TUNING_FRAMES // clips))


def fine_tune(
    model: MotionTransfer,
    user_clips: Sequence[TrainingClip],
    out: Path,
    progress: Progress,
    plot: Callable[[Points], object],
    steps: int | None = None,
) -> None:
    groups: ClipGroups = [
        (1 - REPLAY_SHARE, user_clips),
        (REPLAY_SHARE, _synthetic_dataset(REPLAY_CLIPS, progress.within(0, 0))),
    ]
    config, device = _with_steps(FINE_TUNING, steps), model.finder.base_positions.device.type
    _train_and_save(MotionGan(model, None), groups, config, out, device, progress, plot)


def _with_steps(config: MotionConfig, steps: int | None) -> MotionConfig:
    if steps is None:
        return config
    return replace(config, schedule=replace(config.schedule, steps=steps, seconds=math.inf))


def _train_and_save(
    gan: MotionGan,
    groups: ClipGroups,
    config: MotionConfig,
    out: Path,
    device: str,
    progress: Progress,
    plot: Callable[[Points], object],
) -> None:
    checkpoint = checkpoint_path(out)
    history, dataset = LossHistory(checkpoint), PairDataset(groups, choose_device(device))

    def log_loss(step: int) -> None:
        history.add(step, monitoring_loss(gan, dataset))
        plot(history.curve)

    fit(gan, dataset, config, checkpoint, progress, log_loss)
    save_weights(gan.model, out)
    checkpoint.unlink()
    history.discard()


def _full_dataset(data: Path, device: str, progress: Progress) -> ClipGroups:
    def scans(*folders: str) -> list[TrainingClip]:
        found = {
            path.stem: path
            for folder in folders
            if (data / "mri" / folder).is_dir()
            for path in find_clips(data / "mri" / folder)
            if not path.name.startswith(HELD_OUT_SPEAKERS)
        }
        tracked = track_clips(list(found.values()), device, progress.within(0, 0.3))
        return [read_training_clip(*clip) for clip in tracked]

    if not (sentences := scans("masks", "contours")):
        raise InputError(f"{data} has no clips in mri/contours; lay it out as docs/motion.md says.")
    styles = [load_style(name) for name in built_in_styles()]
    styles += [load_style(*pair) for pair in labelled_drawings(data, held_out=False)]
    drawn = [animate_style(style, 60, np.random.default_rng(n)) for n, style in enumerate(styles)]
    synthetic = _synthetic_dataset(SYNTHETIC_STYLES, progress.within(0.3, 1))
    return [(0.24, sentences), (0.07, scans("vcv")), (0.62, synthetic), (0.07, drawn)]


def _synthetic_dataset(count: int, progress: Progress) -> list[TrainingClip]:
    ensure_qt()
    clips = []
    for clip in islice(synthetic_clips(seed=0), count):
        clips.append(clip)
        progress.report("Animating invented styles", len(clips) / count)
    return clips
