"""What the window remembers between runs: layout, theme, folders and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from core.runtime.folders import data_folder

RECENT_FILES = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Newest first, without those that have gone."""
    names = settings().value("recent", [], list)
    assert isinstance(names, list)
    return [path for path in map(Path, names) if path.is_file()]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:RECENT_FILES])
