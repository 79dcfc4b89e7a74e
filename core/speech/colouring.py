"""Turn the English sounds that a voice knows into the learners' errors that it does not."""

import numpy as np

from core.phonetics.inventory import SOUNDS
from core.phonetics.words import Phone
from core.speech.network import Floats

# A fricative is shaped noise: its level against a vowel's, and its spectrum in dB at these pitches.
HERTZ = (0, 600, 1300, 2000, 2700, 3500, 4500, 6000, 8000, 11000)
FRICATIVES = {
    "s̪": (0.15, (-40, -30, -22, -18, -14, -12, -9, -4, 0, -2)),  # duller and flatter than s
    "ɬ": (0.3, (-40, -28, -18, -8, 0, -4, -2, -7, -12, -20)),  # low and broad
    "ɮ": (0.2, (-40, -28, -18, -8, 0, -4, -2, -7, -12, -20)),
    "x": (0.25, (-30, -12, 0, -12, -22, -10, -16, -26, -28, -40)),  # the long front cavity
    "ɕ": (0.4, (-45, -38, -32, -24, -10, -2, 0, -3, -10, -20)),  # between ʃ and s
    "ʂ": (0.4, (-40, -30, -14, -2, 0, -5, -9, -15, -22, -32)),  # lower than ʃ
    "ɸ": (0.08, (-25, -6, 0, -4, -7, -10, -13, -16, -19, -26)),  # weak, and falling
}
VOICE_BAR = 500  # Hz; voicing lies below it
TRILL = 27  # beats a second
EDGE = 0.012  # seconds


def colour(samples: Floats, rate: int, phone: Phone, loudness: float) -> None:
    """Change the phone in place. `samples` starts at time 0, and a vowel's RMS is `loudness`."""
    said = span(samples, rate, phone.start, phone.end)
    if len(said) < 2:
        return
    time = np.arange(len(said)) / rate
    if phone.symbol in FRICATIVES:
        level, decibels = FRICATIVES[phone.symbol]
        hertz = np.fft.rfftfreq(len(said), 1 / rate)
        turns = np.random.default_rng(0).random(len(hertz))
        spectrum = 10 ** (np.interp(hertz, HERTZ, decibels) / 20) * np.exp(2j * np.pi * turns)
        noise = np.fft.irfft(spectrum, len(said))
        wanted = noise * level * loudness / noise.std()
        if SOUNDS[phone.symbol].voiced:
            wanted += np.fft.irfft(np.fft.rfft(said) * (hertz < VOICE_BAR), len(said))
    elif phone.symbol == "r":
        wanted = said * (1 - 0.9 * np.sin(np.pi * TRILL * time) ** 4)
    elif phone.symbol == "ʔ":
        wanted = np.zeros_like(said)
    else:
        return
    blend(said, wanted, rate)


def span(samples: Floats, rate: int, start: float, end: float) -> Floats:
    return samples[round(start * rate) : round(end * rate)]


def blend(said: Floats, wanted: Floats, rate: int) -> None:
    """Turn `said` into `wanted` in place, with no click at either end."""
    time = np.arange(len(said)) / rate
    said += (wanted - said) * np.minimum(np.minimum(time, time[::-1]) / EDGE, 1)
