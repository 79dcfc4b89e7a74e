"""Measures how much correcting one frame improves the rest of a clip's track."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.animation.built_in import built_in_clip
from core.media.picture import write_png
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.tract.keypoints import Keypoints, Track
from core.vision.corrections import spread_corrections
from core.vision.track import track_clip

# The detected track, and true keypoints by frame.
TrackWithTruth = tuple[Track, Mapping[int, Keypoints]]
VISIBLE_OFFSET = (
    0.05  # mouth lengths; a person would see a median offset this large, and correct it
)
SOUNDS = ("rest", "p", "ɑ", "t", "i", "k", "u", "s", "æ", "m", "ə", "l")


def correction_metrics(
    title: str, clips: Sequence[TrackWithTruth], names: Sequence[str]
) -> dict[str, str]:
    """Corrects each of five evenly spaced frames in turn, and scores the other frames.

    The "best shift" is an oracle: the constant offset that the labels of all the frames would give.
    """
    errors, persistent = [], []
    for detected, truth in clips:
        indices = list(truth)
        frames = (detected.frames[indices[0]], truth[indices[0]])
        shared = [name for name in names if all(f.points.get(name) is not None for f in frames)]
        true_points = np.array([[truth[i].points[name] for name in shared] for i in indices])
        for row in np.linspace(0.1, 0.9, 5) * len(indices):
            chosen = indices[int(row)]
            correction = Keypoints({name: truth[chosen].points[name] for name in shared}, {})
            before, after = (
                np.array([[track.frames[i].points[name] for name in shared] for i in indices])
                - true_points
                for track in (detected, spread_corrections(detected, {chosen: correction}))
            )
            distances = np.linalg.norm([before, after, before - np.median(before, axis=0)], axis=-1)
            means = np.delete(distances, int(row), axis=1).mean(axis=1) / detected.width
            errors.append(means.mean(axis=1))
            offsets = np.linalg.norm(np.median(before, axis=0), axis=-1)
            persistent += list(means.T[offsets > VISIBLE_OFFSET * frames[0].mouth_length()])
    if not errors:
        return {}
    uncorrected, corrected, shifted = np.mean(errors, axis=0)
    metrics = {
        f"{title}: error cut by one corrected frame": f"{1 - corrected / uncorrected:.0%}",
        f"{title}: error cut by the best shift": f"{1 - shifted / uncorrected:.0%}",
    }
    if persistent:
        uncorrected, corrected, _ = np.mean(persistent, axis=0)
        metrics[f"{title}: cut where off by {VISIBLE_OFFSET:.0%} throughout"] = (
            f"{1 - corrected / uncorrected:.0%}"
        )
    return metrics


def track_animated_drawings(
    drawings: Sequence[tuple[Path, Path]], progress: Progress, device: str, weights: Path | None
) -> list[TrackWithTruth]:
    """Animates each drawing through `SOUNDS` and tracks it, so the true points are known exactly.

    Drawings that cannot be rigged or tracked are skipped.
    """
    poses = [built_in_clip(symbol).pose for symbol in SOUNDS]
    silent = Progress(warn=lambda _: None)
    clips: list[TrackWithTruth] = []
    for index, (picture, points) in enumerate(drawings):
        progress.report(f"Animating {picture.name}", index / len(drawings))
        with TemporaryDirectory() as folder, suppress(InputError):
            rig = build_rig(load_style(picture, points, silent), (256, 256))
            for number, pose in enumerate(poses):
                write_png(rig.draw(pose), Path(folder) / f"{number}.png")
            truth = {n: Keypoints(rig.shape(pose).points, {}) for n, pose in enumerate(poses)}
            clips.append((track_clip(Path(folder), silent, device, weights), truth))
    return clips
