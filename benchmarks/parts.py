"""The parts of the benchmark, and their tables in Markdown."""

from collections.abc import Iterator
from pkgutil import resolve_name

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import TableRow

# Each part's heading, and the function that yields its rows.
PARTS = {
    "start": ("Start-up", "commands:start"),
    "speech": ("Text, voice and alignment", "commands:speech"),
    "vision": ("Detection, rigging and tracking", "commands:vision"),
    "renderers": ("Renderers", "renderers:rows"),
    "encoder": ("MP4 against the encoder alone", "encoder:rows"),
    "films": ("Films", "commands:films"),
    "lessons": ("Lessons", "commands:lessons"),
    "changes": ("A lesson and a change to it, by command", "lesson_changes:by_command"),
    "lipsync": ("Lip sync", "lipsync:rows"),
    "answers": ("The window's answers", "window_latency:rows"),
    "window": ("Lessons in the window", "window_jobs:lessons"),
    "window-changes": ("A lesson and a change to it, in the window", "lesson_changes:in_window"),
    "drops": ("Files dropped on the window", "window_jobs:files"),
}


def run_part(name: str, inputs: BenchmarkInputs) -> None:
    heading, function = PARTS[name]
    print(f"\n### {heading}")
    rows: Iterator[TableRow] = resolve_name(f"benchmarks.{function}")(inputs)
    columns: list[str] = []
    for row in rows:
        if columns != (columns := list(row)):
            print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        print(f"| {' | '.join(row.values())} |", flush=True)
