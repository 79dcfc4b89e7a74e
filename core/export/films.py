"""A lesson as one video or GIF, as subtitles alone, or as a folder of frames or of items."""

import glob
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import Literal

from core.export.batch import ExportBatch, FinishedItem
from core.export.endings import FOLDER
from core.export.file_names import FileNamer, numbered
from core.export.item_jobs import ItemJob
from core.export.options import ExportOptions, Playing
from core.export.scene_files import write_scenes, write_take
from core.export.subtitles import Subtitle, write_subtitles
from core.languages.marks import without_marks
from core.lesson.lesson import Item, Lesson
from core.media.audio import load_samples, save_samples
from core.media.folder import FOLDER_GLOBS
from core.media.limits import MAX_FRAME_PIXELS, check_pixels
from core.media.scene import Scene
from core.pipeline.appearance import frame_size
from core.pipeline.scenes import item_take
from core.pipeline.silences import without_long_silences
from core.pipeline.takes import Take, shown_length
from core.pipeline.utterances import transcription
from core.runtime.files import draft_with_folder, move_into_place, temporary_path
from core.runtime.progress import Progress

NAMES = "{number} {text}"
FIELDS = ("number", "text")
BRISK_TITLE_SECONDS = 1.2
FILM_STEM, PART_FILM, PART_SOUND = "film", "film.mp4", "sound.npz"

# As a `Recipe` is, it is a module's own function, or a `partial` of one.
TakeMaker = Callable[[Lesson, Item, Progress], Take]


def write_film(batch: ExportBatch, out: Path, options: ExportOptions, ending: str = "") -> None:
    subtitles = options.subtitles and batch.outputs.extra_file(
        batch.out.with_suffix(f".{options.subtitles}")
    )
    if batch.sound and ending != FOLDER:  # a bare picture may be too large for the encoder
        check_pixels(frame_size(batch.lesson), "For a video, the picture", MAX_FRAME_PIXELS)
    lines: list[Subtitle] = []
    if (ending or out.suffix.lower()) == ".mp4" and batch.lesson.items[1:]:
        _join_items(batch, out, lines)
    else:
        _encode_items(batch, out, lines, ending)
    if subtitles:
        write_subtitles(lines, subtitles)


