"""The work on one item of an export, whose result is a folder that can be cached."""

import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from core.lesson.dictionary import with_own_dictionary
from core.lesson.lesson import Item, Lesson
from core.pipeline.clip_sets import is_in_use
from core.pipeline.styles import current_style
from core.pipeline.utterances import alignment_request
from core.runtime.files import atomic_write
from core.runtime.fingerprint import Fingerprints
from core.runtime.progress import Fallback, Progress
from core.runtime.result_cache import ResultCache

Value = TypeVar("Value")
RECORD_NAME = "result.msgpack"


@dataclass(frozen=True)
class ItemJob:
    lesson: Lesson  # with this item alone
    folder: Path  # for the files of the result
    progress: Progress
    missing_voices: dict[str, str]  # why each cannot be had; an export tries it only once

    @property
    def item(self) -> Item:
        return self.lesson.items[0]


# Times and voices an item, and returns a function that draws it on any thread and gives a plain
# value. It is a module's own function, or a `partial` of one, and reads nothing but its arguments.
Recipe = Callable[[ItemJob], Callable[[], Value]]


@dataclass(frozen=True)
class ItemRecord(Generic[Value]):
    """It is written last, so a folder that has one is complete."""

    value: Value
    warnings: tuple[str, ...]
    is_final: bool  # nothing in it stands in for what could not be had


@dataclass
class ItemMaker:
    """Makes the folders of a recipe's results, or takes them from the cache."""

    recipe: Recipe[object]
    cache: ResultCache
    missing_voices: dict[str, str] = field(default_factory=dict)

    def key(self, alone: Lesson, fingerprints: Fingerprints) -> str:
        """The recipe is given nothing that is not in this."""
        recorded = (said for said in alone.items[0].utterances if said.recording)
        alignments = [alignment_request(alone, said) for said in recorded]
        return self.cache.key((self.recipe, alone, alignments), fingerprints)

    def prepare(self, alone: Lesson, folder: Path, progress: Progress) -> Callable[[], None]:
        """Returns the rest of the work. Warnings go into the record."""
        warnings: list[str] = []
        job = ItemJob(alone, folder, replace(progress, warn=warnings.append), self.missing_voices)
        with self.cache.in_use():
            draw = self.recipe(job)

        def finish() -> None:
            value, is_final = draw(), not any(isinstance(each, Fallback) for each in warnings)
            record = ItemRecord(value, tuple(dict.fromkeys(map(str, warnings))), is_final)
            with atomic_write(folder / RECORD_NAME) as draft:
                draft.write_bytes(msgspec.msgpack.encode(record, enc_hook=lambda it: it.item()))

        return finish

    def restore(self, key: str, folder: Path) -> bool:
        """Fill the folder from the cache, or leave it empty."""

        def unpack(path: Path) -> bool:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder)
            return True

        is_restored = bool(self.cache.read(key, unpack))
        if not is_restored:
            empty_folder(folder)
        return is_restored

    def keep(self, key: str, folder: Path) -> None:
        paths = list(folder.rglob("*"))

        def pack(draft: Path) -> None:
            with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
                for path in paths:
                    archive.write(path, path.relative_to(folder))

        if read_record(folder, msgspec.Raw).is_final:
            self.cache.write(key, sum(path.stat().st_size for path in paths), pack)


def read_record(folder: Path, kind: type[Value]) -> ItemRecord[Value]:
    encoded = (folder / RECORD_NAME).read_bytes()
    return msgspec.msgpack.decode(encoded, type=ItemRecord[kind])  # type: ignore[valid-type]


def empty_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)


def with_item_alone(lesson: Lesson, item: Item) -> Lesson:
    """The lesson without what this item does not use, so that an edit there keeps its key."""
    clips = tuple(clip for clip in lesson.clips if is_in_use(clip) or clip.id == item.clip)
    alone = replace(
        lesson,
        title="",
        items=(replace(item, id=""),),
        styles=(current_style(lesson),),
        clips=clips,
        id="",
    )
    return with_own_dictionary(alone)
