"""The timeline under the mouse and the keyboard: scrub, choose, and drag boundaries."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.animation.edits import Edits, drag_boundary, move_stress
from core.animation.timeline import Timeline
from core.project.speaking import timeline_of
from studio.bench import Bench
from studio.lesson.cursor import Cursor
from studio.lesson.curves import waveform
from studio.lesson.plot import CURVES, TimelinePlot
from studio.lesson.previews import Preview
from studio.lesson.tiers import Bar

Edge = Literal["start", "end"]
_REACH = 5  # pixels from a boundary at which it can be grabbed
_NUDGE = 0.01
_TIPS = {
    "Syllables": "Double-click a syllable to stress it.",
    "Sounds": "Drag a boundary to change the timing; double-click a sound to change it.",
    "Lips": "At the top, the lips are shut.",
    "Tongue": "At the top, the tongue touches the roof of the mouth.",
    "Soft palate": "At the top, the way to the nose is open.",
    "Voicing": "At the top, the vocal folds vibrate.",
}


@dataclass(frozen=True)
class _Drag:
    """Every move starts again from how things were when the button went down."""

    edits: Edits
    timeline: Timeline
    bar: Bar
    edge: Edge


class TimelineView(TimelinePlot):
    sound_wanted = Signal()

    def __init__(self, bench: Bench, cursor: Cursor) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self._bench, self._cursor = bench, cursor
        self._drag: _Drag | None = None
        bench.player.moved.connect(self.set_time)
        bench.player.voiced.connect(self._draw_voice)
        cursor.moved.connect(self._mark)

    def show_preview(self, preview: Preview | None, hint: str) -> None:
        performance = preview.performance if preview else None
        timeline = performance.timeline if performance else None
        self.put(timeline, preview.scene.duration if preview else 1.0, hint)
        self.draw({name: preview.curves.get(name) if preview else None for name in CURVES})

    def _draw_voice(self) -> None:
        player = self._bench.player
        self.draw({"Voice": waveform(player.audio, player.speed) if player.audio else None})

    def _mark(self) -> None:
        self.tiers.selected = (self._cursor.word, self._cursor.phone)
        self.tiers.update()

    def _bar_at(self, pixel: QPointF) -> Bar | None:
        time, row = self.spot(pixel)
        return next((b for b in self.tiers.bars if b.row == row and b.start <= time < b.end), None)

    def _boundary_at(self, pixel: QPointF) -> tuple[Bar, Edge] | None:
        """Where two sounds meet, it is the end of the first."""
        time, row = self.spot(pixel)
        sounds = [bar for bar in self.tiers.bars if bar.row == row == "Sounds"]
        edges: tuple[Edge, ...] = ("end", "start")
        found = [(abs(getattr(bar, edge) - time), bar, edge) for edge in edges for bar in sounds]
        if not found:
            return None
        distance, bar, edge = min(found, key=lambda each: round(each[0], 6))
        reach = min(_REACH * self.box.viewPixelSize()[0], (bar.end - bar.start) / 3)
        return (bar, edge) if distance <= reach else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        self.frozen = True
        utterance, timeline = self._cursor.utterance, self._cursor.timeline
        if (grabbed := self._boundary_at(event.position())) and utterance and timeline:
            self._drag = _Drag(
                utterance.edits, timeline_of(self._bench.document.lesson, utterance), *grabbed
            )
            self._cursor.select(grabbed[0].word, grabbed[0].phone)
        elif bar := self._bar_at(event.position()):
            self._cursor.select(bar.word, bar.phone)
        self._bench.player.scrub(self.spot(event.position())[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        time, row = self.spot(event.position())
        if drag := self._drag:
            bar = drag.bar
            edits = drag_boundary(drag.edits, drag.timeline, bar.word, bar.phone, time, drag.edge)
            self._cursor.change("Drag Boundary", "boundary", edits=edits)
        elif self.frozen:
            self._bench.player.scrub(time)
        else:
            shapes = Qt.CursorShape
            near = self._boundary_at(event.position())
            self.viewport().setCursor(shapes.SplitHCursor if near else shapes.ArrowCursor)
            self._bench.hint(_TIPS.get(row, "") if self.tiers.bars else "")
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            return
        self.frozen, self._drag = False, None
        self._bench.document.end_gesture()
        self.fit_limits()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        bar, timeline = self._bar_at(event.position()), self._cursor.timeline
        if bar is None or timeline is None:
            return
        self._cursor.select(bar.word, bar.phone)
        if bar.row == "Syllables":
            syllable = timeline.words[bar.word].phones[bar.phone].syllable
            self._cursor.edit("Move Stress", partial(move_stress, word=bar.word, syllable=syllable))
        elif bar.row == "Sounds":
            self.sound_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key(), 0)
        held = event.modifiers()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.sound_wanted.emit()
        elif not by:
            event.ignore()
        elif self._cursor.timeline is None:
            self._bench.player.step_frames(by)
        elif held & Qt.KeyboardModifier.ShiftModifier:
            self._nudge("end", by)
        elif held & Qt.KeyboardModifier.ControlModifier:
            self._nudge("start", by)
        else:
            self._cursor.step(by)
            self._cursor.show_sound()

    def _nudge(self, edge: Edge, by: int) -> None:
        word, phone = self._cursor.word, self._cursor.phone

        def nudged(edits: Edits, timeline: Timeline) -> Edits:
            time = getattr(timeline.words[word].phones[phone], edge) + by * _NUDGE
            return drag_boundary(edits, timeline, word, phone, time, edge)

        self._cursor.edit("Move Boundary", nudged, (word, phone, edge))
