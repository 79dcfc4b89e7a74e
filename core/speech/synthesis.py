"""Speak a timeline: every sound starts when the timeline says it does."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.phonetics.words import Word
from core.runtime.progress import QUIET, Progress
from core.speech.landmarks import expect_landmarks, find_landmarks
from core.speech.meter import levels
from core.speech.network import HOP, Floats, Network, load_network
from core.speech.script import write_script
from core.speech.voices import Voice

LONGEST_PHRASE = 30  # words; the encoder's memory grows with the square of this
ROOM = 0.3
CHANCE = 0.3
LEAD = 0.06
TAIL = 0.08  # seconds in which the last sound dies away


def speak(timeline: Timeline, voice: Voice, progress: Progress = QUIET) -> Audio:
    """Sound exactly as long as the timeline. Raises `Offline` if the voice cannot be fetched."""
    network = load_network(voice, progress)
    samples = np.zeros(round(timeline.duration * network.rate), np.float32)
    for phrase in _phrases(timeline.words):
        progress.report("Speaking", phrase[0].phones[0].start / timeline.duration)
        start = round((phrase[0].phones[0].start - LEAD) * network.rate)
        room = samples[max(start, 0) :]
        said = _say(phrase, network)[max(-start, 0) :][: len(room)]
        room[: len(said)] += said
    samples *= 0.7 / max(samples.max(initial=1e-3), -samples.min(initial=0))
    return Audio(samples, network.rate)


def _phrases(words: Sequence[Word]) -> Iterator[list[Word]]:
    phrase: list[Word] = []
    for word in words:
        paused = phrase and word.phones[0].start - phrase[-1].phones[-1].end > 0.01
        if paused or len(phrase) == LONGEST_PHRASE:
            yield phrase
            phrase = []
        phrase.append(word)
    if phrase:
        yield phrase


def _say(words: Sequence[Word], network: Network) -> Floats:
    """The phrase, from `LEAD` before its first sound to `TAIL` after its last."""
    script = write_script(words)
    prior = network.encode(script.symbols)
    marks = expect_landmarks([phone for word in words for phone in word.phones], script.bounds)
    expected = np.interp([mark.token for mark in marks], range(len(prior.edges)), prior.edges)
    first = max(int(expected[0]) - 8, 0)
    take = network.flow(prior.draw(np.arange(first, prior.edges[-1]), CHANCE))
    places = first + find_landmarks(marks, expected - first, levels(take, network))
    times = np.array([mark.time for mark in marks]) - marks[0].time + LEAD
    pace = network.rate / HOP
    for index, mark in enumerate(marks):
        if mark.sound == "burst":
            room = (times[index + 2] - times[index + 1]) * ROOM if index + 2 < len(times) else 0.08
            own_end = times[index] + (places[index + 1] - places[index]) / pace
            times[index + 1] += np.clip(own_end - times[index + 1], 0, room)
    clock = np.arange(HOP / 2, (times[-1] + TAIL) * network.rate, HOP) / network.rate
    path = np.interp(
        clock,
        [0, *times, times[-1] + TAIL],
        [places[0] - 2, *places, places[-1] + TAIL * pace],
    )
    samples = network.decode(network.flow(prior.draw(path, CHANCE)))
    gate = [LEAD - 0.03, LEAD - 0.01, times[-1] + TAIL / 3, times[-1] + TAIL]
    return samples * np.interp(np.arange(len(samples)) / network.rate, gate, [0, 1, 1, 0])
