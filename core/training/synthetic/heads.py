"""The geometry of synthetic heads: the reference head, varied as widely as artists vary it.

Curves are in the reference head's millimetres. Each is a spline through a few handles.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy.interpolate import CubicHermiteSpline

from core.tract import reference
from core.tract.curves import Points, at_fractions, smoothstep
from core.tract.keypoints import Keypoints
from core.training.synthetic.tongues import (
    fit_under_roof,
    jitter_points,
    random_tongue,
    rotate_with_jaw,
)

STEP = 6  # points of a curve from one handle to the next
# The closed outlines of the main regions, as names for `SyntheticHead[...]`.
BACK = "skull face nasal_roof wall"
UPPER_JAW = "upper_lip upper_gum hard nasal_floor"
SOFT_PALATE = "soft soft_top"
LOWER_JAW = "-lower_face lower_gum underside tongue throat"
TONGUE = "tongue tongue_base"
_UPPER_TOOTH = np.array([(-0.8, -10), (-1.5, -5), (0, 0), (2.5, -3.5), (5.5, -7.5), (7, -15),
                         (7, -23), (2, -17), (-0.8, -10)])  # fmt: skip
_LOWER_TOOTH = np.array([(3.2, 13), (3.2, 8.5), (5, 4.6), (7.3, 9), (10, 13), (12, 20), (13, 27),
                         (7, 21), (3.2, 13)])  # fmt: skip


@dataclass(frozen=True, eq=False)
class SyntheticHead:
    curves: dict[str, Points]
    nose: str  # the cavity is "open" at the nostril, "closed" there, or "solid": not drawn
    has_uvula: bool
    has_epiglottis: bool
    has_wall: bool
    has_folds: bool
    teeth: tuple[str, ...]  # the rows that are drawn, of "upper" and "lower"

    def __getitem__(self, names: str) -> Points:
        """Joins the named curves in order, as in "face -gum". A minus sign reverses a curve."""
        return np.concatenate(
            [self.curves[n[1:]][::-1] if n[0] == "-" else self.curves[n] for n in names.split()]
        )

    def moved(self, move: Callable[[Points], Points]) -> "SyntheticHead":
        return replace(self, curves={name: move(curve) for name, curve in self.curves.items()})

    def keypoints(self) -> Keypoints:
        tongue, face, chin = self["tongue"], self["face"], self["lower_face"]
        chin = chin[6 * STEP + STEP // 2 : 8 * STEP + STEP // 2]
        points: dict[str, Points | None] = {
            "tongue_tip": tongue[0],
            "tongue_body": at_fractions(tongue, 0.5),
            "tongue_root": tongue[-1],
            "uvula": self["soft"][-1] if self.has_uvula else None,
            "upper_lip": self["upper_lip"][4 * STEP],
            "lower_lip": self["lower_face"][2 * STEP],
            "upper_teeth": self["upper_tooth"][2 * STEP],
            "lower_teeth": self["lower_tooth"][2 * STEP],
            "vocal_folds": self["folds"][:-1].mean(axis=0),
            "chin": chin[np.argmin(chin @ (1, -0.15))],
            "jaw_base": self["lower_face"][12 * STEP],
            "alveolar_ridge": self["hard"][STEP],
            "palate_end": self["hard"][-1],
            "nose_tip": face[np.argmin(face @ (1, -0.2))],
        }
        wall = self["wall"][STEP : 4 * STEP + 1] if self.has_wall else None
        return Keypoints(
            points, {"tongue": tongue, "palate": self["hard soft"], "pharynx_wall": wall}
        )


def random_head(random: Generator, realistic: bool = False) -> SyntheticHead:
    """A `realistic` head has a wall to its throat, and its mouth never gapes."""
    nose = str(random.choice(["open", "closed", "solid"], p=[0.44, 0.38, 0.18]))
    has_uvula, has_epiglottis = nose != "solid" or random.random() < 0.6, random.random() < 0.75
    resting = random.random() < 0.25
    tongue, jaw = random_tongue(random)
    gape = (
        random.uniform(8, 48) if random.random() < 0.18 and not realistic else random.normal(1, 3)
    )
    opened = random.uniform(0, 4) if resting else max(jaw + gape, 0)
    upper = _upper_head(random, nose, has_uvula, resting)
    tongue = rotate_with_jaw(tongue, (opened - jaw) * random.uniform(0.4, 1))
    tongue = fit_under_roof(tongue, upper, random.uniform(0.4, 1) if resting else 0, random)
    lower = _lower_head(random, tongue, opened, upper["upper_lip"][4], has_epiglottis, resting)
    front = smooth_curve(np.vstack([lower.pop("underside"), tongue]))
    curves = {name: smooth_curve(handles) for name, handles in (upper | lower).items()}
    curves |= {"underside": front[: 5 * STEP + 1], "tongue": front[5 * STEP :]}
    bent = _vary_proportions(np.concatenate(list(curves.values())), random)
    pieces = np.split(bent, np.cumsum([len(curve) for curve in curves.values()])[:-1])
    has_wall = realistic or not has_uvula or random.random() < 0.9
    has_folds = random.random() < 0.55
    teeth = ("upper", "lower")[: random.choice([0, 1, 2], p=[0.06, 0.04, 0.9])]
    curves = dict(zip(curves, pieces, strict=True))
    return SyntheticHead(curves, nose, has_uvula, has_epiglottis, has_wall, has_folds, teeth)


def smooth_curve(handles: Points) -> Points:
    """Returns a spline through the handles, in which handle i is point i * STEP."""
    return _spline_matrix(len(handles)) @ handles


@cache
def _spline_matrix(count: int) -> Points:
    knots = np.eye(count)
    curve = CubicHermiteSpline(np.arange(count), knots, np.gradient(knots, axis=0))
    return curve(np.linspace(0, count - 1, STEP * (count - 1) + 1))


def _upper_head(random: Generator, nose: str, has_uvula: bool, resting: bool) -> dict[str, Points]:
    """Returns the handles of the curves that do not move with the jaw."""
    uniform, normal = random.uniform, random.normal
    dome, ridge = uniform(-5, 9) + 4 * resting, normal(0, 1.3)
    hard = jitter_points([(5.5, -7.5), (12.5, -12), (17.5, -17.5), (25, -22.3), (37, -24.7),
                          (50, -24)], 0.5, random)  # fmt: skip
    hard[:, 1] += dome * np.array([0, 0.2, 0.55, 0.9, 1, 0.9]) + ridge * np.eye(6)[1]
    tooth = _UPPER_TOOTH * uniform((0.65, 0.5), (1.15, 1.15))
    hard[0] = tooth[4]
    hard[1] += (tooth[4] - _UPPER_TOOTH[4]) * uniform(0, 1) + (uniform(-4, 1), 0)
    lowered = uniform(0.6, 1.4) if resting else uniform(-0.3, 1.3)
    soft = reference.roof(lowered)[-16::5]
    soft = hard[-1] + (soft - soft[0]) * (uniform(0.85, 1.12), uniform(0.5, 1.25))
    soft[1:] = jitter_points(soft[1:], 1, random)
    # Artists end the hard palate at different places, which its shape alone does not reveal.
    slide = uniform(-12, 7)
    hard[4:, 0] += (0.5 * slide, slide)
    soft[:2] = hard[-1], soft[1] + (0.45 * slide, 0.08 * slide)
    if random.random() < 0.3:  # level, and then bent sharply down to the uvula
        soft[1:3] += (np.array([soft[3, 0], soft[0, 1] + 3]) - soft[1:3]) * uniform(0.1, 0.55)
    back = max(soft[-1, 0] + uniform(2, 5), normal(85, 4))
    wall = jitter_points([(-4, -38), (-0.5, -22), (0, -2), (0, 20), (1, 45), (3, 75),
                          (6, 105), (9, 150)], 0.9, random) + np.array([back, 0])  # fmt: skip
    thick, floor = uniform(3.5, 11), min(hard[4, 1] - uniform(3, 12), uniform(-32, -22))
    over = [soft[3], soft[3] + (0.55 * thick, -2.5), soft[2] + (0.8 * thick, -0.6 * thick),
            soft[1] + (0.3 * thick, -thick), (48 + slide, floor),
            (20, floor + normal(0, 1.5)),
            (0, floor + normal(-1, 2))]  # fmt: skip
    over[2] = np.add(over[2], (uniform(0, 3), 0))
    if random.random() < 0.45:  # a club-shaped uvula
        over[1] = soft[3] + (uniform(3, 6), uniform(-2, 1))
    if random.random() < 0.3:  # pressed against the wall, at the uvula or with a knee above it
        for index in (1, 2)[: random.integers(1, 3)]:
            over[index] = (np.interp(over[index][1], *wall.T[::-1]) + 0.7, over[index][1])
        soft[3, 0] = max(soft[3, 0], over[1][0] - uniform(2, 6))
        over[0] = soft[3]
    if not has_uvula:
        soft[1:] = [hard[-1] + (0.45 * (back - 50), 2), (back - 6, hard[-1, 1] + 11), wall[2]]
    protrusion, tip = uniform(0.6, 1.5), normal((-28, -38), (5, 5))
    lip = jitter_points([(-11, -26), (-11.5, -17), (-15, -9), (-13.3, -4.2), (-8.5, -2.5),
                         (-3.8, -5), (-2, tooth[0, 1] + uniform(-9, 3))], 0.7, random)  # fmt: skip
    lip[:, 0] = (
        -2 + (lip[:, 0] + 2) * protrusion - np.array([0, 0.3, 1, 1, 1, 0.6, 0]) * uniform(-1, 4)
    )
    lip[2:6, 1] += normal(0, 2)
    lip[-1, 1] = min(lip[-1, 1], lip[-2, 1] - 1)
    if random.random() < 0.4:  # a pocket with a rounded end, or a lip that lies on the tooth
        lip[5:, 0] += uniform(-2.5, 2.5)
    tip[0] = min(tip[0], lip[0, 0] - 7)
    lip[0, 1] = max(lip[0, 1], tip[1] + 6)
    nostril = np.array([tip[0] + uniform(4, 8), min(tip[1] + uniform(4, 8), lip[0, 1] - 1)])
    top = floor - (uniform(25, 52) if random.random() < 0.8 else uniform(7, 25))
    start = nostril + ((3, -2) if nose == "open" else (uniform(4, 25), -5))
    roof = [start, (start[0] + 7, 0.6 * start[1] + 0.4 * top), (max(start[0] + 14, 8), top + 3),
            (42, top), (62, (top + floor) / 2 - uniform(0, 12))]  # fmt: skip
    brow = normal((-10, -94), 4)
    skull = [(122, 150), (118, 60), (128, 10), (160, -40), (165, -100), (120, -155), (50, -165),
             (2, -135)]  # fmt: skip
    face = [brow, normal((-6, -76), 3), tip + normal((9, -17), 2), tip + np.array([1, -4.5]),
            tip + np.array([0.5, 2]), nostril]  # fmt: skip
    wall[0, 1] = min(wall[0, 1], floor - 5)
    wall[1, 1] = (wall[0, 1] + wall[2, 1]) / 2
    return {
        "skull": np.vstack([jitter_points(skull, 5, random), brow]),
        "face": np.array(face),
        "upper_lip": lip,
        "upper_gum": np.array([lip[-1], tooth[0], hard[0]]),
        "upper_tooth": _random_tooth(tooth, random),
        "hard": hard,
        "soft": soft,
        "soft_top": np.array(over[:5]),
        "nasal_floor": np.array(over[4:]),
        "nasal_roof": np.vstack([start, jitter_points(roof[1:], 2.5, random), wall[0]]),
        "wall": wall,
        "palate_bone": jitter_points([(2, -13), (9, -13), hard[2] - 2, hard[3] - 2,
                                      hard[5] - (0, 2), (46 + slide, floor + 2), (20, floor + 2),
                                      (1, floor + 2), (2, -13)], 0.3, random),
        "spine": np.array([(back + 14 + 0.04 * y, y) for y in (-20, 30, 80, 130)]),
    }  # fmt: skip


def _random_tooth(template: Points, random: Generator) -> Points:
    tooth, neck = template.astype(float), (template[0] + template[4]) / 2
    tooth[1:4] = neck + (tooth[1:4] - neck) * random.uniform((0.8, 0.7), (1.5, 1.45))
    tooth[1:4, 0] += random.normal(0, 1.3) * np.array([0.5, 1, 0.5])
    tooth[5:8] = neck + (tooth[5:8] - neck) * random.choice([0.15, 0.4, 0.8, 1, 1.2])
    if random.random() < 0.45:  # mostly flaring forward
        edge, rest = tooth[2] - neck, [1, 2, 3, 5, 6, 7]
        tooth[rest, 0] -= random.normal(0.25, 0.25) * (tooth[rest, 1] - neck[1]) * np.sign(edge[1])
    if random.random() < 0.25:  # slender, and long enough to stand clear of the lip
        tooth[1:4] += (tooth[2] - neck) * random.uniform(0, 0.35)
        tooth[[1, 3]] += (tooth[[3, 1]] - tooth[[1, 3]]) * random.uniform(0, 0.2)
    if random.random() < 0.45:  # a blunt edge
        tooth[[1, 3]] += (tooth[2] - neck) * random.uniform(0.1, 0.4)
    return tooth


def _lower_head(
    random: Generator, tongue: Points, jaw: float, upper_lip: Points, epiglottis: bool, shut: bool
) -> dict[str, Points]:
    """Returns the handles of the jaw, lower lip, throat and larynx."""
    uniform, normal = random.uniform, random.normal
    face = jitter_points([(2, uniform(13, 25)), (-0.5, 8.5), (-7, 4.5), (-11.5, 6.8), (-12.3, 12),
                          (-7.5, 18), (-3, 25), (-4.5, 34), (-4.5, 43), (2, 50.5), (16, 53),
                          (32, 55), (43, 60), (48, 72), (51, 95), (55, 150)],
                         0.7, random)  # fmt: skip
    face[1:6, 0] = face[1:6, 0] * uniform(0.5, 1.25) + upper_lip[0] * 0.3 + 2.5
    face[6, 0] += normal(0, 1.8)
    face[6:10, 0] += normal(0, 4) * np.array([0.5, 1, 1, 1])
    face[7:13, 1] += normal(0, 4.5) * np.array([0.5, 0.8, 1, 1, 0.8, 0.6])
    face[11:] += normal(0, (4, 4.5)) * np.array([0.5, 1, 1, 1, 1])[:, None]
    face[0, 1] -= uniform(0, 6) * (random.random() < 0.4)
    face[:2, 0] += uniform(-2, 3) * (random.random() < 0.5)
    tooth = _LOWER_TOOTH[2] + (_LOWER_TOOTH - _LOWER_TOOTH[2]) * uniform((0.65, 0.5), (1.15, 1.15))
    face[0, 1] = max(face[0, 1] + tooth[0, 1] - _LOWER_TOOTH[0, 1], face[1, 1] + 0.5)
    if random.random() < 0.15:  # a pocket that runs far down the gum
        face[0] = face[6] + (uniform(4, 7), uniform(-3, 3))
    face[3:5, 1] += uniform(0, 3) * np.array([0.4, 1])
    depth, middle = uniform(-3, 20) * uniform(0.4, 1), uniform(-2, 9)
    reach = uniform(0, 14) * (random.random() < 0.3)  # of the pocket, back under the tongue
    pocket = np.array([uniform(13, 19) + 0.25 * depth + reach, 14 + depth])
    shallow = random.random() < 0.3  # the tongue rests on the gum, with hardly any pocket
    if shallow:
        depth, reach, middle = 0, -3.5, uniform(0, 2)
        pocket = tooth[4] + (uniform(1.5, 5), uniform(-2, 2))
    bone = np.array([(4, 17), (11, 17), (15, 28), face[9] + (14, -8), face[9] + (6, -4),
                     face[8] + (6, -2), face[6] + (7, 2), (4, 17)])  # fmt: skip
    if random.random() < 0.25:  # a fleshy chin, well clear of the bone
        face[7:12] += uniform(0, 7) * np.array(
            [(-0.6, 0), (-0.8, 0.5), (-0.6, 1), (0, 1.2), (0, 0.8)]
        )
    rigid = {
        "lower_face": face,
        "lower_gum": np.array([face[0], tooth[0], tooth[4]]),
        "lower_tooth": _random_tooth(tooth, random),
        "underside": np.array(
            [tooth[4], pocket - (3.5 + 0.6 * reach, 0.3 * depth - 0.2 * reach), pocket]
        ),
        "jaw_bone": bone,
    }
    parts = {name: rotate_with_jaw(handles, jaw - reference.JAW) for name, handles in rigid.items()}
    face, pocket, root = parts["lower_face"], parts["underside"][-1], tongue[-1]
    gap = face[2, 1] - upper_lip[1]
    target_gap = 0 if random.random() < (0.7 if shut else 0.12) and gap < 14 else gap + normal(0, 2)
    face[1:6, 1] += (max(target_gap, 0) - gap) * np.array([0.8, 1, 1, 0.8, 0.4])
    if gap < 12 and random.random() < 0.14:  # tucked under the upper teeth, as for /f/
        face[1:6] += (np.array([-0.5, 0.5]) - face[2]) * np.array([0.3, 1, 1, 0.8, 0.4])[:, None]
    face[13:, 1] = np.maximum(face[13:, 1], face[12, 1] + np.array([10, 30, 60]))
    face[13:, 0] = np.maximum(face[13:, 0], face[12, 0] + 3)
    edge, neck = parts["lower_tooth"][[2, 4]]
    if tongue[0, 1] > edge[1] - 1:  # a low tip lies behind the teeth
        overlap = np.interp(tongue[0, 1], (edge[1], neck[1]), (edge[0], neck[0])) + 2 - tongue[0, 0]
        tongue[:3, 0] += max(overlap, 0) * np.array([1, 0.6, 0.25])
    direction = (tongue[1] - tongue[0]) @ (1, 1j)
    under = (
        direction
        / abs(direction)
        * np.exp(1j * uniform(1.2, 2.3))
        * uniform(2, 4 if shallow else 6)
    )
    beneath = tongue[0] + (under.real, under.imag)
    waist = (beneath + pocket) / 2 + (middle, -0.3 * middle)
    if not shallow and random.random() < 0.35:  # the pocket is a slit along the gum
        slit = parts["underside"][1] + uniform(1.5, 4) * np.array([1, -0.6])
        waist = slit + 0.25 * (beneath - slit)
    parts["underside"] = np.vstack([parts["underside"], waist, beneath])
    glottis = np.array([max(face[13, 0] + 7, normal(59, 2)), max(root[1] + 17, normal(74, 9))])
    flap = root + np.array([uniform(6, 14), -uniform(2, 22)])
    flap[0] = max(flap[0], tongue[-3, 0] + uniform(0, 4))
    stem = (root + flap) / 2 + (uniform(0, 3), 2)
    stem[0] = max(stem[0], np.interp(stem[1], *tongue[-4:].T[::-1]) + uniform(0, 3))
    throat = [root, stem, flap, stem + np.array([4, 3]) * uniform(0.6, 1.3)]
    width = uniform(12, 19)
    parts["throat"] = np.array([*(throat if epiglottis else [root]),
                                (root + glottis) / 2 + (uniform(-1, 5), 0), glottis,
                                glottis + np.array([2, 25]), (glottis[0] + 6, 150)])  # fmt: skip
    slant, fold_thickness = normal(0, 2), uniform(0.7, 3)
    parts["folds"] = glottis + np.array([(0, slant), (width / 2, -fold_thickness), (width, -slant),
                                         (width / 2, fold_thickness), (0, slant)])  # fmt: skip
    arytenoid = [
        (6, 80),
        (2, 25),
        (0, 0),
        (-1, -11),
        (3, -uniform(13, 22)),
        (7, -8),
        (8, 25),
        (12, 80),
    ]
    parts["arytenoid"] = glottis + (width, 0) + jitter_points(arytenoid, 0.7, random)
    # The base that an artist draws varies. The floor is where the tongue ends if none is drawn.
    usual = (3, 6) + max(root[1] - pocket[1], 0) * np.array([0.15, 0.35])
    for name, sag in (("tongue_base", uniform(-8, 20) + normal(0, 3, 2)), ("floor", usual)):
        base = np.array([root, 0.7 * root + 0.3 * pocket, 0.2 * root + 0.8 * pocket, pocket])
        base[1:3, 1] = np.minimum(base[1:3, 1] + sag, face[[11, 10], 1] - 4)
        parts[name] = base
    hyoid = [(-3, -3), (2, -3), (3, 3), (-2, 3), (-3, -3)]
    parts["hyoid"] = (root + face[12]) / 2 + jitter_points(hyoid, 0.6, random)
    return parts


def _vary_proportions(points: Points, random: Generator) -> Points:
    """Varies the length and slope of the throat, and the size of the front of the mouth."""
    x, y = points.T
    slope = random.uniform(0.2, 0.9) if random.random() < 0.15 else random.normal(0.04, 0.1)
    rise = slope * np.logaddexp(0, (y + 5) / 12) * 12 * smoothstep(5, 85, x)
    front = random.normal(0.05, 0.15) * 25 * np.tanh((x - 3) / 25)
    tall = random.normal(0.02, 0.13) * y + random.normal(0, 0.1) * 30 * np.tanh(y / 30)
    throat = random.uniform(-0.35, 1.3) if random.random() < 0.3 else 0
    tall += throat * np.logaddexp(0, (y - 22) / 6) * 6 * smoothstep(15, 60, x)
    if random.random() < 0.25:  # a pharynx pinched or widened from the front
        front += random.uniform(-8, 10) * smoothstep(-5, 25, y) * np.exp(-(((x - 55) / 28) ** 2))
    if random.random() < 0.25:  # a higher or flatter dome, with the tongue following it
        tall -= random.uniform(-7, 12) * smoothstep(45, 0, y) * np.exp(-(((x - 45) / 28) ** 2))
    droop = random.normal(0, 0.06) * (x - 40) - 0.25 * rise
    points = points + np.stack([rise + front, tall + droop], axis=1)
    # Local bulges, most of them at the lips and teeth, whose shapes artists vary most.
    centres = np.vstack([random.normal((-2, 2), 10, (8, 2)), random.normal((60, 5), 25, (6, 2))])
    for centre, radius in zip(centres, random.uniform(4, 14, len(centres)), strict=True):
        weight = np.exp(-(((points - centre) / radius) ** 2).sum(axis=1, keepdims=True))
        points = points + weight * random.normal(0, 0.15 * radius, 2)
    return points
