"""Measure the time and memory of a task, and how they grow with its input."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import psutil

TableRow = dict[str, str]  # Maps each column's heading to its cell.
SIZE_FACTORS = (1, 10)


class Measurement(NamedTuple):
    seconds: float
    cpu: float  # CPU seconds, including child processes except on Windows.
    megabytes: float = 0


def measure_time(work: Callable[[], object]) -> Measurement:
    def clocks() -> tuple[float, float]:
        used = os.times()
        return time.perf_counter(), time.process_time() + used.children_user + used.children_system

    before = clocks()
    work()
    after = clocks()
    return Measurement(after[0] - before[0], after[1] - before[1])


def measure_time_and_memory(work: Callable[[], object], pid: int | None = None) -> Measurement:
    """Also sample the memory of process `pid`, or of this one, with its children, at 50 Hz."""
    process, sizes, done = psutil.Process(pid), [0], threading.Event()

    def watch() -> None:
        family = [process]
        for tick in count():
            with suppress(psutil.Error):  # A process has ended.
                if tick % 10 == 9:  # Finding children is slow.
                    family = [process, *process.children(recursive=True)]
                sizes.append(sum(each.memory_info().rss for each in family))
            if done.wait(0.02):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        measurement = measure_time(work)
    finally:
        done.set()
        watcher.join()
    return measurement._replace(megabytes=max(sizes) / 1e6)


def run_tonguetip(*args: object) -> Measurement:
    """Measure one `tonguetip` command in a process of its own."""
    command = [sys.executable, "-m", "studio", *map(str, args)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        stderr: list[bytes] = []
        measurement = measure_time_and_memory(
            lambda: stderr.append(process.communicate()[1]), process.pid
        )
    if process.returncode or b"Cannot download" in stderr[0]:
        raise SystemExit(f"tonguetip {args[0]} failed: {stderr[0].decode()[-1000:]}")
    return measurement._replace(seconds=time.perf_counter() - start)


def median(costs: list[Measurement]) -> Measurement:
    return sorted(costs)[len(costs) // 2]


def scaling_row(
    title: str, amount: float, unit: str, measure: Callable[[int], Measurement]
) -> TableRow:
    """Compare two input sizes. `measure(size)` runs the task on `size` times `amount` of input."""
    small, large = map(measure, SIZE_FACTORS)
    return {
        "What": title,
        "Input": f"{amount:g}, {SIZE_FACTORS[1] * amount:g} {unit}",
        "Seconds": f"{small.seconds:.2f}, {large.seconds:.2f}",
        "Ratio": f"{large.seconds / small.seconds:.1f}",
        "CPU seconds": f"{small.cpu:.1f}, {large.cpu:.1f}",
        "Peak MB": f"{small.megabytes:.0f}, {large.megabytes:.0f}",
    }


def result_row(title: str, result: str, target: str = "") -> TableRow:
    return {"What": title, "Result": result, "Target": target}
