"""Find the pieces of tissue that the cut left in the airway, which would stay behind there."""

import numpy as np

from core.media.picture import Picture
from core.rigging.layers import PARTS
from core.rigging.masks import Mask, connected_components, connected_to, mask_above, mask_equal
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import MetricImage
from core.tract.anatomy import Anatomy, box_corners

_GRAIN = 3.0  # square millimetres; a smaller mark may be the air's own stipple
_LARGEST = 100.0  # a larger one is a thing in its own right, such as a tonsil
_TOUCH = 2.5  # millimetres from a part, within which a mark may run on behind it
_REACH = 6.0  # millimetres round the mouth and the soft palate
_MOST_SPECKS = 12


def remnants_in(air: MetricImage, plain: Picture, owners: Mask, anatomy: Anatomy) -> Mask:
    """The marks between the lips, the small ones that a moving part half hides, and lone specks.

    `owners` holds each pixel's index in `PARTS`, and `plain` is the air without its marks.
    """
    grid, points = air.grid, anatomy.points
    marks = mask_above(colour_difference(air.pixels, plain), 2 * COLOUR_TOLERANCE)
    marks = grid.grow(marks, 0.5)
    lower = [points[name] for name in ("jaw_base", "chin", "lower_lip", "upper_lip")]
    mouth = np.vstack([*lower, anatomy.palate, anatomy.velum_back[::-1], anatomy.tongue[-1]])
    mouth = grid.grow(grid.polygon(mouth), _REACH)
    count, pieces = connected_components(marks & ~connected_to(marks, ~mouth))
    areas = np.bincount(pieces[pieces > 0], minlength=count) / grid.place.scale**2
    moving = mask_above(owners, PARTS.index("head")) & ~mask_equal(
        owners, PARTS.index("upper_teeth")
    )
    touching = np.bincount(pieces[grid.grow(moving, _TOUCH) > 0], minlength=count) > 0
    specks = (areas > 0) & (areas < _GRAIN)
    chosen = np.where(
        specks, specks.sum() < _MOST_SPECKS, touching & (areas > 0) & (areas < _LARGEST)
    )
    lips = np.array([points["upper_lip"] - (0, _REACH), points["lower_lip"] + (0, _REACH)])
    lips[:, 0] = lips[:, 0].min(), points["upper_teeth"][0]
    remnants = np.uint8(255) * chosen[pieces] | marks & grid.polygon(box_corners(*lips))
    return grid.grow(remnants, 0.5 + 1 / grid.place.scale)
