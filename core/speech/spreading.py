"""Time a transcription that no acoustic model knows, from where its recording has sound."""

import numpy as np

from core.animation.durations import release_time
from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.runtime.errors import InputError
from core.runtime.progress import Progress

_FRAME = 0.005  # seconds
_AUDIBLE = 0.08  # the share of the way from the background's level to the loudest
_SILENT = 1e-3  # RMS
_SHORTEST = 0.04  # seconds


def spread_over_sound(audio: Audio, timeline: Timeline, progress: Progress) -> Timeline:
    """The timeline, stretched evenly to start and end with the recording's sound."""
    step = round(_FRAME * audio.rate)
    frames = audio.samples[: len(audio.samples) // step * step].reshape(-1, step)
    levels = frames.std(axis=1) if len(frames) else np.zeros(1)
    if levels.max() < _SILENT:
        raise InputError("The recording is silent; check the microphone and record it again.")
    background = np.percentile(levels, 5)
    heard = np.flatnonzero(levels >= background + _AUDIBLE * (levels.max() - background))
    start, end = heard[0] * step / audio.rate, (heard[-1] + 1) * step / audio.rate
    end = min(max(end, start + _SHORTEST), audio.duration)
    planned = timeline.at_speed(1)
    first, last = planned.phones[0], planned.phones[-1]
    # A voiceless stop is first heard at its release, so its closure comes before the sound.
    onset = release_time(first) if first.sound.is_stop and not first.sound.voiced else first.start
    onset = first.start if onset >= last.end else onset
    closure = min((onset - first.start) * (end - start) / (last.end - onset), 1.0, start)
    before = ([first.start], [start - closure]) if closure else ([], [])
    edges = np.interp(
        [(phone.start, phone.end) for phone in planned.phones],
        [*before[0], onset if closure else first.start, last.end],
        [*before[1], start, end],
    )
    if len(planned.phones) > 1:
        progress.warn(
            "The sounds are spread evenly over the recording; drag their edges to match it, "
            "or give the times in a TextGrid."
        )
    return planned.with_times(edges.tolist(), audio.duration)
