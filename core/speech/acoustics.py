"""What the chart's sounds are made of acoustically, from the tables in resources/ipa."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.phonetics.chart import LETTERS, compose, vowel_qualities
from core.phonetics.sounds import Sound
from core.phonetics.tables import chart_table

Formants = tuple[float, ...]

_HERTZ = (0, 600, 1300, 2000, 2700, 3500, 4500, 6000, 8000, 11000)
# The diacritics that the synthesiser can follow.
_ANY_SOUND = {"long", "half-long", "extra-short", "breathy", "creaky", "syllabic", "non-syllabic"}
_CONSONANTS = {"sibilant", "lateral", "aspirated", "unreleased"}
_VOWELS = {
    "nasalised", "raised", "lowered", "advanced", "retracted", "centralised", "mid-centralised",
    "more rounded", "less rounded",
}  # fmt: skip


@dataclass(frozen=True)
class Acoustics:
    """Levels are shares of a vowel's."""

    formants: tuple[Formants, ...]  # one set, a set for each end of a glide, or none if glottal
    voice: float = 1.0
    noise: float = 0.0
    spectrum: tuple[float, ...] = ()  # of the noise, in dB
    lean: float = 0.0  # how far its higher formants follow a neighbouring vowel's

    def shaped_noise(self, count: int, rate: int) -> NDArray[np.float64]:
        """Samples of the friction or burst, with `noise` as their RMS."""
        if count < 2 or not self.spectrum:
            return np.zeros(count)
        hertz = np.fft.rfftfreq(count, 1 / rate)
        phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz)))
        noise = np.fft.irfft(10 ** (np.interp(hertz, _HERTZ, self.spectrum) / 20) * phases, count)
        return noise * self.noise / noise.std()


def acoustics_of(sound: Sound) -> Acoustics | None:
    """None for a sound that cannot be made. No nearby sound stands in for it."""
    followed = _ANY_SOUND | (_VOWELS if sound.is_vowel else _CONSONANTS)
    if sound.airstream != "pulmonic" or sound.features - followed:
        return None
    if sound.is_vowel:
        return Acoustics(tuple(_vowel_formants(*quality) for quality in vowel_qualities(sound)))
    if sound.manner == "affricate":
        manner = "lateral fricative" if "lateral" in sound.features else "fricative"
        sound = replace(sound, manner=manner)
    return _consonants().get(_kind(sound))


def _kind(sound: Sound) -> tuple[str, str, bool]:
    return sound.manner, sound.place, "sibilant" in sound.features


@cache
def _consonants() -> dict[tuple[str, str, bool], Acoustics]:
    def numbers(text: str) -> tuple[float, ...]:
        return tuple(map(float, text.split()))

    return {
        _kind(compose(row["symbol"])): Acoustics(
            (numbers(row["formants"]),) * bool(row["formants"]),
            float(row["voice"]),
            float(row["noise"] or 0),
            numbers(row["spectrum"]),
            float(row["lean"]),
        )
        for row in chart_table("acoustics")
    }


def _vowel_formants(height: float, backness: float, rounding: float) -> Formants:
    """A mean of the cardinal vowels, weighted by how near each is."""
    total = np.zeros(3)
    for row in chart_table("vowel_formants"):
        vowel = LETTERS[row["symbol"]]
        steps = np.clip((height, backness, rounding), 0, 1)
        steps -= (vowel.height or 0, vowel.backness or 0, vowel.rounded)
        weight = np.maximum(1 - np.abs(steps) * (3, 1, 1), 0).prod()
        total += weight * np.array([float(row[name]) for name in ("f1", "f2", "f3")])
    return tuple(total.tolist())
