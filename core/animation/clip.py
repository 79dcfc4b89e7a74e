"""One sound as poses over time, and what kind of sound it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.tract.pose import Pose

Manner = Literal[
    "vowel", "plosive", "affricate", "nasal", "fricative", "approximant", "lateral",
    "lateral fricative", "flap", "trill", "rest",
]  # fmt: skip
Place = Literal[
    "bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex", "alveolo-palatal",
    "palatal", "velar", "labiovelar", "uvular", "glottal",
]  # fmt: skip

STOPS = ("plosive", "affricate")
CLOSURES = (*STOPS, "nasal", "lateral", "lateral fricative", "flap", "trill")
FRICATIVES = ("fricative", "lateral fricative")


@dataclass(frozen=True, eq=False)
class Key:
    """`at` runs from -1 to 0 through the approach, to 1 through the hold, to 2 in the release."""

    at: float
    pose: Pose
    chart: tuple[float, float] | None = None  # a vowel's backness and openness, 0 to 1


@dataclass(frozen=True, eq=False)
class Clip:
    symbol: str
    manner: Manner
    place: Place | None
    voiced: bool
    keys: tuple[Key, ...]
    # For lips, rounding, jaw, tip, body and root: 1 where the part makes the sound and must reach
    # its target, down to 0 where it only follows the neighbouring sounds.
    firmness: Mapping[str, float]

    @property
    def held(self) -> tuple[Key, ...]:
        """The keys of the hold."""
        return tuple(key for key in self.keys if 0 <= key.at <= 1)

    @property
    def pose(self) -> Pose:
        return self.held[0].pose

    @property
    def closes(self) -> bool:
        """Whether the sound shuts the airway on the midline."""
        return self.manner in CLOSURES

    @property
    def description(self) -> str:
        if self.place is None:
            return "diphthong" if len({key.chart for key in self.held}) > 1 else self.manner
        return f"{'voiced' if self.voiced else 'voiceless'} {self.place} {self.manner}"
