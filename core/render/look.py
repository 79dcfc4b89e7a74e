"""How a frame looks: everything a user chooses about it but the style."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from PySide6.QtGui import QColor

from core.media.picture import Picture, Size
from core.render.cues.overlay import DEFAULT_CUES
from core.runtime.errors import InputError

if TYPE_CHECKING:
    from core.phonetics.notation import Notation
    from core.render.photo.view import Photo

View = Literal["side", "front", "both"]
SHAPES: dict[str, Size] = {"wide": (1920, 1080), "square": (1080, 1080), "upright": (1080, 1920)}
DARK_INK, LIGHT_INK = "#1f2a37", "#f5f7fa"


@dataclass(frozen=True, eq=False)
class Face:
    """An artist's own face from the front, with its `likeness.MOUTH_POINTS` in pixels."""

    picture: Picture
    points: Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Look:
    """Colours are "#rrggbb" or names, as in CSS. `bare` overrules all but the mirror and ground."""

    view: View = "both"
    size: Size = SHAPES["wide"]
    mirrored: bool = False
    notation: "Notation" = "ipa"
    captions: bool = True
    pitch: bool = True  # the line of pitch and stress in the caption
    cues: frozenset[str] = DEFAULT_CUES
    font: str = ""  # a family or a file
    ground: str = "#f3f0ea"  # or "transparent"
    ink: str = ""  # dark or light to suit the ground, unless given
    accent: str = "#0b7285"  # what lights the current sound
    logo: Picture | None = field(default=None, compare=False)
    face: "Face | Photo | None" = None  # in place of the style's front view
    bare: bool = False


@dataclass(frozen=True)
class Colours:
    ground: QColor
    card: QColor  # behind an inset
    ink: QColor
    soft: QColor  # text that matters less
    faint: QColor  # lines
    accent: QColor
    on_accent: QColor
    dark: bool


def colours_of(look: Look) -> Colours:
    ground, accent = _colour(look.ground), _colour(look.accent)
    dark = bool(ground.alpha()) and _lightness(ground) < 0.5
    ink = _colour(look.ink or (LIGHT_INK if dark else DARK_INK))
    if dark and look.accent == Look.accent:
        accent = QColor("#5fd0e0")
    return Colours(
        ground=ground,
        card=_thinned(QColor("white"), 0.08 if dark else 1),
        ink=ink,
        soft=_thinned(ink, 0.85),
        faint=_thinned(ink, 0.3),
        accent=accent,
        on_accent=QColor(DARK_INK if _lightness(accent) > 0.6 else "white"),
        dark=dark,
    )


def rgba(colour: QColor) -> tuple[int, int, int, int]:
    return colour.red(), colour.green(), colour.blue(), colour.alpha()


def _colour(name: str) -> QColor:
    colour = QColor.fromString(name)
    if not colour.isValid():
        raise InputError(f'"{name}" is not a colour; give one such as #1a73e8 or navy.')
    return colour


def _lightness(colour: QColor) -> float:
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()


def _thinned(colour: QColor, opacity: float) -> QColor:
    thin = QColor(colour)
    thin.setAlphaF(opacity)
    return thin
