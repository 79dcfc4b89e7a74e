"""Ask for a file or a folder, starting where the last one was."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from studio.shell.settings import settings

# A name for each kind of file, and its endings.
Kinds = Mapping[str, Sequence[str]]


def _ask(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, kinds: Kinds, name: str = ""
) -> list[Path]:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, str(settings().value("folder", documents)))
    dialog.setFileMode(mode)
    filters = [f"{kind} ({' '.join(f'*{end}' for end in ends)})" for kind, ends in kinds.items()]
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(filters)
        ending = next(iter(kinds.values()))[0]
        dialog.setDefaultSuffix(ending)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "", name).strip(". ")[:80] + ending)
    elif filters:
        dialog.setNameFilters([*filters, "All files (*)"])
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        settings().setValue("folder", str(paths[0].parent))
    return paths


def choose_file(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    return next(iter(_ask(parent, title, QFileDialog.FileMode.ExistingFile, kinds)), None)


def choose_files(parent: QWidget, title: str, kinds: Kinds) -> list[Path]:
    return _ask(parent, title, QFileDialog.FileMode.ExistingFiles, kinds)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_ask(parent, title, QFileDialog.FileMode.Directory, {})), None)


def choose_target(parent: QWidget, title: str, kind: str, ending: str, name: str) -> Path | None:
    """Where to write a file with this ending; `name` is the suggestion."""
    paths = _ask(parent, title, QFileDialog.FileMode.AnyFile, {kind: [ending]}, name or "Untitled")
    if not paths or paths[0].suffix.lower() == ending.lower():
        return next(iter(paths), None)
    # "Unit 3.1" has no ending, whatever Qt thinks; the dialog has not asked about this name.
    whole = paths[0].with_name(paths[0].name + ending)
    return choose_target(parent, title, kind, ending, whole.stem) if whole.exists() else whole
