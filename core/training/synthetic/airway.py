"""Draws the page and the airway of a synthetic head, and what is seen through the airway."""

import numpy as np
from numpy.random import Generator

from core.tract.curves import at_fractions, normals
from core.training.synthetic.canvas import box, oval
from core.training.synthetic.heads import (
    STEP,
    SyntheticHead,
    smooth_curve,
)
from core.training.synthetic.looks import Look, contrast, mix, near, random_colour
from core.training.synthetic.regions import Regions


def draw_airway(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> None:
    if not look.unfilled and random.random() < 0.15:
        backdrop = oval(random.normal(30, 25, 2), random.uniform(60, 120), random.choice([1, 8]))
        regions.draw(backdrop, regions.new(near(look.paper, 45, random), 0, "page"))
    for _ in range(random.integers(1, 4) * (random.random() < 0.12)):  # insets and icons
        inset = oval(random.normal((-15, 75), 20), random.uniform(4, 25, 2), random.choice([1, 8]))
        regions.draw(inset, regions.new(near(look.tongue, 50, random)))
    air = regions.new(look.air, 0 if random.random() < 0.9 or look.unfilled else None, "air")
    face, lip, reach = head["lower_face"], head["upper_lip"], random.choice([0, 1, 1, 2, 2])
    front = np.array([face[(3 - reach) * STEP], lip[(3 + reach) * STEP]])
    if random.random() < 0.5:  # the cheek curves back from the lips
        bow = front.mean(axis=0) + (random.uniform(0, 0.5) * np.ptp(front[:, 1]), 0)
        front = smooth_curve(np.array([front[0], bow, front[1]]))
    inside = [head["-throat"][: 3 * STEP] - (1, 0), head["floor"] + (0, 3), face[0] + (0, 2)]
    outline = [head["nasal_roof wall"], *inside, front, lip[STEP] + (3, 0)]
    regions.draw(np.vstack([*outline, head["nasal_floor"][-1]]), air)
    if contrast(look.air, look.paper) > 8 or random.random() < 0.1:
        # The nose, throat and windpipe often have colours of their own.
        uvula, wall, roof = head["soft"][-1], head["wall"], head["nasal_roof"]
        level = head["throat"][0, 1] + random.uniform(-15, 25)
        cavities = (
            np.vstack([roof, wall[: random.integers(1, 3) * STEP], head["soft_top nasal_floor"]]),
            np.vstack([uvula, head["throat"], wall[: 2 * STEP : -1]]),
            np.vstack([head["throat"][head["throat"][:, 1] > level], wall[wall[:, 1] > level][::-1],
                       uvula * (1, 0) + (0, level)]),
        )  # fmt: skip
        for cavity in cavities:
            if random.random() < 0.4:
                colour = near(look.air, 35, random) if random.random() < 0.75 else look.paper
                regions.draw(cavity, regions.new(colour, air, "air"))
        if random.random() < 0.12:  # the levels of the pharynx, each in its own tint
            for top in uvula[1] + np.sort(random.uniform(-25, 45, 2)):
                band = box((uvula[0] - random.uniform(0, 8), top), (uvula[0] + 25, top + 25))
                band[1:3, 0] = np.interp(band[1:3, 1], *wall.T[::-1]) + 2
                regions.draw(band, regions.new(near(look.air, 45, random), air, "air"))


def draw_behind_airway(
    regions: Regions, head: SyntheticHead, look: Look, random: Generator
) -> None:
    """Draws turbinates, the arches and tonsil of the throat, back teeth and the vocal folds."""

    def shade(spread: float) -> int:
        colour = look.air if look.unfilled else near(look.air, spread, random)
        return regions.new(colour, 0 if random.random() < 0.6 else None, "air")

    floor, roof, uvula = head["nasal_floor"], head["nasal_roof"], head["soft"][-1]
    if random.random() < look.detail:
        for height in (0.2, 0.5, 0.75):
            centre = floor[STEP // 2] + height * (roof[3 * STEP] - floor[STEP // 2]) - (4, 0)
            radii = random.uniform((16, 2), (30, 6)) * (1.2 - height / 2)
            regions.draw(oval(centre, radii, 1.2, random.normal(0.08, 0.1)), shade(25))
    if random.random() < look.detail:
        for _ in range(random.integers(1, 3)):
            top, bottom = head["soft"][random.integers(STEP, 3 * STEP)], head["tongue"][-2 * STEP]
            arch = np.array([top, (top + bottom) / 2 + (random.uniform(-3, 8), 0), bottom])
            regions.draw(smooth_curve(arch), shade(25), width=random.uniform(1, 6))
    if random.random() < 0.6 * look.detail:
        centre = uvula + random.normal((-5, 7), 3)
        regions.draw(oval(centre, random.uniform((3, 5), (6, 10))), shade(35))
    for name, direction in (("upper_tooth", 1), ("lower_tooth", -1)):
        if random.random() < 0.3 * look.detail:
            size, tooth = random.uniform(2.5, 4), head[name][2 * STEP]
            for place in range(1, random.integers(3, 8)):
                centre = tooth + np.array([2 + 1.9 * size * place, -4 * direction - 0.6 * place])
                colour = mix(look.tooth, look.air, random.uniform(0, 0.3))
                regions.draw(oval(centre, (size, 4), 1.6), regions.new(colour))
    if random.random() < 0.08:  # bold arrows of airflow
        fractions = np.linspace(0.05, 1, 24)
        flow = (
            at_fractions(head["tongue"], 0.75 * fractions)
            + at_fractions(head["hard soft"], fractions)
        ) / 2
        colour, width = (
            look.ink if random.random() < 0.5 else random_colour(random),
            random.uniform(0.8, 2.5),
        )
        arrows = regions.new(colour, 0)
        for shaft in flow.reshape(3, 8, 2)[:, :6]:
            side = 1.3 * width * normals(shaft)[1]
            regions.draw(shaft[1:], arrows, width=width)
            regions.draw(
                np.array([2 * shaft[0] - shaft[1], shaft[1] + side, shaft[1] - side]), arrows
            )
    if head.has_folds:
        regions.draw(head["folds"], regions.new(look.bone if random.random() < 0.6 else look.ink))
