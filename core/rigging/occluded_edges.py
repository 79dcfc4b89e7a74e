"""Strokes that redraw the lines which a part or a label hid in the original picture."""

from collections.abc import Iterator, Mapping

import numpy as np

from core.rigging.edges import TOUCH_DISTANCE, LineStyle, OutlineStroke, is_drawn
from core.rigging.metric_image import MetricImage
from core.tract.anatomy import Anatomy, rounded_edge
from core.tract.curves import Points, distances, distances_along, normals, smoothstep


def occluded_edge_strokes(
    back: MetricImage, anatomy: Anatomy, lines: Mapping[str, LineStyle]
) -> Iterator[OutlineStroke]:
    """Redraw the palate where the tongue touched it, and the wall where the soft palate did."""
    touches = [(lines["palate"], anatomy.palate, anatomy.tongue)]
    if anatomy.has_nose:
        touches.append((lines["wall"], anatomy.wall, anatomy.velum_back))
    for line, curve, part in touches:
        near = (distances(curve, part) < line.width + TOUCH_DISTANCE) & (line.width > 0)
        for start, end in np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2):
            edge = curve[max(start - 1, 0) : end + 1]
            yield _backing(back, edge, line)
            yield edge, line


def exposed_gum_stroke(anatomy: Anatomy, line: LineStyle) -> OutlineStroke:
    """The gum's edge, which is exposed where the tongue lay against it with no pocket between."""
    edge = anatomy.underside
    offset = smoothstep(0, 2, distances_along(edge))[:, None] * (line.width / 2 + 0.4)
    return edge + normals(edge) * offset, line


def occluded_lip_strokes(
    bare: MetricImage, labels: MetricImage, anatomy: Anatomy, line: LineStyle
) -> dict[str, OutlineStroke]:
    """The edge of each lip that an arrow hid so completely that inpainting could not restore it."""
    strokes = {}
    for lip, direction in (("upper_lip", -1), ("lower_lip", 1)):
        point = anatomy.points[lip] + (0, direction * line.width / 2)
        near = point + np.mgrid[-3:3:7j, -1:1:3j].reshape(2, -1).T
        if np.mean(labels.at(near)[:, 3] > 128) > 0.25 and not is_drawn(bare, near[1::3]):
            strokes[lip] = rounded_edge(point, 5, direction), line
    return strokes


def _backing(back: MetricImage, edge: Points, line: LineStyle) -> OutlineStroke:
    """A stroke in the tissue's colour that covers what is left of two lines which touched."""
    inward, width = normals(edge), line.width / 2 + 0.5
    colour = np.median(back.at(edge + inward * (width + 0.3)), axis=0)
    return (edge + inward * width / 2)[1:-1], LineStyle(width, tuple(colour.astype(int).tolist()))
