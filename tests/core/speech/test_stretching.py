import numpy as np
import pytest

from core.media.audio import Audio
from core.speech.stretching import stretch

RATE = 16_000


@pytest.mark.parametrize("speed", [0.25, 0.6, 2])
def test_a_tone_keeps_its_pitch_and_its_place(speed):
    time = np.arange(RATE) / RATE
    tone = np.sin(2 * np.pi * 200 * time) * ((time > 0.6) & (time < 0.8))
    samples = stretch(Audio(tone.astype(np.float32), RATE), speed).samples
    assert len(samples) == round(RATE / speed)
    peak = np.fft.rfftfreq(len(samples), 1 / RATE)[np.abs(np.fft.rfft(samples)).argmax()]
    assert peak == pytest.approx(200, abs=2)
    edges = np.searchsorted(np.cumsum(samples**2) / np.sum(samples**2), (0.02, 0.98)) / RATE
    assert edges == pytest.approx(np.array((0.604, 0.796)) / speed, abs=1 / 30)


def test_slowed_hiss_does_not_hum():
    hiss = np.random.default_rng(1).standard_normal(RATE // 4).astype(np.float32)
    samples = stretch(Audio(hiss, RATE), 0.25).samples
    likeness = np.fft.irfft(np.abs(np.fft.rfft(samples)) ** 2)
    assert likeness[40:400].max() < 0.2 * likeness[0]
