"""Finish an export's items: from the cache, on other threads, or in child processes."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from core.export.item_jobs import ItemMaker, Recipe, empty_folder, with_item_alone
from core.export.item_processes import ItemProcesses, children_for, claim
from core.lesson.lesson import Lesson
from core.render.fonts import installed_fonts
from core.runtime.device import device_preference
from core.runtime.fingerprint import Fingerprints
from core.runtime.progress import Progress
from core.runtime.result_cache import ResultCache, open_result_cache

PARALLEL_ITEMS = 2  # items being written; each also draws and encodes on several threads


def open_item_cache() -> ResultCache:
    return open_result_cache((installed_fonts(), device_preference()))


class ItemFinisher:
    """Fills a folder within `folder` for each item. Close it before that is removed."""

    def __init__(
        self, recipe: Recipe[object], cache: ResultCache, folder: Path, progress: Progress
    ) -> None:
        self._maker, self._folder, self._progress = ItemMaker(recipe, cache), folder, progress
        folder.mkdir(exist_ok=True)
        self._fingerprints, self._children = Fingerprints(), ItemProcesses()
        self._threads, self._has_begun = ThreadPoolExecutor(PARALLEL_ITEMS, "items"), False

    def prepare(self, lesson: Lesson, number: int) -> Callable[[], Future[Path]]:
        """Time and voice the item, if it is new. The function that is returned starts the rest."""
        maker, (alone, folder, key) = self._maker, self._task(lesson, number)
        if claim(folder):
            if maker.restore(key, folder):
                return partial(_finished, folder)
        elif self._children.wait_for(folder, self._progress):
            maker.keep(key, folder)
            return partial(_finished, folder)
        empty_folder(folder)
        draw = maker.prepare(alone, folder, self._progress)
        if not self._has_begun:  # not before now, when the voice is there for all to open
            self._has_begun = True
            self._start_children(lesson, number + 1)

        def finish() -> Path:
            draw()
            maker.keep(key, folder)
            return folder

        return partial(self._threads.submit, finish)

    def close(self) -> None:
        self._children.close()
        self._threads.shutdown(cancel_futures=True)
        self._maker.cache.trim()

    def _task(self, lesson: Lesson, number: int) -> tuple[Lesson, Path, str]:
        """The folder's name holds the key, since the lesson may lose its voice part way."""
        alone = with_item_alone(lesson, lesson.items[number - 1])
        key = self._maker.key(alone, self._fingerprints)
        return alone, self._folder / f"{number}-{key[:8]}", key

    def _start_children(self, lesson: Lesson, first: int) -> None:
        numbers = range(first, len(lesson.items) + 1)
        if children_for(lesson, len(numbers)):
            tasks = (self._task(lesson, number) for number in numbers)
            new = [
                (alone, folder) for alone, folder, key in tasks if not self._maker.cache.has(key)
            ]
            self._children.start(children_for(lesson, len(new)), self._maker, new)


def _finished(folder: Path) -> Future[Path]:
    future = Future[Path]()
    future.set_result(folder)
    return future
