"""Measure the colours, the line and the amount of detail in an artist's picture."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, flatten
from core.rigging.metric_image import MetricImage
from core.rigging.redraw.colours import Colour, difference
from core.rigging.segmentation import PARTS
from core.tract.anatomy import Anatomy, box_corners
from core.tract.mapping import Affine

Area = NDArray[np.bool_]

# Lengths are in millimetres, and differences of colour in levels of 255.
_FEWEST_PIXELS = 12
_SAME_COLOUR = 22.0
_SAME_SKIN = 20.0  # a distance in CIELAB
_PROFILE_STEP, _PROFILE_REACH = 0.1, 4.0  # of the cross-sections of an edge
_WIDEST_LINE = 3.0
_FAINTEST_LINE = 22.0
_OUTLINED = 0.5  # the share of edges that must show a line


@dataclass(frozen=True, eq=False)
class Line:
    colour: Colour
    width: float


@dataclass(frozen=True, eq=False)
class Samples:
    colours: dict[str, Colour]  # without the regions that the picture does not show
    line: Line | None
    shading: float  # the share of tissue that is not of its part's usual colour
    texture: float  # the share of tissue that has edges within it


def sample_picture(picture: Picture, place: Affine, parts: MetricImage, head: Anatomy) -> Samples:
    """`place` maps the head's millimetres to the picture, and `parts` is its segmentation."""
    whole, grid = MetricImage(flatten(picture)[..., :3], place), parts.grid
    pixels = whole.downsample(grid.place.scale).on(grid)
    corners = box_corners(np.zeros(2), np.subtract(whole.grid.size, 1.0))
    shown = grid.grow(grid.polygon(place.inverse()(corners)), -1) > 0
    owners = np.where(shown, parts.pixels.argmax(axis=2), -1)
    line = _measure_line(whole.downsample(8), parts, shown)
    regions = _regions(owners, parts, head)
    clear = ~_ink(pixels, line)
    seen = {name: pixels[area & clear] for name, area in regions.items()}
    seen = {name: found for name, found in seen.items() if len(found) >= _FEWEST_PIXELS}
    if "lips" in seen:
        redness = seen["lips"][:, 2].astype(int) - seen["lips"][:, 1]
        seen["lips"] = seen["lips"][redness >= np.quantile(redness, 0.6)]
    colours = {name: _usual_colour(found) for name, found in seen.items()}
    if (skin := _skin_colour(colours, seen.get("surface"))) is not None:
        colours["skin"] = skin
    tissue = [regions[name] for name in ("tongue", "jaw", "back") if name in colours]
    return Samples(colours, line, *_measure_detail(pixels, tissue))


