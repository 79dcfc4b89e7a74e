"""Export the one-item lesson that `say` or `transfer` has built."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.export.endings import FILM_ENDINGS, FOLDER, ending_of
from core.export.formats import (
    FORMATS,
    FRAMES,
    LAYERS,
    POSE_SIZE,
    STRIP,
    VECTOR_PDF,
    ExportFormat,
    export_lesson,
)
from core.export.options import ExportOptions
from core.export.outputs import NO_LESSON, Outputs, names_in, refuse_replacing
from core.export.record import ExportRecord
from core.lesson.lesson import Lesson
from core.media.folder import FOLDER_GLOBS
from core.render.options import DEFAULT_GROUND, SHAPES
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.commands import options

_STILLS = (".png", ".svg", ".pdf")
_FORMATS: dict[str, ExportFormat] = {
    **{ending: FORMATS[ending] for ending in FILM_ENDINGS},
    ".png": STRIP,
    ".svg": FORMATS[".svg"],
    ".pdf": VECTOR_PDF,
    FOLDER: FRAMES,
}
# Used when there is no --size. A strip's size is that of each pose in it.
_SIZES = {".gif": (960, 540), **dict.fromkeys(_STILLS, POSE_SIZE)}


def add_output(parser: ArgumentParser) -> None:
    options.add_output(
        parser,
        "a .mp4, .gif, .webm or .mov; key poses as .png, .svg or .pdf; or FOLDER/ for frames",
    )
    add_layers(parser)
    options.add_replace(parser)


def add_layers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--layers", action="store_true", help="in FOLDER/, frames of each part for a compositor"
    )


def output_ending(args: Namespace) -> str:
    """Refuses an output that is none of these commands' formats."""
    return ending_of(args.out, (*FILM_ENDINGS, *_STILLS))


def has_sound(args: Namespace) -> bool:
    return _FORMATS[output_ending(args)].sound


def check_output(args: Namespace) -> None:
    """Refuse, before any slow work, an output that could not be written."""
    if output_ending(args) != FOLDER and args.layers:
        raise InputError("--layers has no use here; leave it out, or give an OUT that ends in /.")
    if output_ending(args) == FOLDER and not args.layers:
        folder = Path(args.out)
        frames = names_in(folder, FOLDER_GLOBS)
        refuse_replacing(folder, frames, ExportRecord(folder, NO_LESSON), args.replace)


def export_item(lesson: Lesson, args: Namespace, outputs: Outputs, progress: Progress) -> None:
    """Export without chapters, on an opaque background unless `--ground transparent` is given."""
    ending, ground = output_ending(args), lesson.appearance.ground or DEFAULT_GROUND
    if args.bare and (args.size or args.view not in (None, "side")):
        progress.warn(
            "--bare keeps the picture's own size and view, so --size and --view are unused."
        )
    if ground.lower() == "transparent" and ending in (".mp4", ".gif"):
        progress.warn(
            f"{args.out} gets a white ground; .mov, .webm, .png and FOLDER/ can be transparent."
        )
    lesson = replace(lesson, appearance=replace(lesson.appearance, ground=ground))
    chosen = ExportOptions(size=args.size or _SIZES.get(ending, SHAPES["wide"]), chapters=False)
    export_lesson(
        lesson, args.out, chosen, progress, LAYERS if args.layers else _FORMATS[ending], outputs
    )
