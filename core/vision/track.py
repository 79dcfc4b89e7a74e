"""Follow the articulators through a clip."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from cv2.typing import MatLike

from core.media.clip import is_clip, probe_clip, read_clip
from core.media.picture import read_picture
from core.runtime.device import on_device
from core.runtime.progress import QUIET, Progress
from core.tract.keypoints import Track
from core.vision.contacts import with_contacts
from core.vision.crop import Crop, colours_of, moving_region
from core.vision.detect import detect_picture, no_mouth
from core.vision.steadying import steadied
from core.vision.verdict import keypoints_of, shown_throughout

if TYPE_CHECKING:
    from core.networks.detector import Detector
    from core.vision.sighting import Sighting

SAMPLES = 9  # frames, spread over the clip, in which the mouth is looked for
BATCH = 8


def track_clip(
    path: Path, progress: Progress = QUIET, device: str = "auto", weights: Path | None = None
) -> Track:
    """A still picture gives one frame. A frame without a mouth takes after its neighbours."""
    if not is_clip(path):
        return detect_picture(read_picture(path), str(path), device, weights, progress)
    return on_device(lambda chosen: _track(path, progress, chosen, weights), device, progress)


def _track(path: Path, progress: Progress, device: str, weights: Path | None) -> Track:
    clip = probe_clip(path)
    from core.vision.search import FAINT
    from core.vision.sighting import joined, load_detector

    model = load_detector(device, weights)
    crop = _clip_crop(model, _samples(path, clip.duration, progress.within(0, 0.1)))
    if crop is None:
        raise no_mouth(str(path))
    tracking = Progress(lambda _, done: progress.report(f"Tracking {path.name}", 0.1 + 0.9 * done))
    batches = list(_follow(model, path, crop, tracking))
    times = np.concatenate([batch[0] for batch in batches])
    seen = joined([batch[1] for batch in batches])
    score = seen.score()
    plain = score >= min(FAINT, 0.5 * score.max())
    if not plain.all():
        progress.warn(
            f"{np.count_nonzero(~plain)} of {len(plain)} frames of {path.name} show no mouth; "
            "they follow the frames round them."
        )
    places = np.apply_along_axis(
        lambda axis: np.interp(times, times[plain], axis),
        0,
        steadied(seen.places[plain], times[plain], crop.mouth),
    )
    errors = np.where(plain[:, None], seen.error, 1)
    shown = shown_throughout(seen.error[plain], seen.shown[plain])
    frames = (
        keypoints_of(marks, error, shown, clip.size, float(time))
        for marks, error, time in zip(places, errors, times, strict=True)
    )
    return Track(*clip.size, crop.facing, tuple(frames))


def _samples(path: Path, duration: float, progress: Progress) -> list[MatLike]:
    samples: list[MatLike] = []
    for frame in read_clip(path, progress):
        if frame.time >= len(samples) / SAMPLES * duration:
            samples.append(colours_of(frame.picture))
        if len(samples) == SAMPLES:
            break
    return samples


def _clip_crop(model: "Detector", samples: list[MatLike]) -> Crop | None:
    """Look first where the clip moves: a still diagram beside it is not the speaker."""
    from core.vision.search import find_mouth
    from core.vision.sighting import sight

    whole = slice(0, None), slice(0, None)
    moving, middle = moving_region(samples), len(samples) // 2
    for frame, (rows, columns) in (
        (middle, moving),
        (middle, whole),
        (middle // 2, whole),
        (-1, whole),
    ):
        if found := find_mouth(model, samples[frame][rows, columns]):
            crop = replace(found[1], centre=found[1].centre + (columns.start, rows.start))
            seen = sight(model, [(sample, crop) for sample in samples])
            return crop.around(
                np.median(seen.places[seen.score() >= seen.score().max() / 2], axis=0)
            )
    return None


def _follow(
    model: "Detector", path: Path, crop: Crop, progress: Progress
) -> Iterator[tuple[list[float], "Sighting"]]:
    """The crop stays put, which keeps the marks steady, unless the head itself moves away."""
    from core.vision.search import FAINT, PLAIN, find_mouth
    from core.vision.sighting import sight

    frames, lost = read_clip(path, progress), False
    while batch := list(islice(frames, BATCH)):
        colours = [colours_of(frame.picture) for frame in batch]
        seen = sight(model, [(frame, crop) for frame in colours])
        moved = crop
        if seen.score()[-1] >= FAINT:
            moved, lost = crop.around(np.median(seen.places[seen.score() >= FAINT], axis=0)), False
        elif not lost:  # perhaps a cut to another framing
            found, lost = find_mouth(model, colours[-1]), True
            if found and found[0] > PLAIN and found[1].facing == crop.facing:
                moved = found[1]
        if not crop.is_near(moved, 0.2):
            crop = moved
            seen = seen.or_plainer(sight(model, [(frame, crop) for frame in colours]))
        closed = [
            with_contacts(*view, crop.mouth) for view in zip(seen.places, colours, strict=True)
        ]
        yield [frame.time for frame in batch], replace(seen, places=np.array(closed))
