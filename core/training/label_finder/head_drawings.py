"""Draws synthetic heads with many fine details that could be mistaken for writing."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath, QRadialGradient

from core.render.qt import pixel_polygon, polygon
from core.tract.curves import Points, at_fractions, normals, resample, spline
from core.training.label_finder.painter import RandomPainter, qcolour
from core.training.synthetic.canvas import WHITE, FloatColour, jitter_colour, oval, random_colour
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    TONGUE,
    UPPER_JAW,
    SyntheticHead,
)
from core.training.synthetic.palettes import DrawingPalette


def draw_head(
    painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette, width: float
) -> None:
    """`width` is the width of the outlines, in millimetres."""
    random = painter.random
    if painter.chance(0.15):  # a disc or a card behind the head
        card = oval(
            random.normal(35, 10, 2), (random.uniform(65, 100),) * 2, painter.log_uniform(1, 30)
        )
        painter.fill(spline(card, 80), jitter_colour(palette.paper, 50, random))
    lips = head["upper_lip"][4 * STEP :: -1], head["lower_face"][2 * STEP :][::-1]
    _draw_shape(
        painter,
        np.vstack([lips[0], head["nasal_roof wall"], lips[1]]),
        palette.air,
        palette,
        0,
        0.3,
    )
    tongue = np.vstack([head["underside"][2 * STEP :], head[TONGUE]])
    for names in (BACK, UPPER_JAW, LOWER_JAW):
        _draw_shape(painter, head[names], palette.skin, palette, 0, 0.25)
    _draw_shape(painter, head[SOFT_PALATE], palette.palate, palette, 0, 0.5)
    _draw_details(painter, head, palette, width * random.uniform(0.5, 1))
    _draw_shape(painter, tongue, palette.tongue, palette, 0, 0.4)
    _draw_fibres(painter, head, palette)
    _draw_shading(painter, head, palette)
    _draw_outlines(painter, head, palette, width)
    _draw_teeth(painter, head, palette, width)
    if painter.chance(0.4):  # vocal folds as a zigzag, or as two dashes
        folds = resample(head["folds"][:-1].mean(axis=0) + np.array([(-7, 0), (7, 0)]), 7)
        folds[1::2, 1] += random.uniform(-5, 0)
        for piece in (folds,) if painter.chance(0.5) else (folds[:3], folds[4:]):
            painter.stroke(piece, painter.pen(palette.line, (width or 1) * random.uniform(0.8, 2)))


def _draw_outlines(
    painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette, width: float
) -> None:
    random = painter.random
    outlines = [BACK, "upper_lip upper_gum hard soft", "soft_top nasal_floor", LOWER_JAW]
    outlines += [name for name in ("tongue_base", "arytenoid", "folds") if painter.chance(0.55)]
    outlines += ["-upper_lip -nasal_floor" if painter.chance(0.6) else "face upper_lip"]
    brushed, lining = painter.chance(0.25), painter.log_uniform(0.9, 2.2) + width
    doubled = painter.chance(0.25 * palette.detail + 0.03)
    for names in outlines * bool(width):
        curve = head[names]
        if painter.chance(0.12):  # a sketch's lines stop short
            curve = curve[: round(len(curve) * random.uniform(0.6, 1))]
        if brushed:
            painter.brush(curve, palette.line, width)
        else:
            painter.stroke(curve, painter.pen(palette.line, width * random.uniform(0.9, 1.1)))
    for names in ("tongue", "hard soft", "soft_top nasal_floor", "wall", "lower_face") * doubled:
        beside = head[names] + lining * normals(head[names]) * (-1 if names == "tongue" else 1)
        painter.stroke(beside, painter.pen(palette.line, 0.7 * (width or 0.5)))
    if painter.chance(0.12):  # the face in a colour of its own
        pen = painter.pen(random_colour(random), max(width, 0.5) * random.uniform(1, 1.4))
        painter.stroke(np.vstack([head["face"], head["upper_lip"][: 4 * STEP]]), pen)
        painter.stroke(head["lower_face"][2 * STEP : random.integers(10, 15) * STEP], pen)


def _draw_shading(painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette) -> None:
    """Draws soft shadows, highlights, the folds of the nose and the rings of the windpipe."""
    random = painter.random
    edges = ("wall", "nasal_roof", "nasal_floor", "hard soft", "throat", "lower_face", "tongue")
    for names in random.choice(edges, random.integers(3, 9) * painter.chance(0.3)):
        curve = head[names] + random.uniform(-4, 4) * normals(head[names])
        first = random.integers(len(curve) // 2)
        if painter.chance(0.7):
            painter.shade(
                curve[first:], jitter_colour(palette.line, 40, random), painter.log_uniform(2, 12)
            )
        else:
            painter.brush(curve[first : first + 10], WHITE, painter.log_uniform(0.6, 2.5))
    for rise in (7, 16, 25) * painter.chance(0.6 * palette.detail + 0.05):
        fold = (
            head["nasal_floor"].mean(axis=0) + (12, -rise) + oval(np.zeros(2), (28 - rise / 2, 4))
        )
        colour = palette.line if painter.chance(0.5) else jitter_colour(palette.air, 50, random)
        painter.brush(
            spline(fold, 40)[: random.integers(15, 41)], colour, painter.log_uniform(0.3, 2)
        )
    for drop in (
        np.arange(8, 50, painter.log_uniform(4, 9)) if painter.chance(0.3 * palette.detail) else ()
    ):
        _draw_shape(
            painter, oval(head["folds"][0] + (-3, drop), (1.6, 2.4)), palette.bone, palette, 0.3, 0
        )


def _draw_shape(
    painter: RandomPainter,
    outline: Points,
    colour: FloatColour,
    palette: DrawingPalette,
    width: float,
    texture_probability: float,
) -> None:
    random, paint = painter.random, QRadialGradient(QPointF(*outline[len(outline) // 3]), 60)
    paint.setColorAt(0, qcolour(jitter_colour(colour, 45, random)))
    paint.setColorAt(1, qcolour(colour))
    painter.fill(outline, paint if palette.kind != "line" and painter.chance(0.35) else colour)
    if painter.chance(texture_probability * (palette.detail + 0.1)):
        _draw_texture(
            painter,
            outline,
            palette.line if painter.chance(0.6) else jitter_colour(colour, 45, random),
        )
    if width:
        painter.stroke(np.vstack([outline, outline[0]]), painter.pen(palette.line, width))


def _draw_texture(painter: RandomPainter, outline: Points, colour: FloatColour) -> None:
    """Fills an outline with stipple, hatching, or the cells of spongy bone."""
    random, qt, clip = painter.random, painter.qt, QPainterPath()
    clip.addPolygon(polygon(outline))
    qt.save()
    qt.setClipPath(clip)
    low, high = np.clip([outline.min(axis=0), outline.max(axis=0)], -65, 130)
    step = max(painter.log_uniform(1.1, 3.2), float(np.sqrt(abs(np.prod(high - low)) / 3000)))
    points = np.mgrid[low[0] : high[0] : step, low[1] : high[1] : step].reshape(2, -1).T
    points += random.normal(0, step * random.choice([0, 0.15, 0.3]), points.shape)
    kind = random.choice(3, p=[0.5, 0.25, 0.25])
    if kind == 0:
        qt.setPen(painter.pen(colour, step * random.uniform(0.15, 0.4)))
        qt.drawPoints(pixel_polygon(points))
    elif kind == 1 or len(points) > 300:
        direction = np.exp(1j * random.uniform(0, np.pi))
        pen = painter.pen(colour, step * random.uniform(0.1, 0.3))
        for offset in np.arange(-90, 90, step):
            ends = outline.mean(axis=0) @ (1, 1j) + direction * (
                np.array([-120, 120]) + 1j * offset
            )
            painter.stroke(np.column_stack([ends.real, ends.imag]), pen)
    else:
        pen = painter.pen(colour, painter.log_uniform(0.15, 0.45))
        for point in points:
            painter.stroke(oval(point, tuple(step * random.uniform(0.15, 0.5, 2)))[::2], pen)
    qt.restore()


def _draw_details(
    painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette, width: float
) -> None:
    """Draws bones, cartilages, the folds of the nose, and the loose strokes that shade them."""
    random = painter.random
    bones = [head[name] for name in ("palate_bone", "jaw_bone", "hyoid")]
    bones = [bone for bone in bones if painter.chance(palette.detail + 0.2)]
    if painter.chance(palette.detail + 0.1):
        radii, squareness = tuple(random.uniform(6, 10, 2)), painter.log_uniform(1.5, 6)
        bones += [oval(at, radii, squareness) for at in resample(head["spine"], 8)]
    if painter.chance(palette.detail):
        for curve in (head["nasal_roof"], head["-throat"], head["wall"]):
            beside = curve + random.uniform(4, 11) * normals(curve)
            for point in beside[random.integers(len(curve), size=3)]:
                bones.append(oval(point, (random.uniform(2, 6), random.uniform(3, 11))))
    for bone in bones:
        _draw_shape(
            painter, bone + random.normal(0, 0.12, bone.shape), palette.bone, palette, width, 0.9
        )
    if bones and painter.chance(0.3):  # marrow, where stipple runs together into a blot
        marrow = head["jaw_bone"].mean(axis=0) + random.normal(0, (1.6, 5), (60, 2))
        painter.qt.setPen(painter.pen(palette.line, painter.log_uniform(0.5, 1.3)))
        painter.qt.drawPoints(pixel_polygon(marrow))
    edges = ("wall", "nasal_roof", "nasal_floor", "hard soft", "throat", "lower_face", "spine")
    if painter.chance(0.2):  # the shadows that a pencil leaves in the mouth's crevices
        for names in ("underside", "lower_gum", "upper_gum", "tongue", "throat"):
            crevice = head[names][random.integers(2 * STEP) :][: random.integers(4, 20)]
            depth = np.sin(np.linspace(0.2, 3, len(crevice)))[:, None] * painter.log_uniform(0.8, 3)
            shadow = np.vstack([crevice, (crevice + depth * normals(crevice))[::-1]])
            painter.fill(shadow, jitter_colour(palette.line, 30, random))
    for names in random.choice(edges, int(random.poisson(16 * palette.detail + 0.5))):
        curve = head[names] + random.uniform(-1, 14) * normals(head[names])
        fractions = np.interp(range(5), (0, 4), np.sort(random.random(2)))
        colour = palette.line if painter.chance(0.6) else jitter_colour(palette.palate, 50, random)
        loose = spline(at_fractions(curve, fractions) + random.normal(0, 0.4, (5, 2)), 24)
        painter.stroke(loose, painter.pen(colour, (width or 0.6) * random.uniform(0.5, 1.2)))


def _draw_fibres(painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette) -> None:
    """Draws the muscles that fan out from behind the chin, and those that run to the hyoid."""
    random, origin = painter.random, head["jaw_bone"][3 * STEP] + (3, -5)
    colour = palette.line if painter.chance(0.5) else jitter_colour(palette.tongue, 45, random)
    pen, broken = painter.pen(colour, painter.log_uniform(0.15, 0.5)), random.uniform(0, 0.5)
    ends = resample(head["tongue"][3:], int(random.integers(8, 70)))
    for end in ends if painter.chance(0.8 * palette.detail) else ():
        fibre = spline([origin, (origin + end) / 2 + (6, 4), end], 12)
        fractions = np.linspace(random.uniform(0, broken), 0.93 - random.uniform(0, broken), 12)
        painter.stroke(at_fractions(fibre, fractions), pen)
    for drop in (
        np.arange(0, 12, painter.log_uniform(1, 2.5))
        if painter.chance(0.7 * palette.detail)
        else ()
    ):
        strap = np.array([origin + (-2, 2 + drop), head["hyoid"][0] + (0, 0.6 * drop - 4)])
        painter.stroke(strap + random.normal(0, (2, 0.3), (2, 2)), pen)
    if painter.chance(0.15):  # the crease along the tongue's side
        side = (head["tongue"] - random.uniform(5, 14) * normals(head["tongue"]))[4:]
        painter.stroke(
            side[: random.integers(8, 30)], painter.pen(palette.line, painter.log_uniform(0.3, 0.9))
        )


def _draw_teeth(
    painter: RandomPainter, head: SyntheticHead, palette: DrawingPalette, width: float
) -> None:
    count, rounded = 6 if painter.chance(0.12) else 1, painter.chance(0.15)
    for name in ("lower_tooth", "upper_tooth") * painter.chance(0.7):
        tooth = head[name]
        for step in range(1, count):
            molar = oval(tooth[3 * STEP] + (7 * step, 0), (3.3, 4), 2)
            _draw_shape(painter, molar, palette.tooth, palette, width, 0)
        if rounded:
            tooth = oval((tooth[2 * STEP] + 2 * tooth[0]) / 3, (3.3, 7))
        _draw_shape(painter, tooth, palette.tooth, palette, width, 0)
