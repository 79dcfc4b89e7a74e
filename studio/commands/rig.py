"""`tonguetip rig`: cut a picture into layers, or draw it afresh as layered vectors."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.runtime.errors import InputError
from core.runtime.files import atomic_write, check_writable
from core.runtime.progress import Progress
from studio.commands.options import add_device, add_output, refuse_overwriting


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("picture", metavar="PICTURE", help="a drawing, or any other style")
    add_output(parser, "the layers to write, ending in .psd, or in .svg with --redraw")
    parser.add_argument(
        "--points", metavar="POINTS.json", type=Path, help="corrected points of the picture"
    )
    parser.add_argument(
        "--redraw", action="store_true", help="draw it afresh in its own shapes and colours"
    )
    add_device(parser)


def run(args: Namespace, progress: Progress) -> None:
    from core.lesson.lesson import Lesson
    from core.pipeline.layered_export import redrawn_style, write_layers
    from core.pipeline.style_check import style_warnings
    from core.pipeline.style_import import import_style
    from core.pipeline.styles import with_cut

    out, ending = Path(args.out), ".svg" if args.redraw else ".psd"
    if out.suffix.lower() != ending:
        raise InputError(
            f"{args.out} does not end in {ending}; the layers of a picture are written as .psd, "
            "and with --redraw as .svg."
        )
    refuse_overwriting(out, args.picture, args.points)
    check_writable(out)
    style = import_style(args.picture, args.points, progress)
    if args.redraw:
        style = redrawn_style(style, progress)
        assert style.picture
        with atomic_write(out) as draft:
            draft.write_bytes(style.picture.data)
    else:
        style = with_cut(style, even_if_soft=True)
        write_layers(style, out, progress)
    for warning in style_warnings(Lesson(style=style.name, styles=(style,))):
        progress.warn(warning)
