"""The Qt application, and what the desktop needs to know of it."""

from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from core.lesson.files import SUFFIX
from core.runtime.folders import RESOURCES


class Application(QApplication):
    # macOS passes a double-clicked file as an event, where other systems pass an argument.
    lesson_requested = Signal(Path)

    def __init__(self) -> None:
        super().__init__(["Tonguetip"])
        self.setApplicationName("Tonguetip")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file().lower().endswith(SUFFIX):
            self.lesson_requested.emit(Path(event.file()))
            return True
        return super().event(event)
