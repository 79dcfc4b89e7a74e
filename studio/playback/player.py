"""Play, loop, step and slow down whatever the workspace in front offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.media.audio import Audio
from core.runtime.progress import Progress
from studio.playback.clock import Clock
from studio.playback.speaker import Speaker, load_sound_system
from studio.shell.worker import Lane

FPS = 30
_TYPING_PAUSE_MS = 300  # the voice waits for this, so that typing is not slowed by it
_PATIENCE_MS = 2000  # how long Play waits for the voice before it starts without


@dataclass(frozen=True, eq=False)
class Reel:
    """Times are seconds at normal speed. `draw` and `sound` run on workers."""

    duration: float
    draw: Callable[[float], Any]
    show: Callable[[Any], object]  # takes what `draw` made
    sound: Callable[[float, Progress], Audio | None] | None = None  # at a speed
    stops: tuple[float, ...] = ()  # the moment that best shows each sound
    fps: float = FPS
    endless: bool = False


class Player(QObject):
    moved = Signal(float)
    changed = Signal()  # the reel, the speed or whether it plays
    voiced = Signal()
    stopped = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reel: Reel | None = None
        self.audio: Audio | None = None
        self.time = 0.0
        self.speed = 1.0
        self.playing = self.looping = self.muted = False
        self.pictures, self.sounds = Lane(self), Lane(self)
        self.speaker = Speaker(self)
        self._clock: Clock | None = None
        self._awaited: tuple[Reel, float] | None = None
        self._audible = False
        self._beat = QTimer(self, interval=1000 // FPS, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(self._advance)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._fetch_sound)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._run)
        self.sounds.idle.connect(self._stop_waiting)

    @property
    def duration(self) -> float:
        return self.reel.duration if self.reel else 0.0

    def load(self, reel: Reel | None, time: float | None = None) -> None:
        """Playing goes on. A reel with the same `sound` as the last keeps its audio."""
        same_sound = reel and self.reel and reel.sound is self.reel.sound
        self.reel = reel
        if reel is None:
            self.pictures.cancel()
            self.pause()
        if not same_sound:
            self._drop_sound()
        if time is None and same_sound:
            self._show(self.time)
        else:
            self.seek(self.time if time is None else time)
        self.changed.emit()

    def play(self) -> None:
        if self.reel is None:
            return
        self.playing = True
        if self._pause.isActive():
            self._fetch_sound()
        self.seek(self.time if self.time < self.duration - 0.01 else 0.0)
        self.changed.emit()

    def pause(self) -> None:
        was_playing, self.playing = self.playing, False
        self._halt()
        self.changed.emit()
        if was_playing:
            self.stopped.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def seek(self, time: float) -> None:
        self._halt()
        self._show(time)
        if self.playing:
            self._patience.start() if self._awaited and not self.muted else self._run()

    def scrub(self, time: float) -> None:
        if self.playing:
            self.pause()
        self.seek(time)

    def step_frames(self, count: int) -> None:
        if self.reel:
            rate = self.reel.fps / self.speed
            self.scrub((round(self.time * rate) + count) / rate)

    def step_sound(self, direction: int) -> None:
        stops = (0.0, *self.reel.stops, self.duration) if self.reel else ()
        beyond = [stop for stop in stops[::direction] if (stop - self.time) * direction > 1e-4]
        if beyond:
            self.scrub(beyond[0])

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._drop_sound()
        self.seek(self.time)
        self.changed.emit()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        self.seek(self.time)

    def _show(self, time: float) -> None:
        self.time = time = min(max(time, 0.0), self.duration)
        if reel := self.reel:
            self.pictures.follow(lambda _: reel.draw(time), reel.show, self._fail)
        self.moved.emit(time)

    def _fail(self, message: str) -> None:
        self.pause()
        self.pictures.failed.emit(message)

    def _halt(self) -> None:
        self._clock = None
        self._beat.stop()
        self._patience.stop()
        self.speaker.stop()

    def _run(self) -> None:
        start = self.time / self.speed
        if self.audio and self._audible and not self.muted:
            self.speaker.play(self.audio, start)
        self._clock = Clock(start)
        self._beat.start()

    def _advance(self) -> None:
        assert self._clock
        time = self._clock.read(self.speaker.position()) * self.speed
        if time < self.duration:
            self._show(max(time, self.time))
        elif self.looping or (self.reel and self.reel.endless):
            self.seek(0.0)
        else:
            self._show(self.duration)
            self.pause()

    def _drop_sound(self) -> None:
        self.audio = None
        self._awaited = (self.reel, self.speed) if self.reel and self.reel.sound else None
        self._pause.start()
        self.voiced.emit()

    def _stop_waiting(self) -> None:
        """The voice was cancelled, unless another is about to be asked for."""
        if not self._pause.isActive():
            self._awaited = None

    def _fetch_sound(self) -> None:
        self._pause.stop()
        wanted = self._awaited
        if wanted is None or (sound := wanted[0].sound) is None:
            return

        def work(progress: Progress) -> tuple[Audio | None, bool]:
            audio = sound(wanted[1], progress)
            return audio, audio is not None and load_sound_system(progress)

        def done(result: tuple[Audio | None, bool]) -> None:
            if self._awaited is wanted:
                self._awaited = None
                self.audio, self._audible = result
                self.voiced.emit()
                if self.playing:
                    self.seek(self.time)

        def failed(message: str) -> None:
            done((None, False))
            self.sounds.warned.emit(message)

        # Never overtaken: the running job may be the voice's one download.
        self.sounds.follow(work, done, failed)
