"""The choices of an export that are not the lesson's own."""

from dataclasses import dataclass, replace
from typing import Literal

from core.media.picture import Size, fit_size
from core.pipeline.export import SIZES
from core.project.lesson import Lesson

Each = Literal["mp4", "gif", "webm", "png"]
LENGTH_RANGE = (0.3, 10.0)


@dataclass(frozen=True)
class ExportOptions:
    each: Each = "mp4"  # what a folder holds for each item; "png" is a folder of frames
    names: str = ""  # the pattern of a folder's file names
    subtitles: Literal["", "srt", "vtt"] = ""  # beside one film
    length: float = 1.5  # seconds of each phoneme's clip


def suited(lesson: Lesson, form: str) -> Lesson:
    """Editors get a transparent ground unless one was chosen, and a GIF a size that is shared."""
    appearance = lesson.appearance
    if form in ("webm", "png") and appearance.ground is None:
        appearance = replace(appearance, ground="transparent")
    if form == "gif":
        appearance = replace(appearance, size=at_most(appearance.size, max(SIZES[".gif"])))
    return replace(lesson, appearance=appearance)


def at_most(size: Size, side: int) -> Size:
    return size if max(size) <= side else fit_size(size, (side, side))
