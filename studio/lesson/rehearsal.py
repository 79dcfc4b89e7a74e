"""Keep the preview in step with the item being edited."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.media.picture import Size
from core.project.lesson import Item
from studio.bench import Bench
from studio.lesson.previews import WHOLE, Cut, Preview, make_preview
from studio.playback.player import Reel
from studio.playback.screen import Screen

_RESIZE_MS = 120


class Rehearsal(QObject):
    ready = Signal()

    def __init__(self, bench: Bench, screen: Screen) -> None:
        super().__init__(screen)
        self._bench = bench
        self.screen = screen
        self.preview: Preview | None = None
        self._asked: tuple[Cut, Size] | None = None
        self._then = ""
        self._settle = QTimer(self, singleShot=True, interval=_RESIZE_MS)
        self._settle.timeout.connect(self._resize)
        self.watch(screen)

    def watch(self, screen: Screen) -> None:
        screen.resized.connect(self._settle.start)

    def show(self, item: Item | None, part: int, then: str = "", hold: int | None = None) -> None:
        """`then` is "start", "play", "last sound", or "" to stay at the same time."""
        self._then = then or self._then
        if item is None or (item.utterances and not all(_spoken(item, part))):
            self._clear("Type a sound, a word or a sentence above.")
            return
        lesson = replace(self._bench.document.lesson, items=(), title="")
        asked = (Cut(lesson, item, part, hold), self.screen.pixels_for(lesson.appearance.size))
        if asked != self._asked:
            self._asked = asked
            self._bench.previews.overtake(partial(make_preview, *asked), self._load, self._refuse)
        elif self.preview and self.preview.cut == asked[0]:
            self._go_on(self._bench.player.reel)

    def forget(self) -> None:
        """Something outside the lesson has changed what a preview would be."""
        self._asked = self.preview = None

    def _resize(self) -> None:
        if self._asked and self.screen.isVisible():
            cut = self._asked[0]
            self.show(cut.item, cut.part, hold=cut.hold)

    def _clear(self, message: str) -> None:
        self._bench.previews.cancel()
        self._asked = None
        self._refuse(message)

    def _refuse(self, message: str) -> None:
        self.preview, self._then = None, ""
        self._bench.player.load(None)
        self.screen.say(message)
        self.ready.emit()

    def _load(self, preview: Preview) -> None:
        assert self._asked
        reel, frame = self._bench.player.reel, preview.scene.frame
        same = reel and self.preview and _heard(self.preview.cut) == _heard(preview.cut)
        sound = reel.sound if reel and same else partial(preview.cut.sound, self._asked[1])
        self.preview = preview
        self._go_on(
            Reel(
                preview.scene.duration,
                lambda time: frame(time).picture(),
                self.screen.put,
                sound,
                preview.stops,
                preview.cut.lesson.appearance.fps,
            )
        )
        self.ready.emit()

    def _go_on(self, reel: Reel | None) -> None:
        player, then, self._then = self._bench.player, self._then, ""
        if then == "last sound":
            player.pause()
            player.load(reel, reel.stops[-1] if reel and reel.stops else 0.0)
        elif then or reel is not player.reel:
            player.load(reel, 0.0 if then else None)
        if then == "play":
            player.play()


def _spoken(item: Item, part: int) -> list[bool]:
    wanted = item.utterances if part == WHOLE else item.utterances[part : part + 1]
    return [bool(each.text.strip() or each.recording) for each in wanted]


def _heard(cut: Cut) -> tuple[object, ...]:
    """All that a cut's sound depends on."""
    return cut.lesson.speech, replace(cut.item, note="", picture=None), cut.part, cut.hold
