"""Train LawDNet: first its hearing, then its generator from coarse to fine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from core.networks.lawdnet import DESIGNS, SHAPE_SPREAD, LawDNet
from core.networks.lipsync_weights import load_lawdnet, load_syncnet
from core.networks.syncnet import WINDOW
from core.networks.weights import save_weights
from core.render.photo.finish import Sketches
from core.runtime.device import choose_device
from core.runtime.progress import QUIET, Progress
from core.speech.features import STEPS_A_FRAME, log_mel, mel_filters
from core.training.lipsync.batches import Pool, retold, revoiced
from core.training.lipsync.losses import Clips, Contest, Judges, picture_losses, shape_loss
from core.training.lipsync.perception import load_perception
from core.training.lipsync.readings import synthetic_readings
from core.training.lipsync.recordings import HELD_OUT, Recording, read_recordings, videos_in
from core.training.lipsync.synchrony import synchronised
from core.training.loop import Schedule, mixed_precision, train


@dataclass(frozen=True)
class Stage:
    """One step of the way from coarse to fine."""

    schedule: Schedule
    scale: float  # of the crop
    clips: int  # in a batch
    frames: int  # in a clip
    critics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    hearing: Schedule
    stages: tuple[Stage, ...]
    readings: bool = False  # whether the hearing also learns from the built-in voices

    def lasting(self, steps: int) -> "Course":
        """In the same proportions, with about this many batches in all."""
        share = steps / sum(s.steps for s in (self.hearing, *(s.schedule for s in self.stages)))

        def scaled(schedule: Schedule) -> Schedule:
            count = max(1, round(share * schedule.steps))
            return replace(schedule, steps=count, warm_up=min(schedule.warm_up, 1 + count // 10))

        stages = (replace(stage, schedule=scaled(stage.schedule)) for stage in self.stages)
        return Course(scaled(self.hearing), tuple(stages), self.readings)


BOTH = ("spatial", "temporal")
ANEW = Course(
    Schedule(7000, rate=3e-3, decay=0.7, weight_decay=0.1, checkpoint_every=1000),
    (
        Stage(Schedule(300, rate=2e-3, warm_up=30, decay=0.1), 0.5, 16, 1),
        Stage(Schedule(2000, rate=2e-3, warm_up=30, decay=0.3), 1, 16, 1, ("spatial",)),
        Stage(Schedule(1000, rate=7e-4, warm_up=30, decay=0.8), 1, 4, WINDOW, BOTH),
    ),
    readings=True,
)
FINE_TUNING = Course(
    Schedule(200, rate=3e-4, warm_up=20, decay=0.7),
    (Stage(Schedule(400, rate=5e-4, warm_up=20, decay=0.7), 1, 4, WINDOW, BOTH),),
)
_VOICES, _HEARD_FRAMES = 16, 44  # of a batch for the hearing
_OWN_SIZE = 0.7  # one person keeps their own size, less the boldness that the pipeline adds
_CONTEXT = 4  # frames of sound on each side of a clip, for the sync loss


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
    """Fine-tune `weights`, the shipped ones by default, or train anew in one of `DESIGNS`."""
    torch.manual_seed(0)
    if size:
        model = LawDNet(DESIGNS[size]).to(choose_device(device))
        model.hearing.filters.copy_(torch.from_numpy(mel_filters()))
    else:
        model = load_lawdnet(weights, device)
    course = ANEW if size else FINE_TUNING
    learn_from(
        videos_in(data, HELD_OUT), model, course.lasting(steps) if steps else course, out, progress
    )


def learn_from(
    videos: Sequence[Path], model: LawDNet, course: Course, out: Path, progress: Progress = QUIET
) -> None:
    """Each part keeps a checkpoint beside `out` until the whole course is done."""
    judges = load_judges(model.hearing.filters.device, progress)
    filters = model.hearing.filters.cpu().numpy()
    recordings = read_recordings(videos, filters, model.design.size, progress.within(0, 0.15))
    recordings = synchronised(recordings, judges.syncnet)
    checkpoints = [
        out.with_name(f"{out.name}.{n}.checkpoint") for n in range(len(course.stages) + 1)
    ]
    heard = recordings + (synthetic_readings(filters, progress) if course.readings else [])
    train_hearing(model, heard, course.hearing, checkpoints[0], progress.within(0.15, 0.25))
    train_generator(
        model, recordings, judges, course.stages, checkpoints[1:], progress.within(0.25, 1)
    )
    save_weights(model, out)
    for checkpoint in checkpoints:
        checkpoint.unlink()


def load_judges(device: torch.device, progress: Progress = QUIET) -> Judges:
    return Judges(load_perception(device, progress=progress), load_syncnet(device=device.type))


def train_hearing(
    model: LawDNet,
    recordings: Sequence[Recording],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = QUIET,
) -> None:
    """The landmarks are the labels, with several speakers' movements brought to one size."""
    like, pool = model.hearing.filters, Pool(recordings)
    gaps: dict[str, list[float]] = defaultdict(list)
    for recording in recordings:
        gaps[recording.speaker] += recording.shapes[:, 0].tolist()
    gains = {speaker: SHAPE_SPREAD[0] / max(float(np.std(own)), 1) for speaker, own in gaps.items()}
    if len(gains) == 1:
        gains = dict.fromkeys(gains, _OWN_SIZE)

    def example(recording: Recording, random: Generator) -> tuple[np.ndarray, np.ndarray]:
        frames, tempo = np.arange(len(recording.shapes)), np.exp(random.uniform(-0.4, 0.28))
        times = tempo * np.arange(_HEARD_FRAMES)
        times += random.uniform(0, frames[-1] - times[-1])
        shapes = np.transpose([np.interp(times, frames, field) for field in recording.shapes.T])
        spectrum = revoiced(recording.power, times[0], _HEARD_FRAMES, tempo, random)
        return spectrum, shapes * gains[recording.speaker]

    def losses(random: Generator) -> dict[str, Tensor]:
        examples = [example(recording, random) for recording in pool.draw(_VOICES, random)]
        spectra, shapes = (like.new_tensor(np.array(part)) for part in zip(*examples, strict=True))
        with mixed_precision(like.device):
            return {"shape": shape_loss(model.listen(spectra), shapes)}

    train(model.hearing, losses, schedule, checkpoint, progress)