def _usual_colour(pixels: NDArray[np.uint8]) -> Colour:
    """The commonest colour. Unlike a mean, it is not tinted by labels, arrows or lines."""
    some = pixels[:: 1 + len(pixels) // 400].astype(float)
    apart = np.linalg.norm(some[:, None] - some, axis=2)
    densest = np.exp(-((apart / _SAME_COLOUR) ** 2)).sum(axis=1).argmax()
    return np.median(some[apart[densest] < _SAME_COLOUR], axis=0)


def _skin_colour(colours: dict[str, Colour], surface: NDArray[np.uint8] | None) -> Colour | None:
    """The colour on which most of the head agrees or, in a dissection, that of its surface."""
    found = [colours[name] for name in ("face", "chin", "back") if name in colours]
    apart = [difference(first, second) for first, second in combinations(found, 2)]
    if surface is not None and min(apart, default=0) > _SAME_SKIN:
        return np.asarray(np.median(surface, axis=0), float)
    return min(found, key=lambda skin: sum(difference(skin, c) for c in found), default=None)


def _regions(owners: NDArray[np.int64], parts: MetricImage, head: Anatomy) -> dict[str, Area]:
    """Where each colour is to be found."""
    grid, points = parts.grid, head.points
    x, y = grid.nodes().T.reshape(2, *owners.shape)

    def part(*names: str, inset: float = 1.0) -> Area:
        area = np.isin(owners, [PARTS.index(name) for name in names])
        return grid.grow(area.view(np.uint8), -inset) > 0

    def near(name: str, reach: float) -> Area:
        return np.hypot(x - points[name][0], y - points[name][1]) < reach

    roof = np.vstack([head.palate, head.velum])
    above_roof = np.interp(x, np.maximum.accumulate(roof[:, 0]), roof[:, 1]) - y
    behind_wall = x - np.interp(y, *head.wall.T[::-1])
    air, face = part("air"), part("head", "jaw", "upper_lip", "lower_lip")
    outside = (x < points["upper_lip"][0] - 9) & (y > points["nose_tip"][1] + 8)
    tract = grid.polygon(np.vstack([roof, head.wall[head.wall[:, 1] > 0][:45], head.tongue[::-1]]))
    # The skin lies just behind the first tissue in each row.
    depth = (owners > PARTS.index("air")).cumsum(axis=1) / grid.place.scale
    skin = face & (depth < 6) & (x < points["chin"][0] + 20)
    return {
        "page": air & outside,
        "airway": part("air", inset=0.5) & (tract > 0) & (x > 10),
        "nose": air & (above_roof > 9) & (above_roof < 30) & (x > 5) & (x < 50),
        "surface": part("head", "jaw", "upper_lip", "lower_lip", inset=0.5) & (depth <= 2),
        "face": skin & (y < points["upper_lip"][1] - 8),
        "chin": skin & (y > points["lower_lip"][1] + 8),
        "jaw": part("jaw", inset=2),
        "back": part("head", inset=2) & (behind_wall > 2),
        "bone": part("jaw") & (np.hypot(x - points["chin"][0] - 15, y - points["chin"][1] + 5) < 8),
        "gum": part("soft_palate", inset=0.5),
        "tongue": part("tongue", inset=2),
        "lips": part("upper_lip", "lower_lip", inset=0.5)
        & (near("upper_lip", 5) | near("lower_lip", 5)),
        "teeth": part("upper_teeth", "lower_teeth", inset=0.5),
    }


def _ink(pixels: NDArray[np.uint8], line: Line | None) -> Area:
    """The pixels of thin marks that differ from their surroundings as the line does."""
    if line is None:
        return np.zeros(pixels.shape[:2], bool)
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    kind = cv2.MORPH_BLACKHAT if line.colour.mean() < np.median(grey) else cv2.MORPH_TOPHAT
    return cv2.morphologyEx(grey, kind, np.ones((7, 7), np.uint8)) > _FAINTEST_LINE


def _measure_line(picture: MetricImage, parts: MetricImage, shown: Area) -> Line | None:
    """Look for a dark or a light ridge in cross-sections of the edges between air and tissue."""
    air = cv2.GaussianBlur(parts.pixels[..., PARTS.index("air")].astype(np.float32), (0, 0), 1.5)
    slope = np.stack(np.gradient(air)[::-1], axis=-1)
    edge = shown & (np.abs(air - 128) < 35) & (np.linalg.norm(slope, axis=2) > 30)
    if np.count_nonzero(edge) < _FEWEST_PIXELS:
        return None
    across = slope[edge] / np.linalg.norm(slope[edge], axis=1, keepdims=True)
    offsets = np.arange(-_PROFILE_REACH, _PROFILE_REACH, _PROFILE_STEP)
    centres = parts.grid.points_in(edge.view(np.uint8))
    profiles = picture.at(centres[:, None] + offsets[:, None] * across[:, None])
    grey = profiles.mean(axis=2).astype(np.float32)
    kernel = np.ones((1, round(_WIDEST_LINE / _PROFILE_STEP) | 1), np.uint8)
    kinds = cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT
    ridges = max(
        (cv2.morphologyEx(grey, kind, kernel) * (np.abs(offsets) < 2.2) for kind in kinds),
        key=lambda ridges: np.median(ridges.max(axis=1)),
    )
    heights = ridges.max(axis=1)
    lined = heights > _FAINTEST_LINE
    if lined.mean() < _OUTLINED:
        return None
    # A thin line is blurred and so paler than its ink, which shows best where it is strongest.
    strong = heights >= np.quantile(heights[lined], 0.7)
    colour = np.median(profiles[strong, ridges[strong].argmax(axis=1)], axis=0)
    width = np.median(ridges[lined].sum(axis=1)) * _PROFILE_STEP / np.median(heights[strong])
    return Line(colour, float(width))


def _measure_detail(pixels: NDArray[np.uint8], regions: list[Area]) -> tuple[float, float]:
    """Lettering has far more contrast than shading and texture, and is left out of both."""
    if not regions:
        return 0.0, 0.0
    square = np.ones((3, 3), np.uint8)
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square).max(axis=2)
    unlettered = cv2.dilate(edges, np.ones((5, 5), np.uint8)) < 130
    shading, texture = [], []
    for area in regions:
        apart = np.abs(pixels - _usual_colour(pixels[area])).max(axis=2)
        shading.append(np.mean(((apart > 10) & unlettered)[area]))
        texture.append(np.mean(((edges > 12) & unlettered)[area]))
    return float(np.median(shading)), float(np.median(texture))
