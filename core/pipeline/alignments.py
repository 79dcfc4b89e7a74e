"""Align a lesson's recordings, and keep the latest results for every thread to use."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, replace

from core.animation.edits import Edits
from core.animation.pitch import PitchCurve
from core.animation.timeline import Timeline
from core.languages.accent import AccentCode
from core.languages.reading import using_dictionary
from core.lesson.media import Media, on_disk
from core.media.audio import Audio
from core.pipeline.recordings import measure_pitch, time_recording
from core.runtime.progress import Progress

CACHE_SIZE = 8


@dataclass(frozen=True)
class AlignmentRequest:
    """All that an alignment depends on."""

    recording: Media
    text: str
    accent: AccentCode
    edits: Edits
    dictionary: tuple[tuple[str, str], ...]  # words and their IPA
    has_voice: bool  # that of `aligning_voice`, which may be downloaded later


@dataclass(frozen=True)
class AlignedRecording:
    timeline: Timeline
    audio: Audio | None
    pitch: PitchCurve | None  # measured in the audio
    warnings: tuple[str, ...]


_cache: OrderedDict[AlignmentRequest, AlignedRecording] = OrderedDict()
_cache_lock = threading.Lock()


def cached_alignment(request: AlignmentRequest) -> AlignedRecording | None:
    with _cache_lock:
        if request in _cache:
            _cache.move_to_end(request)
        return _cache.get(request)


def align_recording(request: AlignmentRequest, progress: Progress) -> AlignedRecording:
    """Every caller gets the warnings, even when the result is cached."""
    aligned = cached_alignment(request) or _align(request, progress)
    with _cache_lock:
        _cache[request] = aligned
        if len(_cache) > CACHE_SIZE:
            _cache.popitem(last=False)
    for warning in aligned.warnings:
        progress.warn(warning)
    return aligned


def _align(request: AlignmentRequest, progress: Progress) -> AlignedRecording:
    found: list[str] = []
    name, progress = request.recording.name, replace(progress, warn=found.append)
    with on_disk(request.recording) as path, using_dictionary(dict(request.dictionary)):
        timeline, audio = time_recording(
            path, request.text, request.accent, request.edits, progress
        )
    named = (warning.replace(str(path), name) for warning in found)
    warnings = tuple(w if name in w else f"{name}: {w}" for w in named)
    pitch = measure_pitch(audio, timeline) if audio else None
    return AlignedRecording(timeline, audio, pitch, warnings)
