"""Time long jobs in the window, from the request until every job queue is idle."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import Measurement, TableRow, measure_time_and_memory, scaling_row
from benchmarks.window_driver import open_window, run_event_loop, wait_until_idle
from core.export.formats import export_lesson
from core.export.options import DEFAULT_OPTIONS
from core.lesson.lesson import Item, Lesson, Utterance
from studio.exporting import run_export
from studio.window import MainWindow

LIST_WORDS = 20


def lessons(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    with open_window() as window:
        yield from _lessons(window, inputs)


def files(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    with open_window() as window:
        yield from _files(window, inputs)


def _measure_until_idle(window: MainWindow, request: Callable[[], object]) -> Measurement:
    def work() -> None:
        request()
        wait_until_idle(window)

    wait_until_idle(window)
    run_event_loop(0.4)  # Let the delayed audio request start, so that it is not measured.
    wait_until_idle(window)
    return measure_time_and_memory(work)


def measure_export(window: MainWindow, out: Path) -> Measurement:
    lesson = window.document.lesson
    work = partial(export_lesson, lesson, out, DEFAULT_OPTIONS)
    return _measure_until_idle(window, partial(run_export, window.context, out, work))


def _measure_drop(window: MainWindow, workspace: str, *paths: Path) -> Measurement:
    window.document.load(Lesson())
    window.document.select(workspace=workspace)
    return _measure_until_idle(window, partial(window.workspace.open_dropped, list(paths)))


def _lessons(window: MainWindow, inputs: BenchmarkInputs) -> Iterator[TableRow]:
    document, word_count = window.document, LIST_WORDS * inputs.scale

    def start(count: int) -> Path:
        path = inputs.folder / f"window {count}.tonguetip"
        document.load(Lesson(items=tuple(Item(Utterance(w)) for w in inputs.words(count))), path)
        return path

    def read(size: int) -> Measurement:
        return _measure_drop(window, "lesson", inputs.list_file(inputs.words(word_count * size)))

    def save(size: int) -> Measurement:
        start(word_count * size)
        return _measure_until_idle(window, window.projects.save)

    def reopen(size: int) -> Measurement:
        path = start(word_count * size)
        document.load(Lesson())
        return _measure_until_idle(window, partial(window.projects.open, path))

    def export(size: int) -> Measurement:
        start(inputs.scale * size)
        return measure_export(window, inputs.folder / "window.mp4")

    read(1)  # Warm up: load the voice.
    yield scaling_row("Read a word list", word_count, "words", read)
    yield scaling_row("Save", word_count, "words", save)
    yield scaling_row("Open, and show the first word", word_count, "words", reopen)
    yield scaling_row("Export an MP4", inputs.scale, "words", export)


def _files(window: MainWindow, inputs: BenchmarkInputs) -> Iterator[TableRow]:
    def picture(size: int) -> Measurement:
        return _measure_drop(window, "style", inputs.drawing(size))

    def clip(size: int) -> Measurement:
        return _measure_drop(window, "clips", inputs.clip(size))

    def recording(size: int) -> Measurement:
        path = inputs.recording(size)
        window.document.load(Lesson(items=(Item(Utterance(inputs.text(size))),)))
        window.document.select(workspace="lesson")
        return _measure_until_idle(window, partial(window.workspace.open_dropped, [path]))

    def face(size: int) -> Measurement:
        return _measure_drop(window, "lipsync", inputs.photo(), inputs.speech(size))

    picture(1)  # Warm up: load torch.
    yield scaling_row("Load, detect and rig a drawing", 1, "megapixels", picture)
    yield scaling_row("Load and track a clip", inputs.seconds, "s", clip)
    yield scaling_row("Load and align a recording", inputs.scale, "sentences", recording)
    if inputs.face:
        face(1)
        yield scaling_row("Load a photo and a recording for lip sync", inputs.seconds, "s", face)
