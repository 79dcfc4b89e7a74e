"""Optional details of synthetic drawings: teeth, larynx, bones, muscles and textures."""

import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from core.tract.curves import Points, at_fractions, normals
from core.training.synthetic import canvas
from core.training.synthetic.canvas import FloatColour, fill, jitter_colour, oval, stroke, texture
from core.training.synthetic.heads import STEP, SyntheticHead, smooth_curve
from core.training.synthetic.palettes import DrawingPalette


def paint_conchae(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> None:
    if random.random() < palette.detail:
        cavity = head["nasal_roof nasal_floor"]
        texture(image, cavity, canvas.SHADING, random)
        low, high = head["nasal_floor"][STEP], head["nasal_roof"][3 * STEP]
        for fraction in (0.72, 0.47, 0.2):
            radii = (random.uniform(18, 32) * (1.1 - fraction), abs(high[1] - low[1]) * 0.11)
            colour = (
                palette.skin if palette.kind == "line" else jitter_colour(palette.air, 25, random)
            )
            _paint_shape(
                image, oval(low + fraction * (high - low) + (5, 0), radii)[:17], colour, palette
            )


def paint_inner_anatomy(
    image: MatLike,
    head: SyntheticHead,
    palette: DrawingPalette,
    tissues: list[Points],
    random: Generator,
) -> None:
    if random.random() < palette.detail + 0.12 * (palette.kind != "line"):
        kind = int(random.choice([canvas.SHADING, canvas.SHADING, canvas.GRAIN]))
        for outline in tissues[:3]:
            texture(image, outline, kind, random)
    if palette.kind != "line" and random.random() < palette.detail:
        # The lining of mouth and throat.
        depth = random.uniform(2, 7)
        lips = head["lower_face"][: 5 * STEP], head["upper_lip"][2 * STEP :]
        for curve in (head["hard"], head["wall"], head["-throat"], *lips):
            band = np.vstack([curve, (curve + depth * normals(curve))[::-1]])
            fill(image, band, palette.palate)
    if random.random() < palette.detail:  # the muscles under the tongue
        floor = np.vstack(
            [head["tongue_base"], head["jaw_bone"][2 * STEP : 4 * STEP], head["hyoid"][:1]]
        )
        _paint_shape(
            image,
            floor,
            palette.skin if palette.kind == "line" else jitter_colour(palette.tongue, 15, random),
            palette,
        )
        texture(image, floor, canvas.HATCHING, random)
    bones = [head[name] for name in ("palate_bone", "jaw_bone", "hyoid")]
    bones = [bone for bone in bones if random.random() < palette.detail + 0.05]
    if random.random() < palette.detail:
        radii = (random.uniform(6, 9), random.uniform(6, 9))
        bones += [oval(at, radii, 2.5) for at in at_fractions(head["spine"], np.linspace(0, 1, 8))]
    if random.random() < palette.detail:  # sinuses and the base of the skull
        roof = head["nasal_roof"]
        centres = (roof + 11 * normals(roof))[random.integers(len(roof), size=4)]
        bones += [oval(at, (random.uniform(4, 13), random.uniform(3, 8))) for at in centres]
    stippled = random.random() < 0.5
    for bone in bones:
        _paint_shape(image, bone, palette.bone, palette)
        if stippled:
            texture(image, bone, canvas.STIPPLE, random)


def paint_tongue_texture(
    image: MatLike, head: SyntheticHead, tongue: Points, palette: DrawingPalette, random: Generator
) -> None:
    if palette.tongue != palette.skin and random.random() < 0.2:  # its side or its root in shadow
        first, last = head["tongue"][[random.integers(5), random.integers(-12, 0)]]
        level = smooth_curve(np.array([first, (first + last) / 2 + random.normal((0, 3), 4), last]))
        shadow = np.vstack([level, head["tongue_base"], head["underside"][2 * STEP :]])
        _paint_shape(
            image,
            shadow,
            jitter_colour(tuple(0.8 * c for c in palette.tongue), 15, random),
            palette,
        )
    if random.random() < palette.detail + 0.3 * (palette.tongue != palette.skin):
        texture(image, tongue, int(random.choice(4, p=[0.6, 0.1, 0.1, 0.2])), random)
    if random.random() < palette.detail * 0.8:  # fibres fanning out from behind the chin
        origin = head["jaw_bone"][3 * STEP] + (3, -5)
        colour, reach = jitter_colour(palette.tongue, 45, random), random.uniform(0.75, 0.97)
        for end in head["tongue"][3 :: random.integers(1, 4)]:
            bow = (origin + end) / 2 + (6, 4)
            stroke(image, smooth_curve(np.array([origin, bow, bow + reach * (end - bow)])), colour)
    elif random.random() < 0.15 and palette.tongue != palette.skin:
        # A highlight or the tongue's side.
        inner = head["tongue"][3:-6] - normals(head["tongue"])[3:-6] * random.uniform(3, 16)
        stroke(image, inner, jitter_colour(palette.tongue, 40, random), int(random.integers(1, 5)))


def paint_teeth(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> set[str]:
    """Returns the names of the keypoints that were not drawn."""
    if random.random() < 0.05:
        return {"upper_teeth", "lower_teeth"}
    merged = palette.tooth == palette.skin and random.random() < 0.6
    molars = random.random() < 0.08
    rounded = not merged and random.random() < 0.15
    faint = palette.kind != "line" and random.random() < (0.35 if min(palette.air) > 235 else 0.1)
    ivory = jitter_colour((215, 217, 219), 12, random)  # hardly darker than the page
    for name in ("lower_tooth", "upper_tooth"):
        tooth = head[name]
        for step in range(1, 6 if molars else 0):
            _paint_shape(
                image, oval(tooth[3 * STEP] + (7 * step, 0), (3.3, 4), 2), palette.tooth, palette
            )
        if rounded:
            edge, neck = tooth[2 * STEP], (tooth[0] + tooth[4 * STEP]) / 2
            tooth = oval(edge + (neck - edge) * (0.2, 0.75), (3.3, 0.75 * abs(neck - edge)[1]))
        fill(image, tooth, ivory if faint else palette.tooth)
        if not faint and (palette.width or palette.tooth == palette.air):
            stroke(
                image,
                tooth[: 4 * STEP + 1] if merged else tooth,
                palette.line,
                max(palette.width, 1),
            )
    return set()


def paint_larynx(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, no_wall: bool, random: Generator
) -> set[str]:
    """Returns the names of the keypoints that were not drawn."""
    if head.has_epiglottis and random.random() < palette.detail:
        _paint_shape(
            image, head["throat"][: 4 * STEP + 1], jitter_colour(palette.bone, 25, random), palette
        )
    has_arytenoid = not no_wall and random.random() < 0.6
    if has_arytenoid:
        fill(image, head["arytenoid"], palette.palate)
        if palette.width:
            stroke(image, head["arytenoid"], palette.line, palette.width)
    if random.random() < (0.2 if has_arytenoid else 0.6):
        return set() if has_arytenoid else {"vocal_folds"}
    colour = palette.line if random.random() < 0.3 else palette.tooth
    fill(image, head["folds"], colour)
    stroke(image, head["folds"], palette.line)
    return set()


def paint_cavities(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> None:
    """Tints some cavities, and draws the far teeth that are seen through the airway."""
    cavities = ("nasal_roof soft_top nasal_floor", "hard soft -tongue", "wall -throat")
    for names in cavities:
        if random.random() < (0.06 if palette.kind == "line" else 0.25):
            canvas.tint(image, head[names], jitter_colour(palette.air, 70, random), random)
    if palette.kind != "line" and random.random() < 0.15:
        for name in ("upper_tooth", "lower_tooth"):
            size, slope = random.uniform(3, 4.5), random.normal(-0.1, 0.1)
            for step in range(1, random.integers(4, 8)):
                at = head[name][3 * STEP] + 2 * size * step * np.array([1, slope])
                _paint_shape(
                    image,
                    oval(at, (size, 4.5), 2),
                    jitter_colour(palette.tooth, 15, random),
                    palette,
                )


def paint_surface(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> None:
    """Paints red lips, pink gums, and the folds and vessels of a medical illustration."""
    if palette.kind != "line" and random.random() < 0.3:
        red = jitter_colour((100, 90, 205), 30, random)
        first = int(random.integers(0, 2 * STEP))
        fill(image, head["upper_lip"][first + 2 : 6 * STEP], red)
        fill(image, head["lower_face"][2 : 7 * STEP - first], red)
    if palette.kind != "line" and random.random() < 0.25:
        pink = jitter_colour(palette.palate, 30, random)
        for tooth in (head["upper_tooth"], head["lower_tooth"]):
            fill(image, oval(tooth[[0, 4 * STEP, 6 * STEP]].mean(axis=0), (6, 7)), pink)
    for _ in range(random.poisson(14 * palette.detail**2)):
        curve = head[str(random.choice(["wall", "nasal_roof", "-throat", "lower_face", "hard"]))]
        curve = (curve + random.uniform(2, 16) * normals(curve))[random.integers(len(curve) - 3) :]
        colour = (
            palette.line if palette.kind == "line" else jitter_colour(palette.palate, 50, random)
        )
        stroke(image, curve[: random.integers(3, 14)], colour, int(random.choice([1, 1, 2, 4])))


def paint_face(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> None:
    if random.random() < 0.18:
        eye = head["face"][STEP] + random.normal((22, 4), 5)
        size = random.uniform(0.8, 1.8)
        stroke(image, oval(eye, (7 * size, 3 * size)), palette.line)
        fill(image, oval(eye, (2.5 * size, 3 * size)), palette.line)
        stroke(image, oval(eye, (12, 11))[12:19], palette.line, 2)
    if random.random() < 0.1:
        ear = head["wall"][STEP] + random.normal((28, -5), 5)
        _paint_shape(image, oval(ear, (11, 20)), palette.skin, palette)
        stroke(image, oval(ear, (6, 12))[:15], palette.line)
    if random.random() < 0.1:
        hair = np.vstack([head["skull"], random.normal([(30, -85), (95, -45), (112, 40)], 8)])
        _paint_shape(
            image,
            hair,
            palette.skin if palette.kind == "line" else canvas.random_colour(random),
            palette,
        )


def _paint_shape(
    image: MatLike, outline: Points, colour: FloatColour, palette: DrawingPalette
) -> None:
    fill(image, outline, colour)
    if palette.width:
        stroke(image, outline, palette.line, 1)
