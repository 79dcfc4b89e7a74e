"""Play sound through the system's output, when there is one."""

from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QObject

from core.media.audio import Audio, resample
from core.runtime.progress import Progress
from studio.system_libraries import missing_for_sound


def load_qt_multimedia(progress: Progress) -> bool:
    """Import Qt Multimedia, or warn and return False. Call it on a worker, as the import is
    slow."""
    try:
        import_module("PySide6.QtMultimedia")
    except ImportError as error:
        progress.warn(missing_for_sound() or f"The window cannot use sound: {error}.")
        return False
    return True


class AudioOutput(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._sink: Any = None
        self._buffer = QBuffer(self)
        self._start = 0.0

    def play(self, audio: Audio, start: float) -> None:
        """Play the audio from `start` seconds. Do nothing if there is no output device."""
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

        self.stop()
        device = QMediaDevices.defaultAudioOutput()
        remaining = Audio(audio.samples[round(start * audio.rate) :], audio.rate)
        if device.isNull() or not len(remaining.samples):
            return
        audio_format = device.preferredFormat()
        audio_format.setSampleFormat(QAudioFormat.SampleFormat.Float)
        samples = resample(remaining, audio_format.sampleRate()).samples
        self._buffer.setData(np.repeat(samples, audio_format.channelCount()).tobytes())
        self._buffer.open(QIODevice.OpenModeFlag.ReadOnly)
        self._start = start
        self._sink = QAudioSink(device, audio_format, self)
        self._sink.start(self._buffer)

    def position(self) -> float | None:
        """Return the position in the audio in seconds, or None if nothing is playing."""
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
