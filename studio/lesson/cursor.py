"""The utterance, word and sound being edited, and the edits that can be made to them."""

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.animation.edits import Edits, follow_text
from core.animation.timeline import Timeline
from core.phonetics.words import Phone
from core.project.arranging import change_items, insert_items
from core.project.lesson import Item, Utterance
from core.project.speaking import timeline_of
from core.runtime.errors import InputError
from studio.bench import Bench


class Cursor(QObject):
    moved = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.window)
        self._bench, self._document = bench, bench.document
        self.half = 0  # of a comparison
        self.word = self.phone = 0
        self.to_end = False  # of the next timeline, as while typing
        self.timeline: Timeline | None = None  # as the preview last had it

    @property
    def utterance(self) -> Utterance | None:
        item = self._document.item
        return (
            item.utterances[min(self.half, len(item.utterances) - 1)]
            if item and item.utterances
            else None
        )

    @property
    def sound(self) -> Phone:
        assert self.timeline
        return self.timeline.words[self.word].phones[self.phone]

    def follow(self, timeline: Timeline | None) -> None:
        self.timeline = timeline if timeline and timeline.words else None
        to_end, self.to_end = self.to_end, False
        self.select(*((sys.maxsize, sys.maxsize) if to_end else (self.word, self.phone)))

    def select(self, word: int, phone: int) -> None:
        if self.timeline:
            self.word = min(word, len(self.timeline.words) - 1)
            self.phone = min(phone, len(self.timeline.words[self.word].phones) - 1)
        self.moved.emit()

    def step(self, by: int) -> None:
        if self.timeline:
            words = self.timeline.words
            spots = [(w, p) for w, word in enumerate(words) for p in range(len(word.phones))]
            at = spots.index((self.word, self.phone)) + by
            self.select(*spots[min(max(at, 0), len(spots) - 1)])

    def show_sound(self) -> None:
        """Put the playhead where the chosen sound is best seen."""
        reel, sound = self._bench.player.reel, self.sound
        stops = (time for time in (reel.stops if reel else ()) if sound.start <= time < sound.end)
        self._bench.player.scrub(next(stops, sound.start))

    def change(self, name: str, gesture: Hashable = None, **fields: Any) -> None:
        """Change fields of the utterance."""
        if (item := self._document.item) and (utterance := self.utterance):
            changed = {
                "versus" if self.half and item.versus else "said": replace(utterance, **fields)
            }
            lesson = change_items(self._document.lesson, {item.id}, **changed)
            self._document.edit(name, lesson, gesture)

    def edit(
        self, name: str, change: Callable[[Edits, Timeline], Edits], gesture: Hashable = None
    ) -> None:
        """Make one of `core.animation.edits`' changes, or say why it cannot be made."""
        if utterance := self.utterance:
            try:
                edits = change(utterance.edits, timeline_of(self._document.lesson, utterance))
            except InputError as error:
                self._bench.notice.error(str(error))
            else:
                self._bench.notice.dismiss_error()
                self.change(name, gesture, edits=edits)

    def retype(self, text: str) -> None:
        """With no item yet, typing makes the first."""
        lesson, item, old = self._document.lesson, self._document.item, self.utterance
        if item is None:
            item = Item(Utterance(text))
            self._document.edit("Typing", insert_items(lesson, [item]), "typing", item=item.id)
        elif old is None:
            lesson = change_items(lesson, {item.id}, said=replace(item.said, text=text))
            self._document.edit("Typing", lesson, "typing")
        else:
            changes: dict[str, Any] = {
                name: getattr(old, name) for name in ("edits", "variants", "keys")
            }
            # Half-typed text may be unreadable; a change lapses by itself if its word has gone.
            with suppress(InputError):
                if any(changes.values()):
                    plain = [
                        timeline_of(lesson, Utterance(each, old.accent))
                        for each in (old.text, text)
                    ]
                    changes = {name: follow_text(each, *plain) for name, each in changes.items()}
            self.change("Typing", "typing", text=text, **changes)
