"""Cut a part out of a flat picture along its outlines, and complete it where others hide it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture
from core.rigging.edges import LineStyle
from core.rigging.layers import PARTS
from core.rigging.masks import Mask, apply_mask, blend, connected_to, fill_from_nearest, mask_above
from core.rigging.matting import estimate_alpha, extract_foreground, is_mix
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import outward_normals, runs, smooth_outline
from core.rigging.part_outlines import STEP, PartOutline
from core.tract.curves import Points

# Millimetres by which a part runs on into one that it is joined to, if it is behind or in front.
_UNDERLAP, _OVERLAP = 2.0, 0.4
_SHORT_CONTACT = 4.0
_ROUNDING = 1.3  # millimetres over which a touching stretch is smoothed


@dataclass(frozen=True, eq=False)
class CompletedOutline:
    points: Points
    redrawn: list[Points]  # the stretches whose edge was hidden, and has to be painted
    edges: list[Points]  # the stretches that are not joints
    joints: list[Points]  # the stretches that lie within another part


def complete_outline(outline: PartOutline) -> CompletedOutline:
    """Run the outline on under its joints, and round it off where it only touches a neighbour."""
    touching = smooth_outline(outline.touching.astype(float), 0.8 / STEP)
    rounded = smooth_outline(outline.points, _ROUNDING / STEP)
    points = outline.points + np.minimum(2.5 * touching, 1)[:, None] * (rounded - outline.points)
    behind = outline.neighbours > PARTS.index(outline.part)
    # A line that two parts share was split down its middle, so each takes the other half too.
    growth = touching * outline.line.width / 2
    growth += smooth_outline(np.where(behind, _UNDERLAP, _OVERLAP) * outline.joined, 0.5 / STEP)
    points = points + growth[:, None] * outward_normals(smooth_outline(points, 1 / STEP))
    hidden = np.logical_or(outline.touching, outline.damaged)
    redrawn = runs((smooth_outline(hidden.astype(float), 0.8 / STEP) > 0.08) & ~outline.joined)
    # A short contact keeps the artist's pixels, since paint would blot the small shapes there.
    least = (_SHORT_CONTACT + 2 * outline.line.width) / STEP
    damaged = np.broadcast_to(outline.damaged, len(points))
    return CompletedOutline(
        points,
        [points[run] for run in redrawn if len(run) > least or damaged[run].any()],
        [points[run] for run in runs(~outline.joined) if len(run) > 2],
        [points[run] for run in runs(outline.joined) if len(run) > 2],
    )


def own_pixels(
    picture: MetricImage, air: Picture, outlines: Sequence[CompletedOutline], line: LineStyle
) -> Mask:
    """A part with its soft edge, and whatever may be a piece of its line, but no shadow."""
    inside = mask_above(picture.grid.soft_polygons([outline.points for outline in outlines]), 127)
    own = picture.grid.grow(inside, 0.1 + 1.5 / picture.place.scale)
    return own | is_mix(picture.pixels, air, np.full_like(air, line.colour)) if line.width else own


def cut_part(
    picture: MetricImage,
    air: Picture,
    outlines: Sequence[CompletedOutline],
    line: LineStyle,
    fringe: Mask,
) -> Picture:
    """The part's pixels. Whatever differs from the air in `fringe` is its soft edge."""
    grid, pixel = picture.grid, 1 / picture.place.scale
    shape = grid.soft_polygons([outline.points for outline in outlines])
    inside = mask_above(shape, 127)
    solid = grid.grow(inside, -max(0.25, pixel))
    seams = grid.stroke([joint for outline in outlines for joint in outline.joints], 1 + 4 * pixel)
    edge = inside & ~grid.grow(solid, -0.5) & ~seams
    solid |= inside & seams
    alpha = estimate_alpha(picture.pixels, air, edge, 0.2 / pixel)
    alpha = cv2.max(
        alpha & grid.grow(connected_to(mask_above(alpha, 90) | solid, solid), pixel), solid
    )
    part = extract_foreground(picture.pixels, air, alpha, inside | fringe)
    stretches = [stretch for outline in outlines for stretch in outline.redrawn]
    if not stretches:
        return part
    # Next to a hidden edge the pixels are partly the neighbour's, so they are filled from within.
    depth = (line.width or 0.7) + 0.3 + pixel
    hidden = grid.stroke(stretches, 2 * depth)
    rim = ~grid.grow(inside, -depth)
    painted = fill_from_nearest(picture.pixels, ~rim if (~rim).any() else inside)
    if line.width:
        ink = grid.soft_stroke(
            [edge for outline in outlines for edge in outline.edges], 2 * line.width
        )
        painted = blend(painted, np.full_like(painted, line.colour), ink)
    return blend(part, apply_mask(painted, shape), hidden)
