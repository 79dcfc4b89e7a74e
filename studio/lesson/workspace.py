"""The Lesson workspace: items on the left, preview over timeline, and settings on the right."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from core.project.lesson import Item
from studio.bench import Bench, Workspace
from studio.drops import SOUNDS, TEXTGRID
from studio.lesson.cursor import Cursor
from studio.lesson.item_panel import ItemPanel
from studio.lesson.items import Items
from studio.lesson.look_panel import LookPanel
from studio.lesson.presenter import Presenter
from studio.lesson.previews import WHOLE
from studio.lesson.recordings import Recordings
from studio.lesson.rehearsal import Rehearsal
from studio.lesson.script import Script
from studio.lesson.speech_panel import SpeechPanel
from studio.lesson.timeline import TimelineView
from studio.lesson.word_panel import WordPanel
from studio.playback.screen import Screen
from studio.playback.transport import Transport
from studio.shell.chips import Chips
from studio.shell.controls import button, column, inspector, menu_button, pane, splitter
from studio.shell.empty import EmptyState

_CONTROLS = "play previous_sound previous_frame next_frame next_sound hold loop mute"
_PARTS = {"speech": ("Once", "Pattern"), "comparison": ("First", "Second", "Both")}
_HINTS = {
    "speech": "Choose Once to see and edit the sounds.",
    "comparison": "Choose First or Second to see and edit its sounds.",
}


class LessonWorkspace(Workspace):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        actions = bench.actions
        self._shown: str | None = None  # the item's id
        self._whole = False
        self._then = ""
        self._held = False
        self.spot = Cursor(bench)
        self.items, self.script = Items(bench), Script(bench, self.spot)
        self.preview, self.presenter = Screen(), Presenter(bench)
        self.rehearsal = Rehearsal(bench, self.preview)
        self.rehearsal.watch(self.presenter.view)
        self.timeline = TimelineView(bench, self.spot)
        self.recordings = Recordings(bench, self.spot)
        self.parts = Chips(self._choose_part, tip="What the preview plays", wraps=False)
        self.transport = Transport(actions, bench.player, _CONTROLS, self.parts)
        self.word, self.item = WordPanel(bench, self.spot), ItemPanel(bench, self.spot, self.items)
        self.speech, self.look = SpeechPanel(bench.document), LookPanel(bench)
        self.tabs = inspector(
            {"Word": self.word, "Item": self.item, "Speech": self.speech, "Look": self.look}
        )
        self.empty = EmptyState(
            "speech",
            "Start a lesson",
            "Type a word above and see it spoken, or begin with a list of words.",
            button("Paste a List…", actions["paste_list"].trigger, "clipboard-list", "primary"),
            button("Open a List…", actions["open_list"].trigger, "sheet"),
            menu_button("book-open", "Examples", actions.menus["examples"]),
            menu_button("clock", "Recent", actions.menus["recent"]),
        )
        self._stage = QStackedWidget()
        self._stage.addWidget(self.preview)
        self._stage.addWidget(self.empty)
        above = pane(
            column(self.script, self.recordings.caution, self._stage, self.transport, spacing=0)
        )
        middle = splitter("lesson/rows", {above: 520, self.timeline: 236}, upright=True)
        self.setLayout(
            column(splitter("lesson/columns", {self.items: 240, middle: 830, self.tabs: 290}))
        )
        self._connect()

    def _connect(self) -> None:
        self.bench.actions.on(
            {"edit_text": self.script.begin, "hold": self._hold, "present": self._present}
        )
        self.items.added.connect(self.script.begin)
        self.items.list.selection_changed.connect(self.item.refresh)
        self.script.typing.connect(self._follow_typing)
        self.script.entered.connect(lambda: self._rehearse("play"))
        self.timeline.sound_wanted.connect(self.word.open_chart)
        self.rehearsal.ready.connect(self._show_preview)
        self.tabs.currentChanged.connect(self._refresh_panel)
        self.presenter.stepped.connect(self.items.step)
        self.presenter.closed.connect(self._stop_presenting)
        self.bench.player.stopped.connect(self._end_hold)
        self.document.respelled.connect(self._read_again)

    def enter(self) -> None:
        self.rehearsal.forget()
        (self.items.list if self.document.item else self.script.lines[0]).setFocus()

    def refresh(self) -> None:
        item = self.document.item
        then, self._then = self._then, ""
        if (item.id if item else None) != self._shown:
            self._shown = item.id if item else None
            self._whole = bool(item and item.kind == "comparison")
            self.spot.half = self.spot.word = self.spot.phone = 0
            then = then or ("play" if self.presenter.isVisible() else "start")
        self._stage.setCurrentWidget(self.preview if item else self.empty)
        for part in (self.transport, self.timeline):
            part.setVisible(item is not None)
        self._rehearse(then)
        self.items.refresh()
        self.script.refresh()
        self.recordings.refresh()
        self._refresh_panel()

    def zoom(self, factor: float | None) -> None:
        self.timeline.zoom(factor)

    def take(self, paths: list[Path]) -> None:
        for path in paths:
            heard = path.suffix.lower() in (*SOUNDS, TEXTGRID.lower())
            self.recordings.load(path) if heard else self.items.read(path)

    def _follow_typing(self) -> None:
        self._then = "last sound"
        self.spot.to_end = True

    def _refresh_panel(self) -> None:
        (self.word, self.item, self.speech, self.look)[self.tabs.currentIndex()].refresh()

    def _part(self, item: Item | None) -> int:
        whole = self._whole or self.presenter.isVisible() or not (item and item.utterances)
        return WHOLE if whole else self.spot.half

    def _rehearse(self, then: str = "") -> None:
        if self.document.place.workspace != "lesson":
            return
        item = self.document.item
        names = _PARTS.get(item.kind if item else "", ())
        self.parts.put(names, self._part(item) % max(len(names), 1))
        self.rehearsal.show(item, self._part(item), then)

    def _choose_part(self, index: int) -> None:
        assert self.document.item
        self._whole = index == len(self.document.item.utterances)
        self.spot.half = 0 if self._whole else index
        self._rehearse("start")
        self.recordings.refresh()

    def _show_preview(self) -> None:
        preview, item = self.rehearsal.preview, self.document.item
        performance = preview.performance if preview else None
        hint = _HINTS.get(item.kind, "") if item and preview and not performance else ""
        self.timeline.show_preview(preview, hint)
        self.spot.follow(performance.timeline if performance else None)
        self.bench.actions.enable(self.spot.timeline, "hold", "save_textgrid")

    def _hold(self) -> None:
        """Play the item once with the chosen sound held. The lesson does not change."""
        if self.spot.timeline:
            self._held = True
            number = self.spot.timeline.phones.index(self.spot.sound)
            self.rehearsal.show(self.document.item, self.spot.half, "play", number)

    def _end_hold(self) -> None:
        if self._held:
            self._held = False
            QTimer.singleShot(0, self, self._rehearse)

    def _present(self) -> None:
        self.document.go(workspace="lesson")
        self.presenter.begin()
        self.rehearsal.screen = self.presenter.view
        self._rehearse("play")

    def _stop_presenting(self) -> None:
        self.presenter.hide()
        self.rehearsal.screen = self.preview
        self.bench.player.pause()
        self._rehearse("start")

    def _read_again(self) -> None:
        self.items.survey.forget()
        self.rehearsal.forget()
