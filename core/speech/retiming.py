"""Hold each of a voice's tokens for as long as puts its sounds on the timeline.

Tokens are stretched, not sound: the voice then makes slow speech of its own, at its own pitch,
with crisp bursts and fresh noise in its fricatives.
"""

from collections.abc import Sequence

import numpy as np

from core.phonetics.words import Phone
from core.speech.landmarks import Landmark, expect_landmarks, find_landmarks
from core.speech.meter import levels
from core.speech.network import HOP, Floats, Network
from core.speech.script import Reading

LEAD, TAIL = 0.06, 0.08  # seconds before the first sound and after the last
# How much of the voice's randomness to keep. Little is clearest, but then friction buzzes.
CHANCE = 0.25
NOISY = {"sibilant": 0.6, "fricative": 0.6}
LENT = 0.3  # the share of the next sound that a burst may run into
FINAL_BURST = 0.08  # seconds that it may run into a pause


def retime(reading: Reading, phones: Sequence[Phone], network: Network, speed: float) -> Floats:
    """Latent frames from time 0, which is `LEAD` before the first phone."""
    prior, pace = reading.prior, network.rate / HOP
    marks = expect_landmarks(phones, reading.bounds)
    expected = np.interp([mark.token for mark in marks], range(len(prior.edges)), prior.edges)
    own = network.flow(prior.draw(np.arange(0.5, prior.edges[-1]), CHANCE))
    heard = levels(own, network)
    places = find_landmarks(marks, expected, heard)
    if marks[0].sound == "fricative":
        # A faint first sound is easily placed in the silence before it, which would be held too.
        friction = heard[int(places[0]) : int(places[1]), 1:].mean(axis=1)
        places[0] += np.argmax(friction >= friction.max() / 2)
    frames = _with_whole_bursts(marks, places / speed, pace)
    clock = np.arange(0.5, frames[-1] + TAIL * pace)
    chances = np.array([CHANCE, *(NOISY.get(mark.sound, CHANCE) for mark in marks)])

    def take() -> tuple[Floats, Floats]:
        path = np.interp(
            clock, [0, *frames, clock[-1]], [places[0] - 2, *places, places[-1] + TAIL * pace]
        )
        return path, network.flow(prior.draw(path, chances[np.searchsorted(frames, clock)]))

    path, latent = take()
    # A stretched token changes where in it the burst falls, so look again.
    bursts = [index for index, mark in enumerate(marks) if mark.release]
    if bursts and len(clock) > len(marks):
        found = find_landmarks(marks, frames, levels(latent, network), 0.7 / min(speed, 1))
        # The last frame before it: to err into the long closure would be to err by several.
        places[bursts] = np.interp(found[bursts] - 0.5, clock, path)
        places = np.maximum.accumulate(places)
        path, latent = take()
    return latent


def _with_whole_bursts(marks: Sequence[Landmark], places: Floats, pace: float) -> Floats:
    """The frame of each landmark. A burst squeezed into the end of its phone would be lost."""
    frames = np.array([mark.time for mark in marks]) * pace
    for index, mark in enumerate(marks):
        if mark.sound == "burst":
            last = index + 2 == len(marks)
            room = FINAL_BURST * pace if last else LENT * (frames[index + 2] - frames[index + 1])
            own_end = frames[index] + places[index + 1] - places[index]
            frames[index + 1] += np.clip(own_end - frames[index + 1], 0, room)
    return frames
