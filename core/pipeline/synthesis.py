"""Give a timeline the lesson's synthetic voice."""

from core.animation.timeline import Timeline
from core.lesson.lesson import SILENT, SpeechSettings
from core.media.audio import Audio
from core.runtime.progress import QUIET, Progress


def synthesise(
    speech: SpeechSettings, timeline: Timeline, progress: Progress = QUIET
) -> Audio | None:
    """Returns None for a silent lesson. A failed download of the voice warns and returns None."""
    if speech.voice == SILENT:
        return None
    from core.runtime.downloads import Offline
    from core.speech.synthesis import speak
    from core.speech.voices import choose_voice

    # An utterance in another accent than the lesson's takes that accent's default voice.
    name = speech.voice if timeline.accent == speech.accent else None
    try:
        return speak(timeline, choose_voice(name, timeline.accent), progress)
    except Offline as error:
        progress.warn(f"{error} The result is silent.")
        return None
