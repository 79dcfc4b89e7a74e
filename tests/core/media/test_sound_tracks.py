from fractions import Fraction

import av
import numpy as np
import pytest

from core.media.audio import read_audio
from core.media.clip import probe_clip, read_clip

RATE = 48_000
BEEP = np.sin(np.arange(RATE // 5) * 2 * np.pi * 440 / RATE, dtype="f") / 2


def write_sound(path, channels, layout="stereo"):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("pcm_s16le", RATE, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.stack(channels), "fltp", layout)
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize("gains", [(1, -1), (1, 0), (0, 1), (0, 0, 1, 0, 0, 0)])
def test_speech_keeps_its_level_however_the_channels_are_wired(tmp_path, gains):
    layout = "stereo" if len(gains) == 2 else "5.1"
    audio = read_audio(write_sound(tmp_path / "a.wav", [BEEP * gain for gain in gains], layout))
    assert np.abs(audio.samples - BEEP).max() < 1e-3


@pytest.mark.parametrize("level", [1, 0.05])
def test_a_speaker_on_each_channel_is_heard(tmp_path, level):
    first, second = np.r_[BEEP, BEEP * 0], np.r_[BEEP * 0, BEEP * level]
    halves = np.split(read_audio(write_sound(tmp_path / "a.wav", [first, second])).samples, 2)
    assert halves[1].max() / halves[0].max() == pytest.approx(level, rel=0.02)


def write_film(path, codec, picture_start, beeps):
    """A second of picture that turns white half way, with sound only where it beeps."""
    with av.open(str(path), "w") as file:
        video, audio = file.add_stream("libx264", 10), file.add_stream(codec, RATE, layout="mono")
        video.width = video.height = 16
        for index in range(10):
            frame = av.VideoFrame.from_ndarray(np.full((16, 16, 3), 255 * (index >= 5), np.uint8))
            frame.pts = round(picture_start * 10) + index
            file.mux(video.encode(frame))
        for start in beeps:
            sound = av.AudioFrame.from_ndarray(BEEP[None], "fltp", "mono")
            sound.sample_rate, sound.time_base = RATE, Fraction(1, RATE)
            sound.pts = round(start * RATE)
            file.mux(audio.encode(sound))
        file.mux([*video.encode(None), *audio.encode(None)])
    return path


def beep_times(audio):
    loud = np.flatnonzero(np.abs(audio.samples) > 0.25) / audio.rate
    return list(loud[np.diff(loud, prepend=-1) > 0.05])


def flash_time(path):
    return next(frame.time for frame in read_clip(path) if frame.picture[0, 0, 0] > 128)


@pytest.mark.parametrize("rate", [None, 16000])
@pytest.mark.parametrize("picture_start", [0, 2])
@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "libopus"), ("a.ts", "aac")]
)
def test_sound_that_starts_late_keeps_its_time(tmp_path, name, codec, picture_start, rate):
    path = write_film(tmp_path / name, codec, picture_start, [picture_start + 0.5])
    assert flash_time(path) == pytest.approx(0.5)
    assert beep_times(read_audio(path, rate)) == pytest.approx([0.5], abs=0.005)


@pytest.mark.parametrize("rate", [None, 16000])
def test_early_sound_is_kept_and_a_gap_in_it_is_silent(tmp_path, rate):
    path = write_film(tmp_path / "a.mkv", "pcm_s16le", 1, [0.2, 1.5])
    assert flash_time(path) == pytest.approx(1.3)
    assert beep_times(read_audio(path, rate)) == pytest.approx([0, 1.3], abs=0.005)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "libopus")])
def test_a_film_lasts_from_its_first_sound_to_its_last_frame(tmp_path, name, codec):
    path = write_film(tmp_path / name, codec, 1, [0])
    assert probe_clip(path).duration == pytest.approx(2, abs=0.03)
