"""Proposes which part of the head each pixel of a flat drawing shows."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, flatten
from core.rigging.metric_image import MetricGrid, MetricImage
from core.runtime.folders import RESOURCES
from core.tract.anatomy import align_head, estimate_anatomy, moving_bounds
from core.tract.curves import Points, nearest, normals, resample
from core.tract.keypoints import Facing, Keypoints

if TYPE_CHECKING:
    from core.networks.parts import PartsNet

PARTS = (
    "air",
    "head",
    "upper_teeth",
    "upper_lip",
    "soft_palate",
    "tongue",
    "jaw",
    "lower_teeth",
    "lower_lip",
    "larynx",
)
WEIGHTS = RESOURCES / "weights" / "parts.safetensors"
DENSITY = 2.0  # pixels per millimetre
_MARGIN = 12.0  # millimetres round all that moves
_GUIDE_CONTOURS = ("tongue", "palate", "pharynx_wall")
_GUIDE_POINTS = (
    "upper_lip",
    "lower_lip",
    "upper_teeth",
    "lower_teeth",
    "tongue_tip",
    "tongue_root",
    "uvula",
    "palate_end",
    "chin",
    "jaw_base",
    "vocal_folds",
    "nose_tip",
)
# Points from which the network is also told the offset across and down.
_GUIDE_ORIGINS = ("upper_lip", "lower_lip", "tongue_root", "palate_end")
GUIDES = 2 + 3 * len(_GUIDE_CONTOURS) + len(_GUIDE_POINTS) + 2 * len(_GUIDE_ORIGINS) + 1


def segment(
    picture: Picture, keypoints: Keypoints, facing: Facing, weights: Path | None = None
) -> MetricImage:
    """Returns the probability of each of `PARTS`, times 255, on a grid aligned to the head.

    The keypoints are in the picture's pixels. They need only be near the edges that they name.
    """
    import torch

    from core.networks.parts import STRIDE

    to_head = align_head(keypoints, facing)
    keypoints = keypoints.moved(to_head)
    low, high = moving_bounds(estimate_anatomy(keypoints))
    # The grid's corners are whole cells from the origin, so that a small change to the points
    # does not shift the network's strides over the picture.
    cell = STRIDE / DENSITY
    grid = MetricGrid.over(
        np.floor((low - _MARGIN) / cell) * cell, np.ceil((high + _MARGIN) / cell) * cell, DENSITY
    )
    seen = flatten(MetricImage(picture, to_head.inverse()).downsample(DENSITY).on(grid))
    pixels = torch.from_numpy(seen[None, ..., :3] / np.float32(255)).permute(0, 3, 1, 2)
    guides = torch.from_numpy(keypoint_guides(keypoints, grid)[None]).permute(0, 3, 1, 2)
    network = _network(weights or WEIGHTS)
    with torch.inference_mode():
        probabilities = network(pixels, guides)[0].softmax(0).permute(1, 2, 0)
    return MetricImage((255 * probabilities).round().byte().contiguous().numpy(), grid.place)


def keypoint_guides(keypoints: Keypoints, grid: MetricGrid) -> NDArray[np.float32]:
    """Draws keypoints, given in millimetres, as the network's (rows, columns, GUIDES) input.

    A point or contour that is missing leaves its channels at zero.
    """
    from core.networks.parts import GUIDE_STRIDE

    columns, rows = (side // GUIDE_STRIDE for side in grid.size)
    cells = np.indices((rows, columns))[::-1].reshape(2, -1).T
    nodes = grid.place.inverse()(GUIDE_STRIDE * (cells + 0.5) - 0.5)
    x, y = nodes.T
    zero = np.zeros(len(nodes))
    channels = [(x - 40) / 50, (y - 10) / 50]
    for name in _GUIDE_CONTOURS:
        contour = keypoints.contours.get(name)
        channels += [zero] * 3 if contour is None else _contour_guides(nodes, contour)
    for name in _GUIDE_POINTS:
        point = keypoints.points.get(name)
        across, down = (zero, zero) if point is None else (x - point[0], y - point[1])
        channels.append(zero if point is None else 3 * np.exp(-np.sqrt(across**2 + down**2) / 5))
        if name in _GUIDE_ORIGINS:
            channels += [np.tanh(across / 12), np.tanh(down / 12)]
    channels.append(zero + (keypoints.points.get("uvula") is None))
    return np.stack(channels, axis=1, dtype=np.float32).reshape(rows, columns, GUIDES)


def _contour_guides(nodes: Points, contour: Points) -> list[NDArray[np.float64]]:
    """The signed distance to a contour at two scales, fading past its ends, and its nearness."""
    contour = resample(contour, 24)
    closest, index = nearest(nodes, contour)
    offsets = nodes - closest
    distance = np.sqrt(offsets[:, 0] ** 2 + offsets[:, 1] ** 2)
    sides = normals(contour)[index.round().astype(int)]
    cosine = (offsets[:, 0] * sides[:, 0] + offsets[:, 1] * sides[:, 1]) / (distance + 1e-6)
    near = np.exp(-distance / 8)
    return [3 * cosine * np.tanh(distance / 2) * near, cosine * np.tanh(distance / 12), 2 * near]


@lru_cache(maxsize=1)
def _network(weights: Path) -> "PartsNet":
    from core.networks.parts import PartsNet
    from core.networks.weights import load_weights

    network = PartsNet(GUIDES, len(PARTS))
    load_weights(network, weights)
    return network.eval()
