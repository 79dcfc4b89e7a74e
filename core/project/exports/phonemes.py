"""Every phoneme of the accent as a clip, from rest to rest, in the lesson's style."""

from dataclasses import replace
from pathlib import Path

from core.media.film import Scene
from core.phonetics.inventory import inventory
from core.project.exports.batch import Batch
from core.project.exports.films import write_files
from core.project.exports.names import Namer, numbered
from core.project.exports.options import LENGTH_RANGE, ExportOptions, suited
from core.project.lesson import Item, Lesson, Utterance
from core.project.speaking import perform, timeline_of
from core.project.staging import stage_for
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

NAMES = "{number} {ipa} {example}"
FIELDS = ("number", "ipa", "arpabet", "example", "accent")
USUAL = ExportOptions()


def export_phonemes(
    lesson: Lesson, folder: Path, options: ExportOptions = USUAL, progress: Progress = QUIET
) -> tuple[str, ...]:
    """Returns what was left out, if anything."""
    low, high = LENGTH_RANGE
    if not low <= options.length <= high:
        raise InputError(f"A length of {options.length:g} s is out of range; use {low} to {high}.")
    accent, namer = lesson.speech.accent, Namer(options.names or NAMES, FIELDS)
    sounds = inventory(accent)
    names = []
    for number, sound in enumerate(sounds, 1):
        arpabet = {"ə": "AH0", "ɚ": "ER0"}.get(sound.symbol, sound.arpabet or sound.symbol)
        values = numbered(number, len(sounds)), sound.symbol, arpabet, sound.example, accent
        names.append(namer.name(dict(zip(FIELDS, values, strict=True))))
    items = tuple(Item(Utterance(f"/{s.symbol}/"), note=f"as in “{s.example}”") for s in sounds)
    lesson = suited(replace(lesson, items=items), options.each, options.size)
    batch = Batch(lesson, folder, progress, sound=options.each in ("mp4", "webm"))

    def scene(item: Item) -> Scene:
        speed = timeline_of(lesson, item.said).duration / options.length
        performance = perform(batch.lesson, item.said, speed, batch.sound, batch.progress)
        note = item.note if lesson.appearance.captions else ""
        return replace(performance.on(stage_for(lesson), note), duration=options.length)

    write_files(batch, scene, names, options.each, folder)
    return tuple(batch.left_out)
