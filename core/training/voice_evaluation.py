"""How well each accent's default voice is understood, and how well it keeps to the picture."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import get_args

import numpy as np

from core.animation.durations import release_time
from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.media.audio import Audio
from core.phonetics.inventory import SOUNDS
from core.phonetics.reading import read_text
from core.phonetics.words import Accent
from core.runtime.downloads import Offline
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.speech.synthesis import speak
from core.speech.voices import Voice, choose_voice
from core.training.voice_listener import Listener
from core.training.voice_material import MINIMAL_PAIRS, SENTENCES, common_words

FRAME = 1 / 30


def evaluate_voice(data: Path | None = None, progress: Progress = QUIET) -> str:
    """The material is our own, so `data` is not read."""
    try:
        listener = Listener()
        return "\n\n".join(
            judge_voice(choose_voice(None, accent), listener, progress.within(i / 2, (i + 1) / 2))
            for i, accent in enumerate(get_args(Accent))
        )
    except Offline as error:
        raise InputError(str(error)) from error


def judge_voice(voice: Voice, listener: Listener, progress: Progress = QUIET) -> str:
    words, accent = common_words()[:100], voice.accent
    trials = [(word, pair) for pair in MINIMAL_PAIRS for word in pair]
    count = len(words) + len(SENTENCES) + len(trials)
    lags: list[list[float]] = []

    def say(text: str) -> Audio:
        progress.report(f"Listening to {voice.name}", len(lags) / count)
        timeline = plan_timeline(text, accent)
        audio = speak(timeline, voice, progress.within(len(lags) / count, len(lags) / count))
        lags.append(list(burst_lags(audio, timeline)))
        return audio

    heard = {text: listener.transcribe(say(text)) for text in (*words, *SENTENCES)}
    chosen = [(word, listener.prefer(say(word), pair)) for word, pair in trials]
    missed = [word for word in words if not sounds_alike(word, heard[word], accent)]
    wrong = [f"{word} as {choice}" for word, choice in chosen if choice != word]
    right, said = np.sum([words_heard(text, heard[text], accent) for text in SENTENCES], axis=0)
    gaps = np.abs(np.concatenate(lags))
    return "\n".join(
        [
            f"{voice.name} ({accent})",
            _line("single words", len(words) - len(missed), len(words), "target 90%"),
            _line("words in sentences", right, said, "target 98%"),
            _line("minimal pair members", len(trials) - len(wrong), len(trials), "target 95%"),
            _line(
                "bursts within a frame",
                int(np.sum(gaps <= FRAME)),
                len(gaps),
                f"median {np.median(gaps) * 1000:.0f} ms",
            ),
            "  misheard: " + ", ".join(f"{word} as “{heard[word]}”" for word in missed),
            "  in pairs: " + ", ".join(wrong),
        ]
    )


def sounds_alike(text: str, heard: str, accent: Accent) -> bool:
    """Homophones count, and so do figures: "ate" and "8" for "eight"."""
    return "".join(_sounds(text, accent)) == "".join(_sounds(heard, accent))


def words_heard(text: str, heard: str, accent: Accent) -> tuple[int, int]:
    """How many of the text's words the transcript has, in order, and how many there are."""
    said = _sounds(text, accent)
    matches = SequenceMatcher(None, said, _sounds(heard, accent), autojunk=False)
    return sum(block.size for block in matches.get_matching_blocks()), len(said)


def burst_lags(audio: Audio, timeline: Timeline) -> Iterator[float]:
    """For each released stop, how long after its drawn release the sound above 1.5 kHz rises most
    sharply. The search runs from the start of its closure to 60 ms after its end."""
    spectrum = np.fft.rfft(audio.samples)
    spectrum[np.fft.rfftfreq(len(audio.samples), 1 / audio.rate) < 1500] = 0
    step = audio.rate // 400
    power = np.fft.irfft(spectrum) ** 2
    power = np.add.reduceat(power, range(0, len(power), step))
    level = np.log(np.convolve(power, np.ones(4), "valid") + 1e-5 * power.max())
    rises, times = level[4:] - level[:-4], np.arange(4, len(level)) * step / audio.rate
    for phone in timeline.phones:
        if SOUNDS[phone.symbol].is_stop and release_time(phone) < phone.end - 1e-6:
            near = (times > phone.start) & (times < phone.end + 0.06)
            yield times[near][rises[near].argmax()] - release_time(phone)


def _sounds(text: str, accent: Accent) -> list[str]:
    """Each word's phonemes when it is read alone."""
    try:
        alone = [read_text(word.text, accent) for word in read_text(text, accent)]
    except InputError:
        return []
    return ["".join(phone.symbol for word in words for phone in word.phones) for words in alone]


def _line(name: str, right: int, count: int, remark: str) -> str:
    return f"  {name:24}{right / count:6.1%}  ({right} of {count}; {remark})"
