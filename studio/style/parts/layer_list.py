"""The list of a style's layers, in which a click on a row's eye shows or hides the layer."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.render.options import LabelMode
from core.rigging.layers import PARTS, LayerStack
from studio.shell.rows import ListRow, RowList

LABEL_MODES: dict[LabelMode, str] = {"keep": "Keep Still", "follow": "Follow", "hide": "Hide"}
_MODE_DETAILS = {"keep": "keeps still", "follow": "follows", "hide": "hidden in frames"}
_TITLES = {"air": "Air and page", "head": "Still head", "larynx": "Epiglottis and larynx"}
_EYE_WIDTH = 30


def title_of(name: str) -> str:
    return _TITLES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def listed_layers(stack: LayerStack) -> Sequence[str]:
    """Every part, drawn or not, from the front to the back, and then the labels."""
    return (*PARTS[::-1], *stack.labels)


class LayerList(RowList):
    eye_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__("Layers", lines=1)
        self.setMinimumHeight(130)

    def set_layers(
        self, stack: LayerStack, hidden: Collection[str], modes: Mapping[str, str], current: str
    ) -> None:
        rows = [
            ListRow(
                name,
                title_of(name),
                _MODE_DETAILS[modes[name]] if name in modes else "empty" * (name not in stack),
                "eye-off" if name in hidden else "eye",
            )
            for name in listed_layers(stack)
        ]
        self.set_rows(rows, current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.position().x() < _EYE_WIDTH:
            self.eye_clicked.emit(self.rows[index.row()].id)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected:
            self.eye_clicked.emit(self.selected[0])
        else:
            super().keyPressEvent(event)
