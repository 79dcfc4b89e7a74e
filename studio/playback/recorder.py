"""Record from the microphone."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QProgressBar, QWidget

from core.media.audio import Audio
from core.runtime.errors import InputError
from studio.shell.controls import column, label
from studio.shell.dialogs import Dialog

LONGEST_SECONDS = 120


class Microphone:
    """Floats from the default input, with the channels interleaved."""

    def __init__(self) -> None:
        from PySide6.QtMultimedia import QAudioFormat, QAudioSource, QMediaDevices

        device = QMediaDevices.defaultAudioInput()
        layout = device.preferredFormat()
        layout.setSampleFormat(QAudioFormat.SampleFormat.Float)
        self.rate, self.channels = layout.sampleRate(), layout.channelCount()
        self._source = QAudioSource(device, layout)
        if device.isNull() or (stream := self._source.start()) is None:
            raise InputError(
                "No microphone can be opened; connect one, or load a recording instead."
            )
        self.stream = stream

    def stop(self) -> None:
        self._source.stop()


class Recorder(Dialog):
    """It records from the moment it opens."""

    def __init__(
        self,
        parent: QWidget,
        microphone: Microphone,
        text: str,
        recorded: Callable[[Audio], object],
    ) -> None:
        super().__init__(parent, "Recording", "Stop and Use")
        self._microphone = microphone
        self._heard = bytearray()
        self._frame = 4 * microphone.channels
        self.level = QProgressBar(textVisible=False)
        self.level.setMinimumWidth(380)
        self._time = label("0.0 s", "hint")
        microphone.stream.readyRead.connect(self._listen)
        self.finished.connect(lambda: microphone.stop())
        self.accepted.connect(lambda: recorded(self._audio(0)))
        self.open_with(
            column(label("Say", "hint"), label(text or "anything", "title"), self.level, self._time)
        )

    def _audio(self, first: int) -> Audio:
        whole = self._heard[first * self._frame : len(self._heard) // self._frame * self._frame]
        frames = np.frombuffer(whole, np.float32).reshape(-1, self._microphone.channels)
        return Audio(frames.mean(axis=1), self._microphone.rate)

    def _listen(self) -> None:
        before = len(self._heard) // self._frame
        self._heard += bytes(self._microphone.stream.readAll().data())
        seconds = len(self._heard) / self._frame / self._microphone.rate
        self.level.setValue(
            round(100 * min(np.abs(self._audio(before).samples).max(initial=0), 1) ** 0.5)
        )
        self._time.setText(f"{seconds:.1f} s")
        if seconds >= LONGEST_SECONDS:
            self.accept()
