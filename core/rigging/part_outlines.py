"""The outlines of a flat picture's parts, and what each stretch of them borders on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.edges import LineStyle, best_path, measure_line, offsets_to_edge
from core.rigging.layers import PARTS
from core.rigging.masks import mask_equal
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import (
    between,
    find_outlines,
    nearest_index,
    outward_normals,
    runs,
    smooth_outline,
    to_millimetres,
)
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances

STEP = 0.4  # millimetres between an outline's points
_SNAP_REACH = 1.5
_UNDERSIDE = 13.0  # the tongue may be free of the jaw for this far from its tip
_ROOF = 5.0  # the head's edge within this distance of the palate's contour is the palate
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
_UPPER = ("head", "soft_palate", "upper_lip", "upper_teeth")
_LOWER = ("tongue", "jaw", "larynx", "lower_lip", "lower_teeth")
_RIGID = ("upper_teeth", "lower_teeth", "jaw", "larynx")
_CLEFTS = (
    {"upper_lip", "upper_teeth"},
    {"lower_lip", "lower_teeth"},
    {"tongue", "larynx"},
    {"tongue", "jaw"},
)
_SHORT_CONTACT = 3.0
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class PartOutline:
    """One closed outline of a part in millimetres. Each point is `free`, `joined` or touching."""

    part: str
    points: Points
    neighbours: NDArray[np.uint8]  # the index in `PARTS` of what lies outside each point
    joined: Flags
    line: LineStyle = field(default_factory=LineStyle)  # what the part is outlined with
    damaged: Flags | bool = False  # where its edge has to be painted again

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
                bordering = np.flatnonzero(outline.neighbours == other)
                near = np.hypot(*(outline.points[bordering, None] - points).T) < 2 * STEP
                joined[bordering[near.any(axis=0)]] = False
        outlines.append(_snap_free_stretches(replace(outline, joined=joined), picture, air))
    # The head also ends where the picture shows no edge, so its line is read along the palate.
    edges = [
        (o, o.free & (distances(o.points, anatomy.palate) < _ROOF if o.part == "head" else True))
        for o in outlines
    ]
    # A part that shows little of its own line takes that of all the parts.
    usual = _line_of(edges, picture)
    lines = {
        part: _line_of(own, picture) if sum(free.sum() for _, free in own) * STEP > 10 else usual
        for part in PARTS[1:]
        if (own := [edge for edge in edges if edge[0].part == part])
    }
    return [_snap_contacts(replace(o, line=lines[o.part]), picture) for o in outlines]


def _line_of(edges: list[tuple[PartOutline, Flags]], picture: MetricImage) -> LineStyle:
    seen = [(o.points[free], outward_normals(o.points)[free]) for o, free in edges]
    edge, outward = (np.vstack(values)[::3] for values in zip(*seen, strict=True))
    return measure_line(picture.at, edge, outward)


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
            tip, root = (nearest_index(points, end) for end in anatomy.tongue[[0, -1]])
            start, end = tip - round(_UNDERSIDE / STEP), root - round(3 / STEP)
            free = between(points, start % len(points), end % len(points))
            found += [(("tongue", "jaw"), free), (("tongue", "larynx"), free)]
        elif outline.part == "soft_palate":
            front = points[:, 0] < points[:, 0].min() + _HINGE
            for run in runs(outline.neighbours == PARTS.index("head")):
                if not front[run].any():
                    found.append((("soft_palate", "head"), points[run]))
    return found


def _snap_free_stretches(
    outline: PartOutline, picture: MetricImage, air: MetricImage
) -> PartOutline:
    def solid(at: Points) -> NDArray[np.float64]:
        apart = np.abs(picture.at(at) - air.at(at)).max(axis=-1)
        # Relative to the strongest ink nearby, so that the edge lies on its slope. The inner side
        # of a line may be a little nearer to the air's colour, and is no edge.
        strongest = cv2.dilate(apart, np.ones((1, 9)))
        return np.minimum(apart / np.maximum(0.7 * strongest, 2 * COLOUR_TOLERANCE), 1)

    points, outward = outline.points, outward_normals(smooth_outline(outline.points, 1.5))
    blur = max(0.25, 0.9 / picture.place.scale)
    offsets = np.zeros(len(points))
    for run in runs(outline.free):
        offsets[run] = offsets_to_edge(solid, points[run], outward[run], _SNAP_REACH, blur)
    return _moved(outline, offsets, outline.free)


def _snap_contacts(outline: PartOutline, picture: MetricImage) -> PartOutline:
    """Move each touching stretch to the outside of the part's line, or to a change of colour.

    The line is found by its inner edge, since it may be shared or lie beside the neighbour's.
    Where the picture shows neither, parts of the same half of the mouth are taken to be joined.
    """
    line, outward = outline.line, outward_normals(smooth_outline(outline.points, 1.5))
    steps = np.linspace(-_SNAP_REACH, _SNAP_REACH, 21)
    side = max(0.35, 1 / picture.place.scale)
    offsets, joined = np.zeros(len(outward)), outline.joined.copy()
    hidden = outline.touching
    bone = [PARTS.index(part) for part in (_UPPER if outline.part in _UPPER else _LOWER)]
    for run in runs(outline.touching):
        # The steps are those of the middle of a line that two parts share.
        shifts = -side, side, -line.width / 2 - side, min(side - line.width / 2, 0)
        inside, outside, fill, ink = (
            picture.at(outline.points[run, None] + (steps[:, None] + shift) * outward[run, None])
            for shift in shifts
        )
        change = np.abs(inside - outside).max(axis=2)
        inked = np.abs(fill - line.colour).max(axis=2) - np.abs(ink - line.colour).max(axis=2)
        inked = np.maximum(inked, 0) * (line.width > 0)
        if line.width:
            change = inked + 0.2 * change
        score = change / (change + 3 * COLOUR_TOLERANCE)
        chosen = np.arange(len(run)), best_path(score, steps)
        has_line = inked[chosen] > 3 * COLOUR_TOLERANCE
        offsets[run] = steps[chosen[1]] + line.width / 2 * has_line.mean()
        if outline.part in _RIGID:  # it keeps the pixels, which must not be its neighbour's line
            offsets[run] = np.minimum(offsets[run], line.width / 2)
        joined[run] = (score[chosen] < 0.25) & np.isin(outline.neighbours[run], bone)
        ends_joint = outline.joined[[run[0] - 1, (run[-1] + 1) % len(joined)]].any()
        # The closed end of a cleft never opens, so it keeps the artist's pixels.
        pair = {outline.part, PARTS[outline.neighbours[run[len(run) // 2]]]}
        span = np.hypot(*(outline.points[run[-1]] - outline.points[run[0]]))
        if pair in _CLEFTS and ends_joint and span + STEP < _SHORT_CONTACT + 2 * line.width:
            joined[run], offsets[run] = True, 0
        # A small, rigid part keeps the artist's pixels, and so does the head where its line shows.
        hidden[run] = outline.part not in _RIGID and not (
            outline.part == "head" and (has_line.mean() > 0.6 or len(run) * STEP < _SHORT_CONTACT)
        )
    moved = _moved(outline, offsets, outline.touching)
    return replace(moved, joined=joined, damaged=hidden & ~joined)


def _moved(outline: PartOutline, offsets: NDArray[np.float64], given: Flags) -> PartOutline:
    """Move the `given` points outward. The offsets fade out along the stretches beside them."""
    weight = smooth_outline(given.astype(float), 2)
    offsets = np.where(given, offsets, smooth_outline(offsets, 2) / np.maximum(weight, 0.4))
    outward = outward_normals(smooth_outline(outline.points, 1.5))
    return replace(outline, points=smooth_outline(outline.points + offsets[:, None] * outward, 1))
