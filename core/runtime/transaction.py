"""Replace and remove several files, all or none."""

import os
import shutil
import uuid
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from core.runtime.errors import InputError
from core.runtime.files import CannotWrite, move_into_place


def move_together(drafts: Mapping[Path, Path], removed: Collection[Path] = ()) -> None:
    """Remove some files, and move each draft to the path that is its key.

    After a failure or an interruption, every file is put back as it was.
    """
    transaction = _Transaction()
    try:
        for path in removed:
            transaction.remove(path)
        for path, draft in drafts.items():
            transaction.place(draft, path, undoable=len(drafts) + len(removed) > 1)
    except BaseException as error:
        transaction.roll_back()
        if isinstance(error, OSError):
            raise CannotWrite(path, error) from error
        raise
    finally:
        transaction.delete_backups()


class _Transaction:
    """Each step is noted before it is taken, because Ctrl-C can come between any two lines."""

    def __init__(self) -> None:
        # The file that moves, the path that changes, and the backup of what was at that path.
        self._steps: list[tuple[Path, Path, Path | None]] = []
        self._backups: set[Path] = set()
        self._new_folders: list[Path] = []

    def remove(self, path: Path) -> None:
        backup = self._backup_beside(path)
        self._steps.append((path, path, backup))
        move_into_place(path, backup)

    def place(self, draft: Path, path: Path, undoable: bool) -> None:
        for folder in reversed(path.parents):
            if not folder.is_dir():
                self._new_folders.append(folder)
                folder.mkdir(exist_ok=True)
        real, backup = Path(os.path.realpath(path)), None
        if undoable:
            if real.exists():
                backup = self._backup_beside(real)
                try:
                    os.link(real, backup)
                except OSError:  # FAT and some network disks have no hard links
                    shutil.copy2(real, backup)
            self._steps.append((draft, real, backup))
        move_into_place(draft, path)

    def roll_back(self) -> None:
        unrestored = []
        for moved, path, backup in reversed(self._steps):
            if os.path.lexists(moved):  # this step was not taken
                continue
            try:
                if backup:
                    move_into_place(backup, path)
                else:
                    path.unlink(missing_ok=True)
            except (OSError, InputError):
                self._backups -= {backup}
                unrestored.append(f"rename {backup} to {path.name}" if backup else f"delete {path}")
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()
        if unrestored:
            raise InputError(
                f"Writing failed and could not be undone; to undo it, {', '.join(unrestored)}."
            )

    def delete_backups(self) -> None:
        for backup in self._backups:
            with suppress(OSError):
                backup.unlink()

    def _backup_beside(self, path: Path) -> Path:
        backup = path.with_name(f".earlier-{uuid.uuid4().hex[:12]}{path.suffix}")
        self._backups.add(backup)
        return backup
