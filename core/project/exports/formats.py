"""Export a lesson in the format that the name's ending asks for."""

import os
from importlib import import_module
from pathlib import Path

from core.project.exports.batch import Batch
from core.project.exports.options import ExportOptions as ExportOptions
from core.project.exports.options import suited
from core.project.lesson import Lesson
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

FOLDER = "/"
# Each writer is imported only when it is used, with the library behind it.
_WRITERS = {
    ".pptx": ("Slides", "slides", "write_slides"),
    ".html": ("Page for students", "page", "write_page"),
    ".pdf": ("Handout", "handout", "write_handout"),
    ".mp4": ("Video with chapters", "films", "write_film"),
    ".webm": ("Transparent video", "films", "write_film"),
    ".gif": ("Animated picture", "films", "write_film"),
    ".png": ("Sheet of key poses", "key_poses", "write_strips"),
    ".srt": ("SubRip subtitles", "films", "write_only_subtitles"),
    ".vtt": ("WebVTT subtitles", "films", "write_only_subtitles"),
    FOLDER: ("A file for each item", "films", "write_items"),
}
FORMATS = {ending: label for ending, (label, _, _) in _WRITERS.items()}
WITH_SOUND = ("pptx", "html", "mp4", "webm")
USUAL = ExportOptions()


def ending_of(out: str | Path) -> str:
    """One of `FORMATS`. Only a string can end in the / that asks for a new folder."""
    ending = Path(out).suffix.lower()
    ending = ".html" if ending == ".htm" else ending
    if str(out).endswith(("/", os.sep)) or (str(out) and Path(out).is_dir()):
        return FOLDER
    if ending not in FORMATS:
        raise InputError(
            f'Cannot tell what to make from the name "{out}"; end it in '
            f"{', '.join(list(FORMATS)[:-1])}, or in / for a folder."
        )
    return ending


def export_lesson(
    lesson: Lesson, out: str | Path, options: ExportOptions = USUAL, progress: Progress = QUIET
) -> tuple[str, ...]:
    """Returns a sentence for each item that was left out; `progress` has been warned of them."""
    ending = ending_of(out)
    form = options.each if ending == FOLDER else ending[1:]
    lesson = lesson if ending == ".png" else suited(lesson, form, options.size)
    batch = Batch(lesson, Path(out), progress, sound=form in WITH_SOUND)
    _, module, writer = _WRITERS[ending]
    getattr(import_module(f"{__package__}.{module}"), writer)(batch, Path(out), options)
    return tuple(batch.left_out)
