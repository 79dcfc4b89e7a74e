"""Give the air that a part uncovers the same stipple or paper grain as the air round it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, is_opaque
from core.rigging.air import face_profile
from core.rigging.masks import Mask, mask_above, mask_below
from core.rigging.matting import colour_difference
from core.rigging.metric_image import MetricGrid
from core.tract.anatomy import Anatomy, box_corners
from core.tract.constriction import tongue_boundary

_PATCH = 3.0  # millimetres
_SAMPLES = 150
_FAINTEST = 2.5  # grey levels by which a grain must vary to be seen


def add_grain(
    back: Picture, picture: Picture, air: Picture, grid: MetricGrid, anatomy: Anatomy
) -> Picture:
    """Add grain to `back`, which is the picture with smooth `air` in place of its parts."""
    lip = anatomy.points["lower_lip"]
    boundary = tongue_boundary(np.vstack([anatomy.palate, anatomy.velum]), anatomy.wall)
    sides = [anatomy.tongue, boundary[2:][boundary[2:, 1] < anatomy.tongue[-1, 1]][::-1]]
    airway = grid.polygon(np.vstack(sides)) & ~grid.stroke(sides, anatomy.line_width + 1)
    page = grid.polygon(box_corners(lip - (26, 8), lip + (-9, 40)))
    within = grid.polygon(np.vstack([face_profile(anatomy), (300, 200), (300, -90)]))
    taken = grid.grow(grid.grow(mask_above(colour_difference(back, picture), 0), 1.5), -1.5)
    taken |= grid.polygon(np.vstack([anatomy.underside, anatomy.tongue]))
    bare = taken & mask_below(colour_difference(back, air), 2)
    for seen, wanted in ((airway, within), (page, ~within)):
        if (grain := _tile_grain(picture, air, seen, round(_PATCH * grid.place.scale))) is not None:
            back = cv2.add(back, grain, back.copy(), bare & wanted, cv2.CV_8U)
    return back


def _tile_grain(
    picture: Picture, air: Picture, sampled: Mask, side: int
) -> NDArray[np.int16] | None:
    """A picture tiled with patches of grain from `sampled`, or None if it has no even grain."""
    whole = cv2.erode(sampled, np.ones((side, side), np.uint8), anchor=(0, 0), borderValue=(0,))
    origins = cv2.findNonZero(whole)
    if origins is None:
        return None
    random = np.random.default_rng(0)
    boxes = [
        np.s_[y : y + side, x : x + side]
        for x, y in random.choice(origins.reshape(-1, 2), _SAMPLES)
    ]
    patches = np.array([picture[box].astype(np.int16) - air[box] for box in boxes])
    patches[..., 3] = 0
    shades = patches[..., 1]
    spreads, means = shades.std(axis=(1, 2)), shades.mean(axis=(1, 2))
    # Lines and teeth lie in some patches, and a gradient in all; a grain crosses its mean often.
    rough = np.abs(np.diff(np.sign(shades - means[:, None, None]))).mean(axis=(1, 2)) * side > 3
    usual = np.quantile(spreads, 0.35)
    plain = patches[
        rough & (spreads < 1.6 * usual) & (np.abs(means - np.median(means)) < usual / 2)
    ]
    even = np.ptp(np.quantile(means, [0.25, 0.75])) < 2.2 * usual  # false for a mere gradient
    if usual < _FAINTEST or len(plain) < _SAMPLES / 8 or not even or not is_opaque(air):
        return None
    rows, columns = -(-np.array(picture.shape[:2]) // side)
    tiles = plain[random.integers(len(plain), size=(rows, columns))].swapaxes(1, 2)
    return np.ascontiguousarray(
        tiles.reshape(rows * side, -1, 4)[: len(picture), : picture.shape[1]]
    )
