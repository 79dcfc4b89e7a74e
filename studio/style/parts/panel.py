"""The Parts tool's controls. They hold no state of the style, and signal what the artist chose."""

from collections.abc import Mapping
from functools import partial
from typing import Literal, get_args

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from core.render.pointer_choice import FollowedPart, PointerChoice
from core.rigging.layers import PARTS
from studio.shell.chips import ChipRow, chip
from studio.shell.controls import PANEL_MARGINS, button, column, label, pane, row
from studio.shell.fields import CheckBox, ColourButton, ComboBox, Slider
from studio.shell.icons import icon
from studio.style.parts.layer_list import LABEL_MODES, LayerList, title_of

Mode = Literal["select", "brush", "edge", "paint", "clone", "erase", "underside", "pointer"]
SELECTING = ("select", "brush")
# Each mode's name, icon and hint.
_MODES: dict[Mode, tuple[str, str, str]] = {
    "select": ("Select", "lasso", "Click a region, or draw round it. Shift adds, Ctrl takes away."),
    "brush": ("Brush", "highlighter", "Brush over a line or a mark to select it."),
    "edge": (
        "Edge",
        "pen-line",
        "Redraw a part’s edge. Start and end where it is undamaged.",
    ),
    "paint": ("Paint", "paintbrush", "Paint on “{}”. Ctrl-click picks a colour."),
    "clone": ("Clone", "stamp", "Paint a copy on “{}”. Ctrl-click chooses where to copy from."),
    "erase": ("Erase", "eraser", "Rub out from “{}”, to show what lies behind it."),
    "underside": ("Tongue", "spline", "Drag the dots to shape the underside of the tongue."),
    "pointer": (
        "Pointer",
        "move-up-left",
        "Drag a pointer’s tip, or choose its part. If it has no mark, draw along it to its tip.",
    ),
}
_FOLLOWED = {None: "What its tip is on", "head": "Nothing: it keeps still"} | {
    part: title_of(part) for part in get_args(FollowedPart)[1:]
}
_SELECTED_HINT = "Move the selection to its part, or make it a label. Drag a label by its square."
_LEARNED = "The learned renderer moves this picture as a whole."
_CLONE_SOURCE_HINT = "First click the place on “{}” to copy from."


