"""The Parts tab: it keeps what is chosen and shown, and passes clicks and strokes to the modes."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from core.pipeline.styles import shown_transform
from core.render.options import LabelMode
from core.rigging.edits import Edit
from core.rigging.layers import LABEL_PREFIX, PARTS
from core.rigging.masks import Mask
from core.rigging.selection import Selection
from core.rigging.tracing import Tracing
from core.tract.curves import Points
from studio.canvas.canvas import ALT_OR_CTRL
from studio.canvas.overlay import (
    BEFORE_COLOUR,
    DOUBTFUL_COLOUR,
    EDITED_COLOUR,
    Handle,
    Overlay,
    Polyline,
)
from studio.shell.controls import button, column, icon_button
from studio.style.editor import StyleEditor
from studio.style.parts import brushes
from studio.style.parts.label_drag import LabelDrag, move_handle
from studio.style.parts.layer_list import listed_layers, title_of
from studio.style.parts.panel import SELECTING, PartsPanel
from studio.style.parts.piece import Piece, pick
from studio.style.parts.pointers import PointerEditor
from studio.style.parts.shown_layers import ShownLayers
from studio.style.parts.sound_bar import SoundBar
from studio.style.parts.underside import (
    drag_underside,
    underside_edit,
    underside_of,
    underside_overlay,
)
from studio.style.parts.view import PartsView, ViewOptions, render_view
from studio.style.tool import StyleTool

_CLICK = 4  # screen pixels within which a lasso is a click
_PEN = 1.5  # the radius of the Edge tool's stroke, in screen pixels


class PartsTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self.layer = "tongue"
        self.selection: Piece | None = None
        self._chosen = ""  # the layer that was last picked in the list or by a click
        self._hidden: frozenset[str] = frozenset()
        self._view: PartsView | None = None
        self._shown_picture: object = None
        self._requested: object = None
        self._clone_source: Points | None = None
        # While the underside is dragged: the edits and tracing before it, and the new curve.
        self._drag_start: tuple[tuple[Edit, ...], Tracing] | None = None
        self._dragged_curve: Points | None = None
        self._label_drag: LabelDrag | None = None
        self.pointers = PointerEditor(editor, self._change)
        self.panel, self.sound_bar = PartsPanel(), SoundBar(self.document)
        panel, actions = self.panel, editor.context.actions
        self.cut_again = button("Cut Again", actions["cut_again"].trigger)
        self.cut_again.setToolTip("Cut from the points as they now are. Your corrections are kept.")
        self.save = button("Save PSD…", actions["export_layers"].trigger)
        self.save.setToolTip("Write the layers for Photoshop or Krita. The file works as a style.")
        self.redraw = button("Redraw", actions["redraw"].trigger)
        self.redraw.setToolTip("Add a clean new style in this picture’s shapes and colours")
        self.clear = icon_button("rotate-ccw", "Clear all corrections of the layers", self._clear)
        for each in (self.cut_again, self.save, self.redraw, self.clear):
            panel.footer.addWidget(each)
        self.setLayout(column(panel))
        panel.changed.connect(self._on_panel_changed)
        panel.move_chosen.connect(self._move)
        panel.put_back_requested.connect(self._put_back)
        panel.label_requested.connect(self._make_label)
        panel.removal_requested.connect(self.on_deleted)
        panel.label_mode_chosen.connect(self._set_label_mode)
        panel.followed_chosen.connect(self.pointers.follow)
        panel.layers_wanted.connect(partial(self._change, "Use Layers", renderer="layers"))
        panel.layers.picked.connect(self.select_layer)
        panel.layers.eye_clicked.connect(self._toggle_layer)
        panel.layers.deleted.connect(self.on_deleted)
        self.sound_bar.changed.connect(self.refresh)

    def refresh(self) -> None:
        lesson, style = self.document.lesson, self.editor.style
        if (shown := (style.name, style.picture, style.crop, style.flipped)) != self._shown_picture:
            self._shown_picture, self._hidden = shown, frozenset()
            self.layer, self._chosen = "tongue", ""
            self._view = self.selection = self._clone_source = None
            self.sound_bar.set_amount(0)
        if self._view is None:
            self.canvas.set_picture(None, message="Cutting the picture into layers…")
        self.cut_again.setEnabled(style.picture is not None)
        self.clear.setEnabled(bool(style.edits or style.pointers))
        tinted = self.layer if self.panel.mode in SELECTING and self.layer != "air" else ""
        bar = self.sound_bar
        pointing = self.panel.mode == "pointer" or bool(style.pointers)
        options = ViewOptions(self._hidden_layers(), tinted, bar.symbol, bar.amount, pointing)
        if (wanted := (replace(lesson, items=()), options)) != self._requested:
            self._requested = wanted
            self.editor.jobs.submit_latest(
                partial(render_view, *wanted), partial(self._show, shown)
            )
        self._show_state()

    def invalidate(self) -> None:
        self._requested = None

    def select_layer(self, name: str) -> None:
        self.layer = self._chosen = name
        self.refresh()

    def on_stroked(self, points: Points) -> None:
        if self._view is None or self.panel.mode == "underside":
            return
        if self.panel.mode == "select":
            self._select(points)
        elif self.panel.mode == "brush":
            self._set_selection(self._selected_mask() | self._shown.mask(self._stroke(points)))
        elif self.panel.mode == "edge":
            self._redraw_edge(points)
        elif self.panel.mode == "pointer":
            self._mark_pointer(points)
        elif self.panel.mode == "clone" and self._clone_source is None:
            self.on_clicked(points[0])
        else:
            self._apply_brush(points)

    def on_clicked(self, position: Points) -> None:
        if self._view and self.panel.mode == "paint":
            self.panel.colour.set_value(brushes.picked_colour(self._shown, position))
        elif self.panel.mode == "clone":
            self._clone_source = position
        self.refresh()

    def on_picked(self, handle: str) -> None:
        if self.panel.mode == "pointer":
            self.pointers.select(handle)
            self._show_state()

    def on_grabbed(self, handle: str) -> None:
        if self._view and self.selection and self.panel.mode in SELECTING:
            self._label_drag = self._continued_drag() or LabelDrag.begin(
                self.editor.style, self._view.style, self._shown, self.selection
            )
        elif self._view:
            self._drag_start = self.editor.style.edits, self._view.tracing

    def on_dragged(self, handle: str, target: Points) -> None:
        if self.panel.mode == "pointer":
            self.pointers.drag(target)
        elif self._label_drag and self.selection and self.panel.mode in SELECTING:
            self._label_drag.drag(target)
            self.selection = self._label_drag.moved_piece
            self._change("Move Label", handle, **self._label_drag.changes())
            self._show_state()
        elif self._drag_start and self.panel.mode == "underside":
            edits, tracing = self._drag_start
            self._dragged_curve = curve = drag_underside(underside_of(tracing), handle, target)
            edit = underside_edit(tracing, curve, shown_transform(self.editor.style).inverse())
            self._change("Reshape Tongue", handle, edits=(*edits, edit))

    def on_released(self) -> None:
        self._drag_start = self._dragged_curve = None

    def on_deleted(self) -> None:
        if self.panel.mode == "pointer":
            self.pointers.reset()
        elif self.selection:
            self._add_edit("Remove Mark", self.selection.removal(self._shown))

    def on_escaped(self) -> None:
        self.selection = None
        self.pointers.select(None)
        if self.layer not in PARTS:
            self.layer = "tongue"
        self.refresh()

    def _show(self, shown: object, view: PartsView) -> None:
        if shown != self._shown_picture:
            return
        is_first, self._view = self._view is None, view
        self.canvas.set_picture(view.picture, view.style.layers.size)
        if self.layer not in listed_layers(view.style.layers):
            self.layer, is_first = "tongue", True
        if is_first:
            self.refresh()
        self._show_state()

    def _show_state(self) -> None:
        panel, modes = self.panel, self._label_modes()
        if self._view:
            panel.layers.set_layers(self._view.style.layers, self._hidden, modes, self.layer)
        panel.show_renderer(bool(self._view and self._view.is_learned))
        has_source = self._clone_source is not None
        panel.show_state(self.layer, modes, bool(self.selection), has_source)
        self.pointers.show(self._view)
        panel.show_pointer(self.pointers.selected)
        colours = {"brush": DOUBTFUL_COLOUR, "paint": panel.colour.value}
        colour = (colours | {"clone": EDITED_COLOUR, "erase": BEFORE_COLOUR}).get(panel.mode)
        self.canvas.brush = (panel.radius, colour) if colour else None
        if panel.mode in ("edge", "pointer"):
            self.canvas.brush = _PEN, DOUBTFUL_COLOUR
        self.canvas.lasso = panel.mode == "select"
        self.canvas.set_overlay(self._overlay())

    def _overlay(self) -> Overlay:
        if self._view is None:
            return Overlay()
        shown, mode = self._shown, self.panel.mode
        if mode == "underside":
            curve = (
                underside_of(shown.tracing) if self._dragged_curve is None else self._dragged_curve
            )
            return Overlay() if shown.posed else underside_overlay(curve)
        if mode == "pointer":
            overlay, self.canvas.selected = self.pointers.overlay()
            self.canvas.labels_visible = True
            return Overlay() if shown.posed else overlay
        lines, handles = [] if shown.posed else self.pointers.moved_lines(), []
        if self.layer in shown.stack and shown.is_as_drawn(self.layer):
            outlines = shown.stack[self.layer].outlines(1)[:60]
            lines += [Polyline(np.vstack([o, o[:1]]), EDITED_COLOUR, True) for o in outlines]
        if self.selection and mode in SELECTING:
            paths = self.selection.area.paths
            lines += [Polyline(np.array(path + path[:1]), DOUBTFUL_COLOUR) for path in paths]
            drag = self._continued_drag()
            is_label = not self.selection.is_of_parts and (drag or self.selection.labels(shown))
            if is_label and not shown.posed:
                handles.append(move_handle(self.selection))
                self.canvas.selected = handles[0].name
        if mode == "clone" and self._clone_source is not None:
            handles.append(Handle("source", self._clone_source, shape="diamond", is_fixed=True))
        return Overlay(tuple(handles), tuple(lines))

    def _continued_drag(self) -> LabelDrag | None:
        """The last move of labels, if they are still selected and it is still the last edit."""
        drag = self._label_drag
        is_last = drag and self.editor.style.edits[:-1] == drag.before.edits
        return drag if drag and is_last and self.selection == drag.moved_piece else None

    @property
    def _shown(self) -> ShownLayers:
        assert self._view
        return ShownLayers(
            self._view.style.layers,
            self._view.tracing,
            self._hidden_layers(),
            self.sound_bar.amount > 0,
            shown_transform(self.editor.style).inverse(),
        )

    def _label_modes(self) -> dict[str, LabelMode]:
        own, usual = dict(self.editor.style.label_modes), self.document.lesson.appearance
        labels = self._view.style.layers.labels if self._view else ()
        return {name: own.get(name, usual.picture_labels) for name in labels}

    def _hidden_layers(self) -> frozenset[str]:
        if self._view and self.panel.alone.isChecked():
            return frozenset(self._view.style.layers.names) - {self.layer}
        left_out = {name for name, mode in self._label_modes().items() if mode == "hide"}
        return self._hidden | (left_out - {self.layer})

    def _stroke(self, points: Points) -> Selection:
        return Selection.of_stroke(points, max(0.5, self.panel.radius / self.canvas.scale))

    def _selected_mask(self) -> Mask:
        return self._shown.mask(self.selection.area if self.selection else None)

    def _select(self, points: Points) -> None:
        by_colour = self.panel.same_colour.isChecked()
        mask, clicked = pick(self._shown, points, _CLICK / self.canvas.scale, by_colour)
        self.layer = clicked or self.layer
        if self.selection and self.canvas.modifiers & Qt.KeyboardModifier.ShiftModifier:
            earlier = self.selection.clicked
            both = dict.fromkeys((*earlier, clicked)) if earlier and clicked else ()
            self._set_selection(self._selected_mask() | mask, *both)
        elif self.canvas.modifiers & ALT_OR_CTRL:
            self._set_selection(self._selected_mask() & ~mask)
        else:
            self._set_selection(mask, *filter(None, [clicked]))

    def _set_selection(self, mask: Mask, *clicked: str) -> None:
        area = Selection.of_mask(mask)
        self.selection = Piece(area, clicked) if area else None
        self._chosen = self.layer if clicked else self._chosen
        self.refresh()

    def _apply_brush(self, points: Points) -> None:
        shown, stroke, layer = self._shown, self._stroke(points), self.layer
        if not shown.is_as_drawn(layer):
            self.sound_bar.set_amount(0)
            self.editor.context.messages.inform(
                f"“{title_of(layer)}” moves, so it is now shown as drawn; brush it again."
            )
            return
        self._hidden -= {layer}
        if self.panel.mode == "erase":
            self._add_edit("Erase", brushes.erase(shown, stroke, layer))
        elif self.panel.mode == "paint":
            colour, inside = self.panel.colour.value, self.panel.inside.isChecked()
            self._add_edit("Paint", brushes.paint(shown, stroke, layer, colour, inside))
        elif self._clone_source is not None:
            self._add_edit("Clone", brushes.clone(shown, stroke, layer, self._clone_source))

    def _redraw_edge(self, points: Points) -> None:
        preferred = self.layer if self.layer == self._chosen else ""
        if edit := brushes.edge(self._shown, points, preferred):
            self.layer = edit.layer
            self._add_edit(f"Redraw Edge of {title_of(edit.layer)}", edit)
        else:
            self.editor.context.messages.inform(
                "Start and end the stroke on the edge of one part"
                + (", at As Drawn if that part moves." if self.sound_bar.amount else ".")
            )

    def _mark_pointer(self, points: Points) -> None:
        if self.sound_bar.amount:
            self.sound_bar.set_amount(0)
        elif np.ptp(points, axis=0).max() * self.canvas.scale <= _CLICK:
            self.on_escaped()
        elif not self.pointers.mark(points):
            self.editor.context.messages.inform(
                "No label has a line there. If it is on a part, select it and choose Make Label."
            )

    def _move(self, target: str) -> None:
        if self.selection:
            edit = self.selection.move(self._shown, self.layer, target)
            self.layer, self._hidden = target, self._hidden - {target}
            self._add_edit(f"Move to {title_of(target)}", edit)

    def _put_back(self) -> None:
        if self.selection and (edit := self.selection.put_back(self._shown)):
            self._add_edit("Move to the Parts Beneath", edit)
        else:
            self.editor.context.messages.inform("The selection holds no piece of a shown label.")

    def _make_label(self) -> None:
        """Its name is unlike those of a cut, so that cutting again never adds to it."""
        assert self._view
        names = (f"{LABEL_PREFIX} added {number}" for number in count(1))
        self._move(next(name for name in names if name not in self._view.style.layers))

    def _set_label_mode(self, mode: LabelMode) -> None:
        names = self._label_modes() if self.layer in PARTS else [self.layer]
        modes = dict(self.editor.style.label_modes) | dict.fromkeys(names, mode)
        self.selection = None
        self._change("Change Label", label_modes=tuple(modes.items()))

    def _toggle_layer(self, name: str) -> None:
        self._hidden ^= {name}
        self.refresh()

    def _on_panel_changed(self) -> None:
        if self.panel.mode == "underside":
            self.layer = "tongue"
        if self.panel.mode in ("underside", "pointer"):
            self.sound_bar.set_amount(0)
        self.refresh()

    def _clear(self) -> None:
        self._change("Clear Corrections", edits=(), pointers=())

    def _add_edit(self, name: str, edit: Edit) -> None:
        self.selection = None
        self._change(name, edits=(*self.editor.style.edits, edit))

    def _change(self, name: str, merge_key: Hashable = None, **fields: Any) -> None:
        """The cut on show is stored with the change, if the style had none."""
        cut = self.editor.style.cut or (self._view.cut if self._view else None)
        self.editor.change(name, merge_key, cut=cut, **fields)
