"""One sound as poses over time, and what kind of sound it is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.phonetics.description import describe
from core.phonetics.sounds import Sound
from core.tract.pose import Pose

STOPS = ("plosive", "affricate")
CLOSURES = (*STOPS, "nasal", "lateral", "lateral fricative", "flap", "lateral flap", "trill")


@dataclass(frozen=True, eq=False)
class ClipKey:
    """One pose of a clip.

    `at` runs from -1 to 0 through the approach, to 1 through the hold and to 2 through the release.
    """

    at: float
    pose: Pose


@dataclass(frozen=True, eq=False)
class Clip:
    symbol: str
    manner: str  # as in the inventory, or "flap", "lateral fricative" or "rest"
    place: str  # empty for a vowel
    voiced: bool
    keys: tuple[ClipKey, ...]
    # For lips, rounding, jaw, tip, body and root: 1 where the part makes the sound and must reach
    # its target, down to 0 where it only follows the neighbouring sounds.
    firmness: Mapping[str, float]
    sound: Sound | None = None  # its other features; the clip of rest has none
    undershoots: bool = False  # whether it is less firm the more briefly it is said

    @property
    def airstream(self) -> str:
        return self.sound.airstream if self.sound else "pulmonic"

    @property
    def features(self) -> frozenset[str]:
        return self.sound.features if self.sound else frozenset()

    @property
    def held(self) -> tuple[ClipKey, ...]:
        """The keys of the hold."""
        return tuple(key for key in self.keys if 0 <= key.at <= 1)

    @property
    def pose(self) -> Pose:
        """The pose at the start of the hold."""
        return self.held[0].pose

    @property
    def closes(self) -> bool:
        """Whether the sound shuts the airway on the midline."""
        return self.manner in CLOSURES

    @property
    def has_friction(self) -> bool:
        return self.manner in ("fricative", "lateral fricative", "affricate")

    @property
    def is_vowel(self) -> bool:
        return self.manner in ("vowel", "diphthong")

    @property
    def labial(self) -> bool:
        return self.place in ("bilabial", "labiodental")

    @property
    def description(self) -> str:
        if self.sound is None:
            return self.manner
        # An r that is made with the body of the tongue, and not with its tip, is called bunched.
        bunched = (self.sound.place, self.place) == ("postalveolar", "palatal")
        return "bunched " * bunched + describe(
            replace(self.sound, manner=self.manner, place=self.place, voiced=self.voiced)
        )
