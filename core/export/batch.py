"""Export a lesson item by item, leaving out a bad item and keeping only a few in memory."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from core.export.scene_files import write_scenes
from core.lesson.lesson import SILENT, Item, Lesson, Utterance
from core.media.scene import Scene
from core.pipeline.appearance import font_warnings, stage_for
from core.pipeline.utterances import perform
from core.runtime.errors import Cancelled, InputError
from core.runtime.files import atomic_write, temporary_path
from core.runtime.progress import Progress

PARALLEL_ITEMS = 2  # items being written; each also draws and encodes on several threads

Made = TypeVar("Made")
Written = TypeVar("Written")


@dataclass(frozen=True)
class NumberedItem:
    number: int  # in the lesson, from 1
    item: Item


@contextmanager
def draft_with_folder(out: Path) -> Iterator[tuple[Path, Path]]:
    """Yield a draft of `out`, and a temporary folder for its parts on the same disk."""
    with atomic_write(out) as draft, temporary_path(out, out.parent) as folder:
        folder.mkdir()
        yield draft, folder


class ExportBatch:
    """Iterates over the items for a writer, with progress, warnings and cancellation.

    An error that would affect every item, such as an unusable style, is raised by the constructor.
    """

    def __init__(self, lesson: Lesson, out: Path, progress: Progress, sound: bool) -> None:
        if not lesson.items:
            raise InputError(f"The lesson has no items to put in {out}; add some words first.")
        self.lesson, self.left_out = lesson, list[str]()
        self._out, self._progress = out, progress
        self._done, self._warned, self._stopped = 0, set[str](), threading.Event()
        self._task = f"Writing {out.name}"
        # Writers report through this from any thread. It gives each warning only once.
        self.progress = Progress(self._report, self._warn)
        stage_for(lesson)  # raises if the style or the look is unusable
        for fault in font_warnings(lesson):
            self._warn(fault)
        speaks = any(not said.recording for item in lesson.items for said in item.utterances)
        # Try the voice once, so that a failed download is not tried again for every item.
        fetching = Progress(lambda task, done: progress.report(task, 0), self._warn)
        if len(lesson.items) > 1 and not (
            sound and speaks and perform(lesson, Utterance("/ɑ/"), progress=fetching).audio
        ):
            self.lesson = replace(lesson, speech=replace(lesson.speech, voice=SILENT))
        self.sound = sound

    @property
    def may_have_sound(self) -> bool:
        lesson = self.lesson
        recorded = (
            item.kind == "clip" or any(said.recording for said in item.utterances)
            for item in lesson.items
        )
        return self.sound and (lesson.speech.voice != SILENT or any(recorded))

    def each(self, make: Callable[[Item], Made]) -> Iterator[tuple[NumberedItem, Made]]:
        """Lazily yield `make(item)` for each item. One that raises `InputError` is left out."""
        for numbered, made in self._made(make):
            yield numbered, made
            self._done = numbered.number

    def each_written(
        self, make: Callable[[Item], Made], write: Callable[[NumberedItem, Made], Written]
    ) -> Generator[Written, None, None]:
        """Like `each`, then `write` on other threads. A failure to write stops them all."""
        waiting: deque[tuple[NumberedItem, Future[Written]]] = deque()

        def oldest() -> Written:
            numbered, future = waiting.popleft()
            written, self._done = future.result(), numbered.number
            return written

        with ThreadPoolExecutor(PARALLEL_ITEMS, "items") as pool:
            try:
                for numbered, made in self._made(make):
                    waiting.append((numbered, pool.submit(write, numbered, made)))
                    if len(waiting) > PARALLEL_ITEMS:
                        yield oldest()
                while waiting:
                    yield oldest()
            except BaseException:
                self._stopped.set()  # cancels the items that are being written
                raise

    def write(self, scene: Scene, path: Path, fps: float = 0) -> Path:
        fps, sound = fps or self.lesson.appearance.fps, scene.audio is not None
        scene = replace(scene, title="")
        write_scenes([scene], path, fps=fps, sound=sound, progress=self.progress)
        return path

    def _made(self, make: Callable[[Item], Made]) -> Iterator[tuple[NumberedItem, Made]]:
        for number, item in enumerate(self.lesson.items, 1):
            self._report(self._task, 0)
            try:
                made = make(item)
            except InputError as error:
                if len(self.lesson.items) == 1:
                    raise
                fault = f'Item {number}, "{item.label[:60]}", is left out: {error}'
                self.left_out.append(fault)
                if len(self.left_out) == len(self.lesson.items):
                    raise InputError(f"No item can be put in {self._out}: {error}") from error
                self._warn(fault)
                continue
            yield NumberedItem(number, item), made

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
