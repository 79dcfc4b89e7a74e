"""Ctrl-C or SIGTERM ends a command as `Cancelled`, whatever it was doing."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FrameType

from core.runtime.errors import Cancelled
from core.runtime.progress import Progress


@contextmanager
def interruptible(progress: Progress) -> Iterator[Progress]:
    """Libraries may swallow a KeyboardInterrupt or turn it into another error, and Qt aborts on
    one while it is being imported. So the next progress report raises `Cancelled` too."""
    requested = False

    def handle(number: int, frame: FrameType | None) -> None:
        nonlocal requested
        requested = True
        files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
        if "<frozen importlib._bootstrap>" not in files:
            raise KeyboardInterrupt

    def report(task: str, done: float) -> None:
        if requested:
            raise Cancelled
        progress.report(task, done)

    # A job in the background is meant to ignore Ctrl-C.
    handled = (n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN)
    usual = {number: signal.signal(number, handle) for number in handled}
    try:
        yield replace(progress, report=report)
    except Exception as error:
        if requested:
            raise Cancelled from error
        raise
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
