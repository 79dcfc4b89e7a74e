"""Keep pictures that are slow to draw on disk, from one run to the next."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.runtime.cache import drop_oldest, load_intact, store
from core.runtime.files import CannotWrite
from core.runtime.folders import cache_folder

# A picture below the minimum is as quick to draw again as to load.
MIN_BYTES, MAX_BYTES, TOTAL_BYTES = 100_000, 20_000_000, 300_000_000


def cached_picture(key: str, draw: Callable[[], Picture]) -> Picture:
    """Return the cached picture for `key`, or draw it and cache it.

    `key` must hold all that the picture depends on. Failures of the cache are ignored.
    """
    name = hashlib.sha256(f"trimmed {key}".encode()).hexdigest()
    path = cache_folder() / "pictures" / f"{name}.npy"
    if (picture := load_intact(path, _load)) is not None:
        return picture
    picture = draw()
    if MIN_BYTES <= picture.nbytes <= MAX_BYTES:
        with suppress(OSError, CannotWrite):
            store(path, partial(_save, picture))
            drop_oldest(path.parent, path.suffix, TOTAL_BYTES)
    return picture


def _save(picture: Picture, path: Path) -> None:
    """Most of a layer is transparent, so only the box round the rest is stored."""
    box = Box(*cv2.boundingRect(cv2.extractChannel(picture, 3)))
    with path.open("wb") as file:
        np.save(file, (*size_of(picture), *box))
        np.save(file, np.ascontiguousarray(picture[box.area]))


def _load(path: Path) -> Picture:
    with path.open("rb") as file:
        width, height, *box = np.load(file).tolist()
        picture = np.zeros((height, width, 4), np.uint8)
        picture[Box(*box).area] = np.load(file)
    return picture
