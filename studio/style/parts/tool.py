"""Turn clicks and strokes on the canvas into edits of the style's layers."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from core.media.picture import flatten
from core.pipeline.styles import shown_transform
from core.render.options import LabelMode
from core.rigging.edits import MAX_DENSITY, Clone, Edge, Edit, Erase, Move, Paint, PutBack, Remove
from core.rigging.layers import LABEL_PREFIX, PARTS
from core.rigging.masks import Mask
from core.rigging.selection import Selection, as_path
from core.rigging.tracing import Tracing
from core.tract.curves import Points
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
from studio.style.parts.layer_list import listed_layers, title_of
from studio.style.parts.panel import SELECTING, PartsPanel
from studio.style.parts.picking import (
    colour_at,
    layer_at,
    layers_showing,
    part_with_edge,
    region_at,
)
from studio.style.parts.sound_bar import SoundBar
from studio.style.parts.underside import (
    drag_underside,
    underside_edit,
    underside_of,
    underside_overlay,
)
from studio.style.parts.view import STILL_PARTS, PartsView, ViewOptions, render_view
from studio.style.tool import StyleTool

_CLICK = 4  # screen pixels within which a lasso is a click
_PEN = 1.5  # the radius of the Edge tool's stroke, in screen pixels


class PartsTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self.layer = "tongue"
        self.selection: Selection | None = None  # in the pixels of the shown picture
        self._clicked = ""  # the layer whose region the selection is, if a click made it
        self._listed = ""  # the layer that was last picked in the list
        self._hidden: frozenset[str] = frozenset()
        self._view: PartsView | None = None
        self._shown_picture: object = None
        self._requested: object = None
        self._clone_source: Points | None = None
        # While the underside is dragged: the edits and tracing before it, and the new curve.
        self._drag_start: tuple[tuple[Edit, ...], Tracing] | None = None
        self._dragged_curve: Points | None = None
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
        panel.layers_wanted.connect(partial(self._change, "Use Layers", renderer="layers"))
        panel.layers.picked.connect(self.select_layer)
        panel.layers.eye_clicked.connect(self._toggle_layer)
        panel.layers.deleted.connect(self.on_deleted)
        self.sound_bar.changed.connect(self.refresh)

    def refresh(self) -> None:
        lesson, style = self.document.lesson, self.editor.style
        if (shown := (style.name, style.picture, style.crop, style.flipped)) != self._shown_picture:
            self._shown_picture, self._hidden = shown, frozenset()
            self._view = self.selection = self._clone_source = None
        if self._view is None:
            self.canvas.set_picture(None, message="Cutting the picture into layers…")
        self.cut_again.setEnabled(style.picture is not None)
        self.clear.setEnabled(bool(style.edits))
        tinted = self.layer if self.panel.mode in SELECTING and self.layer != "air" else ""
        bar = self.sound_bar
        options = ViewOptions(self._hidden_layers(), tinted, bar.symbol, bar.amount)
        if (wanted := (replace(lesson, items=()), options)) != self._requested:
            self._requested = wanted
            self.editor.jobs.submit_latest(
                partial(render_view, *wanted), partial(self._show, shown)
            )
        self._show_state()

    def invalidate(self) -> None:
        self._requested = None

    def select_layer(self, name: str) -> None:
        self.layer = self._listed = name
        self.refresh()

    def on_stroked(self, points: Points) -> None:
        if self._view is None or self.panel.mode == "underside":
            return
        if self.panel.mode == "select":
            self._select(points)
        elif self.panel.mode == "brush":
            self._clicked = ""
            self._set_selection(self._mask(self.selection) | self._mask(self._stroke(points)))
        elif self.panel.mode == "edge":
            self._redraw_edge(points)
        elif self.panel.mode == "clone" and self._clone_source is None:
            self.on_clicked(points[0])
        else:
            self._apply_brush(points)

    def on_clicked(self, position: Points) -> None:
        if self._view and self.panel.mode == "paint":
            stack = self._view.style.layers
            *colour, alpha = stack.colours_at(self._editable_layers(), position[None].round())[0]
            on_white = [round(value + 255 - alpha) for value in colour[::-1]]
            self.panel.colour.set_value(QColor(*np.clip(on_white, 0, 255).tolist()).name())
        elif self.panel.mode == "clone":
            self._clone_source = position
        self.refresh()

    def on_grabbed(self, handle: str) -> None:
        if self._view:
            self._drag_start = self.editor.style.edits, self._view.tracing

    def on_dragged(self, handle: str, target: Points) -> None:
        if self._drag_start and self.panel.mode == "underside":
            edits, tracing = self._drag_start
            self._dragged_curve = curve = drag_underside(underside_of(tracing), handle, target)
            edit = underside_edit(tracing, curve, shown_transform(self.editor.style).inverse())
            self._change("Reshape Tongue", handle, edits=(*edits, edit))

    def on_released(self) -> None:
        self._drag_start = self._dragged_curve = None

    def on_deleted(self) -> None:
        if self.selection:
            sources = self._sources(with_labels=self._clicked not in PARTS)
            self._add_edit(
                "Remove Mark", Remove(self._in_original(self.selection), sources, self._density)
            )

    def on_escaped(self) -> None:
        self.selection = None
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
        colours = {"brush": DOUBTFUL_COLOUR, "paint": panel.colour.value}
        colour = (colours | {"clone": EDITED_COLOUR, "erase": BEFORE_COLOUR}).get(panel.mode)
        self.canvas.brush = (self._radius, colour) if colour else None
        if panel.mode == "edge":
            self.canvas.brush = _PEN / self.canvas.scale, DOUBTFUL_COLOUR
        self.canvas.lasso = panel.mode == "select"
        self.canvas.set_overlay(self._overlay())

    def _overlay(self) -> Overlay:
        if self._view is None:
            return Overlay()
        style, mode, posed = self._view.style, self.panel.mode, self.sound_bar.amount > 0
        if mode == "underside":
            curve = (
                underside_of(style.tracing) if self._dragged_curve is None else self._dragged_curve
            )
            return Overlay() if posed else underside_overlay(curve)
        lines = []
        if self.layer in style.layers and (self.layer in STILL_PARTS or not posed):
            outlines = style.layers[self.layer].outlines(1)[:60]
            lines += [Polyline(np.vstack([o, o[:1]]), EDITED_COLOUR, True) for o in outlines]
        if self.selection and mode in SELECTING:
            paths = self.selection.paths
            lines += [Polyline(np.array(path + path[:1]), DOUBTFUL_COLOUR) for path in paths]
        source = self._clone_source if mode == "clone" else None
        handles = () if source is None else (Handle("source", source, shape="diamond"),)
        return Overlay(handles, tuple(lines))

    @property
    def _radius(self) -> float:
        return max(0.5, self.panel.radius * max(self.canvas.picture_size))

    @property
    def _density(self) -> float:
        assert self._view
        return min(round(self._view.tracing.place.scale, 3), MAX_DENSITY)

    def _label_modes(self) -> dict[str, LabelMode]:
        own, usual = dict(self.editor.style.label_modes), self.document.lesson.appearance
        labels = self._view.style.layers.labels if self._view else ()
        return {name: own.get(name, usual.picture_labels) for name in labels}

    def _hidden_layers(self) -> frozenset[str]:
        if self._view and self.panel.alone.isChecked():
            return frozenset(self._view.style.layers.names) - {self.layer}
        left_out = {name for name, mode in self._label_modes().items() if mode == "hide"}
        return self._hidden | (left_out - {self.layer})

    def _editable_layers(self) -> Sequence[str]:
        """The layers that are shown where they were drawn, from the back to the front."""
        assert self._view
        hidden, posed = self._hidden_layers(), self.sound_bar.amount > 0
        names = self._view.style.layers.names
        return [name for name in names if name not in hidden and (name in STILL_PARTS or not posed)]

    def _sources(self, with_labels: bool) -> tuple[str, ...]:
        assert self._view
        if self._clicked and self._clicked not in PARTS:
            return (self._clicked,)
        names = [name for name in self._editable_layers() if with_labels or name in PARTS]
        return layers_showing(self._view.style.layers, names, self._mask(self.selection))

    def _mask(self, selection: Selection | None) -> Mask:
        assert self._view
        box = self._view.style.layers.box
        return selection.mask(box) if selection else np.zeros(box.size[::-1], np.uint8)

    def _stroke(self, points: Points) -> Selection:
        return Selection.of_stroke(points, self._radius)

    def _in_original(self, selection: Selection) -> Selection:
        return selection.moved(shown_transform(self.editor.style).inverse())

    def _select(self, points: Points) -> None:
        assert self._view
        style, reach, name = self._view.style, _CLICK / self.canvas.scale, None
        if np.ptp(points, axis=0).max() > reach:
            mask = self._mask(Selection((as_path(points),)))
        elif self.panel.same_colour.isChecked():
            mask = colour_at(
                flatten(style.layers.composite(self._editable_layers())), points[0], reach
            )
        elif name := layer_at(style.layers, self._editable_layers(), points[0], reach):
            line_width = style.tracing.anatomy.line_width * style.tracing.place.scale
            self.layer, mask = name, region_at(style.layers, name, points[0], line_width)
        else:
            mask = self._mask(None)
        self._clicked = ""
        if self.canvas.modifiers & Qt.KeyboardModifier.ShiftModifier:
            mask |= self._mask(self.selection)
        elif self.canvas.modifiers & Qt.KeyboardModifier.AltModifier:
            mask = self._mask(self.selection) & ~mask
        else:
            self._clicked = name or ""
        self._set_selection(mask)

    def _set_selection(self, mask: Mask) -> None:
        self.selection = Selection.of_mask(mask)
        self.refresh()

    def _apply_brush(self, points: Points) -> None:
        if self.layer not in STILL_PARTS and self.sound_bar.amount:
            self.sound_bar.set_amount(0)
            self.editor.context.messages.inform(
                f"“{title_of(self.layer)}” moves, so it is now shown as drawn; brush it again."
            )
            return
        stroke = self._in_original(self._stroke(points))
        self._hidden -= {self.layer}
        if self.panel.mode == "erase" and self.layer == "air":  # Nothing lies behind it.
            self._add_edit("Erase", Remove(stroke, ("air",), self._density))
        elif self.panel.mode == "erase":
            self._add_edit("Erase", Erase(stroke, self.layer))
        elif self.panel.mode == "paint":
            self._add_edit("Paint", Paint(stroke, self.layer, self.panel.colour.value))
        else:
            to_original = shown_transform(self.editor.style).inverse()
            source, start = to_original(np.array([self._clone_source, points[0]]))
            self._add_edit("Clone", Clone(stroke, self.layer, as_path((source - start)[None])[0]))

    def _redraw_edge(self, points: Points) -> None:
        assert self._view
        stack, names = self._view.style.layers, self._editable_layers()
        chosen = self.layer if self.layer in (self._listed, self._clicked) else ""
        if name := part_with_edge(stack, names, chosen, points, self._density):
            self.layer, curve = name, self._in_original(self._stroke(points)).paths[0]
            self._add_edit(f"Redraw Edge of {title_of(name)}", Edge(curve, name, self._density))
        else:
            self.editor.context.messages.inform(
                "Start and end the stroke on the edge of one part"
                + (", at As Drawn if that part moves." if self.sound_bar.amount else ".")
            )

    def _move(self, target: str) -> None:
        if self.selection and self._view:
            sources = self._sources(with_labels=True)
            if target in PARTS:
                # Labels that cross a piece stay out of it, unless it is a label that is meant.
                from_label = self.layer in sources and self.layer not in PARTS
                sources = tuple(name for name in sources if (name in PARTS) != from_label)
            edit = Move(self._in_original(self.selection), sources, target, self._density)
            self.layer, self._hidden = target, self._hidden - {target}
            self._add_edit(f"Move to {title_of(target)}", edit)

    def _put_back(self) -> None:
        labels = tuple(name for name in self._sources(with_labels=True) if name not in PARTS)
        if self.selection and labels:
            edit = PutBack(self._in_original(self.selection), labels, self._density)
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
            self.sound_bar.set_amount(0)
        self.refresh()

    def _clear(self) -> None:
        self._change("Clear Corrections", edits=())

    def _add_edit(self, name: str, edit: Edit) -> None:
        self.selection = None
        self._change(name, edits=(*self.editor.style.edits, edit))

    def _change(self, name: str, merge_key: Hashable = None, **fields: Any) -> None:
        """The cut on show is stored with the change, if the style had none."""
        cut = self.editor.style.cut or (self._view.cut if self._view else None)
        self.editor.change(name, merge_key, cut=cut, **fields)
