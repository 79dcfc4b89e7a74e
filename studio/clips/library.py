"""Bring clips into the lesson, track them, and send them out."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from natsort import natsorted

from core.pipeline.split import write_sounds
from core.project.arranging import insert_items, with_clip
from core.project.assets import UserClip
from core.project.clips import detect_clip, import_clip, track_of
from core.project.files import CLIPS_SUFFIX, open_clips, save_clips
from core.project.lesson import Item, Utterance
from core.project.media import on_disk, read_media
from core.runtime.progress import Progress
from studio.bench import Bench
from studio.drops import PICTURES, VIDEOS
from studio.exporting import ExportDialog, run_export
from studio.shell.choosers import choose_file, choose_files, choose_folder, choose_target

_KIND = "Tonguetip clip set"


def _clips_in(path: Path) -> list[Path]:
    """A folder that holds no videos and no folders is one clip, as numbered pictures."""
    inside = natsorted(path.glob("[!.]*")) if path.is_dir() else []
    return [
        each for each in inside if each.is_dir() or each.suffix.lower() in (*VIDEOS, ".gif")
    ] or [path]


def _split(clip: UserClip, progress: Progress) -> tuple[UserClip, ...]:
    """Each sound of a long recording as a short clip, not yet tracked."""
    with on_disk(clip.media) as path:
        write_sounds(path, track_of(clip), folder := path.with_name("sounds"), progress)
        pieces = enumerate(natsorted(folder.glob("*.mp4")), 1)
        return tuple(
            UserClip(f"{clip.name} {n}", read_media(each), clip.crop) for n, each in pieces
        )


def _item_of(clip: UserClip) -> Item:
    return Item(Utterance(clip.name), "clip", clip=clip.id, pattern=("normal",))


class Library:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._document = bench, bench.document
        window = bench.window
        kinds = {"Clips": [*VIDEOS, *PICTURES]}
        bench.actions.on(
            {
                "load_clips": lambda: self.load(choose_files(window, "Load clips", kinds)),
                "load_folder": lambda: self._load_one(
                    choose_folder(window, "Load a folder of clips")
                ),
                "import_clips": lambda: self._load_one(
                    choose_file(window, "Import clips", {_KIND: [CLIPS_SUFFIX]})
                ),
                "export_clips": self._export_set,
                "detect_clip": lambda: self._track(self._clip),
                "split_clip": lambda: bench.imports.queue(
                    partial(_split, self._clip), partial(self._add, object())
                ),
                "clip_to_lesson": self._add_to_lesson,
                "export_clip": self._export,
                "remove_clip": self._remove,
            }
        )

    @property
    def _clip(self) -> UserClip:
        assert self._document.clip
        return self._document.clip

    def load(self, paths: list[Path]) -> None:
        """A clip that cannot be read is reported, and the rest are loaded."""
        accent, warn = self._document.lesson.speech.accent, self._bench.notice.warn

        def read(path: Path, progress: Progress) -> tuple[UserClip, ...]:
            if path.suffix.lower() == CLIPS_SUFFIX:
                return open_clips(path, progress)
            return (import_clip(path, accent, progress),)

        for path in (each for given in paths for each in _clips_in(given)):
            self._bench.imports.queue(partial(read, path), partial(self._add, tuple(paths)), warn)

    def _load_one(self, path: Path | None) -> None:
        self.load([path] if path else [])

    def _add(self, batch: Hashable, clips: tuple[UserClip, ...]) -> None:
        for clip in clips:
            self._document.edit(
                "Load Clips", with_clip(self._document.lesson, clip), batch, clip=clip.id
            )
            if clip.detected is None:
                self._track(clip, batch)

    def _track(self, clip: UserClip, batch: Hashable = None) -> None:
        def keep(found: UserClip) -> None:
            # Edits made meanwhile stay; only what was detected is taken.
            lesson = self._document.lesson
            for now in (each for each in lesson.clips if each.id == clip.id):
                self._document.edit(
                    "Track Clip", with_clip(lesson, replace(now, detected=found.detected)), batch
                )

        self._bench.imports.queue(partial(detect_clip, clip), keep, self._bench.notice.warn)

    def _add_to_lesson(self) -> None:
        item = _item_of(self._clip)
        self._document.edit(
            "Add to Lesson", insert_items(self._document.lesson, [item]), item=item.id
        )
        show = partial(self._document.go, workspace="lesson")
        self._bench.notice.news(
            f"{self._clip.name} is now the last item of the lesson.", "Show", show
        )

    def _export(self) -> None:
        item = _item_of(self._clip)
        ExportDialog(
            self._bench, replace(self._document.lesson, items=(item,)), {item.id}, self._clip.name
        )

    def _export_set(self) -> None:
        clips = self._document.lesson.clips
        if path := choose_target(
            self._bench.window, "Export the clips", _KIND, CLIPS_SUFFIX, self._document.name
        ):
            run_export(self._bench, path, lambda _: save_clips(clips, path))

    def _remove(self) -> None:
        lesson, gone = self._document.lesson, self._clip.id
        clips = tuple(clip for clip in lesson.clips if clip.id != gone)
        items = tuple(item for item in lesson.items if item.clip != gone)
        self._document.edit("Remove Clip", replace(lesson, clips=clips, items=items))
        if len(items) < len(lesson.items):
            self._bench.notice.news(
                "The lesson’s items that showed this clip went with it.",
                "Undo",
                self._document.history.undo,
            )
