"""Key the pose on any frame of one word of the lesson."""

from dataclasses import replace

from core.phonetics.words import Word
from core.pipeline.performance import Performance
from core.project.arranging import change_items
from core.project.lesson import Item, PoseKey
from core.tract.pose import Pose
from studio.shell.chips import Chips
from studio.shell.controls import PANEL_MARGINS, button, column, form, heading, label, pane
from studio.shell.fields import Choice
from studio.style.easel import Easel
from studio.style.pose_tool import PoseTool, Subject


def _span(word: Word) -> tuple[float, float]:
    return word.phones[0].start, word.phones[-1].end


class FrameTool(PoseTool):
    def __init__(self, easel: Easel) -> None:
        super().__init__(easel, "Onion skin of the frames either side")
        self._player = easel.bench.player
        self.performance: Performance | None = None  # of `spoken`, set by the workspace
        self._field = "said"
        self.items = Choice({}, self._choose)
        self._advice = label(role="hint")
        self.keys = Chips(lambda n: self._player.scrub(self._keys()[n][0]), tip="Go to this key")
        self.remove = button("Remove This Key", self._remove, "diamond-minus")
        self._body = pane(column(self.controls, heading("Keys"), self.keys, self.remove))
        self.setLayout(
            column(
                form({"Item": self.items}), self._advice, self._body, None, margins=PANEL_MARGINS
            )
        )

    @property
    def spoken(self) -> tuple[Item, str] | None:
        """The item, and the name of its utterance."""
        item = self.document.item
        if item and item.utterances:
            return item, self._field if len(item.utterances) > 1 else "said"
        return next(
            ((each, "said") for each in self.document.lesson.items if each.utterances), None
        )

    def refresh(self) -> None:
        fields = ("said", "versus")
        self.items.offer(
            {
                (item.id, field): utterance.text[:60]
                for item in self.document.lesson.items
                for field, utterance in zip(fields, item.utterances, strict=False)
            }
        )
        spoken, performance = self.spoken, self.performance
        self.items.put(spoken and (spoken[0].id, spoken[1]))
        self._body.setEnabled(bool(spoken and performance))
        if not (spoken and performance):
            self._advice.setText("Add a word to the lesson, then pose any frame of it here.")
            return
        step, time = 1 / self.document.lesson.appearance.fps, self._time()
        keys = self._keys()
        here = next((n for n, (at, _) in enumerate(keys) if abs(at - time) < step / 2), -1)
        self.keys.put([f"Frame {round(at / step)}" for at, _ in keys], here)
        self.remove.setEnabled(here >= 0)
        self._advice.setText(
            f"Frame {round(time / step)}. Step with , and . then drag a handle to key this frame."
        )
        skins = () if self._player.playing else (time - step, time + step)
        pose = keys[here][1].pose if here >= 0 else performance.pose(time)
        self.study(lambda: Subject(pose, tuple(map(performance.pose, skins))))

    def on_grabbed(self, handle: str) -> None:
        self._player.pause()
        super().on_grabbed(handle)

    def store(self, pose: Pose, gesture: str) -> None:
        assert self.performance
        self._player.pause()
        time, words = self._time(), self.performance.timeline.words
        inside = (
            (n, word) for n, word in enumerate(words) if _span(word)[0] <= time <= _span(word)[1]
        )
        if (found := next(inside, None)) is None:
            self.easel.bench.notice.warn(
                "The mouth rests on this frame; step to a frame within a word to key it."
            )
            return
        start, end = _span(found[1])
        key = PoseKey(found[0], found[1].text, (time - start) / (end - start), pose)
        self._set_keys("Key Pose", (*self._others(), key), (gesture, time))

    def _time(self) -> float:
        fps = self.document.lesson.appearance.fps
        return round(self._player.time * fps) / fps

    def _keys(self) -> list[tuple[float, PoseKey]]:
        """Those that still belong to a word, in order of time."""
        assert self.spoken and self.performance
        timed = []
        for number, word in enumerate(self.performance.timeline.words):
            start, end = _span(word)
            keys = (
                key
                for key in getattr(*self.spoken).keys
                if (key.word, key.text) == (number, word.text)
            )
            timed += [(start + key.share * (end - start), key) for key in keys]
        return sorted(timed, key=lambda each: each[0])

    def _others(self) -> tuple[PoseKey, ...]:
        half = 0.5 / self.document.lesson.appearance.fps
        return tuple(key for time, key in self._keys() if abs(time - self._time()) >= half)

    def _set_keys(self, name: str, keys: tuple[PoseKey, ...], gesture: object = None) -> None:
        assert self.spoken
        item, field = self.spoken
        changed = {field: replace(getattr(item, field), keys=keys)}
        self.document.edit(name, change_items(self.document.lesson, {item.id}, **changed), gesture)

    def _remove(self) -> None:
        self._set_keys("Remove Key", self._others())

    def _choose(self, choice: tuple[str, str]) -> None:
        self._field = choice[1]
        self.document.go(item=choice[0])
        self.document.changed.emit()
