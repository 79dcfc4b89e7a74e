"""Draws what a medical plate shows inside the tissue."""

import numpy as np
from numpy.random import Generator

from core.rigging.segmentation import PARTS
from core.tract.curves import at_fractions, normals
from core.training.synthetic.canvas import oval
from core.training.synthetic.heads import (
    LOWER_JAW,
    STEP,
    SyntheticHead,
)
from core.training.synthetic.looks import Look, near
from core.training.synthetic.regions import Regions


def draw_inner_anatomy(
    regions: Regions, head: SyntheticHead, look: Look, upper: int, random: Generator
) -> None:
    """Draws the bones, muscles and fat that lie inside the tissue."""

    def drawn() -> bool:
        return bool(random.random() < look.detail)

    def flesh(texture: str) -> int:
        base = (look.tongue, look.palate, look.bone, look.skin)[random.integers(4)]
        colour = look.skin if look.unfilled else near(base, 18, random)
        return regions.new(colour, texture=texture)

    face, lip, wall = head["lower_face"], head["upper_lip"], head["wall"]
    if drawn():
        for depth in np.cumsum(random.uniform(3, 7, random.integers(1, 4))):
            width = random.uniform(1.5, 5)
            regions.draw(wall + depth * normals(wall), flesh("muscle"), None, "head", width)
    if drawn():
        for depth in np.cumsum(random.uniform(3, 6, random.integers(1, 4))):
            floor = face[9 * STEP : 14 * STEP]
            floor = floor + depth * normals(floor)
            texture = str(random.choice(["muscle", "bone"]))
            regions.draw(floor, flesh(texture), None, "jaw", random.uniform(2, 6))
    if drawn():
        colour = regions.fills[flesh("bone")].colour
        for curve, part in ((lip, "upper_lip"), (face[: 6 * STEP + 1], "lower_lip")):
            centre, size = curve.mean(axis=0), random.uniform(0.4, 0.8)
            muscle = regions.new(colour, texture="bone")
            regions.draw(centre + size * (curve - centre), muscle, within=part)
    if drawn():
        middle = (head["soft"][::-1] + head["soft_top"][: 3 * STEP + 1]) / 2
        core = flesh(str(random.choice(["muscle", "bone"])))
        regions.draw(
            middle[: -random.integers(2, 8)][::-1], core, None, "soft_palate", random.uniform(1, 5)
        )
    if drawn():  # the cartilages of the larynx
        throat = head["throat"]
        if head.has_epiglottis:
            middle = (throat[: 2 * STEP] + throat[4 * STEP : 2 * STEP : -1]) / 2
            regions.draw(middle[:-2], flesh("plain"), None, "larynx", random.uniform(1, 3))
        for _ in range(random.integers(1, 4)):
            centre = throat[random.integers(-4 * STEP, -STEP)] - (random.uniform(3, 12), 0)
            shape = oval(centre, random.uniform((1.5, 4), (5, 12)), 1, random.normal(-0.3, 0.3))
            regions.draw(shape, flesh("bone"), within="jaw larynx")
    if random.random() < 0.06:  # a highlight that ignores the anatomy
        patch = oval(random.normal((40, 10), 25), random.uniform(15, 50, 2), 3, random.normal())
        regions.draw(patch, regions.new(look.tongue, upper), within="head soft_palate upper_lip")
    bone = regions.new(look.bone, texture="bone")
    if random.random() < 0.5 * look.detail:  # one lining of skin and mucous membrane round it all
        lining, width = flesh("plain"), random.uniform(1.5, 4)
        for names in ("upper_lip", "hard soft soft_top nasal_floor", "wall", LOWER_JAW):
            regions.draw(head[names], lining, None, " ".join(PARTS[1:]), width)
    for name, part in (("palate_bone", "head"), ("jaw_bone", "jaw"), ("hyoid", "jaw larynx")):
        if drawn() or (name == "jaw_bone" and drawn()):
            regions.draw(head[name], bone, within=part)
            if drawn() and drawn():  # spongy bone inside the hard
                centre = head[name].mean(axis=0)
                regions.draw(centre + 0.7 * (head[name] - centre), flesh("bone"), within=part)
    if drawn():
        height, along = random.uniform(6, 9), np.linspace(0, 1, 9)
        for centre in at_fractions(wall[: 6 * STEP] + (random.uniform(11, 17), 0), along):
            vertebra = oval(centre, (7, height), 2.5, random.normal(0, 0.1))
            regions.draw(vertebra, bone, within="head")
    for centre in (head["nasal_roof"][-STEP] + (10, -8), head["throat"][-2 * STEP] - (6, 0)):
        if drawn():
            radii = random.uniform((2, 5), (7, 12))
            regions.draw(oval(centre, radii), flesh("bone"), within="head jaw larynx")
