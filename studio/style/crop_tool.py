"""Crop and flip the picture."""

from dataclasses import replace

import numpy as np

from core.lesson.assets import UserStyle
from core.media.picture import size_of
from core.pipeline.styles import from_shown, to_shown
from core.tract.curves import Points
from studio.canvas.cropping import corners_to_crop, crop_corners, crop_overlay, drag_corners
from studio.shell.controls import PANEL_MARGINS, button, column, label
from studio.style.editor import StyleEditor
from studio.style.tool import StyleTool

_HINT = (
    "Drag the handles to keep only the head. Points stay where they are on the drawing. "
    "If none were found, crop close and look again."
)


class CropTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        actions = editor.context.actions
        self._corners = np.zeros((2, 2))
        self.reset = button("Whole Picture", lambda: editor.change("Crop", crop=None), "maximize")
        flip = button("Flip", actions["flip"].trigger, "arrow-left-right")
        find_again = button("Find Points Again", actions["detect_picture"].trigger, "scan-search")
        self.setLayout(
            column(label(_HINT, "hint"), self.reset, flip, find_again, None, margins=PANEL_MARGINS)
        )

    @property
    def _uncropped(self) -> UserStyle:
        return replace(self.editor.style, crop=None)

    def refresh(self) -> None:
        crop = self.editor.style.crop
        self.reset.setEnabled(crop is not None)
        if (picture := self.editor.picture(self._uncropped)) is not None:
            self._corners = to_shown(self._uncropped, crop_corners(crop, size_of(picture)))
            self.canvas.set_picture(picture)
            self.canvas.set_overlay(crop_overlay(self._corners))

    def on_dragged(self, handle: str, target: Points) -> None:
        corners = from_shown(self._uncropped, drag_corners(self._corners, handle, target))
        self.editor.change("Crop", "crop", crop=corners_to_crop(corners, self.canvas.picture_size))
