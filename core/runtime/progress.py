"""How long work reports to whoever waits for it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace


def _ignore(task: str, done: float) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Progress:
    """`report(task, done)` takes a share from 0 to 1, and raises `Cancelled` to stop the work."""

    report: Callable[[str, float], None] = _ignore
    warn: Callable[[str], None] = warnings.warn

    def within(self, start: float, end: float) -> "Progress":
        """The progress of one step, which covers `start` to `end` of the whole."""
        return replace(
            self, report=lambda task, done: self.report(task, start + done * (end - start))
        )


QUIET = Progress()
