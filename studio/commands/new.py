"""`tonguetip new PROJECT --from LIST`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.lesson.files import (
    save_lesson,
)
from core.lesson.lesson import Item, Lesson
from core.lesson.media import read_illustration, read_media
from core.lesson.word_list import WordList, read_list, read_pattern
from core.pipeline.appearance import font_warnings, stage_for
from core.pipeline.clip_import import import_clip_set
from core.pipeline.utterances import timeline_of
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.commands import lesson_options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path, help="the .tonguetip file to make")
    add("--from", dest="list", metavar="LIST", type=Path, help="text, CSV, a spreadsheet or Word")
    add("--title", help="default: the list's own, or the project's name")
    add("--pattern", metavar="STEPS", help='default "normal, slow"; also hold, build and pause')
    add("--replace", action="store_true", help="write over a project that is already there")
    lesson_options.add_speech_options(parser)


def run(args: Namespace, progress: Progress) -> None:
    lesson_options.refuse_input_as_output(args, args.project, args.list, args.audio, args.clips)
    if args.project.exists() and not args.replace:
        raise InputError(f"{args.project} is already there; choose another name, or add --replace.")
    lesson = lesson_options.with_settings(Lesson(), args)
    listed = read_list(args.list, args.accent, progress) if args.list else WordList("", ())
    title = args.title or listed.title or args.project.stem
    lesson = replace(lesson, title=title, items=_items(listed, args))
    lesson = lesson_options.with_pictures(lesson, args, progress)
    if args.logo:
        small = read_illustration(args.logo)
        lesson = replace(lesson, appearance=replace(lesson.appearance, logo=small))
    stage_for(lesson)  # refuses now what no export could draw
    if args.clips:
        lesson = replace(lesson, clips=import_clip_set(args.clips, args.accent, progress))
    for item in lesson.items if args.audio else ():
        for said in item.utterances:
            timeline_of(lesson, said, progress)  # warns if the recording is of other words
    for fault in font_warnings(lesson):
        progress.warn(fault)
    save_lesson(lesson, args.project)
    print(f"{args.project}: {len(lesson.items)} item{'s' * (len(lesson.items) != 1)}")


def _items(listed: WordList, args: Namespace) -> tuple[Item, ...]:
    """The list's items, with the options' note and pattern where the list gives none."""
    pattern = read_pattern(args.pattern) if args.pattern else Item.pattern
    items = [
        replace(
            item,
            note=item.note or args.note,
            pattern=pattern if item.pattern is Item.pattern else item.pattern,
        )
        for item in listed.items
    ]
    if args.audio:
        if [item.kind for item in items] != ["speech"]:
            raise InputError(
                f"{args.audio} can be the voice of only one item; give a list of one line, or add "
                "each item's recording in the window."
            )
        items[0] = replace(items[0], said=replace(items[0].said, recording=read_media(args.audio)))
    return tuple(items)
