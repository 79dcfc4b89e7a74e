"""Words and the sounds they are made of."""

from dataclasses import dataclass
from typing import Literal

Accent = Literal["us", "gb"]
Trait = Literal[
    "aspirated", "unreleased", "flap", "glottal", "dark", "syllabic", "nasalised", "dental",
    "fronted", "devoiced", "unrounded", "linking",
]  # fmt: skip
Pause = Literal["", "comma", "stop", "question", "exclamation"]


@dataclass(frozen=True)
class Segment:
    """One sound as a dictionary gives it, before syllables and context."""

    symbol: str
    stress: int = 0  # a vowel's
    traits: frozenset[Trait] = frozenset()
    opens: bool = False  # a syllable is known to start here


Pronunciation = tuple[Segment, ...]


@dataclass(frozen=True)
class Phone:
    """One sound. `start` and `end` are seconds of the output once it is on a timeline."""

    symbol: str  # the accent's phoneme in IPA, or a learner's error: the name of its clip
    arpabet: str | None
    ipa: str  # the sound as said here
    stress: int  # of its syllable: 0 none, 1 primary, 2 secondary
    syllable: int  # counted from 0 in its word
    traits: frozenset[Trait] = frozenset()
    start: float = 0.0
    end: float = 0.0
    letters: tuple[int, int] = (0, 0)  # the part of its word's text that spells it


@dataclass(frozen=True)
class Word:
    text: str
    phones: tuple[Phone, ...]
    guessed: bool = False  # no dictionary holds it
    pause: Pause = ""  # what follows it
    typed: bool = False  # given as IPA or ARPAbet, so its text is no spelling
    others: tuple[str, ...] = ()  # its other readings, in IPA
