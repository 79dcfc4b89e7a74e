"""`tonguetip transfer STYLE CLIP -o OUT`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.media.clip import probe_clip
from core.pipeline.export import export
from core.pipeline.transfer import perform_clip
from core.render.look import Look
from core.runtime.progress import Progress
from studio.commands import filming, options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("style", metavar="STYLE", help="a built-in style or a picture")
    parser.add_argument("clip", metavar="CLIP", type=Path, help="a video, GIF or folder of frames")
    filming.add_film_output(parser)
    filming.add_film_options(parser)
    options.add_speed(parser)


def run(args: Namespace, progress: Progress) -> None:
    filming.check_files(args, args.out, args.clip)
    probe_clip(args.clip)  # a clip that cannot be read is refused before the slow work
    stage = filming.stage_from(args, Look(captions=False), progress)
    performance = perform_clip(args.clip, progress.within(0, 0.6), args.device)
    export(
        performance.at_speed(args.speed),
        stage,
        args.out,
        args.fps,
        progress.within(0.6, 1),
        args.note,
    )
