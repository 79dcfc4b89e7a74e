"""Fill a hole in a layer from what lies round it, continuing the lines and edges that meet it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, clamp_to_alpha, resize, size_of
from core.rigging.masks import Mask, fill_from_nearest, mask_above

_DIRECTIONS = 12
_MOST_PIXELS = 2500  # a larger hole is filled at a smaller size
_ALIKE = 12.0  # grey levels within which the two ends of a line count as the same


def heal(picture: Picture, hole: Mask) -> Picture:
    """A copy with the hole filled, transparency included.

    Through each pixel, lines are drawn to both sides of the hole. Short lines whose two ends are
    alike give the pixel its colour.
    """
    count = cv2.countNonZero(hole)
    if count in (0, hole.size):
        return np.zeros_like(picture) if count else picture.copy()
    if (shrink := np.sqrt(count / _MOST_PIXELS)) > 1.3:
        width, height = (max(1, round(side / shrink)) for side in size_of(picture))
        small = resize(fill_from_nearest(picture, ~hole), (width, height))
        filled = _fill(small, mask_above(resize(hole, (width, height)), 127))
        return cv2.copyTo(resize(filled, size_of(picture)), hole, picture.copy())
    return _fill(picture, hole)


def _fill(picture: Picture, hole: Mask) -> Picture:
    rows, columns = np.nonzero(hole)
    filled = fill_from_nearest(picture, ~hole)
    if not len(rows):
        return filled
    angles = np.arange(2 * _DIRECTIONS) * np.pi / _DIRECTIONS
    x, y, lengths = _ends(hole, columns, rows, np.cos(angles), np.sin(angles))
    (ahead, behind), (far, near) = (
        np.split(filled[y, x].astype(np.float32), 2),
        np.split(lengths, 2),
    )
    apart = np.abs(ahead - behind)
    apart = np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2:].max(axis=2))
    weights = ((apart + _ALIKE) * np.sqrt(far + near)) ** -4.0
    # Where the ends differ the nearer one wins, so that an edge stays an edge.
    share = far / (far + near)
    share = np.clip(0.5 + (share - 0.5) * (1 + apart / _ALIKE), 0, 1)[..., None]
    colours = np.einsum("dn,dnc->nc", weights / weights.sum(0), ahead + (behind - ahead) * share)
    filled[rows, columns] = colours.round().clip(0, 255)
    return clamp_to_alpha(filled)


def _ends(
    hole: Mask,
    columns: NDArray[np.intp],
    rows: NDArray[np.intp],
    across: NDArray[np.float64],
    down: NDArray[np.float64],
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float32]]:
    """Where a ray from each pixel in each direction leaves the hole, and after what length."""
    depth = cv2.distanceTransform(np.pad(hole, 1), cv2.DIST_L2, 3)
    shape = len(across), len(rows)
    start_x, start_y = (np.tile(np.float32(at + 1.5), len(across)) for at in (columns, rows))
    step_x, step_y = (np.repeat(np.float32(step), len(rows)) for step in (across, down))
    lengths, going = np.zeros(len(start_x), np.float32), np.arange(len(start_x))

    def place(rays: NDArray[np.intp] | slice, margin: int) -> list[NDArray[np.intp]]:
        return [
            (start[rays] + step[rays] * lengths[rays]).astype(np.intp).clip(margin, end - margin)
            for start, step, end in (
                (start_y, step_y, len(depth) - 1),
                (start_x, step_x, depth.shape[1] - 1),
            )
        ]

    while len(going):
        # No edge is nearer than the depth, so a ray can go that far in one step.
        steps = depth[tuple(place(going, 0))]
        lengths[going] += steps
        going = going[steps > 0]
    y, x = place(slice(None), 1)
    return (x - 1).reshape(shape), (y - 1).reshape(shape), lengths.reshape(shape)
