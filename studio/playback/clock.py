"""The time of what is playing."""

import time
from collections.abc import Callable

_PULL = 0.2  # the share of its distance from the sound that the clock makes up at each reading
_JUMP = 0.1  # seconds; further off than this, it jumps


class Clock:
    """Runs by itself, as there may be no sound, and leans on the sound's position when it moves.

    A sound card reports in steps of its buffer; following it exactly would make the picture judder.
    """

    def __init__(self, start: float, now: Callable[[], float] = time.perf_counter) -> None:
        self._now = now
        self._origin = now() - start
        self._heard = start

    def read(self, heard: float | None) -> float:
        own = self._now() - self._origin
        if heard is not None and heard != self._heard:
            self._heard = heard
            ahead = own - heard
            self._origin += ahead if abs(ahead) > _JUMP else ahead * _PULL
        return self._now() - self._origin
