"""Write files atomically: whole or not at all."""

import errno
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from zlib import crc32

from core.runtime.errors import InputError
from core.runtime.folders import cache_folder

ABANDONED_SECONDS = 60  # a newer temporary file may belong to a running process
# The waits between tries, while a virus scanner or a sync program holds a file on Windows.
RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


class CannotWrite(InputError):
    """`kept` is the finished file, if it was written but could not take the place of `path`."""

    def __init__(self, path: Path, cause: OSError, kept: Path | None = None) -> None:
        self.path, self.cause, self.kept = path, cause, kept
        reason, remedy = cause.strerror or cause, "choose another place"
        if path.is_relative_to(cache_folder()):
            remedy = "set TONGUETIP_CACHE to another folder"
        if cause.errno == errno.ENOSPC:
            remedy = f"free some space, or {remedy}"
        elif isinstance(cause, FileExistsError | NotADirectoryError):
            reason = "one of its folders is a file"
        elif isinstance(cause, PermissionError) and os.access(path, os.W_OK):
            remedy = f"close any program that has it open, or {remedy}"  # Windows locks open files
        where = f" The new version is kept as {kept}." if kept else ""
        super().__init__(f"Cannot write {path}: {reason}; {remedy}.{where}")


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which replaces it only if the block succeeds.

    If another program goes on holding `path`, the finished file is kept under another name.
    """
    target = _target(path)
    with temporary_path(path, target.parent, path.suffix) as temporary:
        check_writable(path)
        yield temporary
        _retry(partial(_flush, temporary))
        try:
            move_into_place(temporary, path)
        except PermissionError as error:
            if path.is_relative_to(cache_folder()):
                raise
            raise CannotWrite(path, error, _keep(temporary, target)) from error


@contextmanager
def draft_with_folder(out: Path) -> Iterator[tuple[Path, Path]]:
    """Yield a draft of `out`, and a temporary folder for its parts on the same disk."""
    with atomic_write(out) as draft, temporary_path(out, out.parent) as folder:
        folder.mkdir()
        yield draft, folder


def move_into_place(source: Path, path: Path) -> None:
    """Rename a finished file to `path`, replacing any file there. Raises OSError.

    A symbolic link is followed, and the old file's permissions are kept. A read-only file is
    refused. After a failure, `source` and `path` are both as they were.
    """
    check_writable(path)
    target = _target(path)
    if target != path and source.stat().st_dev != target.parent.stat().st_dev:
        with atomic_write(target) as copy:  # a rename cannot cross to another disk
            shutil.copyfile(source, copy)
        source.unlink()
        return
    _copy_permissions(target, source)
    _retry(partial(source.replace, target))


def check_writable(path: Path) -> None:
    """Raise OSError if `path` is there and must not be replaced, which a rename would not check."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        raise OSError(None, "it is a folder" if stat.S_ISDIR(mode) else "it is not a plain file")
    # An administrator has access to every file, so the mode is read too.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(None, "it is read-only")


def unused_path(path: Path, label: str) -> Path:
    """A free name beside `path`, such as "Vowels (label).pdf" or "Vowels (label 2).pdf"."""
    labels = (f"{label} {number}" if number > 1 else label for number in count(1))
    paths = (path.with_stem(f"{path.stem} ({each})") for each in labels)
    return next(each for each in paths if not os.path.lexists(each))


def _target(path: Path) -> Path:
    with suppress(OSError):  # a name that cannot be looked up fails again when it is written
        if path.is_symlink():
            return Path(os.path.realpath(path))
    return path


def _flush(path: Path) -> None:
    with path.open("r+b") as written:
        os.fsync(written.fileno())


def _retry(action: Callable[[], object]) -> None:
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            action()
            return
        time.sleep(seconds)
    action()


def _copy_permissions(old: Path, new: Path) -> None:
    """There may be no old file, some disks keep no permissions, and only root changes an owner."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    with suppress(OSError):
        shutil.copymode(old, new)


def _keep(draft: Path, path: Path) -> Path:
    """The draft is copied, since it may itself be the file that is held."""
    return Path(shutil.copy(draft, unused_path(path, "new")))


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
