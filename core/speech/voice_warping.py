"""Refine an alignment by warping the language's own voice onto the recording.

The voice says each phrase in its planned rhythm, between the start and the end that the aligner
found. Dynamic time warping of their spectra then moves each boundary to its place in the recording.
"""

from itertools import pairwise

import numpy as np

from core.animation.timeline import Timeline
from core.languages.voice import Voice
from core.media.audio import Audio, resample
from core.runtime.progress import Progress
from core.speech.sphinx import RATE, STEP
from core.speech.stages import Floats
from core.speech.synthesis import speak
from core.speech.voices import aligning_voice, needs_chart_voice

FRAME_RATE = RATE / STEP
PIECE, OVERLAP = 800, 100  # frames; a long recording is warped in pieces, each with its neighbours
SHORTEST = 0.015  # seconds that a sound keeps


def warping_voice(timeline: Timeline) -> Voice | None:
    """The voice to warp, if the language asks for that and it can say the text with no download."""
    is_own = not any(needs_chart_voice(word, timeline.accent) for word in timeline.words)
    return aligning_voice(timeline.accent) if is_own and len(timeline.phones) > 1 else None


def warp_voice_onto(
    audio: Audio, planned: Timeline, aligned: Timeline, voice: Voice, progress: Progress
) -> Timeline:
    times = _in_planned_rhythm(planned, aligned)
    spoken = speak(aligned.with_times(times, aligned.duration), voice, progress)
    own, recorded = _cepstra(spoken), _cepstra(audio)
    count = min(own.shape[1], recorded.shape[1])
    places = []
    for start in range(0, count, PIECE):
        first = max(start - OVERLAP, 0)
        part = slice(first, min(start + PIECE + OVERLAP, count))
        places.append(_places(own[:, part], recorded[:, part])[start - first :][:PIECE] + first)
    warped = np.maximum.accumulate(np.concatenate(places)) / FRAME_RATE
    edges = np.unique(times)
    moved = np.interp(edges, np.arange(count) / FRAME_RATE, warped)
    room = np.r_[0, np.cumsum(np.minimum(np.diff(edges), SHORTEST))]
    moved = np.minimum(np.maximum.accumulate(moved - room), aligned.duration - room[-1]) + room
    return aligned.with_times(np.interp(times, edges, moved).tolist(), aligned.duration)


def _in_planned_rhythm(planned: Timeline, aligned: Timeline) -> list[tuple[float, float]]:
    """Each stretch of speech keeps its start and its end, and its sounds their planned shares."""
    found = np.array([(phone.start, phone.end) for phone in aligned.phones])
    lengths = np.array([phone.end - phone.start for phone in planned.phones])
    pauses = np.flatnonzero(found[1:, 0] - found[:-1, 1] > 1e-6) + 1
    times: list[tuple[float, float]] = []
    for spans, shares in zip(np.split(found, pauses), np.split(lengths, pauses), strict=True):
        edges = np.r_[0, np.cumsum(shares)]
        times += pairwise(np.interp(edges, edges[[0, -1]], (spans[0, 0], spans[-1, 1])).tolist())
    return times


def _places(own: Floats, recorded: Floats) -> Floats:
    """For each of the voice's frames, the frame of the recording that it is warped to."""
    import librosa

    _, path = librosa.sequence.dtw(own, recorded)
    return np.bincount(path[:, 0], path[:, 1]) / np.bincount(path[:, 0])


def _cepstra(audio: Audio) -> Floats:
    """Mel cepstra and their slopes, scaled so that two speakers can be compared."""
    import librosa

    samples = resample(audio, RATE).samples
    power = librosa.feature.melspectrogram(
        y=samples, sr=RATE, n_fft=400, hop_length=STEP, n_mels=40
    )
    cepstra = librosa.feature.mfcc(S=librosa.power_to_db(power, top_db=60), n_mfcc=13)
    cepstra = (cepstra - cepstra.mean(1, keepdims=True)) / (cepstra.std(1, keepdims=True) + 1e-6)
    cepstra[0] *= 2  # loudness counts for more
    return np.vstack([cepstra, 3 * np.gradient(cepstra[:6], axis=1)])
