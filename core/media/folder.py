"""Write many files into a folder, all or none, and leave its other files alone."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from core.media.limits import MAX_FRAME_PIXELS
from core.media.picture import encode_png
from core.media.scene import Frame
from core.runtime.files import temporary_path
from core.runtime.parallel import WORKERS, parallel_map

# The prefix marks a frame as ours, so that the next export may replace or remove it.
FRAME_NAME = "tonguetip-{:06d}.png"
FRAME_PATTERN = re.compile(r"tonguetip-\d{6}\.png")


@contextmanager
def write_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder, whose files move into `path` only if the block succeeds."""
    with temporary_path(path, path if path.exists() else path.parent) as temporary:
        temporary.mkdir()
        yield temporary
        _move_into(temporary, path)


def write_frames(frames: Iterator[Frame], path: Path) -> None:
    """Write numbered PNG files. A frame that repeats the one before is not encoded again."""
    with write_folder(path) as temporary:
        png, first = b"", next(frames)
        # Each worker holds two copies of its frame.
        workers = min(WORKERS, max(1, MAX_FRAME_PIXELS // math.prod(first.size)))
        changed = _blank_out_repeats(chain([first], frames))
        encoded = parallel_map(
            lambda frame: frame and encode_png(frame.picture()), changed, workers
        )
        for number, new_png in enumerate(encoded):
            png = new_png or png
            (temporary / FRAME_NAME.format(number)).write_bytes(png)


def _blank_out_repeats(frames: Iterable[Frame]) -> Iterator[Frame | None]:
    before = None
    for frame in frames:
        yield frame if frame.changes_since(before) else None
        before = frame


def _move_into(temporary: Path, folder: Path) -> None:
    if not folder.exists():
        temporary.rename(folder)
        return
    new = {entry.name for entry in temporary.iterdir()}
    for name in new:
        if (temporary / name).is_dir():
            _move_into(temporary / name, folder / name)
        else:
            (temporary / name).replace(folder / name)
    if FRAME_NAME.format(0) in new:
        # Remove the tail of an earlier, longer export, which would play on after the new one.
        for old in list(folder.iterdir()):
            if FRAME_PATTERN.fullmatch(old.name) and old.name not in new:
                old.unlink()
