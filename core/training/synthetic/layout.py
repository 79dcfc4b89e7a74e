"""Lays a synthetic head out as regions: the airway and what lies behind it, then the tissue."""

import numpy as np
from numpy.random import Generator

from core.tract.curves import at_fractions, normals
from core.training.synthetic.canvas import box, oval
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    UPPER_JAW,
    SyntheticHead,
    smooth_curve,
)
from core.training.synthetic.looks import Look, contrast, mix, near, random_colour
from core.training.synthetic.regions import Regions


def lay_out(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> None:
    _airway(regions, head, look, random)
    _behind_the_airway(regions, head, look, random)
    upper = _upper_head(regions, head, look, random)
    lower = _lower_head(regions, head, look, upper, random)
    _inner_anatomy(regions, head, look, upper, random)
    _teeth(regions, head, look, upper, lower, random)
    if random.random() < 0.5:
        regions.round_corners()


def _airway(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> None:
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


def _behind_the_airway(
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


def _upper_head(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> int:
    skin = regions.new(look.skin, texture="skin")
    lip, floor, roof, wall = (head[n] for n in ("upper_lip", "nasal_floor", "nasal_roof", "wall"))
    regions.draw(head[BACK], skin, "head")
    regions.draw(head[UPPER_JAW], skin, "head")
    if head.nose != "open":
        bridge = [head["face"][-2:], lip[:2], floor[-2], roof[:STEP], head["face"][-2 * STEP]]
        regions.draw(np.vstack(bridge), skin, "head")
    if head.nose == "solid":
        down = 2 * STEP + 1 if not head.has_uvula else random.integers(1, 2 * STEP)
        top = head["soft_top"][0 if not head.has_uvula else random.integers(STEP, 3 * STEP) :]
        cavity = np.vstack([roof, wall[:down], top, floor, lip[0]])
        regions.draw(cavity, skin, "head")
        regions.draw(cavity[:-1], skin, "head", "air", width=0.8)
    if random.random() < 0.6:
        regions.draw(head["arytenoid"], skin, "head")
    if not look.unfilled and random.random() < 0.2 + 0.5 * look.detail:
        lining = regions.new(look.palate, skin if random.random() < 0.6 else None, "muscle")
        regions.draw(head["hard"], lining, within="head", width=random.uniform(2, 9))
        regions.draw(wall, lining, within="head", width=random.uniform(2, 12))
    # A soft palate that touches the wall has its own outline there, or merges with it.
    apart = head.nose != "solid" and random.random() < (0.3 if not look.unfilled else 0.05)
    palate = regions.new(look.palate, None if apart else skin, "muscle")
    regions.draw(head[SOFT_PALATE], palate, "soft_palate", "air" if head.nose != "solid" else "")
    if head.nose != "solid" and random.random() < 0.6:  # its colour runs on into the hard palate
        reach = random.integers(0, 4 * STEP)
        front = [head["hard"][reach:], head["soft soft_top"], head["nasal_floor"][: STEP + 1]]
        regions.draw(np.vstack(front), regions.new(look.palate, skin, "muscle"), within="head")
    if head.nose != "solid" and random.random() < 0.85:
        regions.seams.append(wall[: 4 * STEP])
    corner = (lip[-1, 0] + 0.5, min(lip[0, 1], lip[-1, 1]))
    regions.draw(np.vstack([lip + (-1, 0), lip[-1], corner]), None, "upper_lip", "head")
    regions.draw(np.vstack([lip, corner]), None, "upper_lip", "head")
    return skin


def _lower_head(
    regions: Regions, head: SyntheticHead, look: Look, upper: int, random: Generator
) -> int:
    colour = look.skin if random.random() < 0.9 or look.unfilled else look.tongue
    skin = regions.new(colour, texture="skin")
    face, throat = head["lower_face"], head["throat"]
    regions.draw(head[LOWER_JAW], skin, "jaw", "air" if random.random() < 0.6 else "")
    corner = (face[0, 0] + 0.5, max(face[6 * STEP, 1], face[0, 1]))
    regions.draw(np.vstack([face[: 6 * STEP + 1], corner]), None, "lower_lip", "jaw")
    front = [throat[-1] - (7, 0), throat[-2 * STEP] - (7, 0), throat[0] + (-3, 8)]
    larynx = np.vstack([throat, *front])
    cartilage = None
    if random.random() < 0.1 + 0.6 * look.detail:
        colour = look.bone if random.random() < 0.6 else look.palate
        cartilage = regions.new(colour, skin if random.random() < 0.4 else None)
    regions.draw(larynx, None, "larynx", "jaw")
    if cartilage and head.has_epiglottis:
        regions.draw(np.vstack([throat[: 4 * STEP + 1], front[-1]]), cartilage, within="larynx")

    outlined = random.random() < (0.1 if look.kind == "line" else 0.5)
    coloured = contrast(look.tongue, regions.fills[skin].colour) > 8
    tongue = regions.new(look.tongue, None if outlined else skin, "tongue")
    visible = coloured or (outlined and look.line_width > 0)
    body = head["underside"][2 * STEP :], head["tongue tongue_base" if visible else "tongue floor"]
    regions.draw(np.vstack(body), tongue, "tongue", "jaw larynx")
    if coloured and random.random() < 0.25:  # a darker underside, or a side seen in the round
        edge = at_fractions(head["tongue"], [0.02, 0.3, 0.6, random.uniform(0.7, 1)])
        edge[1:3] += (head["floor"][2 * STEP] - edge[1:3]) * random.uniform(0.2, 0.7)
        below = np.vstack([smooth_curve(edge), edge[-1] + (0, 70), edge[0] + (-5, 70)])
        shade = regions.new(near(look.tongue, 25, random), tongue, "tongue")
        regions.draw(below, shade, within="tongue")
    if coloured and random.random() < 0.3 * look.detail:  # a skin over the muscle
        colour = look.skin if random.random() < 0.5 else near(look.tongue, 30, random)
        lining = regions.new(colour, tongue if random.random() < 0.6 else None)
        regions.draw(head["underside tongue"], lining, None, "tongue", random.uniform(2, 8))
    if random.random() < 0.15:  # a line inside the tongue, such as its groove
        inner = head["tongue"] - random.uniform(3, 9) * normals(head["tongue"])
        regions.seams.append(inner[random.integers(STEP, 6 * STEP) :][: random.integers(12, 50)])
    if random.random() < 0.5 * look.detail:  # the muscles from the chin to the hyoid bone
        muscles = [head["floor"], head["jaw_bone"][3 * STEP], head["hyoid"][2 * STEP]]
        colour = look.skin if look.unfilled else near(look.tongue, 15, random)
        regions.draw(np.vstack(muscles), regions.new(colour, tongue, "tongue"), within="jaw")
    if coloured and random.random() < 0.1:  # air, or the cheek, shows round a separate tongue
        gap = regions.new(look.air, 0, "air")
        regions.draw(head["tongue_base"], gap, "air", "jaw", random.uniform(2, 12))
    if not look.unfilled and random.random() < 0.3 * (look.kind != "silhouette"):
        red = regions.new(near(look.tongue, 15, random), skin)
        width = random.uniform(2, 7)
        regions.draw(face[STEP : 4 * STEP], red, within="lower_lip", width=width)
        red = regions.new(regions.fills[red].colour, upper)
        regions.draw(head["upper_lip"][2 * STEP : 5 * STEP], red, within="upper_lip", width=width)
    return skin


def _inner_anatomy(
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
        regions.draw(middle[3:], flesh("bone"), None, "soft_palate", random.uniform(1, 3.5))
    if random.random() < 0.06:  # a highlight that ignores the anatomy
        patch = oval(random.normal((40, 10), 25), random.uniform(15, 50, 2), 3, random.normal())
        regions.draw(patch, regions.new(look.tongue, upper), within="head soft_palate upper_lip")
    bone = regions.new(look.bone, texture="bone")
    for name, part in (("palate_bone", "head"), ("jaw_bone", "jaw"), ("hyoid", "jaw larynx")):
        if drawn() or (name == "jaw_bone" and drawn()):
            regions.draw(head[name], bone, within=part)
    if drawn():
        height, along = random.uniform(6, 9), np.linspace(0, 1, 9)
        for centre in at_fractions(wall[: 6 * STEP] + (random.uniform(11, 17), 0), along):
            vertebra = oval(centre, (7, height), 2.5, random.normal(0, 0.1))
            regions.draw(vertebra, bone, within="head")
    for centre in (head["nasal_roof"][-STEP] + (10, -8), head["throat"][-2 * STEP] - (6, 0)):
        if drawn():
            radii = random.uniform((2, 5), (7, 12))
            regions.draw(oval(centre, radii), flesh("bone"), within="head jaw larynx")


def _teeth(
    regions: Regions, head: SyntheticHead, look: Look, upper: int, lower: int, random: Generator
) -> None:
    same = contrast(look.tooth, look.skin) < 8
    merged = same and (random.random() < 0.45 or not look.line_width)
    covers = "" if random.random() < 0.6 else "air head jaw"
    for row, name, gum in (("lower", "lower_tooth", lower), ("upper", "upper_tooth", upper)):
        if row in head.teeth:
            tooth = head[name][: 4 * STEP + 1] if merged else head[name]
            region = regions.new(look.tooth, gum if merged else None, "tooth")
            regions.draw(tooth, region, f"{row}_teeth", covers)
            if merged:  # the crown joins the gum with no gap
                regions.draw(tooth[[0, -1]], region, f"{row}_teeth", "air", 1.5)


def trim(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> None:
    """Leaves out what artists leave out: the neck, the brow, and all behind the throat."""
    wall = head["wall"]
    if not head.has_wall:
        edge = np.vstack([wall[0] - (random.uniform(1, 25), 120), wall - (1.5, 0)])
        regions.draw(np.vstack([edge, (400, 400), (400, -300)]), 0, "air", "air head")
    elif not look.unfilled and random.random() < 0.3:
        edge = np.vstack([wall[0] - (10, 120), wall]) + (random.uniform(3, 25), 0)
        regions.draw(np.vstack([edge, (400, 400), (400, -300)]), 0, "air")
    if random.random() < 0.4:
        level = head["lower_face"][12 * STEP, 1] + random.uniform(-8, 45)
        cut = box((-200, level), (400, 400))
        cut[:, 1] += random.normal(0, 0.15) * (cut[:, 0] - 60)
        regions.draw(cut, 0, "air")
    if random.random() < 0.2:
        regions.draw(box((-200, -400), (400, random.uniform(-65, -40))), 0, "air")
