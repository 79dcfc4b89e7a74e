"""A speech sound, described by its phonetic features."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sound:
    """One sound of a language's inventory. Another language may give its symbol other values."""

    symbol: str  # in IPA; it also names the sound's clip
    # plosive, affricate, nasal, fricative, lateral, approximant, trill, vowel or diphthong
    manner: str
    place: str  # empty for a vowel
    voiced: bool
    seconds: float  # its length before stress and context change it
    printed: str  # its symbol as the language's dictionaries print it
    example: str = ""  # a word that has it, or a description of a learner's error
    height: float | None = None  # of a vowel, from 0 (open) to 1 (close)
    backness: float | None = None  # of a vowel, from 0 (front) to 1 (back)
    rounded: bool = False
    same_as: str = ""  # another accent's symbol for what a learner hears as the same sound

    @property
    def is_vowel(self) -> bool:
        return self.manner in ("vowel", "diphthong")

    @property
    def is_stop(self) -> bool:
        """Whether pressure builds behind a closure."""
        return self.manner in ("plosive", "affricate")

    @property
    def is_obstruent(self) -> bool:
        return self.is_stop or self.manner == "fricative"
