"""The actions of the Style menu: load, detect, flip, export and remove styles."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from core.lesson.assets import Cut, UserStyle
from core.lesson.editing import with_style
from core.lesson.files import STYLE_SUFFIX, open_style, save_style
from core.pipeline.layered_export import redrawn_style, write_layers
from core.pipeline.style_import import detect_style, read_style
from core.pipeline.styles import CUTTING, with_cut
from core.render.style import DEFAULT_STYLE, built_in_styles
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.drops import PICTURE_TYPES
from studio.exporting import run_export
from studio.shell.file_dialogs import choose_file, choose_save_path
from studio.style.editor import StyleEditor

_FILE_TYPE = "Tonguetip style"


def _read(path: Path, points: Path | None, progress: Progress) -> UserStyle:
    style = read_style(path, points, progress)
    return _cut(style, progress) if style.detected else style


def _detect_and_cut(style: UserStyle, progress: Progress) -> UserStyle:
    return _cut(detect_style(style, progress), progress)


def _cut(style: UserStyle, progress: Progress) -> UserStyle:
    """Points that make no head are kept uncut, so that the artist can correct them."""
    progress.report(CUTTING, 0)
    try:
        return with_cut(style)
    except InputError:
        return style


class StyleActions:
    def __init__(self, editor: StyleEditor, show_points: Callable[[bool], object]) -> None:
        """`show_points(guided)` opens the Points tool, in step-by-step mode if `guided` is True."""
        self._easel, self._context, self._document = editor, editor.context, editor.context.document
        self._show_points = show_points
        self._context.actions.connect_handlers(
            {
                "load_picture": partial(
                    self._choose, "Load a picture", {"Pictures": PICTURE_TYPES}
                ),
                "import_style": partial(
                    self._choose, "Import a style", {_FILE_TYPE: [STYLE_SUFFIX]}
                ),
                "export_style": self._export,
                "remove_style": self._remove,
                "detect_picture": lambda: self._detect(editor.style),
                "cut_again": self._cut_again,
                "redraw": self._redraw,
                "export_layers": self._export_layers,
                "flip": lambda: editor.change("Flip", flipped=not editor.style.flipped),
            }
        )

    def load(self, paths: list[Path]) -> None:
        """Load pictures and styles.

        A points file among the paths belongs to the picture of the same name, or to the only
        picture."""
        points = [path for path in paths if path.suffix.lower() == ".json"]
        pictures = [path for path in paths if path not in points]
        if not pictures:
            self._context.messages.error(
                f"{paths[0].name} is no picture; drop it together with its picture."
            )
        for path in pictures:
            points_file = next(
                (each for each in points if each.stem == path.stem or len(pictures) == 1), None
            )
            is_style = path.suffix.lower() == STYLE_SUFFIX
            read = partial(open_style, path) if is_style else partial(_read, path, points_file)
            self._context.import_jobs.submit(read, self._add)

    def _cut_again(self) -> None:
        style = self._easel.style

        def cut(progress: Progress) -> Cut | None:
            progress.report(CUTTING, 0)
            return with_cut(replace(style, cut=None), even_if_soft=True).cut

        self._context.import_jobs.submit(
            cut, lambda made: self._easel.apply_result(style, "Cut Again", cut=made)
        )

    def _export_layers(self) -> None:
        style = self._easel.style
        name = f"{Path(style.name).stem} layers"
        if path := choose_save_path(
            self._context.window, "Save the layers", "Layers", ".psd", name
        ):
            run_export(self._context, path, partial(write_layers, style, path))

    def _redraw(self) -> None:
        self._context.import_jobs.submit(partial(redrawn_style, self._easel.style), self._add)

    def _choose(self, title: str, filters: dict[str, list[str]]) -> None:
        if path := choose_file(self._context.window, title, filters):
            self.load([path])

    def _add(self, style: UserStyle) -> None:
        lesson = self._document.lesson
        if style.picture:
            taken = {*built_in_styles(), *(each.name for each in lesson.styles)}
            names = (
                style.name if number == 1 else f"{style.name} ({number})" for number in count(1)
            )
            style = replace(style, name=next(name for name in names if name not in taken))
        self._document.edit("Load Style", with_style(lesson, style), ("load", style.name))
        if style.picture and style.detected is None and not style.corrected.points:
            self._detect(style)
        self._show_points(False)

    def _detect(self, style: UserStyle) -> None:
        def on_detected(detected_style: UserStyle) -> None:
            if self._easel.apply_result(
                style,
                "Find Points",
                ("load", style.name),
                detected=detected_style.detected,
                facing=detected_style.facing,
                **({} if style.cut else {"cut": detected_style.cut}),
            ):
                self._document.end_merging()

        def on_failed(message: str) -> None:
            self._context.messages.warn(message)
            if self._easel.style == style and style.detected is None:
                self._show_points(True)

        self._context.import_jobs.submit(partial(_detect_and_cut, style), on_detected, on_failed)

    def _export(self) -> None:
        style = self._easel.style
        if path := choose_save_path(
            self._context.window,
            "Export the style",
            _FILE_TYPE,
            STYLE_SUFFIX,
            Path(style.name).stem,
        ):
            run_export(self._context, path, lambda _: save_style(style, path))

    def _remove(self) -> None:
        lesson = self._document.lesson
        kept = tuple(each for each in lesson.styles if each.name != lesson.style)
        name = lesson.style if lesson.style in built_in_styles() else DEFAULT_STYLE
        self._document.edit("Remove Style", replace(lesson, styles=kept, style=name))
