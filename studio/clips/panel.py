"""The Clip tab: the clip's name, its sound, and its trim and marks as frame numbers."""

from functools import partial

from PySide6.QtWidgets import QWidget

from studio.clips.editor import ClipEditor
from studio.context import AppContext
from studio.shell.controls import (
    PANEL_MARGINS,
    button,
    column,
    form,
    heading,
    icon_button,
    label,
    pane,
    row,
)
from studio.shell.fields import LineEdit, SpinBox
from studio.shell.ipa_chart import IpaChart

_EDGES = {
    "trim": ("First frame", "Last frame"),
    "marks": ("Approach", "Hold", "Release", "End"),
}


class ClipPanel(QWidget):
    def __init__(self, context: AppContext, editor: ClipEditor) -> None:
        super().__init__()
        self._context, self._editor = context, editor
        self.name = LineEdit("Name", lambda name: editor.change("Rename Clip", "name", name=name))
        self.sound = button("", self._open_chart, "grid-3x3")
        self.unassign = icon_button(
            "x", "Go back to the built-in clip", partial(editor.change, "Unassign Clip", symbol="")
        )
        self._hint = label(role="hint")
        self.spin_boxes: dict[tuple[str, int], SpinBox] = {}
        forms = {}
        for row_name, names in _EDGES.items():
            rows = {}
            for number, name in enumerate(names):
                field = self.spin_boxes[row_name, number] = SpinBox(
                    0, 0, 1, partial(self._set_edge, row_name, number)
                )
                field.setAccessibleName(name)
                use_current_frame = icon_button(
                    "map-pin",
                    f"{name}: this frame",
                    partial(self._set_edge, row_name, number, None),
                )
                rows[name] = row(field, use_current_frame)
            forms[row_name] = form(dict(rows))
        self.find_marks = button(
            "Find Marks", partial(editor.change, "Reset Marks", marks=None), "rotate-ccw"
        )
        self._marks = pane(column(heading("Phases begin at"), forms["marks"], self.find_marks))
        self._output_buttons = pane(
            row(
                button("To Lesson", context.actions["clip_to_lesson"].trigger, "list-plus"),
                button("Export…", context.actions["export_clip"].trigger, "share"),
            )
        )
        self.setLayout(
            column(
                *(self.name, heading("Trim"), forms["trim"]),
                *(heading("Sound"), row(self.sound, self.unassign), self._hint, self._marks),
                *(heading("In this style"), self._output_buttons, None),
                margins=PANEL_MARGINS,
            )
        )

    def refresh(self) -> None:
        clip, preview, edges = self._editor.clip, self._editor.preview, self._editor.edges
        self.name.set_value(clip.name)
        self.sound.setText(f"/{clip.symbol}/" if clip.symbol else "Assign to a Sound…")
        self.unassign.setVisible(bool(clip.symbol))
        assigned = f"Every /{clip.symbol}/ in the lesson now takes its shape from this clip."
        self._hint.setText(
            assigned if clip.symbol else "Words will then use this clip for that sound."
        )
        self._marks.setVisible(bool(edges["marks"]))
        self.find_marks.setEnabled(clip.marks is not None)
        self._output_buttons.setEnabled(clip.detected is not None)
        for (row_name, number), field in self.spin_boxes.items():
            if preview and edges[row_name]:
                field.set_value(edges[row_name][number], len(preview.frames.times) - 1)

    def _set_edge(self, row_name: str, number: int, frame: float | None) -> None:
        if self._editor.preview:
            self._editor.set_edge(
                row_name, number, self._editor.frame if frame is None else int(frame)
            )

    def _open_chart(self) -> None:
        accent, current = self._context.document.lesson.speech.accent, self._editor.clip.symbol
        IpaChart(
            self,
            "The sound in this clip",
            accent,
            current,
            lambda symbol: self._editor.change("Assign Clip", symbol=symbol),
        )
