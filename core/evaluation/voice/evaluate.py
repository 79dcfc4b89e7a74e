"""`evaluate voice`: each accent's default voice, for intelligibility and timing."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from core.animation.durations import release_time
from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.evaluation.voice.material import MINIMAL_PAIRS, SENTENCES, common_words
from core.evaluation.voice.recogniser import WhisperRecogniser
from core.languages.accent import AccentCode
from core.languages.en.accents import AMERICAN, BRITISH
from core.languages.reading import read_text
from core.languages.voice import Voice
from core.media.audio import Audio
from core.runtime.downloads import Offline
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.speech.synthesis import speak
from core.speech.voices import choose_voice

FRAME_SECONDS = 1 / 30


def evaluate_voice(data: Path | None = None, progress: Progress = QUIET) -> str:
    """The words and sentences are built in, so `data` is not read."""
    try:
        recogniser = WhisperRecogniser()
        return "\n\n".join(
            score_voice(choose_voice(None, accent), recogniser, progress.within(i / 2, (i + 1) / 2))
            for i, accent in enumerate((AMERICAN, BRITISH))
        )
    except Offline as error:
        raise InputError(str(error)) from error


def score_voice(voice: Voice, recogniser: WhisperRecogniser, progress: Progress = QUIET) -> str:
    words, accent = common_words()[:100], voice.accent
    pair_tests = [(word, pair) for pair in MINIMAL_PAIRS for word in pair]
    count = len(words) + len(SENTENCES) + len(pair_tests)
    lags: list[list[float]] = []

    def say(text: str) -> Audio:
        progress.report(f"Listening to {voice.name}", len(lags) / count)
        timeline = plan_timeline(text, accent)
        audio = speak(timeline, voice, progress.within(len(lags) / count, len(lags) / count))
        lags.append(list(burst_lags(audio, timeline)))
        return audio

    transcripts = {text: recogniser.transcribe(say(text)) for text in (*words, *SENTENCES)}
    chosen = [(word, recogniser.choose_word(say(word), pair)) for word, pair in pair_tests]
    missed = [word for word in words if not sounds_alike(word, transcripts[word], accent)]
    wrong = [f"{word} as {choice}" for word, choice in chosen if choice != word]
    correct, said = np.sum(
        [count_recognised_words(text, transcripts[text], accent) for text in SENTENCES], axis=0
    )
    gaps = np.abs(np.concatenate(lags))
    return "\n".join(
        [
            f"{voice.name} ({accent})",
            _format_row("single words", len(words) - len(missed), len(words), "target 90%"),
            _format_row("words in sentences", correct, said, "target 98%"),
            _format_row(
                "minimal pair members", len(pair_tests) - len(wrong), len(pair_tests), "target 95%"
            ),
            _format_row(
                "bursts within a frame",
                int(np.sum(gaps <= FRAME_SECONDS)),
                len(gaps),
                f"median {np.median(gaps) * 1000:.0f} ms",
            ),
            "  misheard: " + ", ".join(f"{word} as “{transcripts[word]}”" for word in missed),
            "  in pairs: " + ", ".join(wrong),
        ]
    )


def sounds_alike(text: str, transcript: str, accent: AccentCode) -> bool:
    """Compares pronunciations, so that homophones and digits match: "ate" and "8" for "eight"."""
    return "".join(_phonemes(text, accent)) == "".join(_phonemes(transcript, accent))


def count_recognised_words(text: str, transcript: str, accent: AccentCode) -> tuple[int, int]:
    """Returns how many of the text's words the transcript has in order, and the text's total."""
    said = _phonemes(text, accent)
    matches = SequenceMatcher(None, said, _phonemes(transcript, accent), autojunk=False)
    return sum(block.size for block in matches.get_matching_blocks()), len(said)


def burst_lags(audio: Audio, timeline: Timeline) -> Iterator[float]:
    """Yields, for each released stop, the seconds from its drawn release to its audible burst.

    The burst is the sharpest rise in the sound above 1.5 kHz, between the start of the closure and
    60 ms after the end of the stop.
    """
    spectrum = np.fft.rfft(audio.samples)
    spectrum[np.fft.rfftfreq(len(audio.samples), 1 / audio.rate) < 1500] = 0
    step = audio.rate // 400
    power = np.fft.irfft(spectrum) ** 2
    power = np.add.reduceat(power, range(0, len(power), step))
    level = np.log(np.convolve(power, np.ones(4), "valid") + 1e-5 * power.max())
    rises, times = level[4:] - level[:-4], np.arange(4, len(level)) * step / audio.rate
    for phone in timeline.phones:
        if phone.sound.is_stop and release_time(phone) < phone.end - 1e-6:
            near = (times > phone.start) & (times < phone.end + 0.06)
            yield times[near][rises[near].argmax()] - release_time(phone)


def _phonemes(text: str, accent: AccentCode) -> list[str]:
    """Returns the phonemes of each word as it is read alone."""
    try:
        alone = [read_text(word.text, accent) for word in read_text(text, accent)]
    except InputError:
        return []
    return ["".join(phone.symbol for word in words for phone in word.phones) for words in alone]


def _format_row(name: str, correct: int, count: int, remark: str) -> str:
    return f"  {name:24}{correct / count:6.1%}  ({correct} of {count}; {remark})"
