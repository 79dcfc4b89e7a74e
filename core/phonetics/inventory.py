"""The sounds of both accents and of learners' errors."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.phonetics.tables import table
from core.phonetics.words import Accent, Phone, Segment


@dataclass(frozen=True)
class Sound:
    """A row of sounds.tsv, which explains the columns."""

    symbol: str
    accents: tuple[str, ...]
    arpabet: str | None
    manner: str
    place: str
    voiced: bool
    height: float | None
    backness: float | None
    rounded: bool
    seconds: float
    printed: str
    example: str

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


SOUNDS: Mapping[str, Sound] = {
    row["symbol"]: Sound(
        symbol=row["symbol"],
        accents=tuple(row["accents"].split()),
        arpabet=row["arpabet"] or None,
        manner=row["manner"],
        place=row["place"],
        voiced=row["voiced"] == "yes",
        height=float(row["height"]) if row["height"] else None,
        backness=float(row["backness"]) if row["backness"] else None,
        rounded=row["rounded"] == "yes",
        seconds=int(row["ms"]) / 1000,
        printed=row["printed"] or row["symbol"],
        example=row["example"],
    )
    for row in table("sounds")
}
VOWELS = frozenset(symbol for symbol, sound in SOUNDS.items() if sound.is_vowel)
LEARNER_ERRORS = tuple(sound for sound in SOUNDS.values() if not sound.accents)
# The vowels that occur only without stress, and what each becomes under it.
STRESSED_FORM = {"ə": "ʌ", "ɚ": "ɝ"}


def inventory(accent: Accent) -> tuple[Sound, ...]:
    """The accent's phonemes: consonants by manner, then vowels, then diphthongs."""
    return tuple(sound for sound in SOUNDS.values() if accent in sound.accents)


def is_nucleus(sound: Segment | Phone) -> bool:
    """Whether it is the peak of a syllable."""
    return sound.symbol in VOWELS or "syllabic" in sound.traits


def symbol_named(name: str, accent: Accent) -> str | None:
    """The symbol that an IPA letter, an ARPAbet name or "schwa" stands for."""
    special = {"SCHWA": "ə", "AH0": "ə", "AX": "ə", "ER0": "ɚ" if accent == "us" else "ə"}
    code = name.upper()
    named = (sound.symbol for sound in inventory(accent) if sound.arpabet == code.rstrip("012"))
    return special.get(code) or next(named, name if name in SOUNDS else None)
