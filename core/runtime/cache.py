"""Files that are kept in the cache, and made again if they are missing or damaged.

A checksum is stored beside each, because a damaged file often loads without an error.
"""

import math
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from core.runtime.files import atomic_write

BLOCK_BYTES = 1 << 18

Loaded = TypeVar("Loaded")


def cached_file(path: Path, write: Callable[[Path], object]) -> Path:
    """Return `path`, after calling `write` with a draft of it unless it is intact."""
    if not is_intact(path):
        store(path, write)
    return path


def is_intact(path: Path) -> bool:
    """Whether the file holds exactly what `store` put there."""
    try:
        return _checksum_file(path).read_bytes() == _checksum(path)
    except OSError:
        return False


def load_intact(path: Path, load: Callable[[Path], Loaded]) -> Loaded | None:
    """None if the file is missing or damaged. Using it makes it the newest for `drop_oldest`."""
    if is_intact(path):
        with suppress(OSError):
            os.utime(path)
        with suppress(OSError):
            return load(path)
    return None


def store(path: Path, write: Callable[[Path], object]) -> None:
    """Call `write` with a draft, and keep that as `path` with its checksum."""
    with atomic_write(_checksum_file(path)) as checksum, atomic_write(path) as draft:
        write(draft)
        checksum.write_bytes(_checksum(draft))


@contextmanager
def resumable(*paths: Path) -> Iterator[None]:
    """Guard files that other code writes, and resumes from on its next run.

    They are all deleted first, unless each is as the last run left it.
    """
    if not all(is_intact(path) for path in paths if path.exists()):
        for path in paths:
            path.unlink(missing_ok=True)
    try:
        yield
    finally:
        for path in paths:
            _checksum_file(path).unlink(missing_ok=True)
            with suppress(OSError):
                _checksum_file(path).write_bytes(_checksum(path))


def drop_oldest(folder: Path, ending: str, most_bytes: int, most_seconds: float = math.inf) -> None:
    """Bound the size and the age of a folder's files with this ending, and of their drafts."""
    found = []
    with suppress(OSError):
        for path in folder.glob(f"*{ending}"):
            with suppress(OSError):  # another process may have dropped it
                status = path.stat()
                found.append((time.time() - status.st_mtime, status.st_size, path))
    total = 0
    for age, size, path in sorted(found):
        if (total := total + size) > most_bytes or age > most_seconds:
            with suppress(OSError):
                _checksum_file(path).unlink(missing_ok=True)
                path.unlink()


def _checksum_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc32")


def _checksum(path: Path) -> bytes:
    value = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            value = zlib.crc32(block, value)
        return f"{value:08x} {file.tell()}".encode()
