"""Masks of what moves with the lower jaw, and of what only lies beside it."""

import numpy as np

from core.rigging.masks import Mask, connected_to, mask_bounds
from core.rigging.metric_image import MetricGrid
from core.tract.anatomy import Anatomy, box_corners
from core.tract.head import Head


def zone(grid: MetricGrid, head: Head) -> Mask:
    """The area in which the jaw moves anything."""
    wall, neck = head.anatomy.wall, head.jaw.neck
    wall = wall[wall[:, 1] < neck]
    return grid.polygon(np.vstack([wall, (wall[-1, 0], neck), (-200, neck), (-200, wall[0, 1])]))


def seeds(grid: MetricGrid, anatomy: Anatomy) -> Mask:
    """Seeds for the jaw: whatever touches them moves with it, even if its line is broken."""
    points = anatomy.points
    profile = np.array([points[name] for name in ("lower_lip", "chin", "jaw_base")])
    within = grid.polygon(np.vstack([points["lower_teeth"], profile, anatomy.tongue[::-1]]))
    folds = points["vocal_folds"] + np.outer([-1, 1], (4, 0))
    return grid.grow(within, 1) | grid.stroke([profile + (0, 2), folds], 8)


def body(grid: MetricGrid, anatomy: Anatomy) -> Mask:
    """The inside of the jaw, which stays opaque even in line art with a broken outline."""
    floor, root = anatomy.underside[0] + (0, 3), anatomy.tongue[-1] + (-4, 3)
    sulcus, chin = anatomy.sulci["lower_lip"] + (0, 3), anatomy.points["chin"] + (3, 0)
    return grid.polygon(np.array([sulcus, chin, anatomy.points["jaw_base"] - (0, 3), root, floor]))


def backdrop(grid: MetricGrid, anatomy: Anatomy, solid: Mask, joined: Mask) -> Mask:
    """Broad shapes on the page under the chin, which touch the head only at its neck."""
    neck = anatomy.points["jaw_base"][0]
    ahead = grid.polygon(box_corners(np.array([-200, 0]), np.array([neck - 10, 300])))
    apart = solid & ahead & ~connected_to(solid & ahead, joined)
    return grid.grow(connected_to(apart, grid.grow(apart, -4)), 1) & ahead


def within_epiglottis(grid: MetricGrid, anatomy: Anatomy, solid: Mask, tongue: Mask) -> Mask:
    """The inside of an epiglottis in line art. It is open below, so the tongue would show in it."""
    near = grid.stroke([np.array([anatomy.epiglottis, anatomy.tongue[-1] + (5, 5)])], 22)
    box, inside = mask_bounds(near), grid.blank()
    between = grid.grow(grid.grow(solid[box], 5), -5) & ~solid[box] & near[box]
    inside[box] = grid.grow(between & ~connected_to(between, tongue[box]), 0.3)
    return inside


def behind_tongue(grid: MetricGrid, anatomy: Anatomy, bottom: float) -> Mask:
    """The throat, from just above the epiglottis down to the level `bottom`."""
    top, wall = anatomy.epiglottis[1] - 6, anatomy.wall
    back = anatomy.tongue[len(anatomy.tongue) // 2 :]
    levels = np.linspace(bottom, top, 16)
    rear = np.column_stack([np.interp(levels, wall[:, 1], wall[:, 0]) - 1.5, levels])
    return grid.polygon(np.vstack([back[back[:, 1] >= top], (back[-1, 0], bottom), rear]))
