"""Give a timeline the lesson's synthetic voice."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from core.animation.timeline import Timeline
from core.languages.voice import Voice
from core.lesson.lesson import SILENT, Lesson, SpeechSettings
from core.media.audio import Audio, load_samples, resample, save_samples, with_length
from core.phonetics.description import describe
from core.phonetics.tones import tone_letters
from core.phonetics.words import Phone
from core.runtime.errors import InputError
from core.runtime.files import CannotWrite
from core.runtime.progress import QUIET, Progress
from core.runtime.result_cache import cache_in_use
from core.speech.voices import choose_voice, needs_chart_voice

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
    foreign = [needs_chart_voice(word, timeline.accent) for word in timeline.words]
    if not any(foreign):
        return _speak(timeline, _voice_of(speech, timeline), progress)
    from core.speech.formant_voice import speak_chart

    _refuse_sounds_without_audio(timeline)
    progress.warn("The chart's sounds have only a rough voice; use a recording for the real sound.")
    if all(foreign):
        return speak_chart(timeline, progress)
    voice = _voice_of(speech, timeline)
    own = _speak(timeline, voice, progress.within(0, 0.9))
    rough = resample(speak_chart(timeline, progress.within(0.9, 1), voice.pitch), own.rate)
    return Audio((own.samples + with_length(rough, len(own.samples)).samples).clip(-1, 1), own.rate)


def prepare_voice(speech: SpeechSettings) -> None:
    """Start to open the lesson's voice. Any fault in it is left for `synthesise` to report."""
    if speech.voice != SILENT:
        from core.speech.preloading import preload_voice

        with suppress(InputError):
            preload_voice(choose_voice(speech.voice, speech.accent))


def sounds_without_audio(timeline: Timeline) -> list[Phone]:
    """The phones that no voice can say here, one for each symbol."""
    from core.speech.acoustics import acoustics_of
    from core.speech.formant_voice import chart_sound

    words = (word for word in timeline.words if needs_chart_voice(word, timeline.accent))
    phones = (phone for word in words for phone in word.phones)
    return list({p.symbol: p for p in phones if not acoustics_of(chart_sound(p))}.values())


def _refuse_sounds_without_audio(timeline: Timeline) -> None:
    if silent := sounds_without_audio(timeline):
        first, count = silent[0], len(silent) - 1
        named = f"[{first.symbol}{tone_letters(first.tone)}], the {describe(first.sound)}"
        others = f", or for {count} other sound{'s' * (count > 1)}" * bool(count)
        cause = f"There is no audio for {named}{others}; record it, or load a recording."
        raise NoVoice(InputError(cause))


def _voice_of(speech: SpeechSettings, timeline: Timeline) -> Voice:
    # An utterance in another accent than the lesson's takes that accent's default voice.
    name = speech.voice if timeline.accent == speech.accent else None
    try:
        return choose_voice(name, timeline.accent)
    except InputError as error:
        raise NoVoice(error) from error


def _speak(timeline: Timeline, voice: Voice, progress: Progress) -> Audio:
    """An export takes the speech from the cache, if another format has needed it before."""
    if not (cache := cache_in_use()):
        return _speak_anew(timeline, voice, progress)
    if audio := cache.read(key := cache.key((timeline, voice)), load_samples):
        return audio
    warnings: list[str] = []
    audio = _speak_anew(timeline, voice, replace(progress, warn=warnings.append))
    for warning in warnings:
        progress.warn(warning)
    if not warnings:  # they would not be given again
        cache.write(key, audio.samples.nbytes, partial(save_samples, audio))
    return audio


def _speak_anew(timeline: Timeline, voice: Voice, progress: Progress) -> Audio:
    from core.runtime.downloads import Offline
    from core.speech.synthesis import speak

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
