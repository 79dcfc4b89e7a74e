"""Which workspace takes a file that is dropped on the window."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent

from core.media.clip import PICTURE_ENDINGS
from core.project.files import CLIPS_SUFFIX, STYLE_SUFFIX

PICTURES = sorted(PICTURE_ENDINGS)
VIDEOS = [".mp4", ".avi", ".mov", ".mkv", ".webm", ".m4v", ".mpg", ".mpeg", ".wmv", ".ogv"]
SOUNDS = [".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".opus", ".wma", ".aif", ".aiff"]
TEXTGRID = ".TextGrid"


def workspace_for(path: Path, front: str) -> str:
    ending = path.suffix.lower()
    if front == "lipsync" and ending in (*PICTURES, *VIDEOS, *SOUNDS):
        return front
    if (
        ending in (CLIPS_SUFFIX, *VIDEOS)
        or path.is_dir()
        or (ending in PICTURES and front == "clips")
    ):
        return "clips"
    return "style" if ending in (STYLE_SUFFIX, ".json", *PICTURES) else "lesson"


def dropped_paths(event: QDropEvent) -> list[Path]:
    """Accepts the event, as a copy, if it carries any files."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    if paths:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return paths
