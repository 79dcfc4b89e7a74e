"""Reads real clips for training. They need no labels: the detector gives their control points."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.animation.clip_files import may_be_clip
from core.media.clip import is_clip, read_clip
from core.rigging.metric_image import MetricImage
from core.rigging.network_square import cut_square, in_square, square_over
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.control_points import control_points_of
from core.tract.keypoints import Track
from core.training.motion.training_clip import TrainingClip, TrainingClipKind
from core.vision.crop import flatten_to_bgr
from core.vision.track import track_clip

MAX_FRAMES = 500  # of a clip; each takes 0.2 MB
# A frame further than this from the median brightness is a fade, or a scanner starting.
_MAX_BRIGHTNESS_CHANGE = 0.25


def find_clips(folder: Path) -> list[Path]:
    """Returns a folder's videos, animations and frame folders, or itself if it holds frames."""
    paths = [path for path in sorted(folder.glob("[!.]*")) if may_be_clip(path)]
    if clips := [path for path in paths if is_clip(path)]:
        return clips
    if len(paths) < 2:
        raise InputError(f"{folder} holds no clips; name a folder of videos of a moving mouth.")
    return [folder]


def track_clips(
    paths: Sequence[Path], device: str, progress: Progress
) -> Iterator[tuple[Path, Track]]:
    for number, path in enumerate(paths):
        step = progress.within(number / len(paths), (number + 1) / len(paths))
        yield path, track_clip(path, step, device)


def read_training_clip(path: Path, track: Track, max_frames: int = MAX_FRAMES) -> TrainingClip:
    count = len(track.frames)
    if count < 2:
        raise InputError(f"{path} has one frame, so there is no movement to learn; use a clip.")
    indices = set(np.linspace(0, count - 1, min(count, max_frames)).round().astype(int).tolist())
    middle = track.frames[count // 2]
    to_head = align_head(middle, track.facing)
    square, place = square_over(estimate_anatomy(middle.moved(to_head))), to_head.inverse()
    frames = np.stack(
        [
            flatten_to_bgr(cut_square(MetricImage(frame.picture, place), square))
            for index, frame in enumerate(read_clip(path))
            if index in indices
        ]
    )
    control_points = [
        control_points_of(estimate_anatomy(track.frames[i].moved(to_head))) for i in sorted(indices)
    ]
    brightness = frames[:, ::8, ::8].mean(axis=(1, 2, 3))
    steady = np.abs(brightness - np.median(brightness)) <= _MAX_BRIGHTNESS_CHANGE * np.median(
        brightness
    )
    steady |= steady.sum() < 2
    grey = np.ptp(frames[0], axis=2).mean() < 3
    kind = (
        TrainingClipKind.SCAN if grey and np.median(brightness) < 110 else TrainingClipKind.DRAWING
    )
    return TrainingClip(frames[steady], in_square(np.array(control_points), square)[steady], kind)
