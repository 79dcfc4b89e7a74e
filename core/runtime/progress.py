"""Progress reports, warnings and cancellation for long work."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace


def _ignore(task: str, done: float) -> None:
    """Discard a progress report."""


class Omission(str):
    """A warning that something is left out of the result. A command then ends with status 3."""


class Fallback(str):
    """A warning that the work did without something for now, so its result is not cached."""


@dataclass(frozen=True)
class Progress:
    """`report(task, done)` takes a fraction from 0 to 1, and raises `Cancelled` to stop work."""

    report: Callable[[str, float], None] = _ignore
    warn: Callable[[str], None] = warnings.warn

    def leave_out(self, sentence: str) -> None:
        """Warn that the result will lack something that was asked for."""
        self.warn(Omission(sentence))

    def within(self, start: float, end: float) -> "Progress":
        """Return the progress of one step, which covers `start` to `end` of the whole."""
        return replace(
            self, report=lambda task, done: self.report(task, start + done * (end - start))
        )

    def renaming(self, copy: str, name: str) -> "Progress":
        """Return a progress whose messages give a file's `name` for that of its temporary copy."""
        return Progress(
            lambda task, done: self.report(task.replace(copy, name), done),
            lambda warning: self.warn(type(warning)(warning.replace(copy, name))),
        )


QUIET = Progress()
