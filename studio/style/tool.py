"""The base class of the Style workspace's tools."""

from PySide6.QtWidgets import QWidget

from core.tract.curves import Points
from studio.style.editor import StyleEditor


class StyleTool(QWidget):
    """A tab of the inspector. The current one draws on the canvas and receives its signals."""

    def __init__(self, editor: StyleEditor) -> None:
        super().__init__()
        self.editor, self.canvas, self.document = editor, editor.canvas, editor.context.document

    def refresh(self) -> None:
        raise NotImplementedError

    def on_picked(self, handle: str) -> None:
        """Called when a handle is selected."""

    def on_grabbed(self, handle: str) -> None:
        """Called when a drag or a keyboard nudge begins."""

    def on_dragged(self, handle: str, target: Points) -> None:
        """Called when a handle is moved to `target`."""

    def on_released(self) -> None:
        """Called when the drag ends."""

    def on_clicked(self, position: Points) -> None:
        """Called on a click that places a point or picks a colour."""

    def on_stroked(self, points: Points) -> None:
        """Called with the path of a finished brush stroke."""

    def on_deleted(self) -> None:
        """Called when Delete is pressed on the canvas."""

    def on_escaped(self) -> None:
        """Called when Escape is pressed on the canvas."""
