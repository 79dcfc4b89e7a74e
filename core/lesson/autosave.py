"""Unsaved work, kept in the user's data folder until it is saved or discarded.

Each window holds a lock beside its autosave. The system frees it however the process ends, so an
autosave whose lock is free was abandoned. Its media lie in a folder beside it, so each is written
only once.
"""

import os
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from core.lesson.archive import fingerprint
from core.lesson.assets import new_id
from core.lesson.files import SUFFIX, open_lesson, save_lesson
from core.lesson.lesson import Lesson
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.folders import data_folder
from core.runtime.progress import QUIET, Progress


class ChangedOnDisk(InputError):
    """Another window or program has changed the file since this window read or wrote it."""


@dataclass(frozen=True)
class Origin:
    """The file of an open lesson, and its `fingerprint` when it was last read or written."""

    path: Path
    fingerprint: str | None

    @classmethod
    def of(cls, path: Path) -> "Origin":
        return cls(path, fingerprint(path))


class Autosave:
    """One window's autosave. Its methods may be called from any thread."""

    def __init__(self) -> None:
        self._path = _folder() / f"{new_id()}{SUFFIX}"
        self._owner_lock = FileLock(self._path.with_suffix(".lock"), thread_local=False)
        self._thread_lock = threading.RLock()

    def write(self, lesson: Lesson, origin: Origin | None) -> None:
        with self._thread_lock:
            with atomic_write(self._path.with_suffix(".origin")) as draft:
                if not self._owner_lock.is_locked:
                    self._owner_lock.acquire()
                noted = f"{origin.path.absolute()}\0{origin.fingerprint}" if origin else ""
                draft.write_bytes(os.fsencode(noted))
            save_lesson(lesson, self._path, self._path.with_suffix(".media"))

    def save(self, lesson: Lesson, to: Origin) -> Origin:
        """Save to a file, unless it has changed since `to` was taken.

        The autosave is updated first, so a failed save loses nothing.
        """
        with self._thread_lock:
            with suppress(InputError):  # a full home folder must not stop a save elsewhere
                self.write(lesson, to)
            if fingerprint(to.path) not in (None, to.fingerprint):
                raise ChangedOnDisk(f"{to.path} has changed; save under another name.")
            save_lesson(lesson, to.path)
            saved = Origin.of(to.path)
            self.discard()
            return saved

    def discard(self) -> None:
        with self._thread_lock:
            self._owner_lock.release()
            _remove(self._path)


@dataclass(frozen=True)
class Recovery:
    path: Path
    origin: Origin | None  # the project that it holds changes to
    saved_at: datetime

    def open(self, progress: Progress = QUIET) -> Lesson:
        return open_lesson(self.path, progress, self.path.with_suffix(".media"))

    def discard(self) -> None:
        _remove(self.path)


def abandoned_autosaves() -> tuple[Recovery, ...]:
    """The autosaves of windows that are gone, newest first."""
    found = []
    for path in _folder().glob(f"[!.]*{SUFFIX}"):
        with suppress(OSError), FileLock(path.with_suffix(".lock"), blocking=False):
            name, _, seen = os.fsdecode(path.with_suffix(".origin").read_bytes()).partition("\0")
            saved_at = datetime.fromtimestamp(path.stat().st_mtime)
            found.append(Recovery(path, Origin(Path(name), seen) if name else None, saved_at))
    return tuple(sorted(found, key=lambda recovery: recovery.saved_at, reverse=True))


def _folder() -> Path:
    return data_folder() / "autosave"


def _remove(path: Path) -> None:
    for ending in (SUFFIX, ".origin", ".lock"):
        with suppress(OSError):
            path.with_suffix(ending).unlink()
    shutil.rmtree(path.with_suffix(".media"), ignore_errors=True)
