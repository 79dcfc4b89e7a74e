"""Lays a synthetic head out as regions: the airway and what lies behind it, then the tissue."""

import numpy as np
from numpy.random import Generator

from core.tract.curves import at_fractions, normals
from core.training.synthetic.airway import draw_airway, draw_behind_airway
from core.training.synthetic.canvas import box
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    UPPER_JAW,
    SyntheticHead,
    smooth_curve,
)
from core.training.synthetic.inner_anatomy import draw_inner_anatomy
from core.training.synthetic.looks import Look, contrast, near
from core.training.synthetic.regions import Regions


def lay_out(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> None:
    draw_airway(regions, head, look, random)
    draw_behind_airway(regions, head, look, random)
    upper = _upper_head(regions, head, look, random)
    lower = _lower_head(regions, head, look, upper, random)
    draw_inner_anatomy(regions, head, look, upper, random)
    _teeth(regions, head, look, upper, lower, random)
    if random.random() < 0.5:
        regions.round_corners()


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
