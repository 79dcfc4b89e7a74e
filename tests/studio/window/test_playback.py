from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QIODevice

from core.media.audio import Audio
from core.project.lesson import Speech
from studio.playback.clock import Clock
from studio.playback.player import Reel
from studio.playback.recorder import Recorder


def test_the_clock_follows_a_sound_card_that_is_late_and_slow_without_judder():
    now = 0.0
    clock, times = Clock(0.0, lambda: now), []
    for now in np.arange(0, 20, 1 / 30):
        heard = max(now - 0.25, 0) * 0.99
        times.append(clock.read(heard // 0.02 * 0.02))
    assert times[-1] == pytest.approx(heard, abs=1 / 30)
    assert np.ptp(np.diff(times[30:])) < 0.01


@pytest.mark.parametrize("heard", [None, 0.0])
def test_the_clock_runs_with_no_sound_or_one_that_never_starts(heard):
    moments = iter([0.0, 2.0, 2.0])
    assert Clock(0.0, lambda: next(moments)).read(heard) == 2.0


def test_a_word_plays_to_its_end_with_sound_but_no_audio_device(person):
    silence, shown = Audio(np.zeros(2400, np.float32), 8000), []
    person.player.load(Reel(0.3, lambda time: time, shown.append, lambda *_: silence))
    person.press("Space", person.space.items.list)
    person.until(lambda: not person.player.playing)
    person.settle()
    assert person.player.audio is silence
    assert shown == sorted(shown) and shown[-1] == 0.3


def test_keys_step_by_frame_and_sound_and_hold_a_sound_without_editing(person):
    person.begin("sit")
    timeline, player = person.space.timeline, person.player
    person.press(".", timeline)
    assert player.time == pytest.approx(1 / 30)
    person.press("-", timeline)
    person.press(".", timeline)
    assert player.time == pytest.approx(2 * 0.75 / 30)
    person.press("]", timeline)
    s = person.bar("Sounds", 0)[0]
    assert s.start <= player.time < s.end
    usual = player.duration
    person.press("H", timeline)
    assert player.duration == pytest.approx(usual + 1)
    player.pause()
    person.until(lambda: player.duration == usual)
    assert not person.window.isWindowModified()


def test_presenting_fills_the_screen_steps_through_items_and_comes_back(person):
    person.begin("one", "two")
    presenter = person.space.presenter
    person.press("F5")
    person.until(lambda: presenter.view.picture is not None)
    assert presenter.isFullScreen()
    person.press("PgDown", presenter)
    assert person.document.item.label == "two"
    person.press("Escape", presenter)
    assert not presenter.isVisible() and not person.player.playing


def test_a_missing_voice_is_said_once_and_the_picture_still_plays(person):
    person.begin("one")
    person.document.edit("Voice", replace(person.lesson, speech=Speech()))
    person.until(lambda: "silent" in person.notice)
    person.window.notice.dismiss()
    person.type(person.space.script.lines[0], "two")
    person.press("Return", person.space.script.lines[0])
    person.until(lambda: person.player.time > 0.1)
    assert person.notice == ""


class Stereo:
    rate, channels, stopped = 8000, 2, False

    def __init__(self):
        self.stream = QBuffer()
        self.stream.setData(np.tile(np.float32([0.5, 0.1]), 4000).tobytes() + b"odd")
        self.stream.open(QIODevice.OpenModeFlag.ReadOnly)

    def stop(self):
        self.stopped = True


def test_a_recording_is_what_the_microphone_heard_in_one_channel(person):
    microphone, heard = Stereo(), []
    Recorder(person.window, microphone, "top", heard.append)
    microphone.stream.readyRead.emit()
    person.answer("Stop and Use")
    assert microphone.stopped and heard[0].duration == 0.5
    assert np.allclose(heard[0].samples, 0.3)


def test_a_textgrid_carries_its_timing_to_another_item_and_the_window_says_what_it_shows(
    person, tmp_path
):
    person.begin("top", "top")
    person.space.word.length.setValue(300)
    person.settle()
    person.will_choose(tmp_path / "top")
    person.window.commands["save_textgrid"].trigger()
    person.settle()
    person.press("Alt+Down")
    (tmp_path / "noise.wav").write_bytes(b"not a sound")
    person.drop(tmp_path / "noise.wav")
    assert "noise.wav" in person.notice and person.document.item.said.recording is None
    person.drop(tmp_path / "top.TextGrid")
    t = person.bar("Sounds", 0)[0]
    assert t.end - t.start == pytest.approx(0.3, abs=0.002)
    assert person.space.recordings.caution.isVisible()
