"""Cut the long silences out of a take, for a feed whose viewers would scroll past them."""

from dataclasses import replace

import numpy as np

from core.media.audio import Audio, with_length
from core.media.scene import Scene, edited_scene, frame_count
from core.pipeline.takes import Take

LONGEST_SILENCE = 1.0  # seconds
KEPT_AT_EDGES = 0.2  # of a silence, in which the mouth comes to rest or gets ready
POSTER_SECONDS = 0.5
QUIET_LEVEL = 0.004  # of the loudest sample; a weak /θ/ is louder


def without_long_silences(take: Take, fps: float) -> Scene:
    """If a silence holds the poster, such as the difference in a pair, that is still shown.

    Steps that are there to be read keep their time.
    """
    scene, count = take.scene, frame_count(take.scene.duration, fps)
    if scene.audio is None:
        return scene
    rate = scene.audio.rate
    edges = np.round(np.arange(count + 1) * rate / fps).astype(int)
    samples = with_length(scene.audio, edges[-1]).samples
    levels = np.maximum.reduceat(np.abs(samples), edges[:-1])
    quiet = np.pad(levels < QUIET_LEVEL * levels.max(), 1)
    for since, until in take.readings:
        quiet[1 + round(since * fps) : 1 + round(until * fps)] = False
    shown, edge = list(range(count)), round(KEPT_AT_EDGES * fps)
    poster = round((take.poster or 0) * fps)
    for start, end in np.flatnonzero(np.diff(quiet)).reshape(-1, 2)[::-1]:
        # A silence at either end runs on into that of the next item.
        share = 0.5 if start == 0 or end == count else 1
        held = [poster] * round(POSTER_SECONDS * fps) * bool(start + edge <= poster < end - edge)
        if end - start > max(share * LONGEST_SILENCE * fps, 2 * edge + len(held)):
            shown[start + edge : end - edge] = held
    pieces = (samples[edges[number] : edges[number + 1]] for number in shown)
    shortened = edited_scene(
        len(shown) / fps,
        lambda time: (scene, shown[min(round(time * fps), len(shown) - 1)] / fps),
        Audio(np.concatenate(list(pieces)), rate),
    )
    return replace(shortened, title=scene.title)
