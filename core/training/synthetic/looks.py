"""The kinds of drawing that exist, and a random choice of colours and lines for each."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Colour = NDArray[np.float64]  # blue, green and red, from 0 to 255
WHITE, BLACK = np.full(3, 255.0), np.zeros(3)
# Each kind of drawing, with its probability.
KINDS = {
    "line": 0.25,
    "engraving": 0.09,
    "silhouette": 0.13,
    "flat": 0.15,
    "medical": 0.28,
    "rendered": 0.1,
}


@dataclass(frozen=True, eq=False)
class Look:
    kind: str
    paper: Colour
    air: Colour
    skin: Colour
    tongue: Colour
    palate: Colour
    bone: Colour
    tooth: Colour
    ink: Colour
    line_width: float  # in millimetres; 0 draws no outlines
    detail: float = 0.0  # the probability that each bone, muscle and gland is drawn
    shading: float = 0.0  # the strength of gradients, rims and textures, from 0 to 1

    @property
    def unfilled(self) -> bool:
        """Whether tissue has the colour of the page, so that only lines show where it is."""
        return bool(contrast(self.skin, self.paper) < 8)


def contrast(first: Colour, second: Colour) -> float:
    return float(np.abs(first - second).max())


def mix(first: Colour, second: Colour, fraction: float) -> Colour:
    return first + fraction * (second - first)


def random_colour(random: Generator) -> Colour:
    return random.uniform(0, 255, 3)


def near(colour: ArrayLike, spread: float, random: Generator) -> Colour:
    shift = random.normal(0, spread) + random.normal(0, spread / 2, 3)
    return np.clip(np.add(colour, shift), 0, 255)


def random_look(random: Generator, kind: str | None = None) -> Look:
    """Besides `KINDS`, the kind may be "scan", which has the greys of an MRI."""
    kind = kind or str(random.choice(list(KINDS), p=list(KINDS.values())))

    def either(probability: float, first: Colour, second: Colour) -> Colour:
        return first if random.random() < probability else second

    def usually(colour: ArrayLike, spread: float, probability: float = 0.82) -> Colour:
        return either(probability, near(colour, spread, random), random_colour(random))

    def grey(low: float, high: float) -> Colour:
        return np.full(3, random.uniform(low, high))

    paper = either(0.68, WHITE, usually((232, 235, 235), 18, 0.5))
    paper = either(0.07, near((30, 25, 20), 15, random), paper)
    ink = near(BLACK if paper.sum() > 330 else WHITE, 20, random)
    ink = either(0.7, ink, mix(ink, paper, random.uniform(0.2, 0.6)))
    tongue, palate = usually((125, 120, 220), 28), usually((155, 155, 230), 25)
    width = float(np.clip(random.lognormal(-0.25, 0.55), 0.25, 2.4))
    look = Look(kind, paper, paper, paper, paper, paper, paper, paper, ink, width)
    if kind == "scan":
        dark, skin = grey(0, 15), grey(70, 150)
        return Look(
            kind, dark, dark, skin, grey(90, 190), skin, grey(10, 150), dark, dark, 0, 0.8, 0.5
        )
    if kind == "line":
        return replace(
            look,
            tongue=either(0.82, paper, tongue),
            air=either(0.88, paper, either(0.5, grey(30, 220), tongue[::-1])),
            detail=random.choice([0, 0, 0, 0.15, 0.5]),
        )
    if kind == "engraving":
        air = either(0.5, paper, mix(paper, ink, random.uniform(0.1, 0.9)))
        detail, shading = random.uniform(0.4, 1, 2)
        return replace(look, air=air, line_width=min(width, 0.7), detail=detail, shading=shading)
    if kind == "silhouette":
        skin = either(0.7, either(0.2, grey(0, 40), grey(110, 235)), usually((170, 195, 238), 22))
        air = either(0.82, paper, usually(paper, 60, 0.3))
        width *= random.random() < 0.65 or contrast(skin, paper) < 25
        return replace(
            look,
            air=air,
            skin=skin,
            tongue=either(0.65, skin, either(0.6, tongue, 0.7 * skin)),
            palate=either(0.85, skin, 0.75 * skin),
            bone=either(0.5, skin, paper),
            tooth=either(0.5 if width else 0.85, skin, either(0.2 * bool(width), air, WHITE)),
            line_width=width,
            detail=random.choice([0, 0, 0, 0.2]),
        )
    skin = usually((165, 190, 236), 22)
    air = either(0.3 if kind == "flat" else 0.1, paper, usually((100, 95, 180), 42))
    if kind == "rendered":
        air = either(0.35, paper, mix(air, BLACK, random.uniform(0, 0.9)))
    if random.random() < 0.2:  # pastel, with little contrast between airway and tissue
        air, tongue, palate = (
            mix(c, skin, random.uniform(0.3, 0.7)) for c in (air, tongue, palate)
        )
    ink = either(0.3, ink, near(random.uniform(0.4, 0.8) * tongue, 15, random))
    outlined, widest, detail, shading = {
        "flat": (0.5, 2.0, random.uniform(-0.2, 0.4), random.uniform(-0.4, 0.3)),
        "medical": (0.7, 0.6, random.uniform(0.6, 1), random.uniform(0.2, 1)),
        "rendered": (0.1, 0.5, random.uniform(0, 0.6), random.uniform(0.6, 1)),
    }[kind]
    faint = min(contrast(air, skin), contrast(air, tongue), contrast(paper, skin)) < 16
    width = min(width, widest) * (random.random() < outlined or faint)
    bone, tooth = usually((195, 225, 238), 15), near(WHITE - 8, 10, random)
    bone = either(0.25, either(0.5, near(WHITE, 15, random), palate), bone)
    palate = either(0.4, skin, palate)
    tooth = either(0.1 * bool(width), air, tooth)
    return Look(
        kind, paper, air, skin, tongue, palate, bone, tooth, ink, width, detail, max(shading, 0)
    )
