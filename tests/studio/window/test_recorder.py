from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QIODevice, Qt

from core.runtime.errors import InputError
from studio.playback import recorder

GRANTED, DENIED = Qt.PermissionStatus.Granted, Qt.PermissionStatus.Denied
UNDETERMINED = Qt.PermissionStatus.Undetermined


def fake_permissions(monkeypatch, statuses):
    """Make the system give the first status, and the next one once it has been asked."""

    def request(permission, context, callback):
        statuses.pop(0)
        callback(permission)

    app = SimpleNamespace(checkPermission=lambda _: statuses[0], requestPermission=request)
    monkeypatch.setattr(recorder, "QCoreApplication", SimpleNamespace(instance=lambda: app))


@pytest.mark.parametrize("statuses", [[GRANTED], [UNDETERMINED, GRANTED], [UNDETERMINED] * 2])
def test_the_system_is_asked_once_and_only_a_refusal_stops_recording(qapp, monkeypatch, statuses):
    fake_permissions(monkeypatch, left := list(statuses))
    recorder._ask_for_microphone()
    assert left == statuses[-1:]


@pytest.mark.parametrize("statuses", [[DENIED], [UNDETERMINED, DENIED]])
def test_a_refused_microphone_is_named(qapp, monkeypatch, statuses):
    fake_permissions(monkeypatch, list(statuses))
    with pytest.raises(InputError, match="not allowed to use the microphone"):
        recorder.Microphone()


def record(user, levels):
    stream, heard = QBuffer(), []
    stream.setData(np.tile(np.float32(levels), 800).tobytes())
    stream.open(QIODevice.OpenModeFlag.ReadOnly)
    microphone = SimpleNamespace(rate=8000, channels=2, stream=stream, stop=stream.close)
    recorder.RecordDialog(user.window, microphone, "top", heard.append)
    stream.readyRead.emit()
    user.click_dialog_button("Stop and Use")
    return heard


def test_a_microphone_on_one_channel_keeps_its_level(user):
    assert np.allclose(record(user, (0, 0.5))[0].samples, 0.5)


def test_a_recording_of_nothing_is_reported_and_not_used(user):
    assert not record(user, (0, 0))
    user.click_dialog_button("OK")
