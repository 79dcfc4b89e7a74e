from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QIODevice

from core.lesson.lesson import SpeechSettings
from core.media.audio import Audio
from studio.playback.clock import PlaybackClock
from studio.playback.player import PlaybackSource
from studio.playback.recorder import RecordDialog


def test_the_clock_follows_a_sound_card_that_is_late_and_slow_without_judder():
    now = 0.0
    clock, times = PlaybackClock(0.0, lambda: now), []
    for now in np.arange(0, 20, 1 / 30):
        heard = max(now - 0.25, 0) * 0.99
        times.append(clock.read(heard // 0.02 * 0.02))
    assert times[-1] == pytest.approx(heard, abs=1 / 30)
    assert np.ptp(np.diff(times[30:])) < 0.01


@pytest.mark.parametrize("heard", [None, 0.0])
def test_the_clock_runs_with_no_sound_or_one_that_never_starts(heard):
    moments = iter([0.0, 2.0, 2.0])
    assert PlaybackClock(0.0, lambda: next(moments)).read(heard) == 2.0


def test_a_word_plays_to_its_end_with_sound_but_no_audio_device(user):
    silence, shown = Audio(np.zeros(2400, np.float32), 8000), []
    user.player.load(PlaybackSource(0.3, lambda time: time, shown.append, lambda *_: silence))
    user.press("Space", user.workspace.items.list)
    user.wait_until(lambda: not user.player.playing)
    user.wait_until_idle()
    assert user.player.audio is silence
    assert shown == sorted(shown) and shown[-1] == 0.3


def test_playback_goes_on_if_an_expected_source_never_comes(user):
    shown = []
    user.player.load(PlaybackSource(0.2, lambda time: time, shown.append))
    user.player.play()
    user.player.expect_new_source()
    user.wait_until(lambda: shown[-1:] == [0.2])


def test_keys_step_by_frame_and_sound_and_hold_a_sound_without_editing(user):
    user.start_lesson("sit")
    timeline, player = user.workspace.timeline, user.player
    user.press(".", timeline)
    assert player.time == pytest.approx(1 / 30)
    user.press("-", timeline)
    user.press(".", timeline)
    assert player.time == pytest.approx(2 * 0.75 / 30)
    user.press("]", timeline)
    s = user.interval("Sounds", 0)[0]
    assert s.start <= player.time < s.end
    usual = player.duration
    user.press("H", timeline)
    assert player.duration == pytest.approx(usual + 1)
    player.pause()
    user.wait_until(lambda: player.duration == usual)
    assert not user.window.isWindowModified()


def test_presenting_fills_the_screen_steps_through_items_and_comes_back(user):
    user.start_lesson("one", "two")
    presenter = user.workspace.presenter
    user.press("F5")
    user.wait_until(lambda: presenter.view.picture is not None)
    assert presenter.isFullScreen()
    user.press("PgDown", presenter)
    assert user.document.item.label == "two"
    user.press("Escape", presenter)
    assert not presenter.isVisible() and not user.player.playing


def test_a_missing_voice_is_said_once_and_the_picture_still_plays(user):
    user.start_lesson("one")
    user.document.edit("Voice", replace(user.lesson, speech=SpeechSettings()))
    user.wait_until(lambda: "silent" in user.message)
    user.window.messages.dismiss()
    user.type(user.workspace.text_bar.lines[0], "two")
    user.press("Return", user.workspace.text_bar.lines[0])
    user.wait_until(lambda: user.player.time > 0.1)
    assert user.message == ""


class StereoMicrophone:
    rate, channels, stopped = 8000, 2, False

    def __init__(self):
        self.stream = QBuffer()
        self.stream.setData(np.tile(np.float32([0.5, 0.1]), 4000).tobytes() + b"odd")
        self.stream.open(QIODevice.OpenModeFlag.ReadOnly)

    def stop(self):
        self.stopped = True


def test_a_recording_is_what_the_microphone_heard_in_one_channel(user):
    microphone, heard = StereoMicrophone(), []
    RecordDialog(user.window, microphone, "top", heard.append)
    microphone.stream.readyRead.emit()
    user.click_dialog_button("Stop and Use")
    assert microphone.stopped and heard[0].duration == 0.5
    assert np.allclose(heard[0].samples, 0.3)


def test_a_textgrid_carries_its_timing_to_another_item_and_the_window_says_what_it_shows(
    user, tmp_path
):
    user.start_lesson("top", "top")
    user.workspace.word.length.setValue(300)
    user.wait_until_idle()
    user.answer_next_file_dialog(tmp_path / "top")
    user.window.commands["save_textgrid"].trigger()
    user.wait_until_idle()
    user.press("Alt+Down")
    (tmp_path / "noise.wav").write_bytes(b"not a sound")
    user.drop(tmp_path / "noise.wav")
    assert "noise.wav" in user.message and user.document.item.said.recording is None
    user.drop(tmp_path / "top.TextGrid")
    t = user.interval("Sounds", 0)[0]
    assert t.end - t.start == pytest.approx(0.3, abs=0.002)
    assert user.workspace.recordings.caution.isVisible()
