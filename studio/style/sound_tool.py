"""Reshape a phoneme's key pose for this style, or keep it as a named variant."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from core.animation.clip import Clip
from core.animation.contact import find_fault
from core.lesson.assets import Reshape
from core.lesson.editing import with_style
from core.lesson.lesson import Lesson
from core.pipeline.clip_sets import clip_set_of
from core.tract.pose import Pose
from studio.shell.chips import ChipRow
from studio.shell.controls import PANEL_MARGINS, button, column, form, label
from studio.shell.dialogs import Dialog
from studio.shell.fields import ComboBox, LineEdit
from studio.shell.ipa_chart import IpaChart
from studio.style.editor import StyleEditor
from studio.style.pose_tool import EditedPose, PoseTool


def _clip(lesson: Lesson, symbol: str, variant: str) -> Clip:
    clips = clip_set_of(lesson)
    return (clips.with_choice(symbol, variant) if variant else clips).clip(
        symbol, lesson.speech.accent
    )


def _edited_pose(
    lesson: Lesson, unreshaped: Lesson, symbol: str, variant: str, key: int
) -> EditedPose:
    """Return a key pose and its original. `unreshaped` is the lesson without the style's
    reshapes."""
    pose = _clip(lesson, symbol, variant).held[key].pose
    original = _clip(unreshaped, symbol, "")
    return EditedPose(pose, (original.held[key].pose,), find_fault(original, pose, key) or "")


class SoundTool(PoseTool):
    chosen = Signal()

    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor, "Onion skin of the original")
        self.symbol, self.variant, self._key = "k", "", 0
        self.sound = button("", self._open_chart, "grid-3x3")
        self._description = label(role="hint")
        self.keys = ChipRow(self._choose_key, tip="The key pose to reshape")
        self.variants = ComboBox({}, lambda name: self.choose(self.symbol, name))
        self.fault = label(role="caution")
        self.save = button("Save as Variant…", self._ask_name, "bookmark-plus")
        self.save.setToolTip("Keep this shape under a name, to use on single sounds of a lesson")
        self.reset = button("Reset", self._reset, "rotate-ccw")
        self._form = form({"Sound": self.sound, "Key pose": self.keys, "Shape": self.variants})
        parts = (self._form, self._description, self.controls, self.save, self.reset, self.fault)
        self.setLayout(column(*parts, None, margins=PANEL_MARGINS))
        self.fault.hide()

    def choose(self, symbol: str, variant: str = "") -> None:
        self.symbol, self.variant, self._key = symbol, variant, 0
        self.document.end_merging()
        self.chosen.emit()

    def refresh(self) -> None:
        lesson, style = self.document.lesson, self.editor.style
        names = {
            each.variant: each.variant for each in style.reshapes if each.symbol == self.symbol
        }
        self.variant = self.variant if self.variant in names else ""
        self.variants.set_options({"": ""} | names | {"": "Standard"})
        self.variants.set_value(self.variant)
        unreshaped = with_style(lesson, replace(style, reshapes=()))
        clip = _clip(unreshaped, self.symbol, "")
        self._key = min(self._key, len(clip.held) - 1)
        self.sound.setText(f"/{self.symbol}/")
        self._description.setText(
            f"{clip.description.capitalize()}. Drag the handles, or use the sliders."
        )
        self.keys.set_chips([str(number + 1) for number in range(len(clip.held))], self._key)
        self._form.setRowVisible(self.keys, len(clip.held) > 1)
        self._form.setRowVisible(self.variants, self.variants.count() > 1)
        self.save.setEnabled(self.variant in names)
        self.reset.setEnabled(self.variant in names)
        self.reset.setText("Delete Variant" if self.variant else "Reset")
        self.request_pose(
            partial(_edited_pose, lesson, unreshaped, self.symbol, self.variant, self._key)
        )

    def on_pose_shown(self, edited: EditedPose) -> None:
        self.fault.setText(edited.fault)
        self.fault.setVisible(bool(edited.fault))

    def store_pose(self, pose: Pose, merge_key: str) -> None:
        kept = (
            each
            for each in self.editor.style.reshapes
            if not (self._is_shown(each) and each.key == self._key)
        )
        reshape = Reshape(self.symbol, self._key, pose, self.variant)
        self.editor.change("Reshape Sound", (merge_key, self._key), reshapes=(*kept, reshape))

    def _is_shown(self, reshape: Reshape) -> bool:
        return (reshape.symbol, reshape.variant) == (self.symbol, self.variant)

    def _open_chart(self) -> None:
        IpaChart(
            self, "Choose a sound", self.document.lesson.speech.accent, self.symbol, self.choose
        )

    def _choose_key(self, key: int) -> None:
        self._key = key
        self.refresh()

    def _reset(self) -> None:
        kept = tuple(each for each in self.editor.style.reshapes if not self._is_shown(each))
        self.editor.change("Reset Sound", reshapes=kept)

    def _ask_name(self) -> None:
        dialog = Dialog(self, "Save as variant", "Save")
        taken = clip_set_of(self.document.lesson).names(self.symbol)
        name = LineEdit(
            "Name", lambda text: dialog.confirm.setEnabled(text.strip() not in ("", *taken))
        )
        dialog.confirm.setEnabled(False)
        dialog.accepted.connect(lambda: self._save_as(name.text().strip()))
        hint = (
            f"The standard /{self.symbol}/ goes back to how it was. "
            "Choose the variant for a sound in the lesson’s Word tab."
        )
        dialog.open_with(column(name, label(hint, "hint")))
        name.setFocus()

    def _save_as(self, name: str) -> None:
        reshapes = self.editor.style.reshapes
        kept = (each for each in reshapes if each.variant or not self._is_shown(each))
        copies = [replace(each, variant=name) for each in reshapes if self._is_shown(each)]
        self.editor.change("Save Variant", reshapes=(*kept, *copies))
        self.choose(self.symbol, name)
