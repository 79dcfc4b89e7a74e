"""The moments at which the sound must change, and where the voice's output really has them.

A voice's tokens are only roughly in step with its sound: a stop's closure lies in the tokens before
its own, and its burst anywhere within two. So each landmark is found from the levels of the output.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.animation.durations import release_time
from core.phonetics.words import Phone
from core.speech.piper import Floats

# Typical levels in the meter's bands: voicing, upper formants, friction.
LEVELS = {
    "silence": (0.0, 0.0, 0.0),
    "voiced closure": (0.4, 0.0, 0.0),
    "burst": (0.4, 0.7, 0.7),
    "sibilant": (0.3, 0.7, 1.0),
    "fricative": (0.3, 0.4, 0.5),
    "nasal": (0.85, 0.5, 0.3),
    "approximant": (0.9, 0.7, 0.4),
    "vowel": (1.0, 0.9, 0.6),
}
SIBILANTS = {"s", "z", "ʃ", "ʒ", "tʃ", "dʒ", "ɕ", "ʂ", "ɬ", "ɮ"}
DISTANCE_COST = 0.004  # times the square of a landmark's frames from where it was expected


@dataclass(frozen=True)
class AcousticLandmark:
    time: float  # on the timeline
    token: float  # where among the phrase's tokens to expect it
    sound: str  # what follows it: a key of LEVELS
    release: bool = False


def expect_landmarks(phones: Sequence[Phone], bounds: Sequence[int]) -> list[AcousticLandmark]:
    """The start of each phone, the release of each stop, and the end of the last phone."""
    marks: list[AcousticLandmark] = []
    for phone, token in zip(phones, bounds, strict=False):
        if phone.sound.is_stop:
            voiced = phone.sound.voiced or "flap" in phone.traits
            marks.append(
                AcousticLandmark(phone.start, token - 1, "voiced closure" if voiced else "silence")
            )
            if release_time(phone) < phone.end - 1e-6:
                burst = "sibilant" if phone.symbol in SIBILANTS else "burst"
                marks.append(
                    AcousticLandmark(release_time(phone), token + 0.3, burst, release=True)
                )
        else:
            early = 0 if marks and marks[-1].release else 0.5
            marks.append(AcousticLandmark(phone.start, token - early, _sound_class(phone)))
    return [*marks, AcousticLandmark(phones[-1].end, bounds[-1] + 0.5, "silence")]


def find_landmarks(
    marks: Sequence[AcousticLandmark], expected: Floats, levels: Floats, slack: float = 1.0
) -> Floats:
    """The frames, in order, at which `levels` change most as the landmarks say they should."""
    steps = np.diff([LEVELS["silence"], *(LEVELS[mark.sound] for mark in marks)], axis=0)
    padded = np.pad(levels, ((2, 1), (0, 0)), mode="edge")
    changes = (2 * (padded[2:-1] - padded[1:-2]) + padded[3:] - padded[:-3]) / 3
    frames = np.arange(len(levels))
    scores = steps @ changes.T - DISTANCE_COST * ((frames - expected[:, None]) / slack) ** 2
    for earlier, later in pairwise(scores):
        later += np.r_[-np.inf, np.maximum.accumulate(earlier)[:-1]]
    found = [len(levels)]
    for row in scores[::-1]:
        found.append(int(row[: found[-1]].argmax()))
    return np.array(found[:0:-1], np.float32)


def _sound_class(phone: Phone) -> str:
    sound = phone.sound
    if sound.is_vowel:
        return "vowel"
    if phone.symbol in SIBILANTS:
        return "sibilant"
    return sound.manner if sound.manner in LEVELS else "approximant"
