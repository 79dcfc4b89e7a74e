"""The log of unexpected errors. It outlasts the process, so that a crash can be reported too."""

import faulthandler
import logging
from contextlib import suppress
from pathlib import Path

from core.runtime.folders import data_folder
from studio.problems.redaction import redacted

MAX_LINES = 300


class ErrorLog(logging.Handler):
    """Keeps the last lines in memory as well as on disk, which may be full."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M"))
        self._last_entry = ""
        self._lines: list[str] = []
        with suppress(OSError):
            self._add(_path().read_text("utf-8", "replace"))

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def emit(self, record: logging.LogRecord) -> None:
        entry = self.format(record)
        if entry != self._last_entry:  # An error in painting comes back with every frame.
            self._last_entry = entry
            self._add(entry)

    def _add(self, entry: str) -> None:
        self._lines = [*self._lines, *redacted(entry).strip().splitlines(), ""][-MAX_LINES:]
        with suppress(OSError):
            _path().write_text(self.text, "utf-8")


def log_crashes() -> None:
    """Have Python add its stack to the log if a compiled library ends the process."""
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        faulthandler.enable(_path().open("a"), all_threads=False)


def _path() -> Path:
    return data_folder() / "errors.log"
