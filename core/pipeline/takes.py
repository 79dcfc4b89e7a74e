"""A take is a scene with a poster time. An item's take joins one for each step of its pattern."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from core.media.audio import Audio, resample
from core.media.picture import Picture
from core.media.scene import Frame, Scene, edited_scene, frame_count


@dataclass(frozen=True, eq=False)
class Take:
    scene: Scene
    poster: float | None = None  # the time of its poster frame
    readings: tuple[tuple[float, float], ...] = ()  # silent stretches with words to be read
    steps: tuple[Scene, ...] = ()  # whose frames `scene` shows in turn; a repeat is one object

    def picture(self) -> Picture:
        return self.scene.frame(self.poster or 0.0).picture()


def still_scene(frame: Frame, duration: float) -> Scene:
    return Scene(duration, lambda time: frame)


def shown_length(scene: Scene, fps: float) -> float:
    return frame_count(scene.duration, fps) / fps


def join_takes(takes: Sequence[Take], fps: float) -> Take:
    """Each take starts on a frame, so that its closures still land on frames."""
    if len(takes) == 1:
        return takes[0]
    scenes = [take.scene for take in takes]
    *starts, duration = accumulate((shown_length(scene, fps) for scene in scenes), initial=0.0)

    def source_of(time: float) -> tuple[Scene, float]:
        at = max(bisect_right(starts, time + 1e-6) - 1, 0)
        return scenes[at], max(round(time - starts[at], 9), 0)

    placed = list(zip(starts, takes, strict=True))
    posters = (start + take.poster for start, take in placed if take.poster is not None)
    sounds = [(start, take.scene.audio) for start, take in placed if take.scene.audio]
    readings = tuple((start + a, start + b) for start, take in placed for a, b in take.readings)
    joined = edited_scene(duration, source_of, _mix(sounds, duration))
    joined = replace(joined, learned=any(scene.learned for scene in scenes))
    return Take(joined, next(posters, None), readings, tuple(scenes))


def _mix(sounds: list[tuple[float, Audio]], duration: float) -> Audio | None:
    if not sounds:
        return None
    rate = max(audio.rate for _, audio in sounds)
    samples = np.zeros(round(duration * rate), np.float32)
    for start, audio in sounds:
        room = samples[round(start * rate) :]
        part = resample(audio, rate).samples[: len(room)]
        room[: len(part)] = part
    return Audio(samples, rate)
