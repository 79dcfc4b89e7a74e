"""Clear speech for words on their own, where no context helps the listener.

The voices let /z/ or /d/ fall voiceless beside a pause, though the picture shows the vocal folds
at work, and they hiss /θ/ so loudly that it passes for /s/.
"""

from collections.abc import Sequence

import numpy as np

from core.animation.durations import release_time
from core.phonetics.inventory import SOUNDS, is_nucleus
from core.phonetics.words import Phone
from core.speech.colouring import VOICE_BAR, blend, span
from core.speech.network import Floats

LOUDEST = {"θ": 0.007, "z": 0.04}  # RMS
BUZZ = (0.06, 0.024, 0.006)  # the amplitudes of the voice bar's harmonics
PITCHES = (70, 320)  # Hz


def clarify(samples: Floats, rate: int, phones: Sequence[Phone]) -> None:
    """Change the phones in place. `samples` starts at time 0."""
    vowels = [phone for phone in phones if is_nucleus(phone)]
    for phone in phones:
        sound = SOUNDS[phone.symbol]
        end = release_time(phone) if sound.manner == "plosive" else phone.end
        said = span(samples, rate, phone.start, end)
        if len(said) < rate // 100 or "flap" in phone.traits:
            continue
        if phone.symbol in LOUDEST:
            hiss = np.median(np.abs(said)) * 1.5 + 1e-9
            blend(said, said * min(LOUDEST[phone.symbol] / hiss, 1), rate)
        if sound.voiced and sound.is_obstruent:
            vowel = min(vowels, key=lambda vowel: abs(vowel.start - phone.start))
            pitch = 0.92 * _pitch(span(samples, rate, vowel.start, vowel.end), rate)
            turns = 2 * np.pi * pitch * np.arange(len(said)) / rate
            buzz = BUZZ @ np.sin(np.outer(np.arange(1, len(BUZZ) + 1), turns))
            if "devoiced" in phone.traits:
                buzz *= np.linspace(1, 0, len(said))
            low = np.fft.rfftfreq(len(said), 1 / rate) < VOICE_BAR
            own = np.fft.irfft(np.fft.rfft(said) * low, len(said))
            if np.median(np.abs(own)) < 0.5 * np.median(np.abs(buzz)):
                blend(said, said - own + buzz, rate)


def _pitch(vowel: Floats, rate: int) -> float:
    shortest, longest = rate // PITCHES[1], rate // PITCHES[0]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(vowel[: rate // 10], rate // 5)) ** 2)
    return rate / (shortest + int(likeness[shortest:longest].argmax()))
