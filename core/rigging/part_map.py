"""Turn the network's probabilities into a map of whole parts."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.layers import PARTS
from core.rigging.masks import Mask, connected_components
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy

DENSITY = 4.0  # pixels to a millimetre
# Each of these is one piece. Of the other parts, only specks are removed.
_ONE_PIECE = ("tongue", "soft_palate", "upper_lip", "lower_lip")
_SPECK = 6.0  # square millimetres


def map_parts(probabilities: dict[str, MetricImage], anatomy: Anatomy) -> MetricImage:
    """Each pixel's index in `PARTS`, on a grid that is aligned to the head."""
    coarse = probabilities["air"].grid
    low, high = coarse.place.inverse()(np.array([(0, 0), np.subtract(coarse.size, 1)]))
    grid = MetricGrid.over(low, high, DENSITY)
    scores = np.stack([probabilities[name].on(grid, cv2.INTER_CUBIC) for name in PARTS])
    parts = scores.argmax(axis=0).astype(np.uint8)
    for _ in range(2):  # an island that goes to the next likeliest part may be one of that too
        for index, name in enumerate(PARTS):
            stray = _stray_pieces(parts == index, name)
            scores[index][stray] = 0
            parts[stray] = np.where(scores[:, stray].any(0), scores[:, stray].argmax(0), 0)
    for name in _ONE_PIECE:
        parts[_filled(parts == PARTS.index(name)) > 0] = PARTS.index(name)
    # Tissue between the mouth and the throat goes with the jaw, whatever it looks like.
    points = anatomy.points
    lower = [points[name] for name in ("lower_teeth", "chin", "jaw_base")]
    below = grid.polygon(np.vstack([*lower, anatomy.tongue[::-1] + (-3, 4)]))
    parts[(below > 0) & (parts == PARTS.index("head"))] = PARTS.index("jaw")
    return MetricImage(parts, grid.place)


def _stray_pieces(mask: NDArray[np.bool_], name: str) -> NDArray[np.bool_]:
    components = connected_components(mask.view(np.uint8), 4)[1]
    areas = np.bincount(components.ravel())[1:] / DENSITY**2
    least = areas.max(initial=0) if name in _ONE_PIECE else _SPECK / (3 if "teeth" in name else 1)
    return np.append(False, areas < least)[components]


def _filled(mask: NDArray[np.bool_]) -> Mask:
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), outlines, -1, (255,), cv2.FILLED)