def write_frame_folder(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    write_film(batch, batch.outputs.frames(out), options, FOLDER)


def write_only_subtitles(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    """The subtitles are timed to fit a film of the same lesson."""
    lines: list[Subtitle] = []
    for _ in _scenes(batch, lines):
        pass
    write_subtitles(lines, out)


def write_items(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    namer, items = FileNamer(options.names or NAMES, FIELDS), batch.lesson.items
    names = [
        namer.name({"number": numbered(number, len(items)), "text": without_marks(item.label)})
        for number, item in enumerate(items, 1)
    ]
    write_files(batch, partial(_take, options.plays, batch.sound), names, options, "items")


def write_files(
    batch: ExportBatch,
    take_of: TakeMaker,
    stems: list[str],
    options: ExportOptions,
    contents: Literal["items", "phonemes"],
) -> None:
    """These files take the place of the lesson's earlier ones of the same contents and format."""
    if options.each == "png":
        # Remove dots, or a folder called "a.mp4" would be written as a video.
        names = [stem.replace(".", "_") for stem in stems]
        patterns = [[f"{glob.escape(name)}/{it}" for it in FOLDER_GLOBS] for name in names]
    else:
        names = [f"{stem}.{options.each}" for stem in stems]
        patterns = [[glob.escape(name)] for name in names]
    kind = f"{contents} {options.each}"
    folder = batch.outputs.folder(
        batch.out, [*chain(*patterns)], kind, clears_kind=not options.selection
    )
    film, written = FILM_STEM + f".{options.each}" * (options.each != "png"), set[int]()
    with (
        temporary_path(folder.draft, folder.draft.parent) as parts,
        closing(
            batch.each_finished(partial(_prepare_file, take_of, film), NoneType, parts)
        ) as each,
    ):
        for finished in each:
            move_into_place(finished.folder / film, folder.draft / names[finished.number - 1])
            written.add(finished.number)
    # An item that is left out keeps its earlier clip.
    folder.kept += chain(*(own for n, own in enumerate(patterns, 1) if n not in written))


def _prepare_file(take_of: TakeMaker, name: str, job: ItemJob) -> Callable[[], None]:
    take, fps = take_of(job.lesson, job.item, job.progress), job.lesson.appearance.fps
    return partial(
        write_take, take, job.folder / name, fps, job.progress.renaming(name, "each film")
    )


def _take(plays: Playing, sound: bool, lesson: Lesson, item: Item, progress: Progress) -> Take:
    take = item_take(lesson, item, sound=sound, progress=progress)
    if plays != "brisk":
        return take
    if item.kind == "title":
        return Take(replace(take.scene, duration=min(take.scene.duration, BRISK_TITLE_SECONDS)))
    return Take(without_long_silences(take, lesson.appearance.fps))


def _encode_items(batch: ExportBatch, out: Path, lines: list[Subtitle], ending: str) -> None:
    scenes: Iterable[Scene] = _scenes(batch, lines)
    if not batch.options.chapters:
        scenes = (replace(scene, title="") for scene in scenes)
    sound = batch.may_have_sound
    if len(batch.lesson.items) == 1:
        scenes = list(scenes)
        sound = scenes[0].audio is not None
    fps = batch.lesson.appearance.fps
    write_scenes(scenes, out, ending=ending, fps=fps, sound=sound, progress=batch.progress)


def _scenes(batch: ExportBatch, lines: list[Subtitle]) -> Iterator[Scene]:
    """Yield each item's scene, and append its subtitle to `lines`."""
    plays, progress = batch.options.plays, batch.progress
    for entry, take in batch.each(lambda it: _take(plays, batch.sound, batch.lesson, it, progress)):
        _append(lines, _subtitle(batch.lesson, entry.item, take.scene, progress))
        yield take.scene


def _join_items(batch: ExportBatch, out: Path, lines: list[Subtitle]) -> None:
    """Each item is encoded by itself, so that it can be cached, and its pictures are copied."""
    from core.media.video_writing import VideoPart, join_videos

    def part_of(finished: FinishedItem[Subtitle]) -> VideoPart:
        _append(lines, finished.value)
        sound = finished.folder / PART_SOUND
        audio = load_samples(sound) if sound.exists() else None
        title = finished.item.label * batch.options.chapters
        return VideoPart([finished.folder / PART_FILM], audio, title)

    recipe = partial(_prepare_part, batch.options.plays)
    with (
        draft_with_folder(out) as (draft, folder),
        closing(batch.each_finished(recipe, Subtitle, folder)) as each,
    ):
        join_videos(map(part_of, each), draft, batch.lesson.appearance.fps, batch.may_have_sound)


def _prepare_part(plays: Playing, job: ItemJob) -> Callable[[], Subtitle]:
    """The sound stays apart, since encoded sounds cannot be joined without gaps."""
    take = _take(plays, True, job.lesson, job.item, job.progress)
    subtitle = _subtitle(job.lesson, job.item, take.scene, job.progress)

    def draw() -> Subtitle:
        write_take(take, job.folder / PART_FILM, job.lesson.appearance.fps, job.progress, False)
        if take.scene.audio:
            save_samples(take.scene.audio, job.folder / PART_SOUND)
        return subtitle

    return draw


def _subtitle(lesson: Lesson, item: Item, scene: Scene, progress: Progress) -> Subtitle:
    """It starts at 0."""
    text = f"{item.label} {transcription(lesson, item, progress)}".strip()
    return Subtitle(0.0, shown_length(scene, lesson.appearance.fps), f"{text}\n{item.note}")


def _append(lines: list[Subtitle], line: Subtitle) -> None:
    start = lines[-1].end if lines else 0.0
    lines.append(Subtitle(start, start + line.end, line.text))
