"""Paints a synthetic head in any kind of drawing, and records the part that each pixel shows."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import ArrayLike

from core.media.picture import resize
from core.rigging.metric_image import MetricGrid
from core.rigging.segmentation import PARTS
from core.tract.curves import Points, resample_by_step
from core.tract.mapping import Affine
from core.training.synthetic import textures
from core.training.synthetic.heads import STEP, SyntheticHead
from core.training.synthetic.layout import lay_out, trim
from core.training.synthetic.looks import BLACK, WHITE, Look, mix, near
from core.training.synthetic.regions import Bytes, Regions
from core.training.synthetic.textures import Field

# For each texture of a region, the probability of each effect when a look is fully shaded.
_EFFECTS = {
    #          gradient, rim, speckle, fibres
    "page": (0.3, 0.0, 0.0, 0.0),
    "air": (0.9, 0.6, 0.05, 0.1),
    "plain": (0.4, 0.4, 0.1, 0.0),
    "skin": (0.6, 0.7, 0.2, 0.05),
    "muscle": (0.5, 0.6, 0.3, 0.4),
    "tongue": (0.8, 0.8, 0.15, 0.8),
    "bone": (0.3, 0.6, 0.9, 0.0),
    "tooth": (0.3, 0.4, 0.0, 0.0),
}


@dataclass(frozen=True, eq=False)
class Painting:
    picture: Bytes  # (rows, columns, 3), blue first
    parts: Bytes  # (rows, columns), indices into `PARTS`
    omitted: Bytes  # nonzero where a piece of the head or of its outline was left out


def paint(head: SyntheticHead, look: Look, grid: MetricGrid, random: Generator) -> Painting:
    """Paints the head on a grid. Fills are not antialiased, so paint large and then shrink."""
    regions = Regions(grid, look.paper)
    lay_out(regions, head, look, random)
    # Most drawings stop with no line where they are cut off.
    whole = regions.parts.copy()
    closed = head.has_wall and random.random() < (0.1 if look.unfilled else 0.4)
    if closed:
        trim(regions, head, look, random)
    distance = _distance_to_outlines(regions)
    if not closed:
        trim(regions, head, look, random)
    omitted = grid.grow((whole != regions.parts).astype(np.uint8), look.line_width / 2 + 0.6)
    if not closed:
        distance[omitted > 0] = 50
    picture = _fill(regions, head, look, distance, random)
    parts = regions.parts
    if look.line_width:
        reach = _half_widths(regions, look, random)
        ink = np.clip((reach - distance) * grid.place.scale, 0, 1)
        parts = _claim_outlines(parts, ink, distance, look.line_width * grid.place.scale)
        undrawn = _undrawn_lines(grid, head, look, random)
        ink *= (_unbroken_lines(regions, head, look, random) & ~undrawn) * np.float32(1 / 255)
        omitted |= undrawn
        picture = _blend(picture, _solid(grid, look.ink), ink)
    return Painting(np.asarray(picture, np.uint8), parts, omitted)


def paint_smoothly(
    head: SyntheticHead, look: Look, grid: MetricGrid, random: Generator
) -> Painting:
    """Paints the head with antialiased edges, by painting it at twice the size."""
    large = MetricGrid((2 * grid.size[0], 2 * grid.size[1]), grid.place.then(Affine.resizing(2)))
    painting = paint(head, look, large, random)
    picture = resize(painting.picture, grid.size)
    return Painting(picture, painting.parts[::2, ::2], painting.omitted[::2, ::2])


def _distance_to_outlines(regions: Regions) -> Field:
    """Millimetres to the nearest pixel on either side of an outline."""
    outlines = _look_up(regions.index, [fill.outline for fill in regions.fills], np.uint8)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    clear = cv2.morphologyEx(outlines, cv2.MORPH_GRADIENT, cross) == 0
    if regions.seams:
        clear &= regions.grid.stroke(regions.seams, 0) == 0
    distance = cv2.distanceTransform(clear.view(np.uint8), cv2.DIST_L2, 5)
    return np.asarray(
        cv2.GaussianBlur(distance, (3, 3), 0.6) / regions.grid.place.scale, np.float32
    )


def _fill(
    regions: Regions, head: SyntheticHead, look: Look, distance: Field, random: Generator
) -> MatLike:
    grid, fills = regions.grid, regions.fills
    colours = np.array([fill.colour for fill in fills])
    picture = _colour(regions.index, colours)
    if not look.shading:
        return picture
    if random.random() < 0.4:  # the tongue fades into the floor of the mouth
        flesh = _look_up(
            regions.parts, [255 * (name in ("tongue", "jaw")) for name in PARTS], np.uint8
        )
        band = grid.stroke([head["tongue_base"][2:-2]], 16) & grid.grow(
            np.asarray(flesh, np.uint8), -4
        )
        kernel = (round(8 * grid.place.scale),) * 2
        opacity = cv2.blur(band, kernel) * np.float32(1 / 255) * (flesh > 0)
        picture = _blend(picture, cv2.blur(picture, kernel), opacity)
    origin = head["jaw_bone"][2 * STEP] + random.normal((3, 5), 3)
    rim_width = np.float32(random.uniform(0.8, 7))
    fields = (
        np.clip(0.4 + 0.4 * textures.noise(grid, random.uniform(12, 50), random), 0, 1),
        np.clip((1 - distance / rim_width) * np.float32(random.choice([1, 1, 4])), 0, 1),
        textures.speckle(grid, random),
        textures.fibres(grid, origin, random),
    )
    for effect, field in enumerate(fields):
        # Regions of one texture are shaded alike, so that shading adds no edge between them.
        targets, strengths = colours.copy(), np.zeros(len(fills))
        for texture, chances in _EFFECTS.items():
            if random.random() < chances[effect] * (0.4 + 0.6 * look.shading):
                chosen = np.array([fill.texture == texture for fill in fills])
                tone = (BLACK, BLACK, WHITE, look.tongue)[random.integers(4)]
                tone = near(tone, 30, random)
                strength = random.uniform(0.15, 0.7) * (0.3 + 0.7 * look.shading)
                if look.kind == "engraving":
                    tone, strength = look.ink, strength * (0.3, 0.6, 1.4, 1.4)[effect]
                targets[chosen], strengths[chosen] = mix(colours[chosen], tone, 0.9), strength
        opacity = field * _look_up(regions.index, strengths, np.float32)
        picture = _blend(picture, _colour(regions.index, targets), opacity)
    return picture


def _half_widths(regions: Regions, look: Look, random: Generator) -> Field:
    """How far the ink reaches from an outline, in millimetres."""
    unevenness = random.choice([0, 0.08, 0.2])
    field = textures.noise(regions.grid, random.choice([2, 8, 25]), random)
    return np.asarray(look.line_width / 2 * (1 + np.float32(unevenness) * field), np.float32)


def _claim_outlines(parts: Bytes, ink: Field, distance: Field, pixels: float) -> Bytes:
    """Gives the ink that lies in the air to the tissue that it bounds."""
    inked = (ink > 0.4) | (distance == 0)
    kernel = np.ones((3, 3), np.uint8)
    for _ in range(int(0.65 * pixels + 1)):
        parts = np.where(inked & (parts == 0), cv2.dilate(parts, kernel), parts).astype(np.uint8)
    return parts


def _undrawn_lines(grid: MetricGrid, head: SyntheticHead, look: Look, random: Generator) -> Bytes:
    """Marks the outlines that a sparse line drawing leaves to the imagination."""
    choices = (
        (head["lower_face"][random.integers(9, 14) * STEP :], 0.15),
        (head["throat"][random.integers(0, 3 * STEP) :], 0.1),
        (head["nasal_roof"][:-STEP], 0.2),
        (head["nasal_floor"], 0.08),
    )
    curves = [curve for curve, chance in choices if random.random() < chance * look.unfilled]
    return grid.stroke(curves, look.line_width + 1.5)


def _unbroken_lines(regions: Regions, head: SyntheticHead, look: Look, random: Generator) -> Bytes:
    """Marks where there is ink: lines may be dashed, broken, or left off some parts."""
    grid = regions.grid
    kept = ~grid.blank()
    if random.random() < 0.15:
        kept[textures.noise(grid, random.uniform(0.8, 5), random) > random.uniform(0.7, 1.6)] = 0
    if random.random() < 0.12:
        name = str(random.choice(["tongue", "tongue", "soft soft_top", "nasal_floor", "wall"]))
        curve = resample_by_step(head[name], random.uniform(0.6, 1.4))
        gaps = [curve[start : start + 1].repeat(2, 0) for start in range(0, len(curve), 3)]
        kept &= ~grid.stroke(gaps, look.line_width + 0.8)
    if not look.unfilled and random.random() < 0.3:  # only some parts are outlined
        inked = random.random(len(PARTS)) < 0.6
        inked[0] = False
        chosen = _look_up(regions.parts, 255 * inked, np.uint8)
        kept &= grid.grow(np.asarray(chosen, np.uint8), look.line_width + 0.3)
    return kept


def _look_up(index: Bytes, values: ArrayLike, dtype: type) -> MatLike:
    table: MatLike = np.zeros(256, dtype)
    table[: np.size(values)] = values
    return cv2.LUT(index, table)


def _colour(index: Bytes, colours: Points) -> MatLike:
    return cv2.merge([_look_up(index, channel, np.uint8) for channel in colours.T])


def _solid(grid: MetricGrid, colour: Points) -> MatLike:
    return _colour(grid.blank(), colour[None])


def _blend(under: MatLike, over: MatLike, opacity: MatLike) -> MatLike:
    opacity = np.asarray(opacity, np.float32)
    return cv2.blendLinear(over, under, opacity, 1 - opacity)
