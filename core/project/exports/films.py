"""A lesson as one film with chapters and subtitles, or as a folder with a file for each item."""

from collections.abc import Callable, Iterator
from pathlib import Path

from core.media.film import Scene
from core.media.folder import write_folder
from core.pipeline.export import write_scenes
from core.project.exports.batch import Batch, Place
from core.project.exports.names import Namer, numbered
from core.project.exports.options import Each, ExportOptions
from core.project.exports.subtitles import Line, write_subtitles
from core.project.lesson import Item
from core.project.scenes import item_take
from core.project.speaking import transcription
from core.project.takes import shown_length

NAMES = "{number} {text}"
FIELDS = ("number", "text")


def write_film(batch: Batch, out: Path, options: ExportOptions) -> None:
    lines: list[Line] = []
    fps = batch.lesson.appearance.fps
    write_scenes(_scenes(batch, lines), out, fps=fps, sound=batch.heard, progress=batch.progress)
    if options.subtitles:
        write_subtitles(lines, out.with_suffix(f".{options.subtitles}"))


def write_only_subtitles(batch: Batch, out: Path, options: ExportOptions) -> None:
    """They fit the film of the same lesson."""
    lines: list[Line] = []
    for _ in _scenes(batch, lines):
        pass
    write_subtitles(lines, out)


def write_items(batch: Batch, out: Path, options: ExportOptions) -> None:
    namer, items = Namer(options.names or NAMES, FIELDS), batch.lesson.items
    names = [
        namer.name({"number": numbered(number, len(items)), "text": item.label})
        for number, item in enumerate(items, 1)
    ]
    write_files(batch, lambda item: _scene(batch, item), names, options.each, out)


def write_files(
    batch: Batch, scene_of: Callable[[Item], Scene], names: list[str], each: Each, out: Path
) -> None:
    with write_folder(out) as draft:

        def write(place: Place, scene: Scene) -> Path:
            name = names[place.number - 1]
            # A folder of frames must not be named like a film.
            return batch.write(
                scene, draft / (name.replace(".", "_") if each == "png" else f"{name}.{each}")
            )

        list(batch.each_written(scene_of, write))


def _scene(batch: Batch, item: Item) -> Scene:
    return item_take(batch.lesson, item, sound=batch.sound, progress=batch.progress).scene


def _scenes(batch: Batch, lines: list[Line]) -> Iterator[Scene]:
    """Each scene's subtitle is added to `lines` as it passes."""
    for place, scene in batch.each(lambda item: _scene(batch, item)):
        item, start = place.item, lines[-1].end if lines else 0.0
        text = f"{item.label} {transcription(batch.lesson, item)}".strip()
        end = start + shown_length(scene, batch.lesson.appearance.fps)
        lines.append(Line(start, end, f"{text}\n{item.note}"))
        yield scene
