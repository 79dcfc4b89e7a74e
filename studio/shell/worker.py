"""Work done off the window's thread. Work gets a snapshot and touches no widget."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.runtime.downloads import Offline
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress

T = TypeVar("T")


def plain_message(error: BaseException) -> str:
    """What a person is told about a failure."""
    if isinstance(error, InputError | Offline):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that; close other programs or choose a smaller size."
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return f"That did not work ({str(error) or type(error).__name__}); your lesson is unchanged."


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    stopped: threading.Event = field(default_factory=threading.Event)


class Lane(QObject):
    """One thread that does its jobs in order and answers on the window's thread."""

    progressed = Signal(str, float)
    warned = Signal(str)
    failed = Signal(str)
    idle = Signal()
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "lane")
        self._jobs: list[_Job] = []  # the first is running
        self._closed = False
        self._ended.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def queue(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Do this after everything already asked for."""
        if self._closed:
            return
        self._jobs.append(_Job(work, done, failed or self.failed.emit))
        if len(self._jobs) == 1:
            self._pool.submit(self._run, self._jobs[0])

    def follow(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Do this next, in place of whatever waits, so a stream of requests is always answered."""
        del self._jobs[1:]
        self.queue(work, done, failed)

    def overtake(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Cancel everything older and do this."""
        self.cancel()
        self.queue(work, done, failed)

    def cancel(self) -> None:
        del self._jobs[1:]
        for job in self._jobs:
            job.stopped.set()

    def close(self) -> None:
        """Cancel, and wait until the running job has cleared up after itself."""
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _run(self, job: _Job) -> None:
        def report(task: str, done: float) -> None:
            if job.stopped.is_set():
                raise Cancelled
            self.progressed.emit(task, done)

        try:
            answer = partial(job.done, job.work(Progress(report, self.warned.emit)))
        except Cancelled:
            answer = None
        except Exception as error:
            answer = partial(job.failed, plain_message(error))
        self._ended.emit(job, answer)

    def _answer(self, job: _Job, answer: Callable[[], object] | None) -> None:
        self._jobs.remove(job)
        if self._jobs:
            self._pool.submit(self._run, self._jobs[0])
        try:
            if answer and not job.stopped.is_set():
                answer()
        finally:
            if not self._jobs:
                self.idle.emit()
