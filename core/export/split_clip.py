"""Write each sound of a recording as a clip of its own."""

import glob
import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import astuple
from itertools import islice
from pathlib import Path

from core.export.scene_files import write_scenes
from core.media.clip import read_clip
from core.media.picture import encode_png
from core.media.picture_reading import decode_picture
from core.media.scene import Frame, Scene
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress
from core.tract.keypoints import Track
from core.vision.gestures import split_track

COLUMNS = ("sound", "approach", "hold", "release", "end")


def split_maker(clip: Path) -> str:
    """What stands for a lesson's id: it differs between two recordings that have one name."""
    return hashlib.sha256(next(read_clip(clip)).picture.tobytes()).hexdigest()


def split_patterns(clip: Path) -> list[str]:
    """Globs for the files that the clip is split into."""
    stem = glob.escape(clip.stem)
    return [f"{stem}.tsv", *(f"{stem}-{'[0-9]' * digits}.mp4" for digits in (2, 3, 4))]


def write_split_clip(clip: Path, track: Track, folder: Path, progress: Progress = QUIET) -> None:
    """Write numbered silent videos, and a table of when each phase starts in the recording.

    `folder` is new or a draft.
    """
    if not (gestures := split_track(track)):
        raise InputError(f"The mouth does not move in {clip}; split a recording of some sounds.")
    times = [frame.time for frame in track.frames]
    fps = (len(times) - 1) / (times[-1] - times[0])
    pictures = (encode_png(frame.picture) for frame in read_clip(clip))
    rows, held = ["\t".join(COLUMNS)], [next(pictures)]
    for number, gesture in enumerate(gestures, 1):
        progress.report("Writing the sounds", (number - 1) / len(gestures))
        # One sound ends on the frame that the next starts on.
        held = [held[-1], *islice(pictures, gesture.end - gesture.start)]
        scene = _scene(held, times[gesture.start : gesture.end + 1], fps)
        write_scenes([scene], folder / f"{clip.stem}-{number:02d}.mp4", fps=fps, sound=False)
        rows.append("\t".join([str(number), *(f"{times[i]:.3f}" for i in astuple(gesture))]))
    with atomic_write(folder / f"{clip.stem}.tsv") as table:
        table.write_text("\n".join(rows) + "\n", "utf-8")


def _scene(pictures: Sequence[bytes], times: Sequence[float], fps: float) -> Scene:
    def frame(time: float) -> Frame:
        index = bisect_right(times, times[0] + time + 0.5 / fps) - 1
        return Frame(decode_picture(pictures[index], "a frame"))

    return Scene(times[-1] - times[0] + 0.5 / fps, frame)
