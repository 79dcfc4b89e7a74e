"""Limits on what is read or written. Anything over them is refused before it is decoded."""

from collections.abc import Sequence
from pathlib import Path

from core.runtime.errors import InputError

MAX_PIXELS = 110_000_000
MAX_FRAME_PIXELS = 8192 * 4320
MAX_FILE_BYTES = 1_000_000_000
MAX_SVG_BYTES = 100_000_000
MAX_SECONDS = 30 * 60


class OverLimit(InputError):
    """The input is too large, rather than damaged."""


def check_pixels(size: Sequence[float], name: str, most: int = MAX_PIXELS) -> None:
    if size[0] * size[1] > most:
        raise OverLimit(
            f"{name} is {size[0]:.0f}x{size[1]:.0f} pixels, over the limit of "
            f"{most // 1_000_000} megapixels; save a smaller copy."
        )


def check_seconds(seconds: float, name: str) -> None:
    if seconds > MAX_SECONDS:
        raise OverLimit(
            f"{name} is longer than the limit of {MAX_SECONDS // 60} minutes; "
            "cut out the part that you need."
        )


def read_file(path: Path, count: int | None = None) -> bytes:
    """Return the file's first `count` bytes, or all of them if they are within the limit."""
    try:
        if count is None and path.stat().st_size > MAX_FILE_BYTES:
            raise OverLimit(f"{path} is larger than the limit of 1 GB; save a smaller copy.")
        with path.open("rb") as file:
            data = file.read(count)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the name.") from error
    if not data:
        raise InputError(f"{path} is empty; save or copy it again.")
    return data
