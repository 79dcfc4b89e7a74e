"""Run jobs off the GUI thread. A job is given a snapshot of its inputs and touches no widget."""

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


def error_message(error: BaseException) -> str:
    """Return the message to show the user for an exception, and log it if it is unexpected."""
    if isinstance(error, InputError | Offline):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that; close other programs or choose a smaller size."
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return (
        f"That did not work ({str(error) or type(error).__name__}), but your lesson is kept. "
        "Help › Report a Problem has the details."
    )


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], object]
    on_failed: Callable[[str], object]
    cancelled: threading.Event = field(default_factory=threading.Event)
    warnings: list[str] = field(default_factory=list)


class JobQueue(QObject):
    """Runs jobs in order on one worker thread, and calls their callbacks on the GUI thread.

    A cancelled job stops at its next progress report, and neither of its callbacks is called."""

    progressed = Signal(str, float)
    warned = Signal(str)
    failed = Signal(str)
    ended = Signal(list)  # A job that was not cancelled has ended, with these warnings.
    idle = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "jobs")
        self._jobs: list[_Job] = []  # The first one is running.
        self._closed = False
        self.task = ""  # What the running job last reported.
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def awaited(self) -> bool:
        """Whether it has a job that has not been cancelled."""
        return any(not job.cancelled.is_set() for job in self._jobs)

    def submit(
        self,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object],
        on_failed: Callable[[str], object] | None = None,
    ) -> None:
        """Add a job to the end of the queue. Without `on_failed`, a failure emits `failed`."""
        if self._closed:
            return
        self._jobs.append(_Job(work, on_done, on_failed or self.failed.emit))
        if len(self._jobs) == 1:
            self._pool.submit(self._run, self._jobs[0])

    def submit_latest(
        self,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object],
        on_failed: Callable[[str], object] | None = None,
    ) -> None:
        """Replace the waiting jobs with this one, but let the running job finish.

        A continuous stream of requests, such as a drag, therefore keeps producing results."""
        del self._jobs[1:]
        self.submit(work, on_done, on_failed)

    def submit_and_cancel_older(
        self,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object],
        on_failed: Callable[[str], object] | None = None,
    ) -> None:
        """Cancel the running job and the waiting ones, then submit this one."""
        self.cancel()
        self.submit(work, on_done, on_failed)

    def cancel(self) -> None:
        del self._jobs[1:]
        for job in self._jobs:
            job.cancelled.set()

    def fail(self, message: str) -> None:
        """Cancel all jobs, and give the newest this failure, so that its owner stops waiting."""
        awaited = [job for job in self._jobs if not job.cancelled.is_set()]
        self.cancel()
        if awaited:
            awaited[-1].on_failed(message)

    def close(self) -> None:
        """Cancel all jobs, and wait until the running one has cleaned up."""
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _run(self, job: _Job) -> None:
        def report(task: str, fraction: float) -> None:
            if job.cancelled.is_set():
                raise Cancelled
            self.task = task
            self.progressed.emit(task, fraction)

        def warn(message: str) -> None:
            job.warnings.append(str(message))
            self.warned.emit(message)

        try:
            callback = partial(job.on_done, job.work(Progress(report, warn)))
        except Cancelled:
            callback = None
        except BaseException as error:  # A panic in a Rust library is not an Exception.
            callback = partial(job.on_failed, error_message(error))
        self._finished.emit(job, callback)

    def _finish(self, job: _Job, callback: Callable[[], object] | None) -> None:
        self._jobs.remove(job)
        self.task = ""
        if self._jobs:
            self._pool.submit(self._run, self._jobs[0])
        try:
            if callback and not job.cancelled.is_set():
                self.ended.emit(job.warnings)
                callback()
        finally:
            if not self._jobs:
                self.idle.emit()


class LessonJobQueue(JobQueue):
    """A queue whose results go into the open lesson, so the user is asked before it is stopped."""
