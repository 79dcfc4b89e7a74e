"""`evaluate lawdnet-closures`: whether the lips close on /p b m/, from the audio alone."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.animation.timeline import Timeline
from core.evaluation.textgrid_recordings import find_textgrid_recordings
from core.languages.en.accents import AMERICAN
from core.media.audio import read_audio
from core.networks.audio_to_lip import LIP_CONTACTS
from core.networks.lipsync_weights import load_lawdnet
from core.phonetics.words import is_nucleus
from core.pipeline.lipsync import PHOTO_FPS, lip_motion
from core.runtime.progress import QUIET, Progress
from core.speech.textgrid import read_textgrid


def frames_during(
    sounds: str, timeline: Timeline, times: NDArray[np.float64], fps: float
) -> list[NDArray[np.bool_]]:
    """Returns, for each occurrence of these sounds, a mask of the frames on screen during it."""
    said = (phone for phone in timeline.phones if phone.symbol in tuple(sounds))
    during = ((times + 1 / fps > phone.start) & (times < phone.end) for phone in said)
    return [frames for frames in during if frames.any()]


def evaluate_closures(
    data: Path, progress: Progress = QUIET, *, weights: Path | None = None, device: str = "auto"
) -> str:
    """Scores the predicted lip shapes, not the drawn face. Vowels give the false positive rate."""
    recordings = find_textgrid_recordings(data)
    model = load_lawdnet(weights, device)
    results: dict[str, list[bool]] = defaultdict(list)
    for index, recording in enumerate(recordings):
        part = progress.within(index / len(recordings), (index + 1) / len(recordings))
        timeline = read_textgrid(recording.with_suffix(".TextGrid"), AMERICAN)
        speech = lip_motion(model, read_audio(recording), progress=part)
        times = np.arange(0, timeline.duration, 1 / PHOTO_FPS)
        gaps, tucks = np.transpose([(shape.gap, shape.tuck) for shape in map(speech, times)])
        for name, symbols, reached in (
            ("/p b m/ with the lips within 1 mm", LIP_CONTACTS[0], gaps < 1),
            ("/f v/ with the lip on the teeth", LIP_CONTACTS[1], tucks > 0.5),
        ):
            results[name] += [
                reached[f].any() for f in frames_during(symbols, timeline, times, PHOTO_FPS)
            ]
        middles = (speech((p.start + p.end) / 2) for p in timeline.phones if is_nucleus(p))
        results["vowels shut or tucked at their middle"] += [
            s.gap < 1 or s.tuck > 0.5 for s in middles
        ]
    return "\n".join(
        f"{name:40}{np.mean(hits):6.1%} of {len(hits)}" for name, hits in results.items() if hits
    )
