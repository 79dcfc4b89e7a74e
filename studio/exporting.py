"""The export dialog, and running an export in the background."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from core.export import films, phonemes
from core.export.formats import export_lesson
from core.export.omissions import OmissionsNotAgreed
from core.export.options import LENGTH_RANGE, ExportOptions
from core.export.outputs import FilesInTheWay
from core.lesson.lesson import Lesson
from core.pipeline.synthesis import NoVoice, without_voice
from core.runtime.progress import Progress
from studio.context import AppContext
from studio.shell.controls import column, form, label, row
from studio.shell.dialogs import Dialog, ask
from studio.shell.fields import ComboBox, LineEdit, SpinBox
from studio.shell.file_dialogs import choose_folder, choose_save_path
from studio.shell.rows import ListRow, RowList
from studio.shell.settings import settings

ITEM_FILES, PHONEMES = "folder", "phonemes"
FORMAT_ROWS = (
    ListRow(".mp4", "Video", "One MP4, with a chapter for each item", "film"),
    ListRow(".pptx", "Slides", "PowerPoint: one item a slide, with its video", "presentation"),
    ListRow(".html", "Page for students", "One file that works offline and on a phone", "globe"),
    ListRow(".pdf", "Handout", "Each word’s key poses, with IPA", "file-text"),
    ListRow(".png", "Key poses", "One picture of the sounds in a row", "gallery-horizontal"),
    ListRow(".gif", "GIF", "Silent, and plays anywhere", "image"),
    ListRow(".webm", "WebM", "Keeps a transparent page, for video editors", "layers"),
    ListRow(ITEM_FILES, "A file for each item", "Numbered videos, GIFs or PNG frames", "folder"),
    ListRow(
        PHONEMES, "Every sound of the accent", "A clip of each, from rest to rest", "audio-lines"
    ),
)
_ITEM_FORMATS = {"mp4": "MP4", "gif": "GIF", "webm": "WebM", "png": "PNG frames"}
_SUBTITLES = {"": "None", "srt": "SRT file", "vtt": "WebVTT file"}
_SIZE_SCALES = (1, 2 / 3, 4 / 9)
_FRAME_RATES = (24, 25, 30, 50, 60)
_MOST_LISTED = 6  # omissions in one question

# The failures that the user can overrule. Nothing has been written when one is raised.
Obstacle = FilesInTheWay | NoVoice | OmissionsNotAgreed


def run_export(
    context: AppContext,
    target: Path,
    work: Callable[[Progress], object],
    ask_about: Callable[[Obstacle], object] | None = None,
) -> None:
    """Without `ask_about`, an obstacle is shown as an error."""

    def attempt(progress: Progress) -> Obstacle | None:
        try:
            work(progress)
        except (FilesInTheWay, NoVoice, OmissionsNotAgreed) as obstacle:
            return obstacle
        return None

    def report(obstacle: Obstacle | None) -> None:
        if obstacle and ask_about:
            ask_about(obstacle)
        elif obstacle:
            context.messages.error(
                obstacle.cause if isinstance(obstacle, NoVoice) else str(obstacle)
            )
        else:
            folder = QUrl.fromLocalFile(str(target if target.is_dir() else target.parent))
            context.messages.inform(
                f"Exported {target.name}.", "Show Folder", lambda: QDesktopServices.openUrl(folder)
            )

    context.messages.dismiss()
    context.export_jobs.submit(attempt, report)


@dataclass(frozen=True)
class LessonExport:
    """An export that asks about each obstacle, and starts again with the answer."""

    context: AppContext
    write: Callable[[Lesson, Path, ExportOptions, Progress], object]
    choose_place: Callable[[], Path | None]
    lesson: Lesson
    options: ExportOptions

    def start(self, path: Path | None = None) -> None:
        if path := path or self.choose_place():
            work = partial(self.write, self.lesson, path, self.options)
            run_export(self.context, path, work, partial(self._ask, path))

    def _ask(self, path: Path, obstacle: Obstacle) -> None:
        def again(lesson: Lesson = self.lesson, **changes: Any) -> Callable[[], None]:
            options = replace(self.options, **changes)
            return partial(replace(self, lesson=lesson, options=options).start, path)

        answers: dict[str, Callable[[], object] | None]
        if isinstance(obstacle, FilesInTheWay):
            question, detail = "Replace these files?", f"{obstacle.cause}."
            answers = {
                "Save Elsewhere…": self.start,
                "Replace": again(replace=True),
                "Cancel": None,
            }
        elif isinstance(obstacle, NoVoice):
            question, detail = "Export without the voice?", obstacle.cause
            answers = {"Cancel": None, "Export Without Voice": again(without_voice(self.lesson))}
        else:
            sentences = obstacle.sentences
            more = len(sentences) - _MOST_LISTED
            question = "Export without these items?"
            detail = "\n\n".join([*sentences[:_MOST_LISTED], *[f"… and {more} more"] * (more > 0)])
            agreed = frozenset([*sentences, *(self.options.agreed_omissions or ())])
            answers = {"Cancel": None, "Export Without Them": again(agreed_omissions=agreed)}
        ask(self.context.window, question, detail, answers)


class ExportDialog(Dialog):
    def __init__(
        self, context: AppContext, lesson: Lesson, selected: Collection[str], name: str
    ) -> None:
        super().__init__(context.window, "Export", "Export…")
        self._context, self._lesson, self._selected, self._name = context, lesson, selected, name
        look, count = lesson.appearance, len(lesson.items)
        self.formats = RowList("Formats")
        usable = FORMAT_ROWS if count else FORMAT_ROWS[-1:]
        last = settings().value("export")
        self.formats.set_rows(
            usable, next((each.id for each in usable if each.id == last), usable[0].id)
        )
        self.formats.setFixedSize(370, len(FORMAT_ROWS) * (self.formats.sizeHintForRow(0) + 2) + 4)
        self.formats.picked.connect(self._show_options_for)
        self.formats.doubleClicked.connect(self.accept)
        selection_text = "This item" if len(selected) == 1 else f"The {len(selected)} selected"
        self.scope = ComboBox({False: f"All {count}", True: selection_text})
        sizes = (tuple(2 * round(side * scale / 2) for side in look.size) for scale in _SIZE_SCALES)
        self.sizes = ComboBox({size: "{}×{}".format(*size) for size in sizes})
        self.rate = ComboBox(
            {rate: f"{rate:g} a second" for rate in sorted({*_FRAME_RATES, look.fps})}
        )
        self.rate.set_value(look.fps)
        self.subtitles, self.item_format = ComboBox(_SUBTITLES), ComboBox(_ITEM_FORMATS)
        self.names = LineEdit("File names")
        self.length = SpinBox(*LENGTH_RANGE, 0.25, suffix=" s")
        self.length.set_value(ExportOptions.length)
        self._options = form(
            {
                "Items": self.scope,
                "Size": self.sizes,
                "Frames": self.rate,
                "Subtitles": self.subtitles,
                "Each as": self.item_format,
                "Length": self.length,
                "Names": self.names,
            }
        )
        self._tip = label(f"A name may use {{{'} {'.join(phonemes.FIELDS)}}}", "hint")
        self._show_options_for(self.formats.selected[0])
        options = column(self._options, self._tip, None)
        options.addStrut(250)
        self.accepted.connect(self._export)
        self.open_with(row(self.formats, options, spacing=22))

    def _show_options_for(self, format_id: str) -> None:
        self._format_id, many_files = format_id, format_id in (ITEM_FILES, PHONEMES)
        for field, visible in {
            self.scope: format_id != PHONEMES and len(self._lesson.items) > 1,
            self.sizes: many_files or format_id in (".mp4", ".webm"),
            self.rate: format_id not in (".pdf", ".png"),
            self.subtitles: format_id in (".mp4", ".webm"),
            self.item_format: many_files,
            self.names: many_files,
            self.length: format_id == PHONEMES,
        }.items():
            self._options.setRowVisible(field, visible)
        self.names.setPlaceholderText((phonemes if format_id == PHONEMES else films).NAMES)
        self._tip.setVisible(format_id == PHONEMES)

    def _export(self) -> None:
        window, format_id, lesson = self._context.window, self._format_id, self._lesson
        settings().setValue("export", format_id)
        items = tuple(
            item for item in lesson.items if item.id in self._selected or not self.scope.value
        )
        look = replace(lesson.appearance, size=self.sizes.value, fps=self.rate.value)
        lesson = replace(lesson, items=items, appearance=look)
        subtitles: Any = self.subtitles.value if format_id in (".mp4", ".webm") else ""
        options = ExportOptions(
            self.item_format.value,
            self.names.text(),
            subtitles,
            self.length.value(),
            selection=format_id == ITEM_FILES and items != self._context.document.lesson.items,
            agreed_omissions=frozenset(),
        )
        if format_id in (ITEM_FILES, PHONEMES):
            choose = partial(choose_folder, window, "Export into this folder")
        else:
            kind = next(each.title for each in FORMAT_ROWS if each.id == format_id)
            name = items[0].label if len(items) == 1 else self._name
            choose = partial(choose_save_path, window, "Export", kind, format_id, name)
        write = phonemes.export_phonemes if format_id == PHONEMES else export_lesson
        LessonExport(self._context, write, choose, lesson, options).start()
