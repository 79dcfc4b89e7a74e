"""Find the pieces of tissue that the cut left in the airway, which would stay behind there."""

import cv2
import numpy as np

from core.media.picture import Picture
from core.rigging.layers import PARTS, LayerStack
from core.rigging.masks import Mask, connected_components, connected_to, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import MetricImage
from core.tract.anatomy import Anatomy, box_corners

_GRAIN = 3.0  # square millimetres; a smaller mark may be the air's own stipple
_REACH = 6.0  # millimetres from the soft palate or a lip's edge, within which remnants lie


def remnants_in(air: MetricImage, plain: Picture, parts: LayerStack, anatomy: Anatomy) -> Mask:
    """The marks that lie along the soft palate, between the lips, or under the tongue."""
    grid, points = air.grid, anatomy.points
    contrast = colour_difference(air.pixels, plain)
    marks = mask_above(contrast, 3 * COLOUR_TOLERANCE)
    mouth = grid.polygon(np.vstack([anatomy.palate, anatomy.velum, anatomy.tongue[::-1]]))
    velum = mask_above(cv2.extractChannel(parts.composite(["soft_palate"]), 3), 127)
    strips = connected_to(marks, mouth) & ~connected_to(marks, ~grid.grow(velum, _REACH))
    floor = grid.polygon(np.vstack([points["lower_teeth"], points["chin"], anatomy.tongue[::-1]]))
    floor &= mask_above(contrast, COLOUR_TOLERANCE) & ~grid.grow(mouth, 1)
    lips = np.array([points["upper_lip"] - (0, _REACH), points["lower_lip"] + (0, _REACH)])
    lips[:, 0] = lips[:, 0].min(), points["upper_teeth"][0]
    strips |= marks & grid.polygon(box_corners(*lips))
    tissue = mask_above(cv2.extractChannel(parts.composite(PARTS[1:]), 3), 127)
    count, pieces = connected_components((strips | floor) & ~tissue)
    areas = np.bincount(pieces[pieces > 0], minlength=count) / grid.place.scale**2
    return grid.grow(np.uint8(255) * (areas > _GRAIN)[pieces], 0.3 + 1 / grid.place.scale)
