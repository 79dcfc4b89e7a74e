"""Trace a picture from its keypoints, to get exact outlines, line styles and regions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.rigging.air import estimate_air, page_between_lips
from core.rigging.edges import (
    BOLD_WIDTH,
    SNAP_REACH,
    LineStyle,
    OutlineStroke,
    index_near,
    offsets_to_edge,
    snap_to_edge,
)
from core.rigging.lips import trace_lips
from core.rigging.masks import Mask, connected_components, mask_above
from core.rigging.matting import estimate_alpha
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.occluded_edges import exposed_gum_stroke, occluded_lip_strokes
from core.rigging.pockets import Pocket, find_pocket
from core.rigging.region_of_interest import RegionOfInterest
from core.rigging.roof import trace_roof
from core.rigging.throat import find_epiglottis, is_shaded, trim_tongue_root
from core.tract.anatomy import Anatomy, align_head, estimate_anatomy, moving_bounds
from core.tract.curves import (
    Points,
    at_fractions,
    distances,
    distances_along,
    gaussian_smooth,
    nearest,
    resample_by_step,
    smoothstep,
    unit,
)
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

_SPECK = 1.5  # square millimetres
_DENSITY = 4.0  # pixels to a millimetre, for regions; edges are found on the picture itself


@dataclass(frozen=True, eq=False)
class Tracing:
    """All that is known of a picture, whatever the size at which it is shown."""

    place: Affine  # millimetres to the picture's pixels
    anatomy: Anatomy
    air: MetricImage
    lines: Mapping[str, LineStyle]  # tongue, palate, velum, wall
    # `lower` (all that moves with the jaw), `lower_lip`, `upper_lip`, `seam` (what shut lips share)
    # and `parting` (the page between open lips).
    regions: Mapping[str, MetricImage]
    shut_lip_edges: Mapping[str, Points]  # empty unless the lips were drawn shut
    # By part, a line that it lacks because something hid it.
    missing_strokes: Mapping[str, OutlineStroke]


def trace(region: RegionOfInterest, keypoints: Keypoints, facing: Facing) -> Tracing:
    """Trace a region of interest. `keypoints` are in the pixels of the whole picture."""
    to_head = align_head(keypoints, facing)
    place = to_head.inverse()
    anatomy = estimate_anatomy(keypoints.moved(to_head))
    anatomy = replace(anatomy, blur_margin=float(np.clip(2 * to_head.scale - 0.6, 0, 1.5)))
    low, high = moving_bounds(anatomy)
    image = MetricImage(region.picture, place.then(region.to_style.inverse()))
    if "air" in region.layers:
        air = MetricImage(region.layers["air"], image.place)
    else:
        # The colour of a narrow airway and its sides depend on each other, so estimate twice.
        air = estimate_air(image, anatomy, low, high)
        tongue = anatomy.tongue + offsets_to_edge(image, air, anatomy.tongue, SNAP_REACH)
        palate = (
            anatomy.palate + offsets_to_edge(image, air, anatomy.palate[::-1], SNAP_REACH)[::-1]
        )
        air = estimate_air(image, replace(anatomy, tongue=tongue, palate=palate), low, high)
    grid = MetricGrid.over(low, high, _DENSITY)
    blur = max(1.0, 1.2 * _DENSITY / place.scale)
    seen = image.downsample(1.5 * _DENSITY).on(grid)
    parting = page_between_lips(seen, grid, air, anatomy)
    tissue = MetricImage(
        _despeckle(estimate_alpha(seen, air.on(grid), blur)) & ~parting, grid.place
    )

    anatomy, lines = trace_roof(image, air, tissue, anatomy)
    anatomy, lines["tongue"], gum_line = _trace_tongue(image, air, tissue, anatomy)
    margin = max(lines["tongue"].width, lines["wall"].width) / 2 + 0.8
    anatomy = replace(anatomy, epiglottis=find_epiglottis(tissue, anatomy, margin))
    shaded = is_shaded(MetricImage(cv2.blur(seen, (4, 4)), grid.place), anatomy, margin)
    anatomy = replace(anatomy, shaded_throat=shaded and "jaw" not in region.layers)
    anatomy, regions, lip_edges = trace_lips(image, tissue, anatomy, lines)
    regions["parting"] = MetricImage(parting, grid.place)
    missing_strokes = {"jaw": exposed_gum_stroke(anatomy, gum_line)}
    if "labels" in region.layers:
        missing_strokes |= occluded_lip_strokes(
            image, MetricImage(region.layers["labels"], image.place), anatomy, lines["palate"]
        )
    return Tracing(place, anatomy, air, lines, regions, lip_edges, missing_strokes)


def _despeckle(alpha: Mask) -> Mask:
    """Remove small specks, since stipple and the grain of a scan count as air."""
    components = connected_components(mask_above(alpha, 100))[1]
    specks = np.bincount(components.ravel()) < _SPECK * _DENSITY**2
    return alpha * ~specks[components]


def _trace_tongue(
    image: MetricImage, air: MetricImage, tissue: MetricImage, anatomy: Anatomy
) -> tuple[Anatomy, LineStyle, LineStyle]:
    """The anatomy with its tongue traced, the tongue's line style, and the gum's missing line.

    The gum lacks a line only where the tongue lay against it.
    """
    top, line = snap_to_edge(image, air, anatomy.tongue, SNAP_REACH)
    teeth, tip = _snap_to_tooth(tissue, anatomy, top, line), anatomy.points["tongue_tip"]
    pocket, start = _pocket_under(tissue, teeth, tip, top, line.width or 2 / image.place.scale)
    if pocket is None:
        underside, gum = anatomy.underside + top[0] - anatomy.underside[-1], anatomy.gum
    else:
        gum = resample_by_step(np.vstack([teeth, pocket.front[min(2, len(pocket.front) - 1) :]]), 1)
        whole = _trace_round_tip(image, air, top[start:], pocket, line)
        apex = index_near(whole, tip)
        underside, top = whole[: apex + 1], whole[apex:]

    top = trim_tongue_root(tissue, top, line)
    points = {**anatomy.points, "tongue_tip": top[0], "tongue_root": top[-1]}
    points |= {"tongue_body": at_fractions(top, 0.5), "lower_teeth": teeth}
    anatomy = replace(anatomy, tongue=top, underside=underside, gum=gum, points=points)
    return replace(anatomy, line_width=line.width), line, LineStyle() if pocket else line


def _snap_to_tooth(
    tissue: MetricImage, anatomy: Anatomy, tongue: Points, line: LineStyle
) -> Points:
    """The keypoint of the lower teeth, moved onto them if it lies in the air."""
    point = anatomy.points["lower_teeth"]
    moves = np.mgrid[-4:4:33j, -0.75:6:28j].reshape(2, -1).T
    solid = tissue.at(point + moves)[:, 0] > 128
    costs = np.hypot(*(moves * (1.3, 1)).T)
    if costs[solid].min(initial=9) < 1.5:
        return point
    solid &= (distances(point + moves, tongue) > line.width + 2) & (costs < 6)
    solid &= point[0] + moves[:, 0] < tongue[0, 0] + 1
    return point + moves[solid][costs[solid].argmin()] if solid.any() else point


def _pocket_under(
    tissue: MetricImage, teeth: Points, tip: Points, top: Points, width: float
) -> tuple[Pocket | None, int]:
    """The pocket under the tip, and the point of `top` at which it opens.

    Detected points miss by a millimetre or two, and a line may have pinholes, or a gap
    where a label was.
    """
    for dilation in (0, 0.5, 1.1):
        image = MetricImage(tissue.grid.grow(tissue.pixels, dilation), tissue.place)
        for start, front, back in ((0, teeth, tip), (3, teeth + (-1.5, 1.5), top[3])):
            pocket = find_pocket(image, front, back, 1)
            if pocket and distances_along(pocket.back)[-1] >= 2 and pocket.bottom[0] > teeth[0]:
                return pocket.centre_line(width + 2 * dilation), start
    return None, 0


def _trace_round_tip(
    image: MetricImage, air: MetricImage, top: Points, pocket: Pocket, line: LineStyle
) -> Points:
    """The tongue's whole outline, from the floor of the mouth."""
    whole = gaussian_smooth(resample_by_step(np.vstack([pocket.back[:1:-1], top[1:]]), 0.7), 1.2)
    whole = snap_to_edge(image, air, whole, 0.8 + line.width / 2, line)[0]
    # Snapping cuts the tight bend at the floor, where the pocket's own contour is more exact.
    along, depth = distances_along(whole), min(distances_along(pocket.back)[-1], 10)
    contour = nearest(whole, pocket.back)[0]
    whole += (contour - whole) * smoothstep(depth, depth / 2, along)[:, None]
    floor = _line_junction(image, pocket, line)
    if not line.width:
        return resample_by_step(np.vstack([floor, whole[1:]]), 1)
    return whole + (floor - whole[0]) * smoothstep(1.5 * line.width + 0.5, 0, along)[:, None]


def _line_junction(image: MetricImage, pocket: Pocket, line: LineStyle) -> Points:
    """The point at which the centres of the pocket's two lines meet.

    Two bold lines that close a slit overlap for some way before their centres do.
    """
    above = (pocket.front[-5:][0] + pocket.back[-5:][0]) / 2
    steps = np.linspace(0, 1.5 * line.width, 16)
    path = pocket.bottom + np.outer(steps, unit(pocket.bottom - above))
    apart = np.abs(image.at(path) - line.colour).max(axis=1)
    inked = steps[np.argmax(np.append(apart[:-1] > 0.5 * apart.max(), True))]
    return path[np.searchsorted(steps, inked - line.width / 2) * (line.width > BOLD_WIDTH)]
