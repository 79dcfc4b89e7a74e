"""How quickly the window answers: `python -m benchmarks.window [SECONDS_OF_EXPORT]`.

It opens a real window, so it needs a display; `xvfb-run` will do. CPU time is given beside each
wait, since a busy machine changes it far less.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer, SignalInstance
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.project.assets import new_id
from core.project.examples import examples, open_example
from core.project.exports.formats import export_lesson
from studio.exporting import run_export
from studio.launch import share_interpreter
from studio.window import Window

SENTENCE = "They record a record about it"
ITEMS = 200
# A first launch. It reports each painting of the window, and last the example's first picture.
LAUNCH = """
import os, time
from studio.cli import main
from studio.playback.screen import Screen
from studio.lesson.items import Items

def stamp():
    print(time.time(), time.process_time(), flush=True)

def usable(items, event):
    stamp()

def shown(screen, picture, put=Screen.put):
    put(screen, picture)
    screen.repaint()
    stamp()
    os._exit(0)

Items.paintEvent, Screen.put = usable, shown
main([])
"""

Wait = tuple[float, float]  # seconds on the clock, and of CPU


def wait_for(signal: SignalInstance, seconds: float = 60) -> None:
    loop = QEventLoop()
    signal.connect(loop.quit)
    QTimer.singleShot(round(seconds * 1000), loop, loop.quit)
    loop.exec()
    signal.disconnect(loop.quit)


def rest(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def timed(act: Callable[[], object], *signals: SignalInstance) -> Wait:
    """From the act until each signal has come in turn, and what they changed is painted."""
    clock, cpu = time.perf_counter(), time.process_time()
    act()
    for signal in signals:
        wait_for(signal)
    QApplication.processEvents()
    return time.perf_counter() - clock, time.process_time() - cpu


def report(name: str, waits: Sequence[Wait], limit: float | None) -> None:
    clock, cpu = (statistics.median(each) * 1000 for each in zip(*waits, strict=True))
    worst = max(wait for wait, _ in waits) * 1000
    share = f", {clock / limit:.2f} of {limit:g} ms" if limit else ""
    print(f"{name}: median {clock:.0f} ms (worst {worst:.0f}, CPU {cpu:.0f}){share}")


def launch() -> tuple[Wait, Wait]:
    with tempfile.TemporaryDirectory() as data:
        start, own = time.time(), os.environ | {"TONGUETIP_DATA": data}
        lines = subprocess.check_output([sys.executable, "-c", LAUNCH], env=own).splitlines()
    stamps = [(float(clock) - start, float(cpu)) for clock, cpu in map(bytes.split, lines)]
    return stamps[0], stamps[-1]


def typing(window: Window) -> None:
    space: Any = window.workspace
    window.commands["add_speech"].trigger()
    waits = []
    for letter in SENTENCE:
        key = partial(QTest.keyClick, space.script.lines[0], letter)
        waits.append(timed(key, space.rehearsal.ready, space.preview.shown))
        rest(0.1)
    report("keystroke to picture", waits, 100)


def playback(window: Window) -> None:
    space: Any = window.workspace
    moments: list[float] = []
    rest(2)
    window.commands["loop"].trigger()
    space.preview.shown.connect(lambda: moments.append(time.perf_counter()))
    window.player.play()
    cpu = timed(partial(rest, 5))[1]
    window.player.pause()
    rate = (len(moments) - 1) / (moments[-1] - moments[0])
    cost = 1000 * cpu / len(moments)
    print(f"playback: {rate:.1f} frames/s (CPU {cost:.0f} ms a frame), {rate / 30:.2f} of 30")


def dragging(window: Window) -> None:
    window.document.go(workspace="style")
    space: Any = window.workspace
    canvas, left = space.canvas, Qt.MouseButton.LeftButton
    wait_for(space.sheet.lane.idle)
    spot = QPoint(*canvas.to_widget(canvas.handle("tongue_body").place).astype(int).tolist())
    moves = [partial(QTest.mouseMove, canvas, spot + QPoint(n % 5, n % 7 + 1)) for n in range(40)]
    QTest.mousePress(canvas, left, pos=spot)
    report("dragged point to picture", [timed(move, canvas.painted) for move in moves[:30]], 33)
    wait_for(window.bench.previews.idle)
    rebuilt = (space.speaking.performed, space.speaking.preview.shown)
    report(
        "dragged point to speaking preview", [timed(move, *rebuilt) for move in moves[30:]], None
    )
    QTest.mouseRelease(canvas, left, pos=spot)
    space.sounds.choose("k")
    wait_for(space.sheet.lane.idle)
    spot = QPoint(*canvas.to_widget(canvas.handle("tongue 9").place).astype(int).tolist())
    moves = [partial(QTest.mouseMove, canvas, spot + QPoint(0, n + 1)) for n in range(20)]
    QTest.mousePress(canvas, left, pos=spot)
    report("dragged pose to picture", [timed(move, space.easel.lane.idle) for move in moves], 33)
    QTest.mouseRelease(canvas, left, pos=spot)


def exporting(window: Window, out: Path, seconds: float) -> None:
    """The person goes on stepping through the lesson meanwhile."""
    lesson = open_example(examples()[0])
    items = tuple(replace(item, id=new_id()) for item in islice(cycle(lesson.items), ITEMS))
    window.document.start(lesson := replace(lesson, items=items))
    rest(2)
    beats: list[Wait] = []
    heart, steps = QTimer(interval=5), QTimer(interval=1000)
    heart.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
    steps.timeout.connect(window.commands["next_item"].trigger)
    heart.start()
    steps.start()
    run_export(window.bench, out, lambda progress: export_lesson(lesson, out, progress=progress))
    wait_for(window.bench.exports.idle, seconds)
    clock, cpu = (1000 * max(b - a for a, b in pairwise(each)) for each in zip(*beats, strict=True))
    print(f"stall while exporting: {clock:.0f} ms (CPU {cpu:.0f}), {clock / 100:.2f} of 100 ms")
    window.bench.exports.cancel()
    wait_for(window.bench.exports.idle, 10)


def main(seconds: float = 30) -> None:
    launch()  # fills the caches
    usable, pictured = zip(*(launch() for _ in range(3)), strict=True)
    report("launch to usable window", usable, 1500)
    report("launch to first picture", pictured, None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TONGUETIP_DATA"] = folder
        application = QApplication([])
        window = Window()
        share_interpreter()
        window.show()
        window.projects.begin(None)
        wait_for(window.player.sounds.idle)
        for measure in (typing, playback, dragging):
            measure(window)
        exporting(window, Path(folder, "lesson.mp4"), seconds)
        window.close()
        application.quit()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
