"""Write files atomically: whole or not at all."""

import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from core.runtime.errors import InputError
from core.runtime.folders import cache_folder

ABANDONED_SECONDS = 60  # a newer temporary file may belong to a running process


class CannotWrite(InputError):
    def __init__(self, path: Path, cause: OSError) -> None:
        self.path, self.cause = path, cause
        reason, remedy = cause.strerror or cause, "choose another place"
        if path.is_relative_to(cache_folder()):
            remedy = "set TONGUETIP_CACHE to another folder"
        if cause.errno == errno.ENOSPC:
            remedy = f"free some space, or {remedy}"
        elif isinstance(cause, FileExistsError | NotADirectoryError):
            reason = "one of its folders is a file"
        elif isinstance(cause, PermissionError) and os.access(path, os.W_OK):
            remedy = f"close any program that has it open, or {remedy}"  # Windows locks open files
        super().__init__(f"Cannot write {path}: {reason}; {remedy}.")


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which replaces it only if the block succeeds."""
    with temporary_path(path, path.parent, path.suffix) as temporary:
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        move_into_place(temporary, path)


def move_into_place(source: Path, path: Path) -> None:
    """Rename a finished file to `path`, replacing any file there."""
    source.replace(path)


@contextmanager
def temporary_path(path: Path, folder: Path, ending: str = "") -> Iterator[Path]:
    """Yield a hidden path in `folder` for a file or folder, and remove it afterwards.

    Temporary files of `path` that a killed process left there are removed too. Errors are reported
    under the name of `path`.
    """
    prefix = f".draft-{crc32(os.fsencode(path.name)):08x}-"
    temporary = folder / f"{prefix}{uuid.uuid4().hex[:8]}{ending}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in list(folder.glob(f"{prefix}*")):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > ABANDONED_SECONDS:
                    _remove(old)
        yield temporary
    except OSError as error:
        raise CannotWrite(path, error) from error
    except CannotWrite as error:
        if error.path.is_relative_to(temporary):
            raise CannotWrite(path, error.cause) from error
        raise
    finally:
        _remove(temporary)


def _remove(temporary: Path) -> None:
    shutil.rmtree(temporary, ignore_errors=True)
    with suppress(OSError):
        temporary.unlink()
