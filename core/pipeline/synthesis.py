"""Give a timeline the lesson's synthetic voice."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from core.animation.timeline import Timeline
from core.lesson.lesson import SILENT, Lesson, SpeechSettings
from core.media.audio import Audio
from core.runtime.errors import InputError
from core.runtime.files import CannotWrite
from core.runtime.progress import QUIET, Progress

Made = TypeVar("Made")


class NoVoice(InputError):
    """The lesson's voice cannot be had. `cause` is the sentence for the window."""

    def __init__(self, cause: Exception) -> None:
        self.cause = str(cause)
        super().__init__(f"{self.cause.rstrip('.')}; for no voice, use --voice none.")


def synthesise(
    speech: SpeechSettings, timeline: Timeline, progress: Progress = QUIET
) -> Audio | None:
    """Returns None for a silent lesson. Raises `NoVoice`, so that no film is silent by accident."""
    if speech.voice == SILENT:
        return None
    from core.runtime.downloads import Offline
    from core.speech.synthesis import speak
    from core.speech.voices import choose_voice

    # An utterance in another accent than the lesson's takes that accent's default voice.
    name = speech.voice if timeline.accent == speech.accent else None
    try:
        voice = choose_voice(name, timeline.accent)
    except InputError as error:
        raise NoVoice(error) from error
    try:
        return speak(timeline, voice, progress)
    except (Offline, CannotWrite) as error:
        raise NoVoice(error) from error


def without_voice(lesson: Lesson) -> Lesson:
    return replace(lesson, speech=replace(lesson.speech, voice=SILENT))


def preview_of(lesson: Lesson, make: Callable[[Lesson], Made], progress: Progress) -> Made:
    """`make(lesson)` or, if the voice cannot be had, the same without it and with a warning."""
    try:
        return make(lesson)
    except NoVoice as error:
        progress.warn(f"{error.cause} Until then the preview is silent.")
        return make(without_voice(lesson))
