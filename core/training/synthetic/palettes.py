"""The kinds of synthetic drawing, and random colours for each."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from core.training.synthetic import canvas
from core.training.synthetic.canvas import SIZE, WHITE, FloatColour, fill, jitter_colour, oval

# Each kind of drawing, with its probability.
KINDS = {
    "line": 0.34,
    "flat": 0.18,
    "coloured": 0.19,
    "medical": 0.17,
    "rendered": 0.1,
    "scan": 0.02,
}


@dataclass(frozen=True)
class DrawingPalette:
    kind: str
    paper: FloatColour
    air: FloatColour
    skin: FloatColour
    tongue: FloatColour
    palate: FloatColour
    bone: FloatColour
    tooth: FloatColour
    line: FloatColour
    width: int  # of the outlines in pixels; 0 draws none
    detail: float  # the probability that each bone, muscle and texture is drawn


def random_palette(random: Generator) -> DrawingPalette:
    kind = str(random.choice(list(KINDS), p=list(KINDS.values())))

    def usually_near(colour: FloatColour, spread: float, chance: float = 0.8) -> FloatColour:
        return (
            jitter_colour(colour, spread, random)
            if random.random() < chance
            else canvas.random_colour(random)
        )

    def grey(low: float, high: float) -> FloatColour:
        return (random.uniform(low, high),) * 3

    paper = WHITE if random.random() < 0.7 else usually_near((232, 235, 235), 18, 0.6)
    paper = jitter_colour((30, 25, 20), 15, random) if random.random() < 0.06 else paper
    line = jitter_colour((20, 20, 20) if sum(paper) > 330 else WHITE, 25, random)
    line = line if random.random() < 0.62 else _mix(line, paper, random.uniform(0.3, 0.8))
    tongue, palate = usually_near((125, 120, 220), 28), usually_near((155, 155, 230), 25)
    width = int(random.choice([1, 2, 3], p=[0.76, 0.21, 0.03]))
    plain = DrawingPalette(kind, paper, paper, paper, paper, paper, paper, paper, line, width, 0)
    if kind == "line":
        tongue = paper if random.random() < 0.8 else tongue
        air = paper if random.random() < 0.85 else grey(30, 220)
        if random.random() < 0.2:  # hairlines, which shrink to a pale grey
            plain = replace(plain, width=1, line=_mix((0, 0, 0), paper, random.uniform(0.6, 0.88)))
        return replace(plain, tongue=tongue, air=air, detail=random.choice([0, 0, 0.2, 0.8]))
    if kind == "scan":
        skin, dark = grey(70, 150), grey(0, 15)
        return DrawingPalette(
            kind, dark, dark, skin, grey(90, 190), skin, grey(10, 150), dark, dark, 0, 0.8
        )
    skin = grey(40, 232) if random.random() < 0.3 else usually_near((170, 195, 238), 22)
    width *= random.random() < 0.7
    if kind == "flat" and np.abs(np.subtract(skin, paper)).max() > 20:
        tongue = skin if random.random() < 0.6 else tongue
        tooth = skin if random.random() < 0.5 or not width else WHITE
        return DrawingPalette(kind, paper, paper, skin, tongue, skin, skin, tooth, line, width, 0)
    air = paper if random.random() < 0.35 else usually_near((95, 90, 175), 48)
    line = (
        line
        if random.random() < 0.5
        else jitter_colour(tuple(0.55 * c for c in tongue), 20, random)
    )
    bone, tooth = usually_near((195, 225, 238), 15), jitter_colour(WHITE, 10, random)
    medical = kind == "medical"
    width, detail = (min(width, 1), 0.85) if medical else (width, random.uniform(0, 0.4))
    if kind == "rendered":
        air = air if random.random() < 0.5 else _mix(air, (0, 0, 0), random.uniform(0.4, 1))
        width, detail = int(random.random() < 0.15), random.uniform(0, 0.9)
    if random.random() < 0.15:  # pastel, with little contrast between airway and tissue
        air, tongue, palate, line = (
            _mix(colour, skin, random.uniform(0.3, 0.85)) for colour in (air, tongue, palate, line)
        )
    return DrawingPalette(kind, paper, air, skin, tongue, palate, bone, tooth, line, width, detail)


def _mix(colour: FloatColour, other: FloatColour, fraction: float) -> FloatColour:
    return tuple(a + fraction * (b - a) for a, b in zip(colour, other, strict=True))


def random_background(palette: DrawingPalette, random: Generator) -> MatLike:
    image = np.empty((SIZE, SIZE, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (SIZE, SIZE), palette.paper, cv2.FILLED)
    if random.random() < (0.5 if palette.kind == "rendered" else 0.05):
        canvas.tint(
            image, oval(np.array([40, 10]), (200, 200)), canvas.random_colour(random), random
        )
    if random.random() < 0.12:
        backdrop = oval(random.normal(30, 20, 2), (random.uniform(70, 130),) * 2)
        fill(image, backdrop, jitter_colour(palette.paper, 40, random))
    return image
