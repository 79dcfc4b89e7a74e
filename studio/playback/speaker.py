"""Play sound through the system's output, when there is one."""

from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QObject

from core.media.audio import Audio, resample
from core.runtime.progress import Progress
from studio.system_libraries import missing_for_sound


def load_sound_system(progress: Progress) -> bool:
    """Slow the first time, so a worker calls it. Warns and gives False when Qt cannot."""
    try:
        import_module("PySide6.QtMultimedia")
    except ImportError as error:
        progress.warn(missing_for_sound() or f"The window cannot use sound: {error}.")
        return False
    return True


class Speaker(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._sink: Any = None
        self._buffer = QBuffer(self)
        self._start = 0.0

    def play(self, audio: Audio, start: float) -> None:
        """Does nothing where there is no output device."""
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

        self.stop()
        device = QMediaDevices.defaultAudioOutput()
        rest = Audio(audio.samples[round(start * audio.rate) :], audio.rate)
        if device.isNull() or not len(rest.samples):
            return
        layout = device.preferredFormat()
        layout.setSampleFormat(QAudioFormat.SampleFormat.Float)
        samples = resample(rest, layout.sampleRate()).samples
        self._buffer.setData(np.repeat(samples, layout.channelCount()).tobytes())
        self._buffer.open(QIODevice.OpenModeFlag.ReadOnly)
        self._start = start
        self._sink = QAudioSink(device, layout, self)
        self._sink.start(self._buffer)

    def position(self) -> float | None:
        """Seconds into the sound, or None when none is playing."""
        if self._sink is None or self._sink.state().name != "ActiveState":
            return None
        return float(self._start + self._sink.processedUSecs() / 1e6)

    def stop(self) -> None:
        if self._sink is not None:
            self._sink.reset()
            self._sink.stop()
            self._sink.deleteLater()
            self._sink = None
        self._buffer.close()
