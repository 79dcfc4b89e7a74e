"""Choose every colour and line width of a redrawing from what was measured in the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.rigging.redraw.sampling import Colour, Samples

_WHITE, _BLACK = np.full(3, 255.0), np.zeros(3)
_LINE_WIDTHS = (0.35, 1.2)  # millimetres; a wider line would fill the pockets behind the lips
# The least differences of colour, as distances in CIELAB.
_OUTLINED_CONTRAST, _PLAIN_CONTRAST, _INK_CONTRAST, _VISIBLE = 7.0, 20.0, 28.0, 9.0
_SHADED, _TEXTURED = 0.25, 0.25  # shares of the tissue


@dataclass(frozen=True)
class Palette:
    values: dict[str, str]  # by the names of the variables in head.svg
    features: frozenset[str]  # the classes of head.svg that are painted


def choose_palette(samples: Samples) -> Palette:
    found, line = samples.colours, samples.line
    page = found.get("page", found.get("airway", _WHITE))
    airway = found.get("airway", page)
    least = _OUTLINED_CONTRAST if line else _PLAIN_CONTRAST
    skin = apart_from(found.get("skin", found.get("jaw", page)), [page, airway], least)
    tongue = apart_from(found.get("tongue", skin), [airway], least)
    gum = apart_from(found.get("gum", skin), [airway], least)
    nose = apart_from(found.get("nose", airway), [skin, gum], least)
    lips = apart_from(found.get("lips", skin), [page], least)
    teeth, bone = found.get("teeth", _WHITE), found.get("bone", skin)
    # Colours that were nearly the same in the picture were meant to be one.
    tongue, gum, lips = (_same_as(colour, skin) for colour in (tongue, gum, lips))
    ink = apart_from(line.colour, [page, skin], _INK_CONTRAST) if line else _shade(skin, 0.45)
    width = float(np.clip(line.width, *_LINE_WIDTHS)) if line else _LINE_WIDTHS[0]

    textured = samples.texture > _TEXTURED
    shaded = samples.shading > _SHADED
    bone = apart_from(_mix(bone, _WHITE, 0.45), [skin], _VISIBLE) if textured else bone
    teeth_show = min(difference(teeth, air) for air in (page, airway)) > _PLAIN_CONTRAST
    colours = {
        "page": page,
        "airway": airway,
        "nose": nose,
        "skin": skin,
        "rim": _shade(skin, 0.07),
        "lips": lips,
        "teeth": teeth,
        "root": _mix(teeth, bone, 0.5),
        "bone": bone,
        "cartilage": _mix(skin, _WHITE, 0.4),
        "muscle": _mix(skin, tongue, 0.6),
        "fibre": _shade(_mix(skin, tongue, 0.6), 0.18),
        "gum": gum,
        "gum_shade": _shade(gum, 0.08),
        "gum_fibre": _shade(gum, 0.22),
        "throat": gum if shaded else skin,
        "concha": _mix(nose, gum, 0.5),
        "concha_edge": _shade(_mix(nose, gum, 0.5), 0.3),
        "tongue": tongue,
        "tongue_base": _mix(tongue, _WHITE, 0.12),
        "tongue_top": _shade(tongue, 0.1),
        "tongue_rim": _mix(tongue, _WHITE, 0.18),
        "tongue_fibre": _shade(tongue, 0.22),
        "ink": ink,
        "inner_ink": _mix(ink, bone, 0.4),
        "tooth_ink": ink if line else teeth if teeth_show else skin,
        "fold_ink": ink if line else gum,
    }
    widths = {"line": width, "tooth_line": min(width, 0.9), "inner_line": max(width / 2, 0.25)}
    features = {
        "line": line is not None,
        "flat": not shaded,
        "shading": shaded,
        "anatomy": textured,
        "lips": lips is not skin,
    }
    return Palette(
        {name: _hexadecimal(colour) for name, colour in colours.items()}
        | {name: f"{width:.2f}" for name, width in widths.items()},
        frozenset(name for name, painted in features.items() if painted),
    )


def difference(first: Colour, second: Colour) -> float:
    """The distance between two colours in CIELAB."""
    lab = cv2.cvtColor(np.array([[first, second]], np.float32) / 255, cv2.COLOR_BGR2Lab)[0]
    return float(np.linalg.norm(lab[0] - lab[1]))


def apart_from(colour: Colour, others: list[Colour], least: float) -> Colour:
    """The colour, made as little darker or lighter as will set it apart from all the others."""
    tints = [_mix(colour, end, step / 50) for step in range(51) for end in (_BLACK, _WHITE)]
    return max(tints, key=lambda tint: min(least, *(difference(tint, other) for other in others)))


def _same_as(colour: Colour, other: Colour) -> Colour:
    return other if difference(colour, other) < _OUTLINED_CONTRAST else colour


def _mix(first: Colour, second: Colour, share: float) -> Colour:
    return first + share * (second - first)


def _shade(colour: Colour, amount: float) -> Colour:
    """A darker and richer colour, as an artist would shade with; or a lighter one for black."""
    if colour.max() < 50:
        return _mix(colour, _WHITE, amount / 2)
    return colour * (1 - amount / 2) * (colour / colour.max()) ** (2 * amount)


def _hexadecimal(colour: Colour) -> str:
    return "#" + bytes(np.round(colour[::-1]).astype(np.uint8)).hex()
