"""Find the back teeth that are drawn behind the airway, where they would hide a narrow gap."""

import cv2
import numpy as np

from core.rigging.layers import PARTS
from core.rigging.masks import Mask, connected_to, mask_equal
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy, box_corners

# Lengths are in millimetres.
_NARROWEST, _SHORTEST = 3.0, 10.0  # of a tooth, and of a row
_RIM = 1.5  # round a tooth, in which its outline and its soft edge lie
_LOWEST = 3.0  # below the edge of the front teeth


def back_teeth(parts: MetricImage, paler: Mask, anatomy: Anatomy) -> Mask:
    """The row of shapes, `paler` than the air, that runs back from the upper front teeth."""
    grid, airway = parts.grid, mask_equal(parts.pixels, PARTS.index("air"))
    teeth, roof = anatomy.points["upper_teeth"], anatomy.palate[:, 1].min()
    corners = np.array([(teeth[0] - 2 * _RIM, roof), (anatomy.velum[0, 0], teeth[1] + _LOWEST)])
    shapes = _closed(grid, airway & paler) & airway
    shapes &= ~connected_to(shapes, ~grid.polygon(box_corners(*corners)))
    broad = grid.grow(grid.grow(shapes, -_NARROWEST / 2), _NARROWEST / 2)
    front = _closed(grid, mask_equal(parts.pixels, PARTS.index("upper_teeth")))
    row = connected_to(connected_to(shapes, broad), grid.grow(front, _RIM))
    if cv2.boundingRect(row)[2] < _SHORTEST * grid.place.scale:
        return grid.blank()
    on_tongue = mask_equal(parts.pixels, PARTS.index("tongue")) & grid.grow(paler, 0.25)
    return grid.grow(row, _RIM) & (airway | on_tongue) & ~front


def _closed(grid: MetricGrid, mask: Mask) -> Mask:
    return grid.grow(grid.grow(mask, _RIM), -_RIM)
