"""Keep pictures that are slow to draw on disk, from one run to the next."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from core.media.picture import Picture
from core.runtime.cache import drop_oldest, is_intact, store
from core.runtime.files import CannotWrite
from core.runtime.folders import cache_folder

# A picture below the minimum is as quick to draw again as to load.
MIN_BYTES, MAX_BYTES, TOTAL_BYTES = 100_000, 20_000_000, 300_000_000


def cached_picture(key: str, draw: Callable[[], Picture]) -> Picture:
    """Return the cached picture for `key`, or draw it and cache it.

    `key` must hold all that the picture depends on. Failures of the cache are ignored.
    """
    path = cache_folder() / "pictures" / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
    with suppress(OSError):
        if is_intact(path):
            return np.load(path)
    picture = draw()
    if MIN_BYTES <= picture.nbytes <= MAX_BYTES:
        with suppress(OSError, CannotWrite):
            store(path, lambda draft: np.save(draft, picture))
            drop_oldest(path.parent, path.suffix, TOTAL_BYTES)
    return picture
