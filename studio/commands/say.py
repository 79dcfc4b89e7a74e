"""`tonguetip say TEXT -o OUT`: export a lesson whose one item is the text."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.export.outputs import write_outputs
from core.export.timeline_file import write_timeline
from core.lesson.lesson import Item, Lesson, Utterance
from core.lesson.media import LinkedMedia
from core.media.limits import check_seconds
from core.pipeline.synthesis import prepare_voice
from core.pipeline.utterances import timeline_of
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.commands import lesson_options, options, single_item

_VS = re.compile(r"\S\s+vs\.?\s+\S", re.IGNORECASE)
_FOR_ONE_TEXT = ("audio", "against", "timeline", "mouth_shapes", "bare", "layers")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", metavar="TEXT", nargs="*", help="words, with /IPA/ or in English {ARPAbet} in them")
    single_item.add_output(parser)
    add("--timeline", metavar="FILE", type=Path, help="also write the times, as .json or .TextGrid")
    add("--mouth-shapes", metavar="FILE", type=Path, help="also write Rhubarb's .tsv or .json")
    lesson_options.add_speech_options(parser)


def run(args: Namespace, progress: Progress) -> None:
    said = Utterance(" ".join(args.text), recording=args.audio and LinkedMedia(args.audio))
    if not said.text.strip() and not said.recording:
        raise InputError('There is nothing to say; give a text, as in: say "think" -o think.mp4')
    _check_outputs(args)
    single_item.check_output(args)
    item = Item(said, note=args.note, pattern=("normal",))
    lesson = lesson_options.with_settings(Lesson(items=(item,)), args)
    if not said.recording and single_item.has_sound(args):
        prepare_voice(lesson.speech)
    if _VS.search(said.text):
        item = _as_comparison(item, lesson, args, progress)
        lesson = replace(lesson, items=(item,))
    # The text is read before any picture, so that a mistake in it is named at once.
    timelines = [timeline_of(lesson, each, progress) for each in item.utterances]
    timeline = timelines[0].at_speed(lesson.speech.speed)
    seconds = sum(each.at_speed(lesson.speech.speed).duration for each in timelines)
    check_seconds(seconds, "The speech at this speed")
    lesson = lesson_options.with_comparisons(lesson, args, progress)
    lesson = lesson_options.with_pictures(lesson, args, progress)
    if args.clips:
        from core.pipeline.clip_import import import_clip_set

        symbols = [phone.symbol for each in timelines for phone in each.phones]
        clips = import_clip_set(args.clips, timeline.accent, progress, needed=symbols)
        lesson = replace(lesson, clips=clips)
    with write_outputs(replace=args.replace) as outputs:
        if args.timeline:
            write_timeline(timeline, outputs.named_file(args.timeline))
        if args.mouth_shapes:
            from core.animation.mouth_shapes import write_mouth_shapes

            draft = outputs.named_file(args.mouth_shapes)
            write_mouth_shapes(timeline, draft, str(args.audio or args.out))
        single_item.export_item(lesson, args, outputs, progress)


def _as_comparison(item: Item, lesson: Lesson, args: Namespace, progress: Progress) -> Item:
    from core.lesson.lists.items import read_comparison

    if option := next((name for name in _FOR_ONE_TEXT if getattr(args, name)), None):
        progress.warn(f"--{option.replace('_', '-')} takes one text, so “vs” is said as a word.")
    elif halves := read_comparison(item.said.text, lesson.speech.accent):
        return replace(item, kind="comparison", said=halves[0], versus=halves[1])
    return item


def _check_outputs(args: Namespace) -> None:
    beside = [path for path in (args.timeline, args.mouth_shapes) if path]
    options.refuse_repeated_outputs(args.out, *beside)
    for out in (args.out, *beside):
        lesson_options.refuse_input_as_output(args, out, args.audio, args.clips)
    for path in beside:
        if path.is_dir():
            raise InputError(f"{path} is a folder; give a file's name, such as times.json.")
    if args.mouth_shapes and args.mouth_shapes.suffix.lower() not in (".tsv", ".json"):
        raise InputError(f"{args.mouth_shapes} cannot hold mouth shapes; end it in .tsv or .json.")
