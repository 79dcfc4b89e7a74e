"""What can be wrong with a sound as a style shows it, and what the artist should mend."""

from collections.abc import Sequence
from dataclasses import dataclass

# Each kind of fault: what a viewer sees, and the point or part to mend.
KINDS = {
    "lips open": ("the lips do not meet", "check the upper lip and lower lip points"),
    "lips shut": ("the lips shut", "check the lip points and the upper teeth point"),
    "teeth shut": ("the teeth shut off the air", "check the upper teeth and lower teeth points"),
    "lip off teeth": (
        "the lower lip misses the upper teeth",
        "check that upper teeth are drawn, their point, and the lower lip part",
    ),
    "tip short": (
        "the tongue does not reach the ridge or the teeth",
        "check the tongue tip and tooth ridge points",
    ),
    "back short": (
        "the tongue does not reach the palate",
        "check the uvula point and the soft palate part",
    ),
    "tip shut": (
        "the tongue shuts the front of the mouth",
        "check the tongue tip and tooth ridge points",
    ),
    "back shut": (
        "the tongue shuts the back of the mouth",
        "check the tongue and soft palate parts",
    ),
    "throat shut": ("the tongue shuts the throat", "check the tongue root point and the back wall"),
    "cuts teeth": ("the tongue cuts into the teeth", "check the upper teeth point and part"),
    "cuts palate": (
        "the tongue cuts into the palate",
        "check the edges of the tongue, head and soft palate parts",
    ),
    "cuts wall": ("the tongue cuts into the back wall", "check the back wall's edge in the head"),
    "nose open": (
        "the way to the nose stays open",
        "check the uvula point and the soft palate part",
    ),
    "nose shut": (
        "the way to the nose stays shut",
        "check the soft palate part, and clear the head from behind it",
    ),
    "mark in airway": (
        "a mark in the air layer blocks the airway",
        "move it to its own part or erase it",
    ),
    "chin off page": ("the chin leaves the page", "leave more room below the chin"),
}
# What a picture may lack. Each is said once, in place of a fault for every sound that needs it.
LACKS = {
    "nose": "The picture shows no way to the nose, so a nasal looks like a stop; "
    "leave air behind and above the soft palate.",
    "wall": "The picture shows no back wall of the throat, so the nose cannot be seen to shut; "
    "draw one in the head part.",
    "tongue": "The picture has no tongue part, so no tongue moves; mark the tongue.",
}
NOT_CHECKED = (
    "The learned renderer's pictures are not checked, only the poses; look at each sound yourself."
)
_MOST_SYMBOLS = 8


@dataclass(frozen=True)
class Fault:
    symbol: str
    kind: str  # a key of `KINDS`, or "pose" where the sound was reshaped into another
    problem: str
    remedy: str

    @property
    def sentence(self) -> str:
        return _sentence([self])


@dataclass(frozen=True)
class SoundCheck:
    faults: tuple[Fault, ...] = ()
    lacks: tuple[str, ...] = ()  # keys of `LACKS`
    pixels_checked: bool = True

    def faults_of(self, symbol: str) -> list[Fault]:
        return [fault for fault in self.faults if fault.symbol == symbol]

    def notes(self) -> list[str]:
        """What holds for the whole picture."""
        return [LACKS[lack] for lack in self.lacks] + [NOT_CHECKED] * (not self.pixels_checked)

    def sentences(self, most: int) -> list[str]:
        """The faults in at most `most` sentences: one to a problem, the commonest first."""
        groups: dict[str, list[Fault]] = {}
        for fault in self.faults:
            groups.setdefault(fault.problem, []).append(fault)
        ordered = sorted(groups.values(), key=len, reverse=True)
        if len(ordered) <= most:
            return [_sentence(group) for group in ordered]
        others = _symbols([fault for group in ordered[most - 1 :] for fault in group])
        return [
            *map(_sentence, ordered[: most - 1]),
            f"There are other faults in {others}; see Every sound in the window.",
        ]


def _sentence(faults: Sequence[Fault]) -> str:
    first = faults[0]
    start = first.problem if first.kind == "pose" else f"In {_symbols(faults)}, {first.problem}"
    return f"{start}; {first.remedy}."


def _symbols(faults: Sequence[Fault]) -> str:
    symbols = list(dict.fromkeys(fault.symbol for fault in faults))
    if len(symbols) <= _MOST_SYMBOLS:
        return f"/{' '.join(symbols)}/"
    return f"/{' '.join(symbols[: _MOST_SYMBOLS - 2])}/ and {len(symbols) - _MOST_SYMBOLS + 2} more"
