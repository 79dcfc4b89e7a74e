"""Give a timeline the lesson's synthetic voice."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from core.animation.timeline import Timeline
from core.lesson.lesson import SILENT, Lesson, SpeechSettings
from core.media.audio import Audio
from core.phonetics.description import describe
from core.phonetics.tones import tone_letters
from core.phonetics.words import Phone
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
    if _needs_chart_voice(timeline):
        return _speak_chart(timeline, progress)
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


def sounds_without_audio(timeline: Timeline) -> list[Phone]:
    """The phones that no voice can say here, one for each symbol."""
    if not _needs_chart_voice(timeline):
        return []
    from core.speech.acoustics import acoustics_of
    from core.speech.formant_voice import chart_sound

    silent = [phone for phone in timeline.phones if not acoustics_of(chart_sound(phone))]
    return list({phone.symbol: phone for phone in silent}.values())


def _is_foreign(phone: Phone) -> bool:
    return phone.sound.composed or bool(phone.tone)


def _needs_chart_voice(timeline: Timeline) -> bool:
    return any(map(_is_foreign, timeline.phones))


def _speak_chart(timeline: Timeline, progress: Progress) -> Audio:
    from core.speech.formant_voice import speak_chart

    if silent := sounds_without_audio(timeline):
        first, count = silent[0], len(silent) - 1
        named = f"[{first.symbol}{tone_letters(first.tone)}], the {describe(first.sound)}"
        others = f", or for {count} other sound{'s' * (count > 1)}" * bool(count)
        cause = f"There is no audio for {named}{others}; record it, or load a recording."
        raise NoVoice(InputError(cause))
    progress.warn("The chart's sounds have only a rough voice; use a recording for the real sound.")
    return speak_chart(timeline, progress)


def without_voice(lesson: Lesson) -> Lesson:
    return replace(lesson, speech=replace(lesson.speech, voice=SILENT))


def preview_of(lesson: Lesson, make: Callable[[Lesson], Made], progress: Progress) -> Made:
    """`make(lesson)` or, if the voice cannot be had, the same without it and with a warning."""
    try:
        return make(lesson)
    except NoVoice as error:
        progress.warn(f"{error.cause} Until then the preview is silent.")
        return make(without_voice(lesson))
