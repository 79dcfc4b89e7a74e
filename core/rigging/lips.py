"""Trace the lips: which pixels are theirs, the edges by which they meet, and where they hinge."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.rigging.edges import LineStyle
from core.rigging.masks import Mask, mask_above
from core.rigging.metric_image import MetricImage
from core.rigging.pockets import find_pocket
from core.rigging.regions import facing_edge, lip_region, lower_region
from core.rigging.shut_lips import divide_at_seam, fit_lip_edge, lip_seam
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, resample_by_step


def trace_lips(
    image: MetricImage, tissue: MetricImage, anatomy: Anatomy, lines: Mapping[str, LineStyle]
) -> tuple[Anatomy, dict[str, MetricImage], dict[str, Points]]:
    """The anatomy with its lips traced, and the `regions` and `shut_lip_edges` of a `Tracing`."""
    grid, solid, lip_edges = tissue.grid, mask_above(tissue.pixels, 128), {}
    lower, shared = lower_region(grid, solid, anatomy, lines["wall"].width), grid.blank()
    if (seam := lip_seam(image, anatomy)) is not None:
        width = min(lines["palate"].width or lines["velum"].width, 2)
        lip_edges = {
            lip: fit_lip_edge(image, seam, direction, width)
            for lip, direction in (("upper_lip", -1), ("lower_lip", 1))
        }
        lower, shared = divide_at_seam(grid, lower, seam, lip_edges)
    regions, edges = {"lower": lower, "seam": shared}, dict(anatomy.edges)
    for side, half, direction in (("upper", ~lower | shared, -1), ("lower", lower, 1)):
        lip, teeth, own = f"{side}_lip", f"{side}_teeth", solid & half
        sulcus = _find_sulcus(tissue, own, anatomy, side, direction)
        anatomy = replace(anatomy, sulci={**anatomy.sulci, lip: sulcus})
        regions[lip] = lip_region(grid, own, anatomy, side) & half
        for name, part, reach in ((lip, regions[lip], 7), (teeth, ~regions[lip], 3)):
            edge = facing_edge(grid, own & part, anatomy.points[name], (-reach, reach), direction)
            edges[name] = edges[name] if edge is None else edge
    sheets = {name: MetricImage(mask, grid.place) for name, mask in regions.items()}
    edges |= {lip: resample_by_step(curve, 0.3) for lip, curve in lip_edges.items()}
    return replace(anatomy, edges=edges), sheets, lip_edges


def _find_sulcus(
    tissue: MetricImage, solid: Mask, anatomy: Anatomy, side: str, direction: int
) -> Points:
    """Where a lip joins its gum: the bottom of the pocket between them, or where they touch."""
    lip, teeth = anatomy.points[f"{side}_lip"], anatomy.points[f"{side}_teeth"]
    pocket = find_pocket(tissue, lip, teeth, direction)
    # A pocket that ends behind the tooth's root is the air round back teeth, or under the tongue.
    if pocket and lip[0] < pocket.bottom[0] and (pocket.bottom - teeth) @ (1, -0.5 * direction) < 3:
        return pocket.bottom
    path = (lip + 1.5 * teeth) / 2.5 + np.outer(np.arange(-1.5, 6, 0.25), (0, direction))
    joined = MetricImage(solid, tissue.place).at(path)[:, 0] > 128
    return path[joined.argmax()] if joined.any() else anatomy.sulci[f"{side}_lip"]
