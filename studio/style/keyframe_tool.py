"""Set a pose keyframe on any frame of a word in the lesson."""

from dataclasses import replace

from core.lesson.editing import change_items
from core.lesson.lesson import Item, PoseKey
from core.phonetics.words import Word
from core.pipeline.performance import Performance
from core.tract.pose import Pose
from studio.shell.chips import ChipRow
from studio.shell.controls import PANEL_MARGINS, button, column, form, heading, label, pane
from studio.shell.fields import ComboBox
from studio.style.editor import StyleEditor
from studio.style.pose_tool import EditedPose, PoseTool


def _word_span(word: Word) -> tuple[float, float]:
    return word.phones[0].start, word.phones[-1].end


class KeyframeTool(PoseTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor, "Onion skin of the frames either side")
        self._player = editor.context.player
        # The workspace sets this to the performance of `target_utterance`.
        self.performance: Performance | None = None
        self._field = "said"
        self.items = ComboBox({}, self._choose)
        self._hint = label(role="hint")
        self.keys = ChipRow(
            lambda n: self._player.scrub(self._timed_keys()[n][0]), tip="Go to this key"
        )
        self.remove = button("Remove This Key", self._remove, "diamond-minus")
        self._body = pane(column(self.controls, heading("Keys"), self.keys, self.remove))
        self.setLayout(
            column(form({"Item": self.items}), self._hint, self._body, None, margins=PANEL_MARGINS)
        )

    @property
    def target_utterance(self) -> tuple[Item, str] | None:
        """The item being keyed and the name of its utterance field, "said" or "versus"."""
        item = self.document.item
        if item and item.utterances:
            return item, self._field if len(item.utterances) > 1 else "said"
        return next(
            ((each, "said") for each in self.document.lesson.items if each.utterances), None
        )

    def refresh(self) -> None:
        fields = ("said", "versus")
        self.items.set_options(
            {
                (item.id, field): utterance.text[:60]
                for item in self.document.lesson.items
                for field, utterance in zip(fields, item.utterances, strict=False)
            }
        )
        target_utterance, performance = self.target_utterance, self.performance
        self.items.set_value(target_utterance and (target_utterance[0].id, target_utterance[1]))
        self._body.setEnabled(bool(target_utterance and performance))
        if not (target_utterance and performance):
            self._hint.setText("Add a word to the lesson, then pose any frame of it here.")
            return
        frame_length, time = 1 / self.document.lesson.appearance.fps, self._frame_time()
        keys = self._timed_keys()
        current_key = next(
            (n for n, (key_time, _) in enumerate(keys) if abs(key_time - time) < frame_length / 2),
            -1,
        )
        self.keys.set_chips(
            [f"Frame {round(key_time / frame_length)}" for key_time, _ in keys], current_key
        )
        self.remove.setEnabled(current_key >= 0)
        self._hint.setText(
            f"Frame {round(time / frame_length)}. "
            "Step with , and . then drag a handle to key this frame."
        )
        onion_skins = () if self._player.playing else (time - frame_length, time + frame_length)
        pose = keys[current_key][1].pose if current_key >= 0 else performance.pose(time)
        self.request_pose(lambda: EditedPose(pose, tuple(map(performance.pose, onion_skins))))

    def on_grabbed(self, handle: str) -> None:
        self._player.pause()
        super().on_grabbed(handle)

    def store_pose(self, pose: Pose, merge_key: str) -> None:
        assert self.performance
        self._player.pause()
        time, words = self._frame_time(), self.performance.timeline.words
        inside = (
            (n, word)
            for n, word in enumerate(words)
            if _word_span(word)[0] <= time <= _word_span(word)[1]
        )
        if (found := next(inside, None)) is None:
            self.editor.context.messages.warn(
                "The mouth rests on this frame; step to a frame within a word to key it."
            )
            return
        start, end = _word_span(found[1])
        key = PoseKey(found[0], found[1].text, (time - start) / (end - start), pose)
        self._set_keys("Key Pose", (*self._keys_on_other_frames(), key), (merge_key, time))

    def _frame_time(self) -> float:
        fps = self.document.lesson.appearance.fps
        return round(self._player.time * fps) / fps

    def _timed_keys(self) -> list[tuple[float, PoseKey]]:
        """Return the keys that still belong to a word, each with its time, in order of time."""
        assert self.target_utterance and self.performance
        timed = []
        for number, word in enumerate(self.performance.timeline.words):
            start, end = _word_span(word)
            keys = (
                key
                for key in getattr(*self.target_utterance).keys
                if (key.word, key.text) == (number, word.text)
            )
            timed += [(start + key.share * (end - start), key) for key in keys]
        return sorted(timed, key=lambda each: each[0])

    def _keys_on_other_frames(self) -> tuple[PoseKey, ...]:
        half_frame = 0.5 / self.document.lesson.appearance.fps
        return tuple(
            key for time, key in self._timed_keys() if abs(time - self._frame_time()) >= half_frame
        )

    def _set_keys(self, name: str, keys: tuple[PoseKey, ...], merge_key: object = None) -> None:
        assert self.target_utterance
        item, field = self.target_utterance
        changed = {field: replace(getattr(item, field), keys=keys)}
        self.document.edit(
            name, change_items(self.document.lesson, {item.id}, **changed), merge_key
        )

    def _remove(self) -> None:
        self._set_keys("Remove Key", self._keys_on_other_frames())

    def _choose(self, choice: tuple[str, str]) -> None:
        self._field = choice[1]
        self.document.select(item=choice[0])
        self.document.changed.emit()
