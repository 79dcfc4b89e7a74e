"""Turn the sounds that a voice knows into imitations of those that it does not."""

import numpy as np

from core.phonetics.words import Phone
from core.speech.piper import Floats

# A fricative is shaped noise: its level against a vowel's, and its spectrum in dB at `HERTZ`.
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
TRILL_RATE = 27  # beats a second
CROSSFADE = 0.012  # seconds


def imitate(samples: Floats, rate: int, phone: Phone, loudness: float) -> None:
    """Reshape the phone in place. `samples` starts at time 0, and a vowel's RMS is `loudness`."""
    part = samples_between(samples, rate, phone.start, phone.end)
    if len(part) < 2:
        return
    time = np.arange(len(part)) / rate
    if phone.symbol in FRICATIVES:
        level, decibels = FRICATIVES[phone.symbol]
        hertz = np.fft.rfftfreq(len(part), 1 / rate)
        phases = np.random.default_rng(0).random(len(hertz))
        spectrum = 10 ** (np.interp(hertz, HERTZ, decibels) / 20) * np.exp(2j * np.pi * phases)
        noise = np.fft.irfft(spectrum, len(part))
        wanted = noise * level * loudness / noise.std()
        if phone.sound.voiced:
            wanted += np.fft.irfft(np.fft.rfft(part) * (hertz < VOICE_BAR), len(part))
    elif phone.symbol == "r":
        wanted = part * (1 - 0.9 * np.sin(np.pi * TRILL_RATE * time) ** 4)
    elif phone.symbol == "ʔ":
        wanted = np.zeros_like(part)
    else:
        return
    crossfade_into(part, wanted, rate)


def samples_between(samples: Floats, rate: int, start: float, end: float) -> Floats:
    return samples[round(start * rate) : round(end * rate)]


def crossfade_into(part: Floats, wanted: Floats, rate: int) -> None:
    """Turn `part` into `wanted` in place, with no click at either end."""
    time = np.arange(len(part)) / rate
    part += (wanted - part) * np.minimum(np.minimum(time, time[::-1]) / CROSSFADE, 1)
