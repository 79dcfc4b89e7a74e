"""Time a new lesson's slides, page and handout, and the same after one word has changed."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import Measurement, TableRow, result_row, run_tonguetip
from benchmarks.window_driver import open_window
from benchmarks.window_jobs import measure_export
from core.lesson.files import open_lesson
from core.runtime.result_cache import FOLDER_VARIABLE

WORDS = 30
ENDINGS = (".pptx", ".html", ".pdf")


def by_command(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    def export(project: Path, out: Path) -> Measurement:
        return run_tonguetip("export", project, "-o", out)

    yield from _rows(inputs, "commands", export)


def in_window(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    def export(project: Path, out: Path) -> Measurement:
        window.document.load(open_lesson(project))
        return measure_export(window, out)

    with open_window() as window:
        yield from _rows(inputs, "window", export)


def _rows(
    inputs: BenchmarkInputs, name: str, export: Callable[[Path, Path], Measurement]
) -> Iterator[TableRow]:
    count, project = WORDS * inputs.scale, inputs.folder / "changes.tonguetip"
    other, *words = list(dict.fromkeys(inputs.words(2 * count)))[: count + 1]
    changed = [*words[: count // 2], other, *words[count // 2 + 1 :]]

    def export_all(listed: list[str]) -> list[Measurement]:
        run_tonguetip("new", project, "--from", inputs.list_file(listed), "--replace")
        return list(map(partial(export, project), map(project.with_suffix, ENDINGS)))

    export_all(["warm"])  # Prepare the voice and the style's pictures, with no item kept.
    os.environ[FOLDER_VARIABLE] = str(inputs.folder / f"items of the {name}")
    for title, listed, target in (
        (f"{count} new words to slides, page and handout", words, "24 s"),
        ("The same after changing one word", changed, "5 s"),
    ):
        seconds, cpu, megabytes = zip(*export_all(listed), strict=True)
        each = " + ".join(f"{part:.1f}" for part in seconds)
        result = f"{sum(seconds):.1f} s ({each}), {sum(cpu):.0f} CPU s, {max(megabytes):.0f} MB"
        yield result_row(title, result, target)
