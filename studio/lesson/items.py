"""The lesson's list of items, and the commands that add to it and arrange it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from core.phonetics.inventory import SOUNDS
from core.project.arranging import duplicate_items, insert_items, move_items, remove_items
from core.project.lesson import MOST_ITEMS, Item, Lesson, Utterance
from core.project.word_list import LIST_ENDINGS, WordList, parse_list, read_list
from studio.bench import Bench
from studio.lesson.pasting import PasteDialog
from studio.lesson.survey import Survey
from studio.shell.choosers import choose_file
from studio.shell.controls import action_button, column, menu_button, pane, row
from studio.shell.fields import Line
from studio.shell.ipa_chart import IpaChart
from studio.shell.rows import RowList

_ARRANGING = ("duplicate", "move_up", "move_down", "remove")
_ADDING = (
    "add_speech",
    "add_sound",
    "add_comparison",
    "add_title",
    None,
    "paste_list",
    "open_list",
)


class Items(QWidget):
    added = Signal()  # an item that waits for its text

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._document = bench, bench.document
        actions = bench.actions
        self.title = Line("Lesson title", self._retitle)
        self.list = RowList("Items")
        self.list.allow_arranging()
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions([actions[name] for name in _ARRANGING])
        self.list.picked.connect(lambda chosen: self._document.go(item=chosen))
        self.list.deleted.connect(actions["remove"].trigger)
        self.list.dropped.connect(self._move)
        self.survey = Survey(self)
        self.survey.advanced.connect(self._list_items)
        self.add = menu_button("plus", "Add", actions.popup(*_ADDING))
        tools = row(
            self.add,
            None,
            *(action_button(actions[name]) for name in _ARRANGING),
            margins=(8, 7, 6, 7),
            spacing=0,
        )
        top = column(self.title, self.list, margins=(8, 10, 8, 0))
        self.setLayout(column(top, pane(tools, "footer"), spacing=0))
        actions.on(
            {
                "add_speech": lambda: self._start(Item()),
                "add_comparison": lambda: self._start(Item(kind="comparison", versus=Utterance())),
                "add_title": lambda: self._start(Item(kind="title")),
                "add_sound": self._choose_sound,
                "paste_list": lambda: PasteDialog(self, self._paste),
                "open_list": self._choose_list,
                "duplicate": lambda: self._insert_all(
                    duplicate_items(self._document.lesson, self.chosen), "Duplicate"
                ),
                "move_up": partial(self._shift, -1),
                "move_down": partial(self._shift, 1),
                "remove": self._remove,
                "previous_item": partial(self.step, -1),
                "next_item": partial(self.step, 1),
            }
        )

    @property
    def chosen(self) -> set[str]:
        item = self._document.item
        return set(self.list.selected or ([item.id] if item else []))

    def refresh(self) -> None:
        self.title.put(self._document.lesson.title)
        self._list_items()
        self._bench.actions.enable(self._document.item, *_ARRANGING, "previous_item", "next_item")

    def step(self, by: int) -> None:
        items, item = self._document.lesson.items, self._document.item
        if item and 0 <= (at := items.index(item) + by) < len(items):
            self._document.go(item=items[at].id)

    def read(self, path: Path) -> None:
        accent = self._document.lesson.speech.accent
        self._bench.imports.queue(partial(read_list, path, accent), self._add_list)

    def _list_items(self) -> None:
        item = self._document.item
        self.list.put(self.survey.rows(self._document.lesson), item.id if item else "")

    def _retitle(self, title: str) -> None:
        self._document.edit("Typing", replace(self._document.lesson, title=title), "title")

    def _start(self, item: Item) -> None:
        self._insert([item], "Add Item")
        self.added.emit()

    def _insert(self, items: Iterable[Item], name: str, lesson: Lesson | None = None) -> None:
        current = self._document.item
        self._insert_all(
            insert_items(lesson or self._document.lesson, items, current.id if current else None),
            name,
        )

    def _insert_all(self, lesson: Lesson, name: str) -> None:
        """Go to the first item that `lesson` adds."""
        known = {item.id for item in self._document.lesson.items}
        if len(lesson.items) > MOST_ITEMS:
            self._bench.notice.error(f"A lesson holds at most {MOST_ITEMS} items; start another.")
        elif new := next((item.id for item in lesson.items if item.id not in known), None):
            self._document.edit(name, lesson, item=new)

    def _choose_sound(self) -> None:
        accent = self._document.lesson.speech.accent
        IpaChart(
            self,
            "Add a sound",
            accent,
            "",
            lambda symbol: self._insert(
                [Item(Utterance(f"/{SOUNDS[symbol].printed}/"))], "Add Sound"
            ),
        )

    def _choose_list(self) -> None:
        if path := choose_file(self, "Open a word list", {"Lists": sorted(LIST_ENDINGS)}):
            self.read(path)

    def _paste(self, text: str) -> None:
        accent = self._document.lesson.speech.accent
        self._bench.imports.queue(partial(parse_list, text, accent), self._add_list)

    def _add_list(self, found: WordList) -> None:
        lesson = self._document.lesson
        self._insert(found.items, "Add List", replace(lesson, title=lesson.title or found.title))

    def _move(self, before: str | None) -> None:
        self._document.edit("Move", move_items(self._document.lesson, self.chosen, before))

    def _shift(self, by: int) -> None:
        ids, chosen = [item.id for item in self._document.lesson.items], self.chosen
        places = [number for number, each in enumerate(ids) if each in chosen]
        before = max(places[0] - 1, 0) if by < 0 else places[-1] + 2
        self._move(ids[before] if before < len(ids) else None)

    def _remove(self) -> None:
        lesson, chosen = self._document.lesson, self.chosen
        first = next(number for number, item in enumerate(lesson.items) if item.id in chosen)
        left = remove_items(lesson, chosen)
        near = left.items[min(first, len(left.items) - 1)].id if left.items else ""
        self._document.edit("Delete", left, item=near)
