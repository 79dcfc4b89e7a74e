"""Separate lips that were drawn shut, and give each an edge of its own."""

from collections.abc import Mapping

import cv2
import numpy as np

from core.media.picture import Picture
from core.rigging.masks import Mask, apply_mask
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, normals, unit

_SHUT = 2.5  # millimetres: lips nearer than this may share one line
_ARC = np.linspace(-1.25, 1.25, 15)
# The ovals to try: offset along the seam, offset across it, half width, aspect ratio and tilt.
_OVALS = np.mgrid[-2.5:2.5:9j, -0.3:0.3:3j, 2.6:6.6:7j, 0.7:1.3:3j, -0.25:0.25:3j].reshape(5, -1, 1)


def lip_seam(picture: MetricImage, anatomy: Anatomy) -> Points | None:
    """The ends of the straight line that best divides shut lips, or None if they are open."""
    upper, lower = anatomy.points["upper_lip"], anatomy.points["lower_lip"]
    if lower[1] - upper[1] > _SHUT:
        return None
    middle, along = (upper + lower) / 2, np.linspace(-3, 3, 13)
    drops, slopes = np.mgrid[-1.5:1.5:25j, -0.45:0.45:7j].reshape(2, -1, 1)
    lines = middle + np.stack(np.broadcast_arrays(along, drops + slopes * along), axis=-1)
    tissue = np.median(picture.at(middle + np.outer([-4.5, -3.5, 3.5, 4.5], (0, 1))), axis=0)
    difference = np.abs(picture.at(lines) - tissue).max(axis=2).mean(axis=1)
    best = lines[
        np.argmax(difference * (1 - 0.1 * drops**2 - 0.3 * slopes**2)[:, 0] - abs(drops[:, 0]))
    ]
    return np.array([2 * best[0] - best[6], best[-1]])


def fit_lip_edge(picture: MetricImage, seam: Points, direction: int, line_width: float) -> Points:
    """A lip's outer edge: the oval on the seam that best follows the picture's edges.

    `direction` is 1 for the lower lip, and `line_width` is the width of the drawing's lines.
    """
    middle, along = (seam[0] + 2 * seam[1]) / 3 @ (1, 1j), unit(seam[1] - seam[0]) @ (1, 1j)
    shift, sunk, width, tall, tilt = _OVALS
    arcs = width * (np.sin(_ARC) + 1j * direction * tall * (1 - np.cos(_ARC))) * np.exp(1j * tilt)
    outward = -1j * direction * np.gradient(arcs, axis=1)
    arcs, outward = middle + along * (arcs + shift + 1j * sunk), along * outward / np.abs(outward)
    across = arcs + max(0.5, 0.8 * line_width) * np.array([-1, 0, 1])[:, None, None] * outward
    seen = picture.at(across.reshape(-1, len(_ARC), 1).view(float)).reshape(*across.shape, 4)
    edge = np.abs(np.diff(seen, axis=0)).max(axis=3).sum(axis=0)
    best = np.argmax((edge / (edge + 6 * COLOUR_TOLERANCE)).mean(axis=1))
    return (
        (arcs[best] + outward[best] * (line_width / 2 + 0.1))[::direction, None].copy().view(float)
    )


def divide_at_seam(
    grid: MetricGrid, lower: Mask, seam: Points, lip_edges: Mapping[str, Points]
) -> tuple[Mask, Mask]:
    """The lower region with the whole lower lip in it, and the part that the upper lip shares."""
    above, below = (grid.polygon(np.vstack([seam, seam[::-1] + (0, offset)])) for offset in (-4, 4))
    upper_lip, lower_lip = (grid.grow(grid.polygon(edge), 0.3) for edge in lip_edges.values())
    lower = lower & ~above | below | lower_lip
    return lower, lower & upper_lip


def trim_lip(lip: Picture, grid: MetricGrid, edge: Points) -> Picture:
    """Erase what a lip took from the other. The ends of its edge are too uncertain to cut by."""
    outward = normals(edge)
    spare = 0.8 * np.linspace(-1, 1, len(edge))[:, None] ** 6
    beyond = grid.polygon(np.vstack([edge + spare * outward, (edge + 4 * outward)[::-1]]))
    return apply_mask(lip, cv2.blur(~beyond, (3, 3)))
