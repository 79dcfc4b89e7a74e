"""Show progress and warnings on standard error."""

import shutil
import time
from typing import TextIO

from core.runtime.progress import Omission, Progress

# Seconds between reports: a terminal rewrites one line, while a log keeps every one.
LIVE_INTERVAL, LOG_INTERVAL = 0.1, 3.0


class Terminal:
    """`stream` is None under a launcher that has no console."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._live = stream is not None and stream.isatty()
        self._last: float | None = None
        self._shown = 0  # characters of the line being rewritten
        self._warned: set[str] = set()
        self.left_out = False
        self.progress = Progress(self._report, self._warn)

    def print_line(self, sentence: str) -> None:
        self.clear()
        self._write(f"{' '.join(sentence.splitlines())}\n")

    def clear(self) -> None:
        if self._shown:
            self._write(f"\r{' ' * self._shown}\r")
            self._shown = 0

    def _report(self, task: str, done: float) -> None:
        # Work that ends before the first report is due prints no progress.
        self._last = self._last or time.monotonic()
        if time.monotonic() - self._last < (LIVE_INTERVAL if self._live else LOG_INTERVAL):
            return
        self._last, line = time.monotonic(), f"{done:4.0%} {task}"
        if not self._live:
            self.print_line(line)
            return
        line = line[: shutil.get_terminal_size().columns - 1].ljust(self._shown)
        # The cursor goes back, so that whatever a command prints next starts at the margin.
        self._write(f"\r{line}\r")
        self._shown = len(line)

    def _warn(self, warning: str) -> None:
        self.left_out |= isinstance(warning, Omission)
        if warning not in self._warned:
            self._warned.add(warning)
            self.print_line(f"Warning: {warning}")

    def _write(self, text: str) -> None:
        if self._stream:
            self._stream.write(text)
            self._stream.flush()
