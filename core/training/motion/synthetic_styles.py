"""Synthetic layered styles: soft paintings, lit models, fine scans, flat colour and line art."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from core.media.picture import Picture, blank, lay_over
from core.render.style import Style
from core.rigging.layers import LayerStack
from core.rigging.masks import Mask, mask_bounds
from core.rigging.metric_image import MetricGrid
from core.tract.curves import Points, at_fractions, normals
from core.tract.detector_points import (
    CONTOUR_INDICES,
    NAMED_POINTS,
    POINT_INDEX,
    detector_points_of,
)
from core.tract.keypoints import Keypoints
from core.training.synthetic.canvas import FloatColour, jitter_colour, oval
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    TONGUE,
    UPPER_JAW,
    SyntheticHead,
    random_head,
    smooth_curve,
)
from core.training.synthetic.palettes import DrawingPalette, random_palette

Shades = NDArray[np.float32]
_CORNERS = np.array([(-62.0, -88.0), (140.0, 136.0)])  # millimetres
_MAX_JAW_OPENING = 30.0
_KINDS = {"line": 0.1, "flat": 0.12, "coloured": 0.3, "medical": 0.26, "scan": 0.22}


@dataclass(frozen=True, eq=False)
class _LayerPainter:
    grid: MetricGrid
    palette: DrawingPalette
    random: Generator
    line: float  # the width of outlines, in millimetres
    rounding: float  # millimetres from an edge over which a shape is shaded as if rounded
    rim: float  # how much darker a shape is at its edge
    light: Points  # a vector toward the light, whose length is the light's strength
    grain: Shades  # a brightness factor for each pixel

    def paint(
        self, layer: Picture, outline: Points, colour: FloatColour, lined: bool = True
    ) -> None:
        mask = self.grid.blank()
        cv2.fillPoly(mask, self._pixels([outline]), 255, cv2.LINE_AA, 4)
        box = mask_bounds(mask)
        if not mask[box].size:
            return
        shades = np.array(colour, np.float32) * self._lighting(mask, box)[..., None]
        cover = mask[box][..., None]
        lay_over(layer[box], np.dstack([shades.clip(0, 255) * cover / 255, cover]).astype(np.uint8))
        if lined:
            self.draw(layer, [outline], self.palette.line, self.line)

    def draw(self, layer: Picture, curves: list[Points], colour: FloatColour, width: float) -> None:
        if width:
            thickness = max(1, round(width * self.grid.place.scale))
            cv2.polylines(
                layer, self._pixels(curves), False, (*colour, 255), thickness, cv2.LINE_AA, 4
            )

    def _pixels(self, curves: list[Points]) -> list[NDArray[np.int32]]:
        return [np.round(self.grid.place(curve) * 16).astype(np.int32) for curve in curves]

    def _lighting(self, mask: Mask, box: tuple[slice, slice]) -> Shades:
        kernel = max(2, round(self.rounding * self.grid.place.scale))
        height = mask[box].astype(np.float32) / 255
        for _ in range(2):
            height = cv2.blur(height, (kernel, kernel), borderType=cv2.BORDER_CONSTANT)
        slopes = (cv2.Scharr(height, -1, *axis, scale=kernel / 32) for axis in ((1, 0), (0, 1)))
        lit = sum(-float(part) * slope for part, slope in zip(self.light, slopes, strict=True))
        grain = np.roll(self.grain, self.random.integers(200, size=2), (0, 1))[box]
        return (1 - self.rim * (1 - height) + lit) * grain


def random_style(random: Generator, density: float = 2.6) -> tuple[Style, bool]:
    """Returns a style with `density` pixels per millimetre, and whether it imitates a scan."""
    head = random_head(random)
    while (
        np.ptp([head[f"{jaw}_tooth"][2 * STEP, 1] for jaw in ("upper", "lower")]) > _MAX_JAW_OPENING
    ):
        head = random_head(random)
    painter = _random_painter(MetricGrid.over(_CORNERS[0], _CORNERS[1], density), random)
    layers = {"air": _air_layer(head, painter), "head": _head_layer(head, painter)}
    layers |= {
        "soft_palate": _soft_palate_layer(head, painter),
        **_tongue_and_jaw_layers(head, painter),
    }
    keypoints = _keypoints(head).moved(painter.grid.place)
    return Style.from_layers(
        LayerStack.of(layers), keypoints, "left"
    ), painter.palette.kind == "scan"


def _keypoints(head: SyntheticHead) -> Keypoints:
    marks = detector_points_of(head.keypoints())
    points = {
        name: marks[POINT_INDEX[name]] for name in NAMED_POINTS if head.has_uvula or name != "uvula"
    }
    wall = marks[CONTOUR_INDICES["pharynx_wall"]]
    return Keypoints(points, {**head.keypoints().contours, "pharynx_wall": wall})


def _random_painter(grid: MetricGrid, random: Generator) -> _LayerPainter:
    kind = random.choice(list(_KINDS), p=list(_KINDS.values()))
    palette = random_palette(random)
    while palette.kind != kind:
        palette = random_palette(random)
    soft = palette.kind != "line" and random.random() < (0.3 if palette.kind == "flat" else 0.9)
    lined = palette.kind == "line" or (palette.width and random.random() < (0.3 if soft else 0.8))
    grain = np.ones(grid.size[::-1], np.float32)
    for wavelength in (40, 12, 4, 1.2):
        if soft and random.random() < 0.6:
            cells = (
                np.array(grid.size) / grid.place.scale / wavelength * random.uniform(0.5, 1.5, 2)
            )
            noise = random.standard_normal(np.maximum(cells, 2).astype(int), np.float32)
            depth = random.uniform(0, 0.2 if palette.kind == "scan" else 0.08)
            grain += depth * cv2.resize(noise, grid.size, interpolation=cv2.INTER_CUBIC)
    return _LayerPainter(
        grid,
        palette,
        random,
        line=float(np.exp(random.uniform(-1.1, 0.6 - 0.8 * soft))) * bool(lined),
        rounding=random.uniform(3, 16),
        rim=random.uniform(-0.2, 0.9) * soft * (0.4 if palette.kind == "scan" else 1),
        light=random.normal(0, 0.25, 2) * soft * (palette.kind != "scan"),
        grain=grain,
    )


def _air_layer(head: SyntheticHead, painter: _LayerPainter) -> Picture:
    image = blank(painter.grid.size, (*map(round, painter.palette.paper), 255))
    if painter.palette.air != painter.palette.paper:
        # Its lower edge stays hidden behind the jaw, however far that shuts.
        neck = head["-throat"][: 2 * STEP] - (2, 0)
        lower = [*neck, head["tongue"][-1] - (8, 8), *head["lower_face"][: 2 * STEP + 1]]
        inside = np.vstack([head["upper_lip"][4 * STEP :: -1], head["nasal_roof wall"], lower])
        painter.paint(image, inside, painter.palette.air, lined=False)
    return image


def _head_layer(head: SyntheticHead, painter: _LayerPainter) -> Picture:
    layer, palette, random = blank(painter.grid.size), painter.palette, painter.random
    front = [head["face"][-1:], head["upper_lip"][:1], head["-nasal_floor"][:1]]
    if head.nose != "open":
        painter.paint(layer, np.vstack([*front, head["nasal_roof"][:1]]), palette.skin, lined=False)
    if head.nose == "solid":
        wall = head["wall"][: (STEP + 2 if head.has_uvula else 2 * STEP + 1)]
        filling = np.vstack([front[2], head["nasal_roof"], wall, head["soft"][-STEP::-1]])
        painter.paint(layer, filling, palette.skin, lined=False)
    painter.paint(layer, head[BACK], palette.skin)
    painter.paint(layer, head[UPPER_JAW], palette.skin, lined=False)
    painter.draw(
        layer, [head["upper_lip upper_gum hard"], head["nasal_floor"]], palette.line, painter.line
    )
    bones = [head["palate_bone"]]
    radii = random.uniform(6, 9), random.uniform(6, 9)
    bones += [oval(at, radii, 2.5) for at in at_fractions(head["spine"], np.linspace(0, 1, 8))]
    for bone in bones if random.random() < palette.detail else []:
        painter.paint(layer, bone, palette.bone)
    painter.paint(layer, head["upper_tooth"], palette.tooth)
    return layer


def _soft_palate_layer(head: SyntheticHead, painter: _LayerPainter) -> Picture:
    layer, palette = blank(painter.grid.size), painter.palette
    painter.paint(
        layer, head[SOFT_PALATE], palette.palate if head.has_uvula else palette.skin, False
    )
    painter.draw(layer, [head[SOFT_PALATE]], palette.line, painter.line)
    return layer


def _tongue_and_jaw_layers(head: SyntheticHead, painter: _LayerPainter) -> dict[str, Picture]:
    layer, palette, random = blank(painter.grid.size), painter.palette, painter.random
    painter.paint(layer, head[LOWER_JAW], palette.skin, lined=False)
    if palette.tongue != palette.skin:
        tongue = np.vstack([head["underside"][2 * STEP :], head[TONGUE]])
        painter.paint(layer, tongue, palette.tongue, lined=random.random() < 0.5)
    if random.random() < 0.6 * palette.detail:  # fibres fanning out from behind the chin
        origin, colour = (
            head["jaw_bone"][3 * STEP] + (3, -5),
            jitter_colour(palette.tongue, 25, random),
        )
        ends = (head["tongue"] - 3 * normals(head["tongue"]))[3 :: random.integers(1, 4)]
        fibres = [
            smooth_curve(np.array([origin, (origin + end) / 2 + (6, 4), end])) for end in ends
        ]
        painter.draw(layer, fibres, colour, random.uniform(0.3, 1))
    for bone in ("jaw_bone", "hyoid"):
        if random.random() < palette.detail + 0.1:
            painter.paint(layer, head[bone], palette.bone)
    painter.draw(layer, [head[LOWER_JAW]], palette.line, painter.line)
    painter.paint(layer, head["lower_tooth"], palette.tooth)
    return {"tongue": blank(painter.grid.size), "jaw": layer}
