"""The outlines of a flat picture's parts, and what each stretch of them borders on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.edges import offsets_to_edge
from core.rigging.layers import PARTS
from core.rigging.masks import mask_equal
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import (
    find_outlines,
    outward_normals,
    runs,
    smooth_outline,
    to_millimetres,
)
from core.tract.anatomy import Anatomy
from core.tract.curves import Points

STEP = 0.4  # millimetres between an outline's points
_SNAP_REACH = 1.5
_UNDERSIDE = 13.0  # the tongue is free of the jaw for at least this far from its tip
_HINGE = 9.0  # the soft palate is joined to the head for this far behind its front end
# These pairs grow into each other. Any other two parts only touch, and can move apart.
_JOINED = {
    frozenset(pair)
    for pair in (
        ("head", "upper_lip"),
        ("head", "upper_teeth"),
        ("head", "soft_palate"),
        ("head", "jaw"),
        ("head", "larynx"),
        ("jaw", "lower_lip"),
        ("jaw", "lower_teeth"),
        ("jaw", "larynx"),
        ("jaw", "tongue"),
        ("larynx", "tongue"),
    )
}
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class PartOutline:
    """One closed outline of a part in millimetres. Each point is `free`, `joined` or touching."""

    part: str
    points: Points
    neighbours: NDArray[np.uint8]  # the index in `PARTS` of what lies outside each point
    joined: Flags

    @property
    def free(self) -> Flags:
        return (self.neighbours == PARTS.index("air")) & ~self.joined

    @property
    def touching(self) -> Flags:
        return ~self.free & ~self.joined


def outline_parts(
    parts: MetricImage, picture: MetricImage, air: MetricImage, anatomy: Anatomy
) -> list[PartOutline]:
    """The outlines of a part map, with their free stretches snapped to the picture's own edges."""
    rough = list(_rough_outlines(parts))
    separate = _separable_stretches(rough, anatomy)
    outlines = []
    for outline in rough:
        joined = outline.joined.copy()
        for pair, points in separate:
            if outline.part in pair and len(points):
                other = PARTS.index(pair[outline.part == pair[0]])
                near = np.hypot(*(outline.points[:, None] - points[::2]).T).min(axis=0) < 2 * STEP
                joined &= ~(near & (outline.neighbours == other))
        outlines.append(_snapped(replace(outline, joined=joined), picture, air))
    return outlines


def _rough_outlines(parts: MetricImage) -> Iterator[PartOutline]:
    height, width = parts.pixels.shape
    for index, part in enumerate(PARTS[1:], 1):
        joins = np.array([frozenset((part, other)) in _JOINED or other == part for other in PARTS])
        for found in find_outlines(mask_equal(parts.pixels, index), holes=True):
            points = to_millimetres(found, parts.place, STEP)
            x, y = parts.place(points + 0.6 * outward_normals(points)).round().astype(int).T
            beyond = (x < 0) | (y < 0) | (x >= width) | (y >= height)
            neighbours = parts.pixels[y.clip(0, height - 1), x.clip(0, width - 1)]
            # In a narrow pocket, the point just outside can lie in the part itself.
            neighbours[(neighbours == index) & ~beyond] = PARTS.index("air")
            yield PartOutline(part, points, neighbours, joins[neighbours] | beyond)


def _separable_stretches(
    outlines: list[PartOutline], anatomy: Anatomy
) -> list[tuple[tuple[str, str], Points]]:
    """Where the tongue and the soft palate only touch the parts that they are also joined to."""
    found = []
    for outline in outlines:
        points = outline.points
        if outline.part == "tongue":
            tip, root = anatomy.tongue[[0, -1]]
            back = (points[:, 0] > (tip[0] + root[0]) / 2) & (points[:, 1] < root[1] - 3)
            free = points[back | (np.hypot(*(points - tip).T) < _UNDERSIDE)]
            found += [(("tongue", "jaw"), free), (("tongue", "larynx"), free)]
        elif outline.part == "soft_palate":
            front = points[:, 0] < points[:, 0].min() + _HINGE
            for run in runs(outline.neighbours == PARTS.index("head")):
                if not front[run].any():
                    found.append((("soft_palate", "head"), points[run]))
    return found


def _snapped(outline: PartOutline, picture: MetricImage, air: MetricImage) -> PartOutline:
    def solid(at: Points) -> NDArray[np.float64]:
        apart = np.abs(picture.at(at) - air.at(at)).max(axis=-1)
        # Relative to the strongest ink nearby, so that the edge lies half way up its slope.
        strongest = cv2.dilate(apart, np.ones((1, 9)))
        return apart / np.maximum(strongest, 2 * COLOUR_TOLERANCE)

    points, outward = outline.points, outward_normals(smooth_outline(outline.points, 1.5))
    blur = max(0.25, 0.9 / picture.place.scale)
    offsets = np.zeros(len(points))
    for run in runs(outline.free):
        offsets[run] = offsets_to_edge(solid, points[run], outward[run], _SNAP_REACH, blur)
    # The offsets fade out along the stretches that were not snapped.
    weight = smooth_outline(outline.free.astype(float), 2)
    offsets = np.where(outline.free, offsets, smooth_outline(offsets, 2) / np.maximum(weight, 0.4))
    return replace(outline, points=smooth_outline(points + offsets[:, None] * outward, 1))
