from pathlib import Path

import pytest

from core.lesson.files import open_lesson
from core.lesson.lesson import Appearance, Lesson, SpeechSettings
from core.lesson.word_list import parse_list
from core.runtime.progress import Progress


@pytest.fixture(scope="session")
def format_1():
    """Saved by the first release, with every kind of value in use. Never write it again."""
    return Path(__file__).parent / "lesson" / "format-1.tonguetip"


@pytest.fixture(scope="session")
def full(format_1):
    return open_lesson(format_1)


@pytest.fixture
def lesson_of(qapp):
    """A small, silent lesson from a list."""

    def make(text, accent="us", **looks):
        appearance = Appearance(**{"view": "side", "size": (320, 180), "fps": 5} | looks)
        items = parse_list(text, accent, Progress(warn=str)).items
        return Lesson("Test", items, SpeechSettings(accent, "none"), appearance, "line")

    return make
