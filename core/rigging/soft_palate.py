"""Find the nasal side of the soft palate, which no keypoint marks."""

import cv2
import numpy as np

from core.rigging.masks import Mask, connected_to, mask_above
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances_along, gaussian_smooth, normals, resample_by_step

_MAX_THICKNESS = 24.0
_GAP = 0.6  # millimetres: half the widest break in its outline that is closed up
_MIN_FREE_LENGTH = 8.0  # millimetres of nasal cavity above the soft palate that let it swing


def trace_velum_back(
    tissue: MetricImage, anatomy: Anatomy, line_width: float, wall_line_width: float
) -> Points | None:
    """The nasal side, from the uvula to above the hinge, or None if no nasal cavity is drawn."""
    velum, wall = anatomy.velum, anatomy.wall
    hinge, uvula = velum[0], velum[-1]
    grid = MetricGrid.over(velum.min(axis=0) - (6, _MAX_THICKNESS + 8), velum.max(axis=0) + 22, 5)
    solid = mask_above(tissue.on(grid), 128)
    inward = normals(velum)
    top = min(hinge[1], velum[:, 1].min()) - _MAX_THICKNESS
    edge = wall + normals(wall) * -(wall_line_width / 2 + 0.3)
    edge = edge[(edge[:, 1] > top) & (edge[:, 1] < uvula[1] + 3 + line_width)]
    if not len(edge):
        return None
    below = velum - inward * (line_width / 2 + 0.3)
    foot = [below[-1] + (-1, 2 + line_width), (edge[-1, 0], uvula[1] + 3 + line_width)]
    zone = grid.polygon(np.vstack([below, *foot, edge[::-1], (edge[0, 0], top), (hinge[0], top)]))
    top_edge = grid.stroke([np.array([(hinge[0], top), (edge[0, 0], top)])], 1)

    # In line art the inside is the colour of air: it is the component along the oral side.
    within = grid.stroke([(velum + inward * (line_width / 2 + 0.9))[2 : 2 * len(velum) // 3]], 0.3)
    hollow = ~grid.grow(grid.grow(solid, _GAP), -_GAP) & zone
    outside = connected_to(hollow, top_edge | grid.stroke([np.array(foot)], 1))
    inside = grid.grow(connected_to(hollow, within) & ~outside, _GAP) & ~outside
    # The cells of hatching are inside too: any component too narrow to be the nasal cavity.
    inside |= ~connected_to(~solid & zone, grid.grow(~solid, -1.2) & zone)
    body = grid.grow(grid.grow((solid | inside) & zone, -0.9), 0.9)
    body = connected_to(body, within)
    if not body.any():
        return None
    back = _nasal_side(grid, body, hinge, uvula)
    if np.count_nonzero(body & top_edge) > 0.3 * np.count_nonzero(top_edge & zone):
        back = _partial_nasal_side(back, velum)
    if len(back) < 20 or distances_along(back)[-1] > 3 * distances_along(velum)[-1]:
        return None
    back = gaussian_smooth(resample_by_step(back, 0.5), 1.5)
    back += normals(back) * line_width / 2
    back += (uvula - back[0]) * np.clip(1 - np.arange(len(back)) / 8, 0, 1)[:, None]
    return resample_by_step(back, 1)


def _nasal_side(grid: MetricGrid, body: Mask, hinge: Points, uvula: Points) -> Points:
    contours = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = grid.place.inverse()(max(contours, key=len)[:, 0].astype(float))
    # OpenCV goes anticlockwise on the screen: from the uvula that is up the nasal side.
    contour = np.roll(contour, -int(np.linalg.norm(contour - uvula, axis=1).argmin()), axis=0)
    return contour[: int(np.argmax(contour[:, 0] < hinge[0] + 0.8))]


def _partial_nasal_side(contour: Points, velum: Points) -> Points:
    """The contour as far as it runs forward, where only the start of the nasal cavity is drawn."""
    above = np.where(contour[:, 1] < velum[:, 1].min(), contour[:, 0], np.inf)
    turned = contour[:, 0] > np.minimum.accumulate(above) + 1
    if not turned.any():
        return contour[:0]
    end = int(np.argmax(turned))
    return (
        contour[: max(end - 10, 0)]
        if contour[end, 0] < velum[-1, 0] - _MIN_FREE_LENGTH
        else contour[:0]
    )
