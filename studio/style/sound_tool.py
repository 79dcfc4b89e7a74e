"""Reshape a phoneme's key pose for this style, or keep it as a named variant."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from core.animation.clip import Clip
from core.animation.contact import fault
from core.project.arranging import with_style
from core.project.assets import Reshape
from core.project.clip_sets import clip_set_of
from core.project.lesson import Lesson
from core.tract.pose import Pose
from studio.shell.chips import Chips
from studio.shell.controls import PANEL_MARGINS, button, column, form, label
from studio.shell.dialogs import Dialog
from studio.shell.fields import Choice, Line
from studio.shell.ipa_chart import IpaChart
from studio.style.easel import Easel
from studio.style.pose_tool import PoseTool, Subject


def _clip(lesson: Lesson, symbol: str, variant: str) -> Clip:
    clips = clip_set_of(lesson)
    return (clips.choosing(symbol, variant) if variant else clips).clip(
        symbol, lesson.speech.accent
    )


def _subject(lesson: Lesson, plain: Lesson, symbol: str, variant: str, key: int) -> Subject:
    """`plain` is the lesson without the style's reshapes."""
    pose = _clip(lesson, symbol, variant).held[key].pose
    model = _clip(plain, symbol, "")
    return Subject(pose, (model.held[key].pose,), fault(model, pose, key) or "")


class SoundTool(PoseTool):
    chosen = Signal()

    def __init__(self, easel: Easel) -> None:
        super().__init__(easel, "Onion skin of the original")
        self.symbol, self.variant, self._key = "k", "", 0
        self.sound = button("", self._open_chart, "grid-3x3")
        self._about = label(role="hint")
        self.keys = Chips(self._choose_key, tip="The key pose to reshape")
        self.variants = Choice({}, lambda name: self.choose(self.symbol, name))
        self.fault = label(role="caution")
        self.save = button("Save as Variant…", self._ask_name, "bookmark-plus")
        self.save.setToolTip("Keep this shape under a name, to use on single sounds of a lesson")
        self.reset = button("Reset", self._reset, "rotate-ccw")
        self._form = form({"Sound": self.sound, "Key pose": self.keys, "Shape": self.variants})
        parts = (self._form, self._about, self.controls, self.save, self.reset, self.fault)
        self.setLayout(column(*parts, None, margins=PANEL_MARGINS))
        self.fault.hide()

    def choose(self, symbol: str, variant: str = "") -> None:
        self.symbol, self.variant, self._key = symbol, variant, 0
        self.document.end_gesture()
        self.chosen.emit()

    def refresh(self) -> None:
        lesson, style = self.document.lesson, self.easel.style
        names = {
            each.variant: each.variant for each in style.reshapes if each.symbol == self.symbol
        }
        self.variant = self.variant if self.variant in names else ""
        self.variants.offer({"": ""} | names | {"": "Standard"})
        self.variants.put(self.variant)
        plain = with_style(lesson, replace(style, reshapes=()))
        clip = _clip(plain, self.symbol, "")
        self._key = min(self._key, len(clip.held) - 1)
        self.sound.setText(f"/{self.symbol}/")
        self._about.setText(
            f"{clip.description.capitalize()}. Drag the handles, or use the sliders."
        )
        self.keys.put([str(number + 1) for number in range(len(clip.held))], self._key)
        self._form.setRowVisible(self.keys, len(clip.held) > 1)
        self._form.setRowVisible(self.variants, self.variants.count() > 1)
        self.save.setEnabled(self.variant in names)
        self.reset.setEnabled(self.variant in names)
        self.reset.setText("Delete Variant" if self.variant else "Reset")
        self.study(partial(_subject, lesson, plain, self.symbol, self.variant, self._key))

    def studied(self, subject: Subject) -> None:
        self.fault.setText(subject.fault)
        self.fault.setVisible(bool(subject.fault))

    def store(self, pose: Pose, gesture: str) -> None:
        kept = (
            each
            for each in self.easel.style.reshapes
            if not (self._is_shown(each) and each.key == self._key)
        )
        reshape = Reshape(self.symbol, self._key, pose, self.variant)
        self.easel.change("Reshape Sound", (gesture, self._key), reshapes=(*kept, reshape))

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
        kept = tuple(each for each in self.easel.style.reshapes if not self._is_shown(each))
        self.easel.change("Reset Sound", reshapes=kept)

    def _ask_name(self) -> None:
        dialog = Dialog(self, "Save as variant", "Save")
        taken = clip_set_of(self.document.lesson).names(self.symbol)
        name = Line(
            "Name", lambda text: dialog.confirm.setEnabled(text.strip() not in ("", *taken))
        )
        dialog.confirm.setEnabled(False)
        dialog.accepted.connect(lambda: self._save_as(name.text().strip()))
        advice = (
            f"The standard /{self.symbol}/ goes back to how it was. "
            "Choose the variant for a sound in the lesson’s Word tab."
        )
        dialog.open_with(column(name, label(advice, "hint")))
        name.setFocus()

    def _save_as(self, name: str) -> None:
        reshapes = self.easel.style.reshapes
        kept = (each for each in reshapes if each.variant or not self._is_shown(each))
        copies = [replace(each, variant=name) for each in reshapes if self._is_shown(each)]
        self.easel.change("Save Variant", reshapes=(*kept, *copies))
        self.choose(self.symbol, name)
