"""The settings that persist between runs: layout, theme, last folder and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from core.runtime.folders import data_folder

MAX_RECENT_FILES = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Return the recent files that still exist, newest first."""
    names = settings().value("recent", [], list)
    assert isinstance(names, list)
    return [path for path in map(Path, names) if path.is_file()]


def add_recent_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:MAX_RECENT_FILES])
