"""Speak a timeline: every sound starts, and every stop bursts, when the timeline says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.animation.durations import release_time
from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.phonetics.inventory import SOUNDS, is_nucleus
from core.phonetics.words import Phone, Word
from core.runtime.progress import QUIET, Progress
from core.speech.clarity import clarify
from core.speech.colouring import colour
from core.speech.network import Floats, Network, load_network
from core.speech.retiming import LEAD, retime
from core.speech.script import BLENDS, SHORT, read_phrase
from core.speech.transcript import phrases
from core.speech.voices import Voice

LONGEST_PHRASE = 30  # words; the encoder's memory grows with the square of this
LOUDNESS = 0.2  # the RMS of a phrase's loudest 50 ms
FAINTEST = 0.04  # that of a sound on its own, at least
HIDDEN = 0.1  # seconds of the unheard vowels round a consonant on its own


def speak(timeline: Timeline, voice: Voice, progress: Progress = QUIET) -> Audio:
    """Sound exactly as long as the timeline. Raises `Offline` if the voice cannot be fetched."""
    network = load_network(voice, progress)
    samples = np.zeros(round(timeline.duration * network.rate), np.float32)
    for words in _breaths(timeline.words):
        progress.report("Speaking", words[0].phones[0].start / timeline.duration)
        alone = not any(is_nucleus(phone) for word in words for phone in word.phones)
        begins, said = (_say_alone if alone else _say)(words, network, timeline)
        start = round(begins * network.rate)
        room = samples[max(start, 0) :]
        said = said[max(-start, 0) :][: len(room)]
        room[: len(said)] += said
    used = {phone.symbol for phone in timeline.phones}
    if errors := ", ".join(f"/{symbol}/" for symbol in BLENDS if symbol in used):
        progress.warn(f"The voice can only imitate {errors}; use a recording for the real sound.")
    return Audio(samples.clip(-1, 1, out=samples), network.rate)


def _breaths(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Phrases, with a long one cut into equal parts."""
    for phrase in phrases(words):
        parts = -(-len(phrase) // LONGEST_PHRASE)
        for part in range(parts):
            yield phrase[len(phrase) * part // parts : len(phrase) * (part + 1) // parts]


def _say(words: Sequence[Word], network: Network, timeline: Timeline) -> tuple[float, Floats]:
    """When the sound begins, and its samples."""
    begins = words[0].phones[0].start - LEAD
    phones = [
        replace(phone, start=phone.start - begins, end=phone.end - begins)
        for word in words
        for phone in word.phones
    ]
    reading = read_phrase(words, timeline.accent, network)
    samples = network.decode(retime(reading, phones, network, timeline.speed))
    samples *= min(
        LOUDNESS / _loudest(samples, network.rate), 0.95 / np.abs(samples).max(initial=1e-6)
    )
    # Before the first sound there is only the carrier's breath or echo.
    first = release_time(phones[0]) - 0.01 if SOUNDS[phones[0].symbol].is_stop else LEAD
    end = len(samples) / network.rate
    samples = _gated(samples, network.rate, (first - 0.015, first, end - 0.055, end))
    for phone in phones:
        colour(samples, network.rate, phone, LOUDNESS / 1.5)
    if len(words) <= SHORT:
        clarify(samples, network.rate, phones)
    return begins, samples


def _say_alone(words: Sequence[Word], network: Network, timeline: Timeline) -> tuple[float, Floats]:
    """A voice cannot say consonants without a vowel, so they are cut from between two."""
    phones = [phone for word in words for phone in word.phones]
    start, end, last = phones[0].start, phones[-1].end, SOUNDS[phones[-1].symbol]
    closes = last.symbol == "ŋ"  # it only ever follows the stress
    before = Phone("ʌ" if closes else "ə", None, "", closes, 0, start=start - HIDDEN, end=start)
    after = Phone("ə" if closes else "ʌ", None, "", not closes, 1, start=end, end=end + HIDDEN)
    word = Word("", (before, *(replace(phone, syllable=1) for phone in phones), after))
    begins, samples = _say([word], network, timeline)
    # A voiced stop is only heard as it opens into a vowel.
    fade = (end + 0.01, end + 0.05) if last.is_stop and last.voiced else (end - 0.035, end - 0.01)
    corners = np.array([start + 0.01, start + 0.035, *fade]) - begins
    samples = _gated(samples, network.rate, tuple(np.maximum.accumulate(corners)))
    return begins, samples * np.float32(np.clip(FAINTEST / _loudest(samples, network.rate), 1, 10))


def _loudest(samples: Floats, rate: int) -> float:
    starts = range(0, len(samples), rate // 20)
    return float(np.sqrt(np.add.reduceat(samples**2, starts).max() / starts.step + 1e-12))


def _gated(samples: Floats, rate: int, corners: tuple[float, ...]) -> Floats:
    """Faded in between the first two times and out between the last two."""
    gain = np.interp(np.arange(len(samples)) / rate, corners, (0, 1, 1, 0))
    return samples * gain.astype(np.float32)