class PartsPanel(QWidget):
    changed = Signal()  # of the mode, the brush or what is shown
    move_chosen = Signal(str)
    put_back_requested = Signal()
    label_requested = Signal()
    removal_requested = Signal()
    layers_wanted = Signal()
    label_mode_chosen = Signal(str)
    followed_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode = "select"
        self.radius = 6.0  # of the brush, in screen pixels, so that zooming in makes it finer
        self.modes = {mode: self._mode_button(mode) for mode in _MODES}
        self._hint = label(role="hint")
        self._hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        size = Slider(1, 40, self._set_radius)
        size.set_value(self.radius)
        self.colour = ColourButton("Colour", lambda _: self.changed.emit())
        self.colour.set_value("#ffffff")
        self._brush = pane(row(label("Size", wrap=False), size, self.colour, spacing=10))
        self.same_colour = CheckBox("A click selects that colour everywhere", lambda _: None)
        self.inside = CheckBox("Stay inside the layer", lambda _: None)
        self.targets = QMenu(self)
        # A menu with every label in it would not fit under its button.
        self._label_targets = QMenu("A Label", self)
        self.move_to = button("Move To…", self._show_targets, "move-right")
        self.make_label = button("Make Label", self.label_requested.emit, "tag")
        self.make_label.setToolTip("Lift the writing or the arrow off the drawing")
        self.remove = button("Remove", self.removal_requested.emit, "bandage")
        self.remove.setToolTip("Take the mark out, and fill in from round it (Delete)")
        self._actions = pane(row(self.move_to, self.make_label, self.remove))
        self.followed = ComboBox(_FOLLOWED, self.followed_chosen.emit)
        self.followed.setAccessibleName("The pointer follows")
        self._followed_row = pane(row(label("Follows", wrap=False), self.followed, spacing=10))
        self._followed_row.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.layers = LayerList()
        self.alone = CheckBox("Show only the selected", lambda _: self.changed.emit())
        self.label_modes = ChipRow(lambda at: self.label_mode_chosen.emit(list(LABEL_MODES)[at]))
        self._label_title = label(wrap=False)
        self._label_row = pane(row(self._label_title, self.label_modes))
        self._label_row.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.use_layers = button("Use Layers", self.layers_wanted.emit)
        self._renderer_notice = pane(row(label(_LEARNED, "caution"), self.use_layers))
        self._renderer_notice.hide()
        self.footer = row()
        self.setLayout(
            column(
                self._renderer_notice,
                row(*self.modes.values(), spacing=0),
                self._hint,
                self._brush,
                self.same_colour,
                self.inside,
                self._actions,
                self._followed_row,
                row(label("Layers", "hint", wrap=False), None, self.alone, margins=(0, 6, 0, 0)),
                self.layers,
                self._label_row,
                self.footer,
                margins=PANEL_MARGINS,
                spacing=6,
            )
        )

    def show_state(
        self, layer: str, labels: Mapping[str, str], has_selection: bool, has_clone_source: bool
    ) -> None:
        """`labels` gives the mode of each of the picture's labels."""
        for mode, each in self.modes.items():
            each.setChecked(mode == self.mode)
        hint = _MODES[self.mode][2]
        if self.mode in SELECTING and has_selection:
            hint = _SELECTED_HINT
        elif self.mode == "clone" and not has_clone_source:
            hint = _CLONE_SOURCE_HINT
        self._hint.setText(hint.format(title_of(layer)))
        self._brush.setVisible(self.mode not in ("select", "edge", "underside", "pointer"))
        self.same_colour.setVisible(self.mode == "select")
        self.colour.setVisible(self.mode == "paint")
        self.inside.setVisible(self.mode == "paint")
        self._actions.setVisible(self.mode in SELECTING)
        self._actions.setEnabled(has_selection)
        self._label_row.setVisible(bool(labels))
        self._label_title.setText(title_of(layer) if layer in labels else "All labels")
        shown = {labels[layer]} if layer in labels else set(labels.values())
        checked = [*map(str, LABEL_MODES)].index(shown.pop()) if len(shown) == 1 else -1
        self.label_modes.set_chips(list(LABEL_MODES.values()), checked)

    def show_pointer(self, selected: PointerChoice | None) -> None:
        self._followed_row.setVisible(self.mode == "pointer")
        self._followed_row.setEnabled(selected is not None)
        self.followed.set_value(selected and selected.part)

    def show_renderer(self, is_learned: bool) -> None:
        self._renderer_notice.setVisible(is_learned)

    def _mode_button(self, mode: Mode) -> QToolButton:
        text, icon_name, _ = _MODES[mode]
        widget = chip(text, "", partial(self._set_mode, mode))
        widget.setIcon(icon(icon_name))
        widget.setIconSize(QSize(20, 20))
        widget.setStyleSheet("QToolButton { padding-left: 0; padding-right: 0; border-width: 0; }")
        widget.setMinimumWidth(widget.fontMetrics().horizontalAdvance(text) + 5)
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        return widget

    def _show_targets(self) -> None:
        self.targets.clear()
        self._label_targets.clear()
        if any(each.id not in PARTS for each in self.layers.rows):
            self.targets.addAction("The Parts Beneath", self.put_back_requested.emit)
            self.targets.addSeparator()
        for each in self.layers.rows:
            menu = self.targets if each.id in PARTS else self._label_targets
            menu.addAction(each.title.replace("&", "&&"), partial(self.move_chosen.emit, each.id))
        if not self._label_targets.isEmpty():
            self.targets.addMenu(self._label_targets)
        self.targets.popup(self.move_to.mapToGlobal(self.move_to.rect().bottomLeft()))

    def _set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.changed.emit()

    def _set_radius(self, radius: float) -> None:
        self.radius = radius
        self.changed.emit()
