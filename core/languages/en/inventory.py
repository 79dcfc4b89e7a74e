"""The sounds of both accents and of learners' errors, from sounds.tsv."""

from core.languages.en.tables import read_table
from core.phonetics.chart import LETTERS, SoundTable
from core.phonetics.sounds import Sound
from core.phonetics.words import Segment

_OWN = {
    row["symbol"]: Sound(
        symbol=row["symbol"],
        manner=row["manner"],
        place=row["place"],
        voiced=row["voiced"] == "yes",
        seconds=int(row["ms"]) / 1000,
        printed=row["printed"] or row["symbol"],
        example=row["example"],
        height=float(row["height"]) if row["height"] else None,
        backness=float(row["backness"]) if row["backness"] else None,
        rounded=row["rounded"] == "yes",
        same_as=row["same_as"],
        features=frozenset({"r-coloured"} if row["symbol"] in ("ɚ", "ɝ") else ()),
        parts=tuple(LETTERS[end] for end in row["symbol"] if row["manner"] == "diphthong"),
    )
    for row in read_table("sounds")
}
SOUNDS = SoundTable(_OWN)
VOWELS = frozenset(symbol for symbol, sound in _OWN.items() if sound.is_vowel)  # English ones
LEARNER_ERRORS = tuple(SOUNDS[row["symbol"]] for row in read_table("sounds") if not row["accents"])
# The vowels that occur only without stress, and what each becomes under it.
STRESSED_FORM = {"ə": "ʌ", "ɚ": "ɝ"}


def is_syllabic(segment: Segment) -> bool:
    """Whether the segment is a vowel or a syllabic consonant."""
    return SOUNDS[segment.symbol].is_syllabic or "syllabic" in segment.traits
