"""The lesson: one immutable value, which every edit replaces.

These fields are the project file's format: see docs/project-file.md before changing one.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from core.animation.durations import Timing
from core.animation.edits import WordEdit
from core.phonetics.words import Accent
from core.project.assets import Colour, Face, Index, Portrait, UserClip, UserStyle, new_id
from core.project.media import Media
from core.tract.pose import Pose

MOST_ITEMS = 5000

Speed = Annotated[float, Meta(ge=0.01, le=10)]
Side = Annotated[int, Meta(ge=16, le=8192)]
Kind = Literal["speech", "comparison", "title", "clip"]
Step = Literal["normal", "slow", "hold", "build", "pause"]
Pattern = Annotated[tuple[Step, ...], Meta(min_length=1, max_length=32)]

PATTERNS: dict[str, Pattern] = {
    "Once": ("normal",),
    "Normal, then slow": ("normal", "slow"),
    "Listen and repeat": ("normal", "pause", "normal", "pause"),
    "Full drill": ("normal", "slow", "hold", "normal", "pause"),
    "Build up": ("build", "pause"),
}


@dataclass(frozen=True)
class VariantUse:
    """One phone drawn with a named variant. It lapses if word number `word` is no longer `text`."""

    word: Index
    text: str
    phone: Index
    name: str


@dataclass(frozen=True)
class PoseKey:
    """A pose set on one frame, `share` of the way through a word, so it follows any speed."""

    word: Index
    text: str
    share: Annotated[float, Meta(ge=0, le=1)]
    pose: Pose


@dataclass(frozen=True)
class Utterance:
    """A sound, word or sentence, with all that a person changed in it."""

    text: str = ""
    accent: Accent | None = None  # None: the lesson's
    edits: tuple[WordEdit, ...] = ()
    recording: Media | None = None  # sound, or a TextGrid
    variants: tuple[VariantUse, ...] = ()
    keys: tuple[PoseKey, ...] = ()


@dataclass(frozen=True)
class Item:
    said: Utterance = field(default_factory=Utterance)  # the heading, on a title card or clip
    kind: Kind = "speech"
    versus: Utterance | None = None  # the second half of a comparison
    clip: str = ""  # the id of the clip that it shows
    note: str = ""
    picture: Media | None = None
    pattern: Pattern = ("normal", "slow")
    key_sound: str = ""  # the phoneme to hold or build up from; "" lets the word decide
    id: str = field(default_factory=new_id)

    @property
    def utterances(self) -> tuple[Utterance, ...]:
        if self.kind == "comparison" and self.versus:
            return (self.said, self.versus)
        return (self.said,) if self.kind in ("speech", "comparison") else ()

    @property
    def label(self) -> str:
        """One line for a list, a chapter or a file name."""
        texts = [utterance.text for utterance in self.utterances or (self.said,)]
        return " ".join(" – ".join(dict.fromkeys(texts)).split())


@dataclass(frozen=True)
class Speech:
    accent: Accent = "us"
    voice: str | None = None  # None: the accent's own; "none": silent
    speed: Speed = 1.0
    slow: Speed = 0.5  # the speed of a slow step, as a share of `speed`
    hold: Annotated[float, Meta(ge=0, le=10)] = 1.0  # seconds on a held sound
    r: Literal["bunched", "retroflex"] = "bunched"
    timing: Timing = field(default_factory=Timing)


@dataclass(frozen=True)
class Appearance:
    view: Literal["both", "side", "front"] = "both"
    size: tuple[Side, Side] = (1920, 1080)
    fps: Annotated[float, Meta(ge=1, le=240)] = 30
    mirrored: bool = False
    notation: Literal["ipa", "narrow", "spelling"] = "ipa"
    captions: bool = True
    pitch: bool = True
    cues: frozenset[str] | None = None  # None: the usual ones
    font: str = ""  # a family on the system
    font_file: Media | None = None
    ground: Colour | None = None  # None: the product's own colour
    ink: Colour | None = None
    highlight: Colour | None = None
    logo: Media | None = None
    face: Face | None = None  # in place of the style's front view
    bare: bool = False
    portrait: Portrait | None = None  # in place of both, while it is shown


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    items: Annotated[tuple[Item, ...], Meta(max_length=MOST_ITEMS)] = ()
    speech: Speech = field(default_factory=Speech)
    appearance: Appearance = field(default_factory=Appearance)
    style: str = "textbook"  # the name of one of `styles`, or of a built-in one
    styles: tuple[UserStyle, ...] = ()
    clips: tuple[UserClip, ...] = ()
