"""Open a real main window, and wait for its signals and jobs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer, SignalInstance

from studio.launch import new_application
from studio.shell.job_queue import JobQueue
from studio.system_libraries import missing_for_window
from studio.window import MainWindow


@contextmanager
def open_window() -> Iterator[MainWindow]:
    if missing_for_window():
        print("\nWith no display, the window was drawn off screen.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = new_application()
    window = MainWindow()
    for jobs in window.findChildren(JobQueue):
        jobs.failed.connect(_exit_on_failure)
    window.show()
    try:
        yield window
    finally:
        window.document.mark_saved(window.document.lesson, None)
        window.close()
        application.quit()


def wait_for(signal: SignalInstance, seconds: float = 600) -> None:
    loop = QEventLoop()
    signal.connect(loop.quit)
    QTimer.singleShot(round(seconds * 1000), loop, loop.quit)
    loop.exec()
    signal.disconnect(loop.quit)


def run_event_loop(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_until_idle(window: MainWindow) -> None:
    """Wait until every job queue is idle. Any playback that starts meanwhile is paused."""
    queues = window.findChildren(JobQueue)
    while True:
        run_event_loop(0.01)
        if window.player.playing:  # Each pause repaints the controls.
            window.player.pause()
        if not any(jobs.busy for jobs in queues):
            return


def _exit_on_failure(message: str) -> None:
    """End the process, since a failed job would look fast and Qt swallows exceptions in slots."""
    print(f"The window says: {message}", flush=True)
    os._exit(1)
