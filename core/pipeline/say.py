"""From text, or a recording of it, to a performance."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.animation.cascade import cascade
from core.animation.clip_set import BUILT_IN, ClipSet
from core.animation.durations import Timing
from core.animation.edits import Edits
from core.animation.timeline import Timeline
from core.animation.timing import DEFAULT_TIMING, plan_timeline
from core.media.audio import Audio, read_audio
from core.media.limits import check_seconds
from core.phonetics.words import Accent
from core.pipeline.performance import Performance, at_speed, performance_of
from core.runtime.progress import QUIET, Progress

SILENT = "none"


@dataclass(frozen=True)
class Delivery:
    """How a text is said."""

    accent: Accent = "us"
    voice: str | None = None  # the accent's default; or a name, or `SILENT`
    speed: float = 1.0
    fps: float = 30  # every closure lasts long enough to be on a frame
    timing: Timing = DEFAULT_TIMING
    clips: ClipSet = BUILT_IN


USUAL = Delivery()


def perform(
    text: str,
    delivery: Delivery = USUAL,
    *,
    edits: Edits = (),
    recording: Path | None = None,
    progress: Progress = QUIET,
) -> Performance:
    timeline, audio = time_text(text, delivery, edits=edits, recording=recording, progress=progress)
    return perform_timeline(timeline, audio, delivery, progress)


def perform_timeline(
    timeline: Timeline, audio: Audio | None, delivery: Delivery = USUAL, progress: Progress = QUIET
) -> Performance:
    """A recording's sound takes the place of the voice."""
    silent = animate(timeline, delivery)
    return replace(silent, audio=audio) if audio else add_voice(silent, delivery, progress)


def time_text(
    text: str,
    delivery: Delivery = USUAL,
    *,
    edits: Edits = (),
    recording: Path | None = None,
    progress: Progress = QUIET,
) -> tuple[Timeline, Audio | None]:
    """The timeline, by rule or from a recording or TextGrid, and the recording's sound.

    With a recording and no text, its sounds are recognised.
    """
    accent, speed, audio = delivery.accent, delivery.speed, None
    if recording is None:
        timeline = plan_timeline(text, accent, speed=speed, timing=delivery.timing, edits=edits)
    else:
        planned = plan_timeline(text, accent, edits=edits) if text.strip() else None
        if recording.suffix.lower() == ".textgrid":
            timeline = _marked(recording, planned, accent, progress).at_speed(speed)
        else:
            audio = read_audio(recording)
            timeline = _heard(audio, planned, accent, progress).at_speed(speed)
    check_seconds(timeline.duration, "The speech at this speed")
    return timeline, audio and at_speed(audio, speed)


def _heard(audio: Audio, planned: Timeline | None, accent: Accent, progress: Progress) -> Timeline:
    from core.speech.alignment import align
    from core.speech.recognition import recognise

    return align(audio, planned, progress) if planned else recognise(audio, accent, progress)


def _marked(path: Path, planned: Timeline | None, accent: Accent, progress: Progress) -> Timeline:
    from core.speech.textgrid import read_textgrid

    def letters(timeline: Timeline) -> list[str]:
        return [c for word in timeline.words for c in word.text.casefold() if c.isalpha()]

    marked = read_textgrid(path, accent, progress)
    if planned and letters(planned) != letters(marked):
        progress.warn(f"{path} has other words than the text, and its own are shown.")
    return marked


def animate(timeline: Timeline, delivery: Delivery = USUAL) -> Performance:
    """The movement alone, which is quick."""
    return performance_of(timeline, cascade(timeline, delivery.fps, delivery.clips))


def add_voice(
    performance: Performance, delivery: Delivery = USUAL, progress: Progress = QUIET
) -> Performance:
    """If the voice cannot be fetched, the performance stays silent and a warning says why."""
    if delivery.voice == SILENT:
        return performance
    from core.runtime.downloads import Offline
    from core.speech.synthesis import speak
    from core.speech.voices import choose_voice

    voice = choose_voice(delivery.voice, performance.timeline.accent)
    try:
        return replace(performance, audio=speak(performance.timeline, voice, progress))
    except Offline as error:
        progress.warn(f"{error} The result is silent.")
        return performance
