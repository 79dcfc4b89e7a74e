"""The Item tab: the item's accent, pattern, note, picture and recording."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from core.languages.registry import accent_names
from core.lesson.editing import change_items
from core.lesson.lesson import PATTERNS, Item, PatternStep
from core.lesson.media import read_illustration
from studio.context import AppContext
from studio.drops import PICTURE_TYPES
from studio.lesson.editor import UtteranceEditor
from studio.lesson.item_list import ItemList
from studio.shell.chips import ChipRow
from studio.shell.controls import (
    PANEL_MARGINS,
    button,
    column,
    form,
    heading,
    icon_button,
    label,
    menu_button,
    pane,
    row,
)
from studio.shell.fields import ComboBox, LineEdit
from studio.shell.file_field import FileField

STEP_TITLES: dict[PatternStep, str] = {
    "normal": "Normal",
    "slow": "Slow",
    "hold": "Hold the key sound",
    "build": "Build up",
    "pause": "Pause to repeat",
}
_MAX_STEPS = 16


class ItemPanel(QWidget):
    def __init__(self, context: AppContext, editor: UtteranceEditor, items: ItemList) -> None:
        super().__init__()
        self._context, self._document, self._editor, self._items = (
            context,
            context.document,
            editor,
            items,
        )
        accents = {None: "The lesson’s"} | accent_names()
        self.accents = [
            ComboBox(accents, partial(self._set_accent, utterance_index))
            for utterance_index in (0, 1)
        ]
        self._accent_form = form({"Accent": self.accents[0], "Second": self.accents[1]})
        self._multiple_warning = label(role="caution")
        self.pattern = ComboBox(
            {}, lambda steps: self._change_selected("Change Pattern", pattern=steps)
        )
        self.steps = ChipRow(self._remove_step, tip="Remove this step")
        steps = QMenu(self)
        for step, name in STEP_TITLES.items():
            steps.addAction(name, partial(self._add_step, step))
        self.add_step = menu_button("plus", "Add Step", steps)
        self.key_sound = ComboBox(
            {}, lambda symbol: self._change("Change Key Sound", key_sound=symbol)
        )
        self.key_sound.setToolTip("The sound that is held, or that the word is built up from")
        self._key_sound_form = form({"Key sound": self.key_sound})
        self._pattern_pane = pane(
            column(
                heading("Pattern"), self.pattern, self.steps, self.add_step, self._key_sound_form
            )
        )
        self.note = LineEdit(
            "A note, in any script", lambda text: self._change("Typing", "note", note=text)
        )
        self.picture = FileField(
            "picture",
            {"Pictures": PICTURE_TYPES},
            self.load_picture,
            partial(self._change, "Remove Picture", picture=None),
        )
        self.recording_name = label(role="hint")
        remove = partial(editor.change, "Remove Recording", recording=None)
        self._recording_row = pane(
            row(self.recording_name, icon_button("x", "Remove the recording", remove))
        )
        self._recording_pane = pane(
            column(
                heading("Your own voice"),
                self._recording_row,
                row(
                    button("Record…", context.actions["record"].trigger, "mic"),
                    button("Load…", context.actions["load_recording"].trigger, "file-music"),
                ),
            )
        )
        parts = (
            self._multiple_warning,
            self._accent_form,
            self._pattern_pane,
            heading("Note"),
            self.note,
        )
        self.setLayout(
            column(
                *parts,
                heading("Picture"),
                self.picture,
                self._recording_pane,
                None,
                margins=PANEL_MARGINS,
            )
        )
        editor.selection_changed.connect(self.refresh)

    def refresh(self) -> None:
        self.setEnabled(self._document.item is not None)
        item, utterance = self._document.item or Item(), self._editor.utterance
        count = len(self._items.selected_ids)
        self._multiple_warning.setText(f"Accent and pattern change all {count} selected items.")
        self._multiple_warning.setVisible(count > 1)
        for utterance_index, box in enumerate(self.accents):
            self._accent_form.setRowVisible(box, utterance_index < len(item.utterances))
            if utterance_index < len(item.utterances):
                box.set_value(item.utterances[utterance_index].accent)
        self._pattern_pane.setVisible(item.kind != "title")
        pattern_names = {steps: name for name, steps in PATTERNS.items()}
        self.pattern.set_options(
            pattern_names
            if item.pattern in pattern_names
            else pattern_names | {item.pattern: "Your own"}
        )
        self.pattern.set_value(item.pattern)
        self.steps.set_chips([f"{STEP_TITLES[step].split()[0]}  ×" for step in item.pattern])
        self.steps.setEnabled(len(item.pattern) > 1)
        self.add_step.setEnabled(len(item.pattern) < _MAX_STEPS)
        timeline = self._editor.timeline
        symbols = [
            *(phone.symbol for phone in (timeline.phones if timeline else ())),
            item.key_sound,
        ]
        self.key_sound.set_options(
            {"": "Automatic"} | {each: f"/{each}/" for each in symbols if each}
        )
        self.key_sound.set_value(item.key_sound)
        self._key_sound_form.setRowVisible(self.key_sound, item.kind == "speech")
        self.note.set_value(item.note)
        self.picture.set_value(item.picture)
        self._recording_pane.setVisible(utterance is not None)
        self._recording_row.setVisible(bool(utterance and utterance.recording))
        self.recording_name.setText(
            utterance.recording.name[:60] if utterance and utterance.recording else ""
        )

    def load_picture(self, path: Path) -> None:
        if item := self._document.item:
            self._context.import_jobs.submit(
                lambda _: read_illustration(path),
                lambda picture: self._document.edit(
                    "Add Picture", change_items(self._document.lesson, {item.id}, picture=picture)
                ),
            )

    def _change(self, name: str, merge_key: str | None = None, **fields: Any) -> None:
        if item := self._document.item:
            self._document.edit(
                name, change_items(self._document.lesson, {item.id}, **fields), merge_key
            )

    def _change_selected(self, name: str, **fields: Any) -> None:
        self._document.edit(
            name, change_items(self._document.lesson, self._items.selected_ids, **fields)
        )

    def _set_accent(self, utterance_index: int, accent: str | None) -> None:
        lesson, selected_ids, field = (
            self._document.lesson,
            self._items.selected_ids,
            ("said", "versus")[utterance_index],
        )

        def changed(item: Item) -> Item:
            if item.id not in selected_ids or utterance_index >= len(item.utterances):
                return item
            fields: dict[str, Any] = {field: replace(getattr(item, field), accent=accent)}
            return replace(item, **fields)

        self._document.edit(
            "Change Accent", replace(lesson, items=tuple(map(changed, lesson.items)))
        )

    def _add_step(self, step: PatternStep) -> None:
        if item := self._document.item:
            self._change_selected("Add Step", pattern=(*item.pattern, step))

    def _remove_step(self, index: int) -> None:
        if item := self._document.item:
            self._change_selected(
                "Remove Step", pattern=item.pattern[:index] + item.pattern[index + 1 :]
            )
