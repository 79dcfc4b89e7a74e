"""`evaluate alignment`: how closely the aligner finds the word starts given by TextGrids."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from core.animation.timing import plan_timeline
from core.evaluation.textgrid_recordings import find_textgrid_recordings
from core.media.audio import Audio, read_audio
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.speech.alignment import align
from core.speech.stretching import stretch
from core.speech.textgrid import read_tiers

TOLERANCE = 0.05  # seconds


def _add_noise(audio: Audio) -> Audio:
    samples = np.pad(audio.samples, 2 * audio.rate)
    noise = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return Audio(samples + noise * audio.samples.std() / 10, audio.rate)


# How each condition changes a recording, and the delay and speed that this gives its words.
CONDITIONS: dict[str, tuple[Callable[[Audio], Audio], float, float]] = {
    "as recorded": (lambda audio: audio, 0, 1),
    "white noise at 20 dB SNR": (_add_noise, 2, 1),
    "half speed": (lambda audio: stretch(audio, 0.5), 0, 0.5),
}


def evaluate_alignment(data: Path, progress: Progress = QUIET) -> str:
    """Reports the errors under each of `CONDITIONS`, in the original recording's time.

    The baseline stretches the planned timing evenly from the true start of the speech to its true
    end.
    """
    recordings = find_textgrid_recordings(data)
    errors: dict[str, list[float]] = {
        name: [] for name in (*CONDITIONS, "baseline: timing by rule")
    }
    warnings: list[str] = []
    for index, path in enumerate(recordings):
        progress.report("Aligning recordings", index / len(recordings))
        words = read_tiers(path.with_suffix(".TextGrid"))[0]
        truth = np.array([word.start for word in words])
        planned = plan_timeline(" ".join(word.label for word in words))
        if len(planned.words) != len(words):
            raise InputError(f"The TextGrid of {path} needs one spelled-out word in each interval.")
        recording = read_audio(path)
        for name, (change, delay, speed) in CONDITIONS.items():
            aligned = align(change(recording), planned, Progress(warn=warnings.append))
            starts = np.array([word.phones[0].start for word in aligned.words])
            errors[name] += list((starts - delay) * speed - truth)
        span = (planned.phones[0].start, planned.phones[-1].end), (words[0].start, words[-1].end)
        by_rule = np.interp([word.phones[0].start for word in planned.words], *span)
        errors["baseline: timing by rule"] += list(by_rule - truth)
    lines = [f"Word starts in {len(recordings)} recordings, {len(errors['as recorded'])} words"]
    lines += [
        f"  {name:26}{np.mean(np.abs(values) <= TOLERANCE):6.1%} within 50 ms,"
        f" median error {np.median(np.abs(values)) * 1000:.0f} ms"
        for name, values in errors.items()
    ]
    return "\n".join([*lines, f"  wrongly taken for another text: {len(warnings)}"])