def train_generator(
    model: LawDNet,
    recordings: Sequence[Recording],
    judges: Judges,
    stages: Sequence[Stage],
    checkpoints: Sequence[Path],
    progress: Progress = QUIET,
) -> None:
    """It is given each frame's true lip shape, so its pictures do not hedge over the hearing's."""
    like, pool = model.hearing.filters, Pool([r for r in recordings if r.crops])
    contest = Contest(model.generator, model.design.features).to(like.device)

    def losses(stage: Stage, random: Generator) -> dict[str, Tensor]:
        size = round(model.design.width * stage.scale), round(model.design.height * stage.scale)
        frames, spectra = [], []
        for recording in pool.draw(stage.clips, random):
            # A frame is drawn more often the further it is from rest.
            moving = np.abs(recording.shapes[_CONTEXT : -_CONTEXT - stage.frames]).sum(1) + 1.0
            start = _CONTEXT + random.choice(len(moving), p=moving / moving.sum())
            frames += retold(recording, start, stage.frames, size, random)
            if stage.frames == WINDOW:
                heard = log_mel(recording.power)[(start - _CONTEXT) * STEPS_A_FRAME :]
                spectra.append(heard[: (WINDOW + 2 * _CONTEXT) * STEPS_A_FRAME])
        sketches = Sketches.of([(sitter, shape) for sitter, shape, _ in frames], like.device)
        real = like.new_tensor(np.array([truth.transpose(2, 0, 1) for *_, truth in frames]))
        clips = None
        if spectra:
            swapped = like.new_tensor(random.random((stage.clips, WINDOW))) < 0.25
            clips = Clips(like.new_tensor(np.array(spectra)), swapped)
        with mixed_precision(like.device):
            return picture_losses(contest, judges, sketches, real, clips, stage.critics)

    for index, (stage, checkpoint) in enumerate(zip(stages, checkpoints, strict=True)):
        part = progress.within(index / len(stages), (index + 1) / len(stages))
        train(contest, partial(losses, stage), stage.schedule, checkpoint, part)
