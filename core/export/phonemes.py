"""Every phoneme of the accent as a clip, from rest to rest, in the lesson's style."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from core.export.batch import ExportBatch
from core.export.file_names import FileNamer, numbered
from core.export.films import write_files
from core.export.formats import folder_format, run_writer
from core.export.options import DEFAULT_OPTIONS, LENGTH_RANGE, ExportOptions
from core.languages.registry import inventory, language_of
from core.lesson.lesson import Item, Lesson, Utterance
from core.pipeline.appearance import stage_for
from core.pipeline.takes import Take
from core.pipeline.utterances import perform, timeline_of
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

NAMES = "{number} {ipa} {example}"
FIELDS = ("number", "ipa", "arpabet", "example", "accent")


def export_phonemes(
    lesson: Lesson,
    folder: Path,
    options: ExportOptions = DEFAULT_OPTIONS,
    progress: Progress = QUIET,
) -> tuple[str, ...]:
    """Returns a sentence for each sound that was left out."""
    low, high = LENGTH_RANGE
    if not low <= options.length <= high:
        raise InputError(f"A length of {options.length:g} s is out of range; use {low} to {high}.")
    accent, namer = lesson.speech.accent, FileNamer(options.names or NAMES, FIELDS)
    sounds = inventory(accent)
    names = []
    for number, sound in enumerate(sounds, 1):
        code = language_of(accent).sound_code(sound.symbol)
        values = numbered(number, len(sounds)), sound.symbol, code, sound.example, accent
        names.append(namer.name(dict(zip(FIELDS, values, strict=True))))
    items = tuple(
        Item(Utterance(f"/{s.symbol}/"), note=s.example and f"as in “{s.example}”") for s in sounds
    )

    def write(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
        write_files(batch, partial(_take, options.length, batch.sound), names, options, "phonemes")

    lesson = replace(lesson, items=items)
    return run_writer(write, lesson, folder, folder_format(options), options, progress)


def _take(length: float, sound: bool, lesson: Lesson, item: Item, progress: Progress) -> Take:
    speed = timeline_of(lesson, item.said).duration / length
    performance = perform(lesson, item.said, speed, sound, progress)
    note = item.note if lesson.appearance.captions else ""
    return Take(replace(performance.scene(stage_for(lesson), note), duration=length))
