"""The choices of an export that are not the lesson's own."""

from dataclasses import dataclass, replace
from typing import Literal

from core.media.picture import Size, fit_size
from core.pipeline.export import SIZES
from core.project.lesson import Lesson
from core.render.look import SHAPES

Each = Literal["mp4", "gif", "webm", "png"]
LONGEST_SIDE = {"gif": max(SIZES[".gif"]), "html": 960, "pptx": 1280}
LENGTH_RANGE = (0.3, 10.0)


@dataclass(frozen=True)
class ExportOptions:
    each: Each = "mp4"  # what a folder holds for each item; "png" is a folder of frames
    names: str = ""  # the pattern of a folder's file names
    subtitles: Literal["", "srt", "vtt"] = ""  # beside one film
    length: float = 1.5  # seconds of each phoneme's clip
    size: Size | None = None  # exactly this, in place of the lesson's


def suited(lesson: Lesson, form: str, size: Size | None) -> Lesson:
    """Editors get a transparent ground unless one was chosen. What is passed round gets smaller
    frames, unless the lesson has a size of its own and not just a shape."""
    appearance = lesson.appearance
    if form in ("webm", "png") and appearance.ground is None:
        appearance = replace(appearance, ground="transparent")
    if size is None and form in LONGEST_SIDE and appearance.size in SHAPES.values():
        size = at_most(appearance.size, LONGEST_SIDE[form])
    return replace(lesson, appearance=replace(appearance, size=size or appearance.size))


def at_most(size: Size, side: int) -> Size:
    return size if max(size) <= side else fit_size(size, (side, side))
