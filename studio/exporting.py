"""Ask what to export and where, then write it while the window stays usable."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from core.project.exports import films, phonemes
from core.project.exports.formats import export_lesson
from core.project.exports.options import LENGTH_RANGE, ExportOptions
from core.project.lesson import Lesson
from core.runtime.progress import Progress
from studio.bench import Bench
from studio.shell.choosers import choose_folder, choose_target
from studio.shell.controls import column, form, label, row
from studio.shell.dialogs import Dialog
from studio.shell.fields import Choice, Line, Number
from studio.shell.rows import Row, RowList
from studio.shell.settings import settings

FOLDER, PHONEMES = "folder", "phonemes"
TARGETS = (
    Row(".mp4", "Video", "One MP4, with a chapter for each item", "film"),
    Row(".pptx", "Slides", "PowerPoint: one item a slide, with its video", "presentation"),
    Row(".html", "Page for students", "One file that works offline and on a phone", "globe"),
    Row(".pdf", "Handout", "Each word’s key poses, with IPA", "file-text"),
    Row(".png", "Key poses", "One picture of the sounds in a row", "gallery-horizontal"),
    Row(".gif", "GIF", "Silent, and plays anywhere", "image"),
    Row(".webm", "WebM", "Keeps a transparent page, for video editors", "layers"),
    Row(FOLDER, "A file for each item", "Numbered videos, GIFs or PNG frames", "folder"),
    Row(PHONEMES, "Every sound of the accent", "A clip of each, from rest to rest", "audio-lines"),
)
_EACH = {"mp4": "MP4", "gif": "GIF", "webm": "WebM", "png": "PNG frames"}
_SUBTITLES = {"": "None", "srt": "SRT file", "vtt": "WebVTT file"}
_QUALITIES = (1, 2 / 3, 4 / 9)
_RATES = (24, 25, 30, 50, 60)


def run_export(bench: Bench, target: Path, work: Callable[[Progress], object]) -> None:
    def announce(_: object) -> None:
        folder = QUrl.fromLocalFile(str(target if target.is_dir() else target.parent))
        bench.notice.news(
            f"Exported {target.name}.", "Show Folder", lambda: QDesktopServices.openUrl(folder)
        )

    bench.notice.dismiss()
    bench.exports.queue(work, announce)


class ExportDialog(Dialog):
    def __init__(self, bench: Bench, lesson: Lesson, selected: Collection[str], name: str) -> None:
        super().__init__(bench.window, "Export", "Export…")
        self._bench, self._lesson, self._selected, self._name = bench, lesson, selected, name
        look, count = lesson.appearance, len(lesson.items)
        self.targets = RowList("Formats")
        usable = TARGETS if count else TARGETS[-1:]
        last = settings().value("export")
        self.targets.put(
            usable, next((each.id for each in usable if each.id == last), usable[0].id)
        )
        self.targets.setFixedSize(370, len(TARGETS) * (self.targets.sizeHintForRow(0) + 2) + 4)
        self.targets.picked.connect(self._adapt)
        self.targets.doubleClicked.connect(self.accept)
        some = "This item" if len(selected) == 1 else f"The {len(selected)} selected"
        self.scope = Choice({False: f"All {count}", True: some})
        sizes = (tuple(2 * round(side * share / 2) for side in look.size) for share in _QUALITIES)
        self.sizes = Choice({size: "{}×{}".format(*size) for size in sizes})
        self.rate = Choice({rate: f"{rate:g} a second" for rate in sorted({*_RATES, look.fps})})
        self.rate.put(look.fps)
        self.subtitles, self.each = Choice(_SUBTITLES), Choice(_EACH)
        self.names = Line("File names")
        self.length = Number(*LENGTH_RANGE, 0.25, suffix=" s")
        self.length.put(ExportOptions.length)
        self._options = form(
            {
                "Items": self.scope,
                "Size": self.sizes,
                "Frames": self.rate,
                "Subtitles": self.subtitles,
                "Each as": self.each,
                "Length": self.length,
                "Names": self.names,
            }
        )
        self._tip = label(f"A name may use {{{'} {'.join(phonemes.FIELDS)}}}", "hint")
        self._adapt(self.targets.selected[0])
        options = column(self._options, self._tip, None)
        options.addStrut(250)
        self.accepted.connect(self._export)
        self.open_with(row(self.targets, options, spacing=22))

    def _adapt(self, target: str) -> None:
        self._target, many = target, target in (FOLDER, PHONEMES)
        for field, wanted in {
            self.scope: target != PHONEMES and len(self._lesson.items) > 1,
            self.sizes: many or target in (".mp4", ".webm"),
            self.rate: target not in (".pdf", ".png"),
            self.subtitles: target in (".mp4", ".webm"),
            self.each: many,
            self.names: many,
            self.length: target == PHONEMES,
        }.items():
            self._options.setRowVisible(field, wanted)
        self.names.setPlaceholderText((phonemes if target == PHONEMES else films).NAMES)
        self._tip.setVisible(target == PHONEMES)

    def _export(self) -> None:
        window, target, lesson = self._bench.window, self._target, self._lesson
        settings().setValue("export", target)
        items = tuple(
            item for item in lesson.items if item.id in self._selected or not self.scope.value
        )
        look = replace(lesson.appearance, size=self.sizes.value, fps=self.rate.value)
        lesson = replace(lesson, items=items, appearance=look)
        subtitles: Any = self.subtitles.value if target in (".mp4", ".webm") else ""
        options = ExportOptions(self.each.value, self.names.text(), subtitles, self.length.value())
        if target in (FOLDER, PHONEMES):
            path = choose_folder(window, "Export into this folder")
        else:
            kind = next(each.title for each in TARGETS if each.id == target)
            name = items[0].label if len(items) == 1 else self._name
            path = choose_target(window, "Export", kind, target, name)
        if path:
            export = phonemes.export_phonemes if target == PHONEMES else export_lesson
            run_export(self._bench, path, partial(export, lesson, path, options))
