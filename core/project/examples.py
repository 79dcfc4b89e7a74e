"""The lessons that come with the product."""

from dataclasses import dataclass
from pathlib import Path

from core.project.files import SUFFIX, open_lesson
from core.project.lesson import Lesson
from core.runtime.folders import EXAMPLES


@dataclass(frozen=True)
class Example:
    title: str
    path: Path


def examples() -> tuple[Example, ...]:
    """In the order of their files' numbers; the first is for a first launch."""
    paths = sorted(EXAMPLES.glob(f"*{SUFFIX}"))
    return tuple(Example(open_lesson(path).title, path) for path in paths)


def open_example(example: Example) -> Lesson:
    return open_lesson(example.path)
