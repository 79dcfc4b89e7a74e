"""Take a timeline from a recording or from a TextGrid."""

from pathlib import Path

from core.animation.edits import Edits
from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.languages.accent import AccentCode
from core.media.audio import Audio, read_audio
from core.runtime.progress import QUIET, Progress


def time_recording(
    path: Path, text: str, accent: AccentCode, edits: Edits = (), progress: Progress = QUIET
) -> tuple[Timeline, Audio | None]:
    """The timeline, and the sound unless `path` is a TextGrid.

    The text is aligned to the sound. With no text, the sounds are recognised.
    """
    planned = plan_timeline(text, accent, edits=edits) if text.strip() else None
    if path.suffix.lower() == ".textgrid":
        return _read_labels(path, planned, accent, progress), None
    from core.speech.alignment import align
    from core.speech.recognition import recognise
    from core.speech.spreading import spread_over_sound

    audio = read_audio(path)
    if planned and all(phone.sound.composed for phone in planned.phones):
        return spread_over_sound(audio, planned, progress), audio
    return align(audio, planned, progress) if planned else recognise(audio, accent, progress), audio


def _read_labels(
    path: Path, planned: Timeline | None, accent: AccentCode, progress: Progress
) -> Timeline:
    from core.speech.textgrid import read_textgrid

    def letters(timeline: Timeline) -> list[str]:
        return [c for word in timeline.words for c in word.text.casefold() if c.isalpha()]

    labelled = read_textgrid(path, accent, progress)
    if planned and letters(planned) != letters(labelled):
        progress.warn(f"{path} has other words than the text, and its own are shown.")
    return labelled
