"""The playback position, kept in step with the audio output."""

import time
from collections.abc import Callable

_CORRECTION_GAIN = 0.2  # The fraction of the drift from the audio that each reading corrects.
_MAX_DRIFT = 0.1  # Seconds. With more drift than this, the clock jumps to the audio position.


class PlaybackClock:
    """A free-running clock that is pulled towards the audio position whenever that changes.

    It runs freely because there may be no audio. A sound card reports its position in steps of one
    buffer, so following it exactly would make the picture judder."""

    def __init__(self, start: float, now: Callable[[], float] = time.perf_counter) -> None:
        self._now = now
        self._origin = now() - start
        self._last_audio_time = start

    def read(self, audio_time: float | None) -> float:
        elapsed = self._now() - self._origin
        if audio_time is not None and audio_time != self._last_audio_time:
            self._last_audio_time = audio_time
            drift = elapsed - audio_time
            self._origin += drift if abs(drift) > _MAX_DRIFT else drift * _CORRECTION_GAIN
        return self._now() - self._origin
