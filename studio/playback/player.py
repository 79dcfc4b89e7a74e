"""Play, loop, step and slow down the source that the current workspace has loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QDeadlineTimer, QObject, Qt, QTimer, Signal

from core.media.audio import Audio
from core.runtime.progress import Progress
from studio.playback.audio_output import AudioOutput, load_qt_multimedia
from studio.playback.clock import PlaybackClock
from studio.shell.job_queue import JobQueue

FPS = 30
_TYPING_PAUSE_MS = 300  # Audio is requested after this delay, so that it does not slow down typing.
_AUDIO_WAIT_MS = 2000  # How long Play waits for the audio before it starts without it.
_REPLACEMENT_WAIT_MS = 100  # How long frames are skipped while a new source is being made.


@dataclass(frozen=True, eq=False)
class PlaybackSource:
    """Something to play. Times are in seconds at normal speed.

    `draw` and `make_audio` run on worker threads."""

    duration: float
    draw: Callable[[float], Any]
    show: Callable[[Any], object]  # Receives the result of `draw` on the GUI thread.
    make_audio: Callable[[float, Progress], Audio | None] | None = None  # Takes the playback speed.
    key_times: tuple[float, ...] = ()  # The time that best shows each sound.
    fps: float = FPS
    always_loops: bool = False


class Player(QObject):
    time_changed = Signal(float)
    changed = Signal()  # The source, the speed or the playing state has changed.
    audio_changed = Signal()
    stopped = Signal()
    unloaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: PlaybackSource | None = None
        self.audio: Audio | None = None
        self.time = 0.0
        self.speed = 1.0
        self.playing = self.looping = self.muted = False
        self.frame_jobs, self.audio_jobs = JobQueue(self), JobQueue(self)
        self.output = AudioOutput(self)
        self._clock: PlaybackClock | None = None
        self._pending_audio: tuple[PlaybackSource, float] | None = None
        self._can_play_audio = False
        self._replacement_wait = QDeadlineTimer(0)
        self._frame_timer = QTimer(self, interval=1000 // FPS, timerType=Qt.TimerType.PreciseTimer)
        self._frame_timer.timeout.connect(self._advance)
        self._audio_request_timer = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._audio_request_timer.timeout.connect(self._request_audio)
        self._audio_wait_timer = QTimer(self, singleShot=True, interval=_AUDIO_WAIT_MS)
        self._audio_wait_timer.timeout.connect(self._start_clock)
        self.audio_jobs.idle.connect(self._clear_pending_audio)

    @property
    def duration(self) -> float:
        return self.source.duration if self.source else 0.0

    def load(self, source: PlaybackSource | None, time: float | None = None) -> None:
        """Replace the source without stopping playback, and go to `time` if it is given.

        The audio is kept if the new source has the same `make_audio` as the old one."""
        same_audio = source and self.source and source.make_audio is self.source.make_audio
        self.source, self._replacement_wait = source, QDeadlineTimer(0)
        if source is None:
            self.frame_jobs.cancel()
            self.unloaded.emit()
            self.pause()
        if not same_audio:
            self._reset_audio()
        if time is None and same_audio:
            self._show_frame(self.time)
        else:
            self.seek(self.time if time is None else time)
        self.changed.emit()

    def expect_new_source(self) -> None:
        """Skip frames until the next `load`, or briefly, so that they do not delay its making."""
        self._replacement_wait = QDeadlineTimer(_REPLACEMENT_WAIT_MS)

    def play(self) -> None:
        if self.source is None:
            return
        self.playing = True
        if self._audio_request_timer.isActive():
            self._request_audio()
        self.seek(self.time if self.time < self.duration - 0.01 else 0.0)
        self.changed.emit()

    def pause(self) -> None:
        was_playing, self.playing = self.playing, False
        self._stop_clock()
        self.changed.emit()
        if was_playing:
            self.stopped.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, time: float) -> None:
        self._stop_clock()
        self._show_frame(time)
        if self.playing:
            if self._pending_audio and not self.muted:
                self._audio_wait_timer.start()
            else:
                self._start_clock()

    def scrub(self, time: float) -> None:
        if self.playing:
            self.pause()
        self.seek(time)

    def step_frames(self, count: int) -> None:
        if self.source:
            rate = self.source.fps / self.speed
            self.scrub((round(self.time * rate) + count) / rate)

    def step_sound(self, direction: int) -> None:
        key_times = (0.0, *self.source.key_times, self.duration) if self.source else ()
        ahead = [
            key_time
            for key_time in key_times[::direction]
            if (key_time - self.time) * direction > 1e-4
        ]
        if ahead:
            self.scrub(ahead[0])

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._reset_audio()
        self.seek(self.time)
        self.changed.emit()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        self.seek(self.time)

    def _show_frame(self, time: float) -> None:
        self.time = time = min(max(time, 0.0), self.duration)
        if source := self.source:
            self.frame_jobs.submit_latest(
                lambda _: source.draw(time), source.show, self._on_draw_failed
            )
        self.time_changed.emit(time)

    def _on_draw_failed(self, message: str) -> None:
        self.pause()
        self.frame_jobs.failed.emit(message)

    def _stop_clock(self) -> None:
        self._clock = None
        self._frame_timer.stop()
        self._audio_wait_timer.stop()
        self.output.stop()

    def _start_clock(self) -> None:
        start = self.time / self.speed
        if self.audio and self._can_play_audio and not self.muted:
            self.output.play(self.audio, start)
        self._clock = PlaybackClock(start)
        self._frame_timer.start()

    def _advance(self) -> None:
        assert self._clock
        if not self._replacement_wait.hasExpired():
            return
        time = self._clock.read(self.output.position()) * self.speed
        if time < self.duration:
            self._show_frame(max(time, self.time))
        elif self.looping or (self.source and self.source.always_loops):
            self.seek(0.0)
        else:
            self._show_frame(self.duration)
            self.pause()

    def _reset_audio(self) -> None:
        self.audio = None
        self._pending_audio = (
            (self.source, self.speed) if self.source and self.source.make_audio else None
        )
        self._audio_request_timer.start()
        self.audio_changed.emit()

    def _clear_pending_audio(self) -> None:
        """Stop waiting for audio whose job was cancelled, unless a new request is due."""
        if not self._audio_request_timer.isActive():
            self._pending_audio = None

    def _request_audio(self) -> None:
        self._audio_request_timer.stop()
        wanted = self._pending_audio
        if wanted is None or (make_audio := wanted[0].make_audio) is None:
            return

        def work(progress: Progress) -> tuple[Audio | None, bool]:
            audio = make_audio(wanted[1], progress)
            return audio, audio is not None and load_qt_multimedia(progress)

        def on_done(result: tuple[Audio | None, bool]) -> None:
            if self._pending_audio is wanted:
                self._pending_audio = None
                self.audio, self._can_play_audio = result
                self.audio_changed.emit()
                if self.playing:
                    self.seek(self.time)

        def on_failed(message: str) -> None:
            on_done((None, False))
            self.audio_jobs.warned.emit(message)

        # Do not cancel the running job, which may be downloading the voice.
        self.audio_jobs.submit_latest(work, on_done, on_failed)
