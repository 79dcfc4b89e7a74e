"""Crop and flip the picture."""

from dataclasses import replace

import numpy as np

from core.media.picture import size_of
from core.project.assets import UserStyle
from core.project.styles import from_shown, to_shown
from core.tract.curves import Points
from studio.canvas.cropping import crop_corners, crop_overlay, crop_within, dragged_corners
from studio.shell.controls import PANEL_MARGINS, button, column, label
from studio.style.easel import Easel, Tool

_ADVICE = (
    "Drag the handles to keep only the head. Points stay where they are on the drawing. "
    "If none were found, crop close and look again."
)


class CropTool(Tool):
    def __init__(self, easel: Easel) -> None:
        super().__init__(easel)
        actions = easel.bench.actions
        self._corners = np.zeros((2, 2))
        self.whole = button("Whole Picture", lambda: easel.change("Crop", crop=None), "maximize")
        flip = button("Flip", actions["flip"].trigger, "arrow-left-right")
        again = button("Find Points Again", actions["detect_picture"].trigger, "scan-search")
        self.setLayout(
            column(label(_ADVICE, "hint"), self.whole, flip, again, None, margins=PANEL_MARGINS)
        )

    @property
    def _uncropped(self) -> UserStyle:
        return replace(self.easel.style, crop=None)

    def refresh(self) -> None:
        crop = self.easel.style.crop
        self.whole.setEnabled(crop is not None)
        if (picture := self.easel.picture(self._uncropped)) is not None:
            self._corners = to_shown(self._uncropped, crop_corners(crop, size_of(picture)))
            self.canvas.put(picture)
            self.canvas.lay(crop_overlay(self._corners))

    def on_dragged(self, handle: str, to: Points) -> None:
        corners = from_shown(self._uncropped, dragged_corners(self._corners, handle, to))
        self.easel.change("Crop", "crop", crop=crop_within(corners, self.canvas.extent))
