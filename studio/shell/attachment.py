"""A file that may be chosen, and taken away again."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from core.project.media import Media
from studio.drops import dropped_paths
from studio.shell.choosers import Kinds, choose_file
from studio.shell.controls import button, icon_button, row


class Attachment(QWidget):
    def __init__(
        self,
        noun: str,
        kinds: Kinds,
        chosen: Callable[[Path], object],
        removed: Callable[[], object],
    ) -> None:
        super().__init__(acceptDrops=True)
        self._chosen = chosen
        self._prompt = f"Choose a {noun}"

        def choose() -> None:
            if path := choose_file(self, self._prompt, kinds):
                chosen(path)

        self.choose = button("", choose, "paperclip")
        self.remove = icon_button("x", f"Remove the {noun}", removed)
        self.setLayout(row(self.choose, self.remove))

    def put(self, media: Media | None) -> None:
        name = media.name if media else f"{self._prompt}…"
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 130)
        self.choose.setText(short.replace("&", "&&"))
        self.remove.setVisible(media is not None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._chosen(dropped_paths(event)[0])
