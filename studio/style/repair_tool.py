"""Repair a part's mask, or the fill behind the parts, with a brush."""

from functools import lru_cache, partial
from typing import Literal

import cv2
import numpy as np
from PySide6.QtGui import QColor

from core.lesson.assets import BrushStroke
from core.lesson.lesson import Lesson
from core.media.picture import Picture, blank, flatten, lay_over, size_of
from core.pipeline.styles import from_shown, style_of
from core.render.layered import show_parts
from core.rigging.masks import blend
from core.rigging.repairs import REPAIRABLE_PARTS
from core.runtime.progress import Progress
from core.tract.curves import Points
from studio.canvas.overlay import BEFORE_COLOUR, EDITED_COLOUR, Overlay
from studio.shell.chips import ChipRow
from studio.shell.controls import PANEL_MARGINS, button, column, form, label
from studio.shell.fields import ColourButton, ComboBox, Slider
from studio.style.editor import StyleEditor
from studio.style.tool import StyleTool

_Mode = Literal["add", "erase", "fill"]
_MODE_HINTS: dict[_Mode, str] = {
    "add": "Paint over whatever should move with this part. The blue area moves now.",
    "erase": "Paint over whatever should stay still. The blue area moves now.",
    "fill": "This shows when the parts move away. Paint over any flaw; Alt-click picks a colour.",
}
_TINT = (47, 125, 246, 120)

_cached_parts = lru_cache(maxsize=1)(show_parts)


def _render_view(lesson: Lesson, part: str | None, progress: Progress) -> Picture:
    """Return the picture with a part tinted or, if `part` is None, what lies behind the parts."""
    style = style_of(lesson)
    masks, behind = _cached_parts(style)
    if part is None:
        return flatten(behind)
    picture = flatten(style.picture)
    tinted = picture.copy()
    lay_over(tinted, blank(size_of(picture), _TINT))
    return blend(picture, tinted, masks[part])


class RepairTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self._mode: _Mode = "add"
        # The brush radius, as a fraction of the picture's longer side.
        self._relative_radius = 0.015
        self._requested: object = None
        self.part = ComboBox(
            {part: part.replace("_", " ").capitalize() for part in REPAIRABLE_PARTS},
            lambda _: self.refresh(),
        )
        self.modes = ChipRow(self._set_mode)
        self.radius = Slider(0.002, 0.06, self._set_radius)
        self.radius.set_value(self._relative_radius)
        self.colour = ColourButton("Colour", lambda _: self.refresh())
        self.colour.set_value("#ffffff")
        self._hint = label(role="hint")
        self.clear = button("Clear These Strokes", self._clear, "rotate-ccw")
        self._form = form({"Part": self.part, "Brush": self.radius, "Paint": self.colour})
        self.setLayout(
            column(self.modes, self._form, self._hint, self.clear, None, margins=PANEL_MARGINS)
        )

    def refresh(self) -> None:
        fills, style = self._mode == "fill", self.editor.style
        self.modes.set_chips(("Add", "Erase", "Fill behind"), list(_MODE_HINTS).index(self._mode))
        self._hint.setText(_MODE_HINTS[self._mode])
        self._form.setRowVisible(self.part, not fills)
        self._form.setRowVisible(self.colour, fills)
        self.clear.setEnabled(any(map(self._is_shown, style.strokes)))
        self._update_brush()
        self.canvas.set_overlay(Overlay())
        part = None if fills else self.part.value
        if (style, part) != self._requested:
            self._requested = style, part
            self.editor.jobs.submit_and_cancel_older(
                partial(_render_view, self.document.lesson, part), self._show_picture
            )

    def showEvent(self, event: object) -> None:
        self._requested = None

    def on_stroked(self, points: Points) -> None:
        style = self.editor.style
        assert self.canvas.brush
        path = cv2.approxPolyDP(from_shown(style, points).astype(np.float32), 0.3, closed=False)
        path_points = tuple((x, y) for x, y in path.reshape(-1, 2).tolist())
        stroke = BrushStroke(
            self.part.value, self._mode, self.canvas.brush[0], path_points, self.colour.value
        )
        self.editor.change("Brush Stroke", strokes=(*style.strokes, stroke))

    def on_clicked(self, position: Points) -> None:
        if (picture := self.canvas.picture) is not None:
            x, y = np.clip(position.round().astype(int), 0, np.subtract(size_of(picture), 1))
            self.colour.set_value(QColor(*picture[y, x, 2::-1].tolist()).name())
            self.refresh()

    def _show_picture(self, picture: Picture) -> None:
        self.canvas.set_picture(picture)
        self._update_brush()

    def _update_brush(self) -> None:
        colour = {"add": EDITED_COLOUR, "erase": BEFORE_COLOUR, "fill": self.colour.value}[
            self._mode
        ]
        self.canvas.brush = (self._relative_radius * max(self.canvas.picture_size), colour)

    def _is_shown(self, stroke: BrushStroke) -> bool:
        if self._mode == "fill":
            return stroke.mode == "fill"
        return stroke.mode != "fill" and stroke.part == self.part.value

    def _set_mode(self, index: int) -> None:
        self._mode = list(_MODE_HINTS)[index]
        self.refresh()

    def _set_radius(self, relative_radius: float) -> None:
        self._relative_radius = relative_radius
        self._update_brush()

    def _clear(self) -> None:
        kept = tuple(stroke for stroke in self.editor.style.strokes if not self._is_shown(stroke))
        self.editor.change("Clear Strokes", strokes=kept)
