"""`tonguetip say TEXT -o OUT`."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from core.animation.clip_set import BUILT_IN
from core.animation.timeline import Timeline
from core.phonetics.notation import NOTATIONS
from core.pipeline.export import export, format_of
from core.pipeline.say import SILENT, Delivery, perform_timeline, time_text
from core.render.look import Look
from core.render.style import DEFAULT_STYLE, built_in_styles
from core.runtime.errors import InputError
from core.runtime.files import replacing
from core.runtime.progress import Progress
from studio.commands import filming, options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", metavar="TEXT", nargs="*", help="English, with /IPA/ or {ARPAbet} anywhere in it")
    filming.add_film_output(parser)
    add("--timeline", metavar="FILE", type=Path, help="also write the times, as .json or .TextGrid")
    add("--mouth-shapes", metavar="FILE", type=Path, help="also write Rhubarb's .tsv or .json")
    add_speech_options(parser)


def add_speech_options(parser: ArgumentParser) -> None:
    """How a text is said and shown, which a new lesson is told in the same way."""
    add = parser.add_argument
    styles = ", ".join(built_in_styles())
    add("--style", metavar="NAME|PICTURE", default=DEFAULT_STYLE, help=f"{styles}, or a picture")
    filming.add_film_options(parser)
    options.add_accent(parser)
    options.add_timing(parser)
    options.add_audio(parser)
    add = parser.add_argument_group("the speech").add_argument
    add("--voice", metavar="NAME|none", help="none is silent and needs no download")
    add("--clips", metavar="FOLDER", type=Path, help="your own clips, named by phoneme")
    add("--r", choices=BUILT_IN.names("ɹ"), help="how r is made (default bunched)")
    add = parser.add_argument_group("the caption").add_argument
    add("--captions", choices=(*NOTATIONS, "none"), default="ipa", help="default ipa")
    add("--no-pitch", action="store_true", help="leave out the line of pitch and stress")


def run(args: Namespace, progress: Progress) -> None:
    text, form = " ".join(args.text), format_of(args.out)
    if not text.strip() and not args.audio:
        raise InputError('There is nothing to say; give a text, as in: say "think" -o think.mp4')
    _check_outputs(args)
    delivery = Delivery(
        accent=args.accent,
        voice=_voice(args, has_sound=form in (".mp4", ".webm")),
        speed=args.speed,
        fps=args.fps,
        timing=options.timing_from(args),
        clips=BUILT_IN.choosing("ɹ", args.r) if args.r else BUILT_IN,
    )
    # The quick steps come first, so that a slip in the text or the style is named at once.
    timeline, audio = time_text(text, delivery, recording=args.audio, progress=progress)
    stage = filming.stage_from(args, _look(args), progress)
    if args.clips:
        from core.pipeline.clip_folder import with_clips_from

        own = with_clips_from(args.clips, delivery.clips, timeline, progress, args.device)
        delivery = replace(delivery, clips=own)
    performance = perform_timeline(timeline, audio, delivery, progress)
    # These take their places only once the film has.
    with ExitStack() as drafts:
        if args.timeline:
            _write_timeline(timeline, drafts.enter_context(replacing(args.timeline)))
        if args.mouth_shapes:
            from core.animation.mouth_shapes import write_mouth_shapes

            draft = drafts.enter_context(replacing(args.mouth_shapes))
            write_mouth_shapes(timeline, draft, str(args.audio or args.out))
        export(performance, stage, args.out, args.fps, progress, args.note)


def _check_outputs(args: Namespace) -> None:
    beside = [path for path in (args.timeline, args.mouth_shapes) if path]
    taken = set()
    for out in (args.out, *beside):
        filming.check_files(args, out, args.audio, args.clips)
        if Path(out).resolve() in taken:
            raise InputError(f"{out} is given for two outputs; give each its own name.")
        taken.add(Path(out).resolve())
    for path in beside:
        if path.is_dir():
            raise InputError(f"{path} is a folder; give a file's name, such as times.json.")
    if args.mouth_shapes and args.mouth_shapes.suffix.lower() not in (".tsv", ".json"):
        raise InputError(f"{args.mouth_shapes} cannot hold mouth shapes; end it in .tsv or .json.")


def _write_timeline(timeline: Timeline, path: Path) -> None:
    if path.suffix.lower() == ".textgrid":
        from core.speech.textgrid import write_textgrid

        write_textgrid(timeline, path)
    else:
        path.write_text(json.dumps(timeline.to_json(), ensure_ascii=False, indent=1), "utf-8")


def _voice(args: Namespace, has_sound: bool) -> str | None:
    """A format with no sound needs no voice, but a wrong name is still pointed out."""
    if args.voice and args.voice.lower() == SILENT:
        return SILENT
    if args.voice:
        from core.speech.voices import choose_voice

        choose_voice(args.voice, args.accent)
    return args.voice if has_sound else SILENT


def _look(args: Namespace) -> Look:
    if args.captions == "none":
        return Look(captions=False)
    return Look(notation=args.captions, pitch=not args.no_pitch)
