"""Choose every colour and line width of a redrawing from what was measured in the picture."""

from dataclasses import dataclass

import numpy as np

from core.rigging.redraw.colours import (
    BLACK,
    WHITE,
    Colour,
    apart_from,
    difference,
    mix,
    shade,
    to_hexadecimal,
    to_lab,
)
from core.rigging.redraw.sampling import Line, Samples

_THINNEST, _WIDEST = 0.35, 1.2  # millimetres; a wider line would fill the pockets behind the lips
_SHADED, _TEXTURED = 0.3, 0.15  # shares of the tissue
# Distances in CIELAB: the least between air and tissue, and between ink and what it lies on.
_OUTLINED_CONTRAST, _PLAIN_CONTRAST, _INK_CONTRAST = 7.0, 20.0, 28.0
_SAME, _ALIKE, _DISTINCT, _RELATED = 3.0, 9.0, 15.0, 45.0
_DARK, _PALE, _ENAMEL = 40, 170, 215  # levels of brightness


@dataclass(frozen=True)
class Palette:
    values: dict[str, str]  # by the names of the variables in head.svg
    features: frozenset[str]  # the classes of head.svg that are painted


def choose_palette(samples: Samples) -> Palette:
    shaded = samples.shading > _SHADED
    textured = shaded and samples.texture > _TEXTURED  # in flat colour, texture is only grain
    found = {"page": samples.colours.get("airway", WHITE), **samples.colours}
    found = {"airway": found["page"], "skin": found["page"], **found}
    line = samples.line
    if line and shaded and line.colour.mean() > found["skin"].mean() > _DARK:
        line = None  # a highlight along the edges, not an outline
    if textured and not line:
        line = Line(mix(shade(found["skin"], 0.5), BLACK, 0.45), _THINNEST)
    colours = _part_colours(found, _OUTLINED_CONTRAST if line else _PLAIN_CONTRAST)
    colours |= _detail_colours(colours, shaded)
    skin, bone = colours["skin"], found.get("bone", found["skin"])
    if line:
        beside = [colours[name] for name in ("page", "skin", "gum", "tongue")]
        ink = apart_from(line.colour, beside, _INK_CONTRAST)
        colours |= dict.fromkeys(("ink", "tooth_ink", "fold_ink"), ink)
        colours["inner_ink"] = mix(ink, colours["bone"], 0.4)
    else:
        if difference(colours["teeth"], colours["airway"]) < _PLAIN_CONTRAST:
            colours["teeth"] = skin
        filled = {"tooth_ink": "teeth", "fold_ink": "throat", "inner_ink": "bone"}
        colours |= {ink: colours[fill] for ink, fill in filled.items()}
    width = float(np.clip(line.width if line else 0, _THINNEST, _WIDEST))
    widths = {"line": width, "tooth_line": min(width, 0.9), "inner_line": max(width / 2, 0.25)}
    bone_shows = all(
        difference(bone, other) > _DISTINCT for other in (found["skin"], colours["tongue"])
    )
    features = {
        "line": line is not None,
        "floor": line is not None and not shaded and colours["tongue"] is not skin,
        "flat": not shaded,
        "shading": shaded,
        "lips": to_lab(colours["lips"])[1] > to_lab(skin)[1] + _OUTLINED_CONTRAST,
        "bones": textured or (bone_shows and bone.mean() > _PALE),
        "anatomy": textured,
    }
    return Palette(
        {name: to_hexadecimal(colour) for name, colour in colours.items()}
        | {name: f"{width:.2f}" for name, width in widths.items()},
        frozenset(name for name, painted in features.items() if painted),
    )


def _part_colours(found: dict[str, Colour], contrast: float) -> dict[str, Colour]:
    """The artist's colours, with each tissue at least `contrast` from the air beside it."""
    page, airway = found["page"], found["airway"]
    skin = apart_from(found["skin"], [page, airway], contrast)

    def tissue(name: str, air: Colour) -> Colour:
        """A part that is unpainted, or painted nearly like the skin, matches the skin."""
        colour = found.get(name, air)
        if difference(colour, air) < _SAME or difference(colour, found["skin"]) < _ALIKE:
            return skin
        return apart_from(colour, [air], contrast)

    gum, nose = tissue("gum", airway), found.get("nose", airway)
    if difference(nose, found["skin"]) < _ALIKE:  # the picture has no nasal cavity
        nose = airway
    teeth, bone = found.get("teeth", WHITE), found.get("bone", skin)
    bone = mix(bone, WHITE, 0.3) if bone.mean() > _PALE else mix(skin, WHITE, 0.6)
    return {
        "page": page,
        "airway": airway,
        "nose": apart_from(nose, [skin, gum], contrast),
        "skin": skin,
        "gum": gum,
        "tongue": tissue("tongue", airway),
        "lips": mix(tissue("lips", page), skin, 0.25),
        "teeth": teeth if teeth.min() > _ENAMEL else WHITE,
        "bone": bone,
    }


def _detail_colours(parts: dict[str, Colour], shaded: bool) -> dict[str, Colour]:
    """The tints and shades with which the inside of each part is painted."""
    skin, gum, tongue = parts["skin"], parts["gum"], parts["tongue"]
    lining = gum if difference(gum, tongue) < _RELATED else shade(skin, 0.1)
    muscle, concha = mix(skin, tongue, 0.6), mix(parts["nose"], gum, 0.5)
    return {
        "rim": shade(skin, 0.07),
        "lining": lining,
        "throat": lining if shaded else skin,
        "root": mix(parts["teeth"], parts["bone"], 0.5),
        "cartilage": mix(skin, WHITE, 0.4),
        "muscle": muscle,
        "fibre": shade(muscle, 0.18),
        "gum_shade": shade(gum, 0.08),
        "gum_fibre": shade(gum, 0.22),
        "concha": concha,
        "concha_edge": shade(concha, 0.3),
        "tongue_base": mix(tongue, WHITE, 0.12),
        "tongue_top": shade(tongue, 0.1),
        "tongue_rim": mix(tongue, WHITE, 0.07),
        "tongue_fibre": shade(tongue, 0.22),
    }
