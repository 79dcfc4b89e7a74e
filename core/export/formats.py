"""The export formats, and the one function that exports a lesson in any of them.

To add a format, write a module with its writer and give it a line in `FORMATS`. The window lists
it once it has a row in `studio.exporting.FORMAT_ROWS`. Name it in the help of
`studio.commands.export` too.
"""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

from core.export.batch import ExportBatch
from core.export.endings import FOLDER, ending_of
from core.export.options import DEFAULT_OPTIONS, ExportOptions
from core.export.outputs import Outputs, write_outputs
from core.lesson.lesson import Lesson
from core.media.picture import Size, fit_size
from core.render.options import SHAPES
from core.runtime.progress import QUIET, Progress


@dataclass(frozen=True)
class ExportFormat:
    # "module:function" in this package, called with the batch, the file's draft and the options.
    # It is imported only when it is used, along with the library behind it.
    writer: str
    sound: bool = False
    transparent: bool = False  # unless the lesson has chosen a background colour
    longest_side: int | None = None  # in pixels, unless the lesson has a size of its own
    folder: bool = False  # the writer is given the folder, and asks `batch.outputs` for its draft


FORMATS = {
    ".pptx": ExportFormat("slides:write_slides", sound=True, longest_side=1280),
    ".html": ExportFormat("page:write_page", sound=True, longest_side=960),
    ".htm": ExportFormat("page:write_page", sound=True, longest_side=960),
    ".pdf": ExportFormat("handout:write_handout"),
    ".mp4": ExportFormat("films:write_film", sound=True),
    ".webm": ExportFormat("films:write_film", sound=True, transparent=True),
    ".gif": ExportFormat("films:write_film", longest_side=960),
    ".png": ExportFormat("strips:write_lesson_strips"),
    ".srt": ExportFormat("films:write_only_subtitles"),
    ".vtt": ExportFormat("films:write_only_subtitles"),
}
# These have no ending of their own. `say` and `transfer` use them for a folder and for a PNG.
FRAMES = ExportFormat("films:write_frame_folder", transparent=True, folder=True)
STRIP = ExportFormat("strips:write_item_strip")


def export_lesson(
    lesson: Lesson,
    out: str | Path,
    options: ExportOptions = DEFAULT_OPTIONS,
    progress: Progress = QUIET,
    export_format: ExportFormat | None = None,
    outputs: Outputs | None = None,
) -> tuple[str, ...]:
    """Export in `export_format`, or else in the format that the name of `out` asks for.

    Given `outputs`, the files move into place with those. Returns a sentence for each thing that
    was left out; `progress` has been warned of them.
    """
    if export_format is None:
        ending = ending_of(out, FORMATS)
        export_format = folder_format(options) if ending == FOLDER else FORMATS[ending]
    lesson, path = adapt_lesson(lesson, export_format, options), Path(out)
    with nullcontext(outputs) if outputs else write_outputs(lesson.id, options.replace) as files:
        batch = ExportBatch(lesson, path, options, files, progress, export_format.sound)
        write = resolve_name(f"{__package__}.{export_format.writer}")
        write(batch, path if export_format.folder else files.named_file(path), options)
    return tuple(batch.left_out)


def folder_format(options: ExportOptions) -> ExportFormat:
    """A folder with a file, or a folder of frames, for each item."""
    each = FRAMES if options.each == "png" else FORMATS[f".{options.each}"]
    return replace(each, writer="films:write_items", folder=True)


def adapt_lesson(lesson: Lesson, export_format: ExportFormat, options: ExportOptions) -> Lesson:
    """The lesson with the background and frame size that suit the format."""
    appearance, size = lesson.appearance, options.size
    if export_format.transparent and appearance.ground is None:
        appearance = replace(appearance, ground="transparent")
    if size is None and export_format.longest_side and appearance.size in SHAPES.values():
        size = at_most(appearance.size, export_format.longest_side)
    return replace(lesson, appearance=replace(appearance, size=size or appearance.size))


def at_most(size: Size, side: int) -> Size:
    return size if max(size) <= side else fit_size(size, (side, side))
