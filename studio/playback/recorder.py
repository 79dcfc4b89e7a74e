"""Record from the microphone."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QMicrophonePermission, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from core.media.audio import Audio, mix_to_mono
from core.runtime.errors import InputError
from studio.shell.controls import column, label
from studio.shell.dialogs import Dialog, ask

MAX_SECONDS = 120
REFUSED = (
    "Tonguetip is not allowed to use the microphone; in System Settings, under Privacy & Security "
    "> Microphone, turn on Terminal or whichever program started Tonguetip."
)
SILENT = "Check that it is not muted, and that the system's privacy settings allow it."


def _ask_for_microphone() -> None:
    """Ask for the system's permission if it is not yet decided, and raise if it is refused."""
    app, permission = QCoreApplication.instance(), QMicrophonePermission()
    assert app
    if app.checkPermission(permission) == Qt.PermissionStatus.Undetermined:
        loop = QEventLoop()
        # The answer may come before the loop runs, so it is queued.
        app.requestPermission(permission, loop, lambda _: QTimer.singleShot(0, loop.quit))
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    # The answer itself is not used: Qt says "denied" without asking if Python's Info.plist has no
    # usage description. The status then stays undetermined, and macOS asks when the device opens.
    if app.checkPermission(permission) == Qt.PermissionStatus.Denied:
        raise InputError(REFUSED)


class Microphone:
    """A stream of float32 samples from the default input device, with the channels interleaved."""

    def __init__(self) -> None:
        _ask_for_microphone()
        from PySide6.QtMultimedia import QAudioFormat, QAudioSource, QMediaDevices

        device = QMediaDevices.defaultAudioInput()
        audio_format = device.preferredFormat()
        audio_format.setSampleFormat(QAudioFormat.SampleFormat.Float)
        self.rate, self.channels = audio_format.sampleRate(), audio_format.channelCount()
        self._source = QAudioSource(device, audio_format)
        if device.isNull() or (stream := self._source.start()) is None:
            raise InputError(
                "No microphone can be opened; connect one, or load a recording instead."
            )
        self.stream = stream

    def stop(self) -> None:
        self._source.stop()


class RecordDialog(Dialog):
    """A dialog that records from the moment it opens."""

    def __init__(
        self,
        parent: QWidget,
        microphone: Microphone,
        text: str,
        on_recorded: Callable[[Audio], object],
    ) -> None:
        super().__init__(parent, "Recording", "Stop and Use")
        self._microphone = microphone
        self._buffer = bytearray()
        self._frame_bytes = 4 * microphone.channels
        self.level = QProgressBar(textVisible=False)
        self.level.setMinimumWidth(380)
        self._time = label("0.0 s", "hint")
        microphone.stream.readyRead.connect(self._read_microphone)
        self.finished.connect(lambda: microphone.stop())
        self.accepted.connect(lambda: self._deliver(parent, on_recorded))
        self.open_with(
            column(label("Say", "hint"), label(text or "anything", "title"), self.level, self._time)
        )

    def _deliver(self, parent: QWidget, on_recorded: Callable[[Audio], object]) -> None:
        audio = self._audio(0)
        if audio.samples.any():
            on_recorded(audio)
        else:  # a blocked microphone may open, and then gives zeros
            ask(parent, "The microphone gave no sound.", SILENT, {"OK": None})

    def _audio(self, first_frame: int) -> Audio:
        data = self._buffer[
            first_frame * self._frame_bytes : len(self._buffer)
            // self._frame_bytes
            * self._frame_bytes
        ]
        frames = np.frombuffer(data, np.float32).reshape(-1, self._microphone.channels)
        return mix_to_mono([frames.T], self._microphone.rate)

    def _read_microphone(self) -> None:
        before = len(self._buffer) // self._frame_bytes
        self._buffer += bytes(self._microphone.stream.readAll().data())
        seconds = len(self._buffer) / self._frame_bytes / self._microphone.rate
        self.level.setValue(
            round(100 * min(np.abs(self._audio(before).samples).max(initial=0), 1) ** 0.5)
        )
        self._time.setText(f"{seconds:.1f} s")
        if seconds >= MAX_SECONDS:
            self.accept()
