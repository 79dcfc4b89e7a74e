"""Turn the network's probabilities into a map of whole parts."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.layers import PARTS
from core.rigging.masks import Mask, connected_components
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy

DENSITY = 4.0  # pixels to a millimetre
# Each of these is one piece: the one with the most area near the keypoint that is named.
_ONE_PIECE = {
    "tongue": "tongue_body",
    "soft_palate": "uvula",
    "jaw": "chin",
    "upper_lip": "upper_lip",
    "lower_lip": "lower_lip",
    "upper_teeth": "upper_teeth",
    "lower_teeth": "lower_teeth",
}
_SPECK = 8.0  # square millimetres: of the other parts, smaller pieces are removed
_NEAR = 25.0  # millimetres


def map_parts(probabilities: dict[str, MetricImage], anatomy: Anatomy) -> MetricImage:
    """Each pixel's index in `PARTS`, on a grid that is aligned to the head."""
    coarse = probabilities["air"].grid
    low, high = coarse.place.inverse()(np.array([(0, 0), np.subtract(coarse.size, 1)]))
    grid = MetricGrid.over(low, high, DENSITY)
    scores = np.stack([probabilities[name].on(grid, cv2.INTER_CUBIC) for name in PARTS])
    parts = scores.argmax(axis=0).astype(np.uint8)
    for _ in range(2):  # an island that goes to the next likeliest part may be one of that too
        for index, name in enumerate(PARTS):
            stray = _stray_pieces(parts == index, name, grid, anatomy)
            scores[index][stray] = 0
            parts[stray] = np.where(scores[:, stray].any(0), scores[:, stray].argmax(0), 0)
    for name in ("tongue", "soft_palate", "upper_lip", "lower_lip"):
        parts[_filled(parts == PARTS.index(name)) > 0] = PARTS.index(name)
    # Tissue between the mouth and the throat goes with the jaw, whatever it looks like.
    points = anatomy.points
    lower = [points[name] for name in ("lower_teeth", "chin", "jaw_base")]
    below = grid.polygon(np.vstack([*lower, anatomy.tongue[::-1] + (-3, 4)]))
    parts[(below > 0) & (parts == PARTS.index("head"))] = PARTS.index("jaw")
    return MetricImage(parts, grid.place)


def _stray_pieces(
    mask: NDArray[np.bool_], name: str, grid: MetricGrid, anatomy: Anatomy
) -> NDArray[np.bool_]:
    count, components = connected_components(mask.view(np.uint8), 4)
    pieces = components[mask]
    kept = np.bincount(pieces, minlength=count) > _SPECK * DENSITY**2
    if name in _ONE_PIECE and count > 2:
        apart = np.hypot(*(grid.points_in(mask) - anatomy.points[_ONE_PIECE[name]]).T)
        kept = np.arange(count) == np.bincount(pieces, np.exp(-apart / _NEAR)).argmax()
    elif name in _ONE_PIECE:
        kept[:] = True
    return mask & ~kept[components]


def _filled(mask: NDArray[np.bool_]) -> Mask:
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), outlines, -1, (255,), cv2.FILLED)
