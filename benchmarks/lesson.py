"""A word list to slides, page and handout, with the voice, through the command line.

python -m benchmarks.lesson [WORDS ...]        default: 30 300. Linux and macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.training.voice_material import common_words

ENDINGS = ("pptx", "html", "pdf")
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def run(*words: str | Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and the peak of memory in MB."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "studio", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    cpu = used.ru_utime + used.ru_stime
    return time.perf_counter() - start, cpu, used.ru_maxrss * RSS_UNIT / 1e6


def measure(words: list[str], folder: Path) -> tuple[float, float, float]:
    project, listed = folder / f"{len(words)}.tonguetip", folder / "list.txt"
    listed.write_text("\n".join(words), "utf-8")
    costs = {project: run("new", project, "--from", listed)}
    for out in (project.with_suffix(f".{ending}") for ending in ENDINGS):
        costs[out] = run("export", project, "-o", out)
    for out, (wall, cpu, memory) in costs.items():
        size = out.stat().st_size / 1e6
        print(f"{out.name:14}{wall:7.1f} s{cpu:7.1f} s CPU{memory:6.0f} MB peak{size:7.1f} MB file")
    walls, cpus, memories = zip(*costs.values(), strict=True)
    return sum(walls), sum(cpus), max(memories)


def main() -> None:
    counts, words = [*map(int, sys.argv[1:])] or [30, 300], common_words()
    with tempfile.TemporaryDirectory() as folder:
        run("say", "ready", "-o", Path(folder, "ready.mp4"))  # fetches the voice, once
        first = None
        for count in counts:
            costs = measure(words[:count], Path(folder))
            first = first or costs
            wall, cpu, memory = (cost / base for cost, base in zip(costs, first, strict=True))
            print(
                f"{count} words: {costs[0]:.0f} s, {costs[1]:.0f} s CPU; {wall:.1f}x the time, "
                f"{cpu:.1f}x the CPU and {memory:.2f}x the memory of {counts[0]}\n"
            )


if __name__ == "__main__":
    main()
