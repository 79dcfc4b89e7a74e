"""File and folder dialogs, which open in the folder that was last used."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from studio.shell.settings import settings

# Maps the name of each file type to its suffixes.
FileFilters = Mapping[str, Sequence[str]]


def _run_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, filters: FileFilters, name: str = ""
) -> list[Path]:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, str(settings().value("folder", documents)))
    dialog.setFileMode(mode)
    name_filters = [
        f"{file_type} ({' '.join(f'*{suffix}' for suffix in suffixes)})"
        for file_type, suffixes in filters.items()
    ]
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(name_filters)
        suffix = next(iter(filters.values()))[0]
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "", name).strip(". ")[:80] + suffix)
    elif name_filters:
        dialog.setNameFilters([*name_filters, "All files (*)"])
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        settings().setValue("folder", str(paths[0].parent))
    return paths


def choose_file(parent: QWidget, title: str, filters: FileFilters) -> Path | None:
    return next(iter(_run_dialog(parent, title, QFileDialog.FileMode.ExistingFile, filters)), None)


def choose_files(parent: QWidget, title: str, filters: FileFilters) -> list[Path]:
    return _run_dialog(parent, title, QFileDialog.FileMode.ExistingFiles, filters)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_run_dialog(parent, title, QFileDialog.FileMode.Directory, {})), None)


def choose_save_path(
    parent: QWidget, title: str, file_type: str, suffix: str, name: str
) -> Path | None:
    """Ask where to save a file with this suffix, suggesting `name`. Return None if cancelled."""
    paths = _run_dialog(
        parent, title, QFileDialog.FileMode.AnyFile, {file_type: [suffix]}, name or "Untitled"
    )
    if not paths or paths[0].suffix.lower() == suffix.lower():
        return next(iter(paths), None)
    # Qt takes the ".1" of "Unit 3.1" for a suffix and adds none. The dialog has not confirmed
    # overwriting the completed name, so ask again if that file exists.
    with_suffix = paths[0].with_name(paths[0].name + suffix)
    return (
        choose_save_path(parent, title, file_type, suffix, with_suffix.stem)
        if with_suffix.exists()
        else with_suffix
    )
