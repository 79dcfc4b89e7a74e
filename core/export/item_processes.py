"""Child processes that finish a long export's items from the last, while it starts from the first.

Whoever creates an item's folder does that item. An item that a child fails at is left to the
export, which then meets the error itself.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.export.item_jobs import RECORD_NAME, ItemMaker
from core.lesson.lesson import Lesson
from core.pipeline.styles import style_of
from core.pipeline.synthesis import NoVoice
from core.render.qt import ensure_qt
from core.runtime.child_process import POLL_SECONDS, in_child_process
from core.runtime.device import device_preference, preferred_device
from core.runtime.errors import Cancelled, InputError
from core.runtime.parallel import CORES
from core.runtime.progress import Progress

CORES_A_PROCESS = 2  # one draws, which holds the interpreter lock, and one encodes
ITEMS_A_PROCESS = 4  # a process takes as long to start as one or two take to make
MOST_CHILDREN = 7
PROCESS_BYTES = 800_000_000

# A lesson with one item alone, and the folder of its result.
Task = tuple[Lesson, Path]


def children_for(lesson: Lesson, items: int) -> int:
    """How many children would help with so many new items. A network uses every core itself."""
    count = min(CORES // CORES_A_PROCESS - 1, items // ITEMS_A_PROCESS - 1, MOST_CHILDREN)
    has_network = style_of(lesson).is_learned or lesson.appearance.front == "portrait"
    if count < 1 or has_network:
        return 0
    import psutil

    return max(min(count, psutil.virtual_memory().available // PROCESS_BYTES - 1), 0)


def claim(folder: Path) -> bool:
    with suppress(FileExistsError):
        folder.mkdir()
        return True
    return False


class ItemProcesses:
    def __init__(self) -> None:
        self._threads, self._stopped = ThreadPoolExecutor(MOST_CHILDREN), threading.Event()
        self._children: list[Future[None]] = []

    def start(self, count: int, maker: ItemMaker, tasks: Sequence[Task]) -> None:
        work = partial(_finish_items, replace(maker), tasks[::-1], device_preference())
        for _ in range(count):
            child = self._threads.submit(in_child_process, work, "", Progress(self._check))
            self._children.append(child)

    def wait_for(self, folder: Path, progress: Progress) -> bool:
        """Whether the child that claimed this folder has finished it."""
        while not (folder / RECORD_NAME).exists():
            progress.report("Drawing", 0)
            if not wait(self._children, POLL_SECONDS).not_done:
                break
        return (folder / RECORD_NAME).exists()

    def close(self) -> None:
        self._stopped.set()
        self._threads.shutdown()

    def _check(self, task: str, done: float) -> None:
        if self._stopped.is_set():
            raise Cancelled


def _finish_items(maker: ItemMaker, tasks: Sequence[Task], device: str, progress: Progress) -> None:
    """Reports fail once the parent has gone, and so end the work."""
    ensure_qt()
    with preferred_device(device):
        for alone, folder in tasks:
            try:
                if claim(folder):
                    maker.prepare(alone, folder, progress)()
            except NoVoice:
                return
            except InputError:
                continue
