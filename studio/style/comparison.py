"""Both renderers side by side, saying the same words, with the one in use marked."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from core.media.picture import Picture, Size
from core.render.options import RendererName
from core.render.rig import Rig
from core.render.rig_factory import build_rig
from core.render.style import Style
from studio.playback.picture_view import PictureView
from studio.shell.controls import column, row

RENDERER_TITLES: dict[RendererName, str] = {"layers": "Layers", "learned": "Learned"}


@lru_cache(maxsize=1)
def build_both_rigs(style: Style, size: Size) -> tuple[Rig, ...]:
    styles = (
        replace(style, renderer=replace(style.renderer, name=name)) for name in RENDERER_TITLES
    )
    return tuple(build_rig(each, size) for each in styles)


class RendererComparison(QWidget):
    def __init__(self, on_chosen: Callable[[RendererName], object]) -> None:
        super().__init__()
        self.views = {name: PictureView(margin=6) for name in RENDERER_TITLES}
        self.buttons = {name: QRadioButton(title) for name, title in RENDERER_TITLES.items()}
        group = QButtonGroup(self)
        for name, button in self.buttons.items():
            group.addButton(button)
            self.views[name].background = "panel"
            self.views[name].setAccessibleName(f"{RENDERER_TITLES[name]} preview")
            button.clicked.connect(lambda _, name=name: on_chosen(name))
        sides = (
            column(row(None, self.buttons[name], None), self.views[name])
            for name in RENDERER_TITLES
        )
        layout = column(None, row(*sides), None, margins=(8, 8, 8, 8))
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the views square, so that each radio button stays just above its picture."""
        for view in self.views.values():
            view.setMaximumHeight(max(self.width() // 2, view.minimumHeight()))

    def set_pictures(self, pictures: list[Picture], active_index: int) -> None:
        list(self.buttons.values())[active_index].setChecked(True)
        for view, picture in zip(self.views.values(), pictures, strict=True):
            view.set_picture(picture)

    def set_message(self, message: str) -> None:
        for view in self.views.values():
            view.set_message(message)
