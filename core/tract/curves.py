"""Open curves as (n, 2) arrays of x right, y down.

A stack is one curve for each of several poses, as (poses, n, 2).
"""

from collections.abc import Sequence
from typing import Any, overload

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]


def as_complex(points: Points) -> NDArray[np.complex128]:
    """Points as x + iy. The result may share their memory."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128)[..., 0]


def as_points(values: NDArray[Any]) -> Points:
    """Invert `as_complex`."""
    return np.ascontiguousarray(values, np.complex128)[..., None].view(np.float64)


def stacked(curves: Sequence[Points]) -> Points:
    """The curves as a stack. Shorter ones gain points just past their ends."""
    stack = np.empty((len(curves), max(map(len, curves)), 2))
    for row, curve in zip(stack, curves, strict=True):
        row[: len(curve)] = curve
        if lacking := len(row) - len(curve):
            steps = 1e-5 * np.arange(1, lacking + 1)[:, None]
            row[len(curve) :] = curve[-1] + steps * (curve[-1] - curve[-2])
    return stack


def distances_along(curve: Points) -> NDArray[np.float64]:
    """The length of a curve, or of each in a stack, from its start to each of its points."""
    corners, along = as_complex(curve), np.zeros(curve.shape[:-1])
    np.abs(corners[..., 1:] - corners[..., :-1]).cumsum(axis=-1, out=along[..., 1:])
    return along


def interpolate_rows(at: NDArray[Any], known: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """`np.interp` for each row of the arrays."""
    low, high = known[:, :1], known[:, -1:]
    shifts = ((high - low).max() + 1) * np.arange(len(known))[:, None] - low
    inside = np.minimum(np.maximum(at, low), high)
    return np.asarray(np.interp(inside + shifts, (known + shifts).ravel(), values.ravel()))


def at_fractions(curve: Points, fractions: ArrayLike) -> Points:
    """The points that lie these fractions, from 0 to 1, of the way along the curve."""
    along = distances_along(curve)
    wanted = np.asarray(fractions, float) * along[-1]
    return np.stack([np.interp(wanted, along, axis) for axis in curve.T], axis=-1)


def resample(curve: Points, count: int) -> Points:
    """`count` evenly spaced points from one end of the curve to the other."""
    return at_fractions(curve, np.linspace(0, 1, count))


def spline(handles: ArrayLike, count: int) -> Points:
    """`count` evenly spaced points on a smooth curve that passes through every handle."""
    knots = np.asarray(handles, float)
    chords = np.diff(knots, axis=0)
    lengths = np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
    slopes = chords / lengths
    inner = (slopes[:-1] * lengths[1:] + slopes[1:] * lengths[:-1]) / (lengths[:-1] + lengths[1:])
    ends = [2 * slopes[0] - inner[0], 2 * slopes[-1] - inner[-1]] if len(inner) else [slopes[0]] * 2
    tangents = np.vstack([ends[0], inner, ends[1]])
    t = np.linspace(0, 1, max(4, 3 * count // len(chords)), endpoint=False)[:, None, None]
    bulge = (1 - t) * (tangents[:-1] - slopes) - t * (tangents[1:] - slopes)
    pieces = knots[:-1] + t * chords + t * (1 - t) * lengths * bulge
    return resample(np.vstack([pieces.transpose(1, 0, 2).reshape(-1, 2), knots[-1]]), count)


def normals(curve: Points) -> Points:
    """Unit vectors to the left of travel, for a curve or a stack: up where it runs to the right."""
    corners = as_complex(curve)
    chords, tangent = corners[..., 1:] - corners[..., :-1], np.zeros(corners.shape, complex)
    tangent[..., 1:] = chords
    tangent[..., :-1] += chords
    return as_points(tangent * (-1j / np.maximum(np.abs(tangent), 1e-9)))


def nearest(points: Points, curve: Points) -> tuple[Points, NDArray[np.float64]]:
    """For each point, the nearest point on the curve and its fractional index there.

    `points` may be a stack, and then so may `curve`.
    """
    corners, places = as_complex(curve), as_complex(points)
    starts, chords = corners[..., :-1], corners[..., 1:] - corners[..., :-1]
    # A chord of no length is given a direction, and so measures the distance to its point.
    chords[chords == 0] = 1e-12
    lengths = np.abs(chords)
    turns = chords.conj() / lengths
    # One product gives each point's place along each chord from its middle, and one across it.
    frames = np.stack([turns, 1j * turns, -turns * starts - lengths / 2], axis=-2)
    rows = np.ones((*places.shape, 3))
    rows[..., :2] = points
    apart, across = np.abs(rows @ frames.real), rows @ frames.imag
    apart -= lengths[..., None, :] / 2
    apart *= apart * (apart > 0)
    apart += np.square(across, out=across)
    piece = apart.argmin(axis=-1)
    start, chord = _at(starts, piece), _at(chords, piece)
    fraction = np.minimum(np.maximum(((places - start) / chord).real, 0), 1)
    return as_points(start + fraction * chord), piece + fraction


def _at(values: NDArray[Any], index: NDArray[np.intp]) -> NDArray[Any]:
    """Index one curve's values, or those of each curve of a stack."""
    return values[index] if values.ndim == 1 else values[np.arange(len(values))[:, None], index]


@overload
def smoothstep(low: float, high: float, value: float) -> float: ...
@overload
def smoothstep(low: float, high: float, value: NDArray[Any]) -> NDArray[np.float64]: ...
def smoothstep(low: float, high: float, value: Any) -> Any:
    """0 at `low`, 1 at `high`, and an S-curve between; `low` may be the greater."""
    t = (value - low) / (high - low)
    t = np.float64(min(max(t, 0), 1)) if isinstance(t, float) else np.minimum(np.maximum(t, 0), 1)
    return t * t * (3 - 2 * t)


def gaussian_smooth(values: NDArray[np.float64], sigma: float) -> NDArray[np.float64]:
    """Blur along the first axis by `sigma` samples, keeping both ends where they are."""
    reach = min(len(values) - 1, int(3 * sigma) + 1)
    head, tail = 2 * values[0] - values[reach:0:-1], 2 * values[-1] - values[-2 : -reach - 2 : -1]
    padded = np.concatenate([head, values, tail], dtype=float)
    rows = padded.reshape(len(padded), -1)
    blurred = cv2.GaussianBlur(rows, (1, 2 * reach + 1), sigma)
    return np.asarray(blurred, float)[reach : reach + len(values)].reshape(values.shape)


def resample_by_step(curve: Points, step: float) -> Points:
    """Resample the curve so that its points are about `step` apart."""
    return resample(curve, max(4, round(distances_along(curve)[-1] / step) + 1))


def distances(points: Points, curve: Points) -> NDArray[np.float64]:
    """The distance from each point to the curve."""
    return np.hypot(*(points - nearest(points, curve)[0]).T)


def gaps(points: Points, boundary: Points) -> tuple[NDArray[np.float64], Points]:
    """Each point's signed distance from `boundary`, and the unit vector that widens that gap.

    The gap is positive to the right of the boundary's direction of travel, and negative for a point
    that has passed through it. Both may be stacks.
    """
    closest, index = nearest(points, boundary)
    outward = -_at(as_complex(normals(boundary)), index.round().astype(int))
    offsets = as_complex(points - closest)
    gap = np.copysign(np.abs(offsets), (offsets * outward.conj()).real)
    return gap, as_points(np.divide(offsets, gap, out=outward, where=np.abs(gap) >= 1e-3))


def unit(vector: Points) -> Points:
    return vector / max(float(np.hypot(*vector)), 1e-9)
