"""Cut a part out of a flat picture along its outlines, and complete it where others hide it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture
from core.rigging.edge_cloning import clone_edge
from core.rigging.edges import LineStyle
from core.rigging.layers import PARTS
from core.rigging.masks import Mask, apply_mask, blend, connected_to, mask_above
from core.rigging.matting import estimate_alpha, extract_foreground, is_mix
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import outward_normals, runs, smooth_outline
from core.rigging.part_outlines import STEP, Flags, PartOutline
from core.tract.curves import Points

# Millimetres by which a part runs on into one that it is joined to, if it is behind or in front.
_UNDERLAP, _OVERLAP = 2.0, 0.4
_ROUNDING = 1.3  # millimetres over which a touching stretch is smoothed
_DEEP = 2.2  # a broad part is painted this much deeper, which covers a dent or a dot on its edge
_CLEAR = 1.2  # millimetres from a contact or a joint, beyond which an edge is the part's alone


@dataclass(frozen=True, eq=False)
class CompletedOutline:
    points: Points
    hidden: Flags  # where the edge has to be painted
    intact: Flags  # where it can be copied from
    touching: Flags
    joined: Flags

    def stretches(self, flags: Flags) -> list[Points]:
        return [self.points[run] for run in runs(flags) if len(run) > 2]


def complete_outline(outline: PartOutline) -> CompletedOutline:
    """Run the outline on under its joints, and round it off where it only touches a neighbour."""
    touching = smooth_outline(outline.touching.astype(float), 0.8 / STEP)
    rounded = smooth_outline(outline.points, _ROUNDING / STEP)
    points = outline.points + np.minimum(2.5 * touching, 1)[:, None] * (rounded - outline.points)
    behind = outline.neighbours > PARTS.index(outline.part)
    growth = smooth_outline(np.where(behind, _UNDERLAP, _OVERLAP) * outline.joined, 0.5 / STEP)
    points = points + growth[:, None] * outward_normals(smooth_outline(points, 1 / STEP))
    damaged = np.broadcast_to(outline.damaged, len(points))
    hidden = _widened(damaged, 1 + outline.line.width) & ~outline.joined
    intact = ~_widened(~outline.free | hidden, _CLEAR)
    contact = _widened(outline.touching, 0.5 + outline.line.width) & ~outline.joined
    return CompletedOutline(points, hidden, intact, contact, outline.joined)


def _widened(flags: Flags, reach: float) -> Flags:
    steps = round(reach / STEP)
    return np.any([np.roll(flags, step) for step in range(-steps, steps + 1)], axis=0)


def own_pixels(
    picture: MetricImage, air: Picture, outlines: Sequence[CompletedOutline], line: LineStyle
) -> Mask:
    """A part with its soft edge, and whatever may be a piece of its line, but no shadow."""
    inside = mask_above(picture.grid.soft_polygons([outline.points for outline in outlines]), 127)
    own = picture.grid.grow(inside, 0.1 + 1.5 / picture.place.scale)
    if line.width:
        near = picture.grid.grow(own, 0.3 + line.width / 2)
        own |= near & is_mix(picture.pixels, air, np.full_like(air, line.colour))
    return own


def cut_part(
    picture: MetricImage,
    air: Picture,
    outlines: Sequence[CompletedOutline],
    line: LineStyle,
    fringe: Mask,
    is_broad: bool,
) -> Picture:
    """The part's pixels. Whatever differs from the air in `fringe` is its soft edge."""
    grid, pixel = picture.grid, 1 / picture.place.scale
    shape = grid.soft_polygons([outline.points for outline in outlines])
    inside = mask_above(shape, 127)
    solid = grid.grow(inside, -max(0.25, pixel, line.softness))
    seams = grid.stroke(
        [each for outline in outlines for each in outline.stretches(outline.joined)], 1 + 4 * pixel
    )
    edge = inside & ~grid.grow(solid, -0.5) & ~seams
    solid |= inside & seams
    alpha = estimate_alpha(picture.pixels, air, edge, max(0.2, line.softness) / pixel)
    alpha = cv2.max(
        alpha & grid.grow(connected_to(mask_above(alpha, 90) | solid, solid), pixel), solid
    )
    part = extract_foreground(picture.pixels, air, alpha, inside | fringe)
    # Where it touches another part it ends at its outline, whatever lies beyond.
    if contacts := [each for outline in outlines for each in outline.stretches(outline.touching)]:
        cut = apply_mask(picture.pixels, shape)
        part = blend(
            part,
            cut,
            grid.stroke(contacts, 1 + 3 * pixel) | (fringe & ~inside & grid.stroke(contacts, 3)),
        )
    depth = (line.width or 0.7) + 0.3 + pixel + _DEEP * is_broad
    for outline in outlines:
        part = clone_edge(
            MetricImage(part, picture.place),
            outline.points,
            outline.hidden,
            outline.intact,
            depth,
            line.width > 0,
        )
    return part
