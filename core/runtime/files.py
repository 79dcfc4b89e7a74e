"""Write a file whole or not at all."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from core.runtime.errors import InputError

ABANDONED = 60  # seconds; a draft that has changed since then may be another process's


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if the block succeeds."""
    try:
        with draft_for(path, path.parent, path.suffix) as draft:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write {path}: {cause}; choose another place.") from error


@contextmanager
def draft_for(path: Path, folder: Path, ending: str = "") -> Iterator[Path]:
    """Yield a hidden name in `folder` for a file or folder, which is removed afterwards. So is
    any draft of `path` that a killed process left there."""
    mark = f".draft-{crc32(os.fsencode(path.name)):08x}-"
    folder.mkdir(parents=True, exist_ok=True)
    for old in list(folder.glob(f"{mark}*")):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > ABANDONED:
                _remove(old)
    draft = folder / f"{mark}{uuid.uuid4().hex[:8]}{ending}"
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)
