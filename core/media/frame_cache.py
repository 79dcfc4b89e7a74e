"""Random access to a clip's frames, within a memory limit."""

import threading
from collections import deque
from pathlib import Path

from core.media.clip import read_clip
from core.media.picture import Picture

MAX_CACHE_BYTES = 550_000_000  # of cached frames
_MIN_FRAMES = 12  # threads ask for frames a little out of order


class ClipFrameCache:
    """Keeps the latest `capacity` frames. Asking for an earlier one reads the clip again."""

    def __init__(self, path: Path, capacity: int = _MIN_FRAMES) -> None:
        self._path, self._lock = path, threading.Lock()
        self._cached: deque[Picture] = deque(maxlen=max(capacity, _MIN_FRAMES))
        self._frames, self._read_count = read_clip(path), 0

    def __getitem__(self, index: int) -> Picture:
        with self._lock:
            if index < self._read_count - len(self._cached):
                self._frames, self._read_count = read_clip(self._path), 0
                self._cached.clear()
            while self._read_count <= index:
                self._cached.append(next(self._frames).picture)
                self._read_count += 1
            return self._cached[index - self._read_count]


def cache_capacity(picture: Picture) -> int:
    """Return how many frames of this size fit within the memory limit."""
    return max(MAX_CACHE_BYTES // picture.nbytes, _MIN_FRAMES)


def ping_pong_time(time: float, turn: float, end: float) -> float:
    """Map a time into a clip that plays to `end` and then to and fro between `turn` and `end`."""
    if time <= end or turn >= end:
        return min(time, end)
    return turn + abs((time - end) % (2 * (end - turn)) - (end - turn))
