"""What the window hands to every workspace, and what it asks of one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from studio.document import Document
from studio.playback.player import Player
from studio.shell.actions import Actions
from studio.shell.notice import Notice
from studio.shell.worker import Lane


@dataclass(frozen=True)
class Bench:
    window: QWidget
    document: Document
    actions: Actions
    notice: Notice
    player: Player
    previews: Lane  # the newest request wins
    imports: Lane  # loading and detection, in order
    exports: Lane
    hint: Callable[[str], None]  # a passing tip in the status bar


class Workspace(QWidget):
    """Only the workspace in front is refreshed, and only it may load the player."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.document = bench, bench.document

    def enter(self) -> None:
        """It has come to the front, with an empty player."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the document as it is now."""
        raise NotImplementedError

    def zoom(self, factor: float | None) -> None:
        """None fits the whole in view."""
        raise NotImplementedError

    def take(self, paths: list[Path]) -> None:
        """Use files that were dropped on the window."""
        raise NotImplementedError
