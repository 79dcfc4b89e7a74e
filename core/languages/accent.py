"""One way of pronouncing a language."""

from dataclasses import dataclass
from pathlib import Path

# How timelines, lessons and options name an accent. No two languages may use the same code.
AccentCode = str


@dataclass(frozen=True)
class Accent:
    code: AccentCode
    name: str  # one word, for menus and headings
    description: str  # a phrase, for the help of an option
    phonemes: tuple[str, ...]  # symbols of the language's sounds, in the order of a chart
    # A table in the form of resources/clips/consonants.toml, with the accent's vowels and
    # whatever it changes in the shared clips. Sounds with their chart values need none.
    clip_table: Path | None = None
    aliases: tuple[str, ...] = ()  # other names that a word list may use, in small letters
