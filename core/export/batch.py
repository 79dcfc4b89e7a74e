"""Export a lesson item by item, leaving out a bad item and keeping only a few in memory."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from core.export.finished_items import PARALLEL_ITEMS, ItemFinisher, open_item_cache
from core.export.item_jobs import ItemMaker, Recipe, read_record, with_item_alone
from core.export.omissions import (
    OmissionsNotAgreed,
    damaged_media,
    item_left_out,
    refuse_damaged_sound,
    unreadable_items,
)
from core.export.options import ExportOptions
from core.export.outputs import Outputs
from core.lesson.lesson import SILENT, Item, Lesson
from core.pipeline.appearance import check_look, font_warnings, stage_for
from core.pipeline.style_check import style_warnings
from core.pipeline.synthesis import NoVoice, without_voice
from core.runtime.errors import Cancelled, InputError
from core.runtime.fingerprint import Fingerprints
from core.runtime.progress import Progress
from core.runtime.result_cache import ResultCache

Made = TypeVar("Made")


@dataclass(frozen=True)
class NumberedItem:
    number: int  # in the lesson, from 1
    item: Item


@dataclass(frozen=True)
class FinishedItem(NumberedItem, Generic[Made]):
    value: Made
    folder: Path  # its files, which the writer may move


class ExportBatch:
    """Iterates over the items for a writer, with progress, warnings and cancellation.

    An error that would affect every item, such as an unusable style or voice, ends the export.
    """

    def __init__(
        self,
        lesson: Lesson,
        out: Path,
        options: ExportOptions,
        outputs: Outputs,
        progress: Progress,
        sound: bool,
        needs_voice: bool = True,
    ) -> None:
        if not lesson.items:
            raise InputError(f"The lesson has no items to put in {out}; add some words first.")
        self.lesson, self.left_out = lesson, list[str]()
        self.out, self.options, self.outputs, self.sound = out, options, outputs, sound
        self._needs_voice = needs_voice
        self._agreed, self._progress = options.agreed_omissions, progress
        self._done, self._warned, self._stopped = 0, set[str](), threading.Event()
        self._task = f"Writing {out.name}"
        # Writers report through this from any thread. It gives each warning only once.
        self.progress = Progress(self._report, self._warn)
        for fault in (*font_warnings(lesson), *style_warnings(lesson)):
            self._warn(fault)

    @property
    def may_have_sound(self) -> bool:
        voiced = self.lesson.speech.voice != SILENT
        return self.sound and any(
            item.kind == "clip" or any(voiced or said.recording for said in item.utterances)
            for item in self.lesson.items
        )

    @cached_property
    def cache(self) -> ResultCache:
        return open_item_cache()

    def each(self, make: Callable[[Item], Made]) -> Iterator[tuple[NumberedItem, Made]]:
        """Lazily yield `make(item)` for each item. One that raises `InputError` is left out."""
        for numbered, made in self._made(lambda entry: make(entry.item)):
            yield numbered, made
            self._done = numbered.number

    def each_finished(
        self, recipe: Recipe[Made], kind: type[Made], folder: Path
    ) -> Generator[FinishedItem[Made], None, None]:
        """Like `each`, but several at once and cached. A failure to draw or write stops them all.

        The recipe's value is of this `kind`, and its files are in a folder within `folder`.
        """
        waiting: deque[tuple[NumberedItem, Future[Path]]] = deque()

        def oldest() -> FinishedItem[Made]:
            entry, future = waiting.popleft()
            finished, self._done = self._read(entry, future.result(), kind), entry.number
            self._report(self._task, 1)
            return finished

        with closing(ItemFinisher(recipe, self.cache, folder, self.progress)) as finisher:
            try:
                for entry, start in self._made(lambda it: finisher.prepare(self.lesson, it.number)):
                    waiting.append((entry, start()))
                    while len(busy := [it for _, it in waiting if not it.done()]) > PARALLEL_ITEMS:
                        wait(busy, return_when=FIRST_COMPLETED)
                    while waiting and waiting[0][1].done():
                        yield oldest()
                while waiting:
                    yield oldest()
            except BaseException:
                self._stopped.set()  # cancels the items that are being written
                raise

    def finish(
        self, entry: NumberedItem, recipe: Recipe[Made], kind: type[Made], folder: Path
    ) -> Made:
        """One more cached result for an item, made on this thread by way of `folder`."""
        maker, alone = ItemMaker(recipe, self.cache), with_item_alone(self.lesson, entry.item)
        if not maker.restore(key := maker.key(alone, Fingerprints()), folder):
            maker.prepare(alone, folder, self.progress)()
            maker.keep(key, folder)
        return self._read(entry, folder, kind).value

    def _read(self, entry: NumberedItem, folder: Path, kind: type[Made]) -> FinishedItem[Made]:
        record = read_record(folder, kind)
        for warning in record.warnings:
            self._warn(warning)
        return FinishedItem(entry.number, entry.item, record.value, folder)

    def _made(self, make: Callable[[NumberedItem], Made]) -> Iterator[tuple[NumberedItem, Made]]:
        self._check_lesson()
        items, failures = self.lesson.items, 0
        for number, item in enumerate(items, 1):
            self._report(self._task, 0)
            try:
                if self.sound:
                    refuse_damaged_sound(self.lesson, item)
                made = self._voiced_if_possible(make, NumberedItem(number, item))
            except InputError as error:
                stage_for(self.lesson)  # raises if the fault is in the style or the look
                if len(items) == 1 or isinstance(error, NoVoice):
                    raise
                if (failures := failures + 1) == len(items):
                    raise InputError(f"No item can be put in {self.out}: {error}") from error
                self._leave_out(item_left_out(number, item, error))
                continue
            # Once the user has to be asked, the other items are only tried, and not written.
            if not self._not_agreed(self.left_out):
                yield NumberedItem(number, item), made
        if sentences := self._not_agreed(self.left_out):
            raise OmissionsNotAgreed(sentences)

    def _voiced_if_possible(
        self, make: Callable[[NumberedItem], Made], entry: NumberedItem
    ) -> Made:
        try:
            return make(entry)
        except NoVoice as error:
            if self._needs_voice:
                raise
            self._warn(f"The frames come without the voice. {error.cause}")
            self.lesson = without_voice(self.lesson)
            return make(entry)

    def _check_lesson(self) -> None:
        """Find what can be found before any item is drawn."""
        check_look(self.lesson)
        damaged = damaged_media(self.lesson)
        if self._agreed is not None:
            unreadable = list(unreadable_items(self.lesson))
            sentences = self._not_agreed([*damaged, *unreadable])
            if sentences and len(unreadable) < len(self.lesson.items):
                raise OmissionsNotAgreed(sentences)
        for sentence in damaged:
            self._leave_out(sentence)

    def _not_agreed(self, sentences: list[str]) -> list[str]:
        agreed = self._agreed
        return [] if agreed is None else [each for each in sentences if each not in agreed]

    def _leave_out(self, sentence: str) -> None:
        self.left_out.append(sentence)
        if not self._not_agreed([sentence]):
            self.progress.leave_out(sentence)

    def _report(self, task: str, done: float) -> None:
        if self._stopped.is_set():
            raise Cancelled
        if len(self.lesson.items) == 1:
            self._progress.report(task, done)
        else:
            self._progress.report(self._task, self._done / len(self.lesson.items))

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._progress.warn(warning)
