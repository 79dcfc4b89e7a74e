"""Measure how quickly the window responds to input."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer, SignalInstance
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import Measurement, TableRow, measure_time, median, result_row
from benchmarks.window_driver import open_window, run_event_loop, wait_for, wait_until_idle
from core.export.formats import export_lesson
from core.lesson.lesson import Item, Lesson, Utterance
from studio.exporting import run_export
from studio.window import MainWindow

ITEMS, PLAY_SECONDS, EXPORT_SECONDS = 200, 3, 8
# A first launch. It prints the time at each paint of the item list, and at the first picture.
LAUNCH_SCRIPT = """
import os, time
from studio.cli import main
from studio.playback.picture_view import PictureView
from studio.lesson.item_list import ItemList

def stamp(*_):
    print(time.time(), time.process_time(), flush=True)

def shown(view, picture, set_picture=PictureView.set_picture):
    set_picture(view, picture)
    view.repaint()
    stamp()
    os._exit(0)

ItemList.paintEvent, PictureView.set_picture = stamp, shown
main([])
"""


def rows(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    with open_window() as window:
        _launch()  # Warm up the caches.
        usable, first_picture = zip(*(_launch() for _ in range(3)), strict=True)
        yield _latency_row("Launch to a usable window", list(usable), "1500 ms")
        yield _latency_row("Launch to the first picture", list(first_picture))
        window.projects.start_up(None)
        wait_until_idle(window)
        yield _typing(window, " ".join(inputs.words(5)))
        yield _playback(window)
        yield from _dragging(window)
        yield _exporting(window, inputs)


def _measure_latency(action: Callable[[], object], *signals: SignalInstance) -> Measurement:
    """Time from the action until each signal has arrived in turn and the window has repainted."""

    def work() -> None:
        action()
        for signal in signals:
            wait_for(signal)
        QApplication.processEvents()

    return measure_time(work)


def _latency_row(title: str, latencies: list[Measurement], target: str = "") -> TableRow:
    typical, worst = 1000 * median(latencies).seconds, 1000 * max(latencies).seconds
    return result_row(title, f"{typical:.0f} ms (worst {worst:.0f})", target)


def _launch() -> tuple[Measurement, Measurement]:
    with tempfile.TemporaryDirectory() as data:
        start, environment = time.time(), os.environ | {"TONGUETIP_DATA": data}
        lines = subprocess.check_output(
            [sys.executable, "-c", LAUNCH_SCRIPT], env=environment
        ).splitlines()
    stamps = [
        Measurement(float(clock) - start, float(cpu)) for clock, cpu in map(bytes.split, lines)
    ]
    return stamps[0], stamps[-1]


def _typing(window: MainWindow, text: str) -> TableRow:
    workspace: Any = window.workspace
    window.commands["add_speech"].trigger()
    latencies = []
    for letter in text:
        key = partial(QTest.keyClick, workspace.text_bar.lines[0], letter)
        latencies.append(
            _measure_latency(key, workspace.preview_controller.ready, workspace.preview.shown)
        )
        run_event_loop(0.1)
    return _latency_row("Keystroke to picture", latencies, "100 ms")


def _playback(window: MainWindow) -> TableRow:
    workspace: Any = window.workspace
    moments: list[float] = []
    run_event_loop(2)  # Audio is requested only once typing has paused.
    wait_until_idle(window)
    window.commands["loop"].trigger()
    workspace.preview.shown.connect(lambda: moments.append(time.perf_counter()))
    window.player.play()
    run_event_loop(PLAY_SECONDS)
    window.player.pause()
    rate = (len(moments) - 1) / (moments[-1] - moments[0])
    return result_row("Playback", f"{rate:.1f} frames/s", "30 frames/s")


def _dragging(window: MainWindow) -> Iterator[TableRow]:
    window.document.select(workspace="style")
    workspace: Any = window.workspace
    canvas, left = workspace.canvas, Qt.MouseButton.LeftButton

    def press_handle(handle: str) -> QPoint:
        wait_for(workspace.phoneme_grid.jobs.idle)
        position = QPoint(*canvas.to_widget(canvas.handle(handle).position).astype(int).tolist())
        QTest.mousePress(canvas, left, pos=position)
        return position

    position = press_handle("tongue_body")
    moves = [
        partial(QTest.mouseMove, canvas, position + QPoint(n % 5, n % 7 + 1)) for n in range(40)
    ]
    latencies = [_measure_latency(move, canvas.painted) for move in moves[:30]]
    yield _latency_row("Dragged point to the picture being edited", latencies, "33 ms")
    wait_for(window.context.preview_jobs.idle)
    rebuilt = (workspace.speech_preview.performance_changed, workspace.speech_preview.preview.shown)
    latencies = [_measure_latency(move, *rebuilt) for move in moves[30:]]
    yield _latency_row("Dragged point to the speaking preview", latencies, "50 ms")
    QTest.mouseRelease(canvas, left, pos=position)
    workspace.tabs.setCurrentIndex(2)
    workspace.parts.panel.modes["paint"].click()
    wait_until_idle(window)

    def stroke(offset: int) -> None:
        QTest.mousePress(canvas, left, pos=position + QPoint(-offset, 30))
        QTest.mouseMove(canvas, position + QPoint(-offset, 60))
        QTest.mouseRelease(canvas, left, pos=position + QPoint(-offset, 60))

    latencies = [_measure_latency(partial(stroke, 5 * n), *rebuilt) for n in range(10)]
    yield _latency_row("Brush stroke to the speaking preview", latencies, "50 ms")
    workspace.sounds.choose("k")
    position = press_handle("tongue 9")
    moves = [partial(QTest.mouseMove, canvas, position + QPoint(0, n + 1)) for n in range(20)]
    latencies = [_measure_latency(move, workspace.editor.jobs.idle) for move in moves]
    yield _latency_row("Dragged pose to picture", latencies, "33 ms")
    QTest.mouseRelease(canvas, left, pos=position)


def _exporting(window: MainWindow, inputs: BenchmarkInputs) -> TableRow:
    """Measure the longest stall of the GUI thread while the user steps through items during an
    export."""
    lesson = Lesson(items=tuple(Item(Utterance(word)) for word in inputs.words(ITEMS)))
    window.document.load(lesson)
    wait_until_idle(window)
    beats: list[float] = []
    heartbeat, steps, out = QTimer(interval=5), QTimer(interval=1000), inputs.folder / "stall.mp4"
    heartbeat.timeout.connect(lambda: beats.append(time.perf_counter()))
    steps.timeout.connect(window.commands["next_item"].trigger)
    heartbeat.start()
    steps.start()
    run_export(window.context, out, lambda progress: export_lesson(lesson, out, progress=progress))
    run_event_loop(EXPORT_SECONDS)
    stall = 1000 * max(later - earlier for earlier, later in pairwise(beats))
    window.context.export_jobs.cancel()
    wait_until_idle(window)
    return result_row(f"Longest stall while exporting {ITEMS} items", f"{stall:.0f} ms", "100 ms")
