"""The clip's name, its sound, and its trim and marks as numbers."""

from functools import partial

from PySide6.QtWidgets import QWidget

from studio.bench import Bench
from studio.clips.editor import Editor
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
from studio.shell.fields import Line, Number
from studio.shell.ipa_chart import IpaChart

_EDGES = {
    "trim": ("First frame", "Last frame"),
    "marks": ("Approach", "Hold", "Release", "End"),
}


class ClipPanel(QWidget):
    def __init__(self, bench: Bench, editor: Editor) -> None:
        super().__init__()
        self._bench, self._editor = bench, editor
        self.name = Line("Name", lambda name: editor.change("Rename Clip", "name", name=name))
        self.sound = button("", self._open_chart, "grid-3x3")
        self.unassign = icon_button(
            "x", "Go back to the built-in clip", partial(editor.change, "Unassign Clip", symbol="")
        )
        self._advice = label(role="hint")
        self.numbers: dict[tuple[str, int], Number] = {}
        forms = {}
        for lane, names in _EDGES.items():
            rows = {}
            for number, name in enumerate(names):
                field = self.numbers[lane, number] = Number(
                    0, 0, 1, partial(self._set, lane, number)
                )
                field.setAccessibleName(name)
                here = icon_button(
                    "map-pin", f"{name}: this frame", partial(self._set, lane, number, None)
                )
                rows[name] = row(field, here)
            forms[lane] = form(dict(rows))
        self.automatic = button(
            "Find Marks", partial(editor.change, "Reset Marks", marks=None), "rotate-ccw"
        )
        self._marks = pane(column(heading("Phases begin at"), forms["marks"], self.automatic))
        self._uses = pane(
            row(
                button("To Lesson", bench.actions["clip_to_lesson"].trigger, "list-plus"),
                button("Export…", bench.actions["export_clip"].trigger, "share"),
            )
        )
        self.setLayout(
            column(
                *(self.name, heading("Trim"), forms["trim"]),
                *(heading("Sound"), row(self.sound, self.unassign), self._advice, self._marks),
                *(heading("In this style"), self._uses, None),
                margins=PANEL_MARGINS,
            )
        )

    def refresh(self) -> None:
        clip, viewing, edges = self._editor.clip, self._editor.viewing, self._editor.edges
        self.name.put(clip.name)
        self.sound.setText(f"/{clip.symbol}/" if clip.symbol else "Assign to a Sound…")
        self.unassign.setVisible(bool(clip.symbol))
        assigned = f"Every /{clip.symbol}/ in the lesson now takes its shape from this clip."
        self._advice.setText(
            assigned if clip.symbol else "Words will then use this clip for that sound."
        )
        self._marks.setVisible(bool(edges["marks"]))
        self.automatic.setEnabled(clip.marks is not None)
        self._uses.setEnabled(clip.detected is not None)
        for (lane, number), field in self.numbers.items():
            if viewing and edges[lane]:
                field.put(edges[lane][number], len(viewing.footage.times) - 1)

    def _set(self, lane: str, number: int, frame: float | None) -> None:
        if self._editor.viewing:
            self._editor.set_edge(lane, number, self._editor.frame if frame is None else int(frame))

    def _open_chart(self) -> None:
        accent, current = self._bench.document.lesson.speech.accent, self._editor.clip.symbol
        IpaChart(
            self,
            "The sound in this clip",
            accent,
            current,
            lambda symbol: self._editor.change("Assign Clip", symbol=symbol),
        )
