"""Correct a map of parts by the picture's fills: the areas of even colour between its edges.

Parts that move apart have an edge between them. So where their border crosses a fill, a scrap of
that fill was given to the wrong part.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.rigging.layers import PARTS
from core.rigging.masks import Mask, connected_components, mask_above, mask_equal, nearest_pixels
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import MetricGrid

_LARGEST_SCRAP = 100.0  # square millimetres
_LEAST_OPENING = 0.15  # the share of a scrap's rim along which its fill runs on in the other part
_LINE = 1.5  # millimetres round a scrap within which its edge goes with it
# The parts that may take a scrap, each with those that it may take one from.
_TAKES_FROM = {
    "air": ("tongue", "soft_palate", "upper_lip", "lower_lip"),
    "tongue": ("air", "head", "jaw", "larynx", "lower_teeth", "lower_lip", "soft_palate"),
    "jaw": ("air", "tongue"),
    "larynx": ("air", "tongue"),
    "soft_palate": ("air", "tongue"),
    "head": ("tongue",),
    "upper_lip": ("lower_lip",),
    "lower_lip": ("upper_lip", "upper_teeth"),
}


def edges_of(picture: Picture) -> Mask:
    near = np.ones((3, 3), np.uint8)
    steps = colour_difference(cv2.dilate(picture, near), cv2.erode(picture, near))
    return mask_above(steps, COLOUR_TOLERANCE)


def join_scraps(parts: Mask, edges: Mask, grid: MetricGrid) -> Mask:
    """The map with each scrap of a fill given to the part that holds the rest of it."""
    pieces, owners = _pieces(parts, edges)
    count, areas = len(owners), np.bincount(pieces.ravel(), minlength=len(owners))
    pairs = np.hstack(
        [np.stack([a[a != b], b[a != b]]) for p in (pieces, pieces.T) for a, b in [(p[1:], p[:-1])]]
    )
    own, other = np.hstack([pairs, pairs[::-1]])
    rims = np.bincount(own, minlength=count)
    allowed = np.array([[old in _TAKES_FROM.get(new, ()) for new in PARTS] for old in PARTS])
    into = (own > 0) & (other > 0) & (areas[other] > 2 * areas[own])
    openings = np.zeros((count, len(PARTS)), int)
    np.add.at(openings, (own[into], owners[other[into]]), 1)
    takers = openings.argmax(axis=1)
    scraps = allowed[owners, takers] & (openings.max(axis=1) > _LEAST_OPENING * rims)
    scraps &= areas < _LARGEST_SCRAP * grid.place.scale**2
    # In line art, a whole part may lie open to the air.
    scraps &= (takers > 0) | (4 * areas < np.bincount(parts.ravel(), minlength=len(PARTS))[owners])
    moved = np.uint8(255) * scraps[pieces]
    if not moved.any():
        return parts
    nearest = pieces[moved > 0][nearest_pixels(moved)]
    taken = (grid.grow(moved, _LINE) & edges > 0) & (parts == owners[nearest])
    for index in np.unique(owners[scraps]):
        kept = grid.grow(mask_equal(parts, int(index)) & ~edges & ~moved, _LINE * (index > 0))
        taken &= (parts != index) | (kept == 0)
    return np.where(taken | (moved > 0), takers[nearest], parts).astype(np.uint8)


def _pieces(parts: Mask, edges: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """The number of each piece of a fill within one part, with 0 on edges, and each one's part."""
    pieces, owners = np.zeros(parts.shape, np.int32), [0]
    for index in range(len(PARTS)):
        count, found = connected_components(mask_equal(parts, index) & ~edges, 4)
        pieces[found > 0] = found[found > 0] + len(owners) - 1
        owners += [index] * (count - 1)
    return pieces, np.array(owners)
