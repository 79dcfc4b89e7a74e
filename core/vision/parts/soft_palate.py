"""Find the nose side of the soft palate, which no keypoint marks."""

import cv2
import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances_along, normals, smoothed, spaced
from core.vision.parts.sheet import Grid, Mask, Sheet, over, touching

_THICKEST = 24.0
_GAP = 0.6  # half the widest break in its line that does not let the air in
_LEAST_FLAP = 8.0  # millimetres that the nose must reach over the soft palate for it to swing


def trace_velum_back(
    tissue: Sheet, anatomy: Anatomy, line: float, wall_line: float
) -> Points | None:
    """From the uvula to above the hinge, or None if the artist drew no nose behind it."""
    velum, wall = anatomy.velum, anatomy.wall
    hinge, uvula = velum[0], velum[-1]
    grid = Grid.over(velum.min(axis=0) - (6, _THICKEST + 8), velum.max(axis=0) + 22, 5)
    solid = over(tissue.on(grid), 128)
    inward = normals(velum)
    top = min(hinge[1], velum[:, 1].min()) - _THICKEST
    edge = wall + normals(wall) * -(wall_line / 2 + 0.3)
    edge = edge[(edge[:, 1] > top) & (edge[:, 1] < uvula[1] + 3 + line)]
    if not len(edge):
        return None
    below = velum - inward * (line / 2 + 0.3)
    foot = [below[-1] + (-1, 2 + line), (edge[-1, 0], uvula[1] + 3 + line)]
    zone = grid.polygon(np.vstack([below, *foot, edge[::-1], (edge[0, 0], top), (hinge[0], top)]))
    sky = grid.stroke([np.array([(hinge[0], top), (edge[0, 0], top)])], 1)

    # In line art the inside is the colour of air: it is the piece that lies along the mouth side.
    within = grid.stroke([(velum + inward * (line / 2 + 0.9))[2 : 2 * len(velum) // 3]], 0.3)
    hollow = ~grid.grow(grid.grow(solid, _GAP), -_GAP) & zone
    outside = touching(hollow, sky | grid.stroke([np.array(foot)], 1))
    inside = grid.grow(touching(hollow, within) & ~outside, _GAP) & ~outside
    # So is every cell of hatching: any piece too narrow to be the nose.
    inside |= ~touching(~solid & zone, grid.grow(~solid, -1.2) & zone)
    body = grid.grow(grid.grow((solid | inside) & zone, -0.9), 0.9)
    body = touching(body, within)
    if not body.any():
        return None
    back = _nose_side(grid, body, hinge, uvula)
    if np.count_nonzero(body & sky) > 0.3 * np.count_nonzero(sky & zone):
        back = _blind_end(back, velum)
    if len(back) < 20 or distances_along(back)[-1] > 3 * distances_along(velum)[-1]:
        return None
    back = smoothed(spaced(back, 0.5), 1.5)
    back += normals(back) * line / 2
    back += (uvula - back[0]) * np.clip(1 - np.arange(len(back)) / 8, 0, 1)[:, None]
    return spaced(back, 1)


def _nose_side(grid: Grid, body: Mask, hinge: Points, uvula: Points) -> Points:
    shores = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    shore = grid.place.inverse()(max(shores, key=len)[:, 0].astype(float))
    # OpenCV goes anticlockwise on the screen: from the uvula that is up the nose side.
    shore = np.roll(shore, -int(np.linalg.norm(shore - uvula, axis=1).argmin()), axis=0)
    return shore[: int(np.argmax(shore[:, 0] < hinge[0] + 0.8))]


def _blind_end(shore: Points, velum: Points) -> Points:
    """Some artists draw only the start of the nose: the shore as far as that runs forward."""
    above = np.where(shore[:, 1] < velum[:, 1].min(), shore[:, 0], np.inf)
    turned = shore[:, 0] > np.minimum.accumulate(above) + 1
    if not turned.any():
        return shore[:0]
    end = int(np.argmax(turned))
    return shore[: max(end - 10, 0)] if shore[end, 0] < velum[-1, 0] - _LEAST_FLAP else shore[:0]
