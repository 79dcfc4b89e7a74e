"""The tune of a timeline, for the caption's pitch line."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.animation.timeline import Timeline
from core.phonetics.tones import tone_targets
from core.phonetics.words import Word

_SMOOTHING = 0.03  # seconds over which the corners are rounded


def pitch_contour(timeline: Timeline, times: ArrayLike) -> NDArray[np.float64]:
    """The pitch at each time, in semitones about the middle of the voice; NaN in a pause."""
    at = np.asarray(times, float)
    pitch = np.full(at.shape, np.nan)
    pitch_targets = timeline.language.prosody.pitch_targets
    phrase: list[Word] = []
    for index, word in enumerate(timeline.words):
        phrase.append(word)
        last = index == len(timeline.words) - 1
        if word.pause or last:
            inside = (at >= phrase[0].phones[0].start) & (at <= word.phones[-1].end)
            when, height = zip(*tone_targets(phrase) or pitch_targets(phrase, last), strict=True)
            near = at[inside, None] + np.linspace(-_SMOOTHING, _SMOOTHING, 7) / timeline.speed
            pitch[inside] = np.interp(near, when, height).mean(axis=-1)
            phrase = []
    return pitch
