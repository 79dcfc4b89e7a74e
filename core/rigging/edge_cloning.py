"""Paint a hidden stretch of a part's edge with a copy of a stretch that can be seen.

The copy has the artist's own line, with its dashes and its softness. An even edge is painted with
its usual cross-section instead, which repeats no blemish. Lengths are in millimetres.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, clamp_to_alpha, size_of
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import edge_coordinates, outward_normals, runs, smooth_outline
from core.rigging.part_outlines import STEP, Flags
from core.tract.curves import Points, smoothstep

_LONGEST_COPY = 8.0
_NEIGHBOURS = 14.0  # of the edge round a hidden stretch, which show what is usual there
_FADE = 0.7  # over which the copy gives way to the part's own pixels, inward and at its ends
_FILL_REACH = 6.0
_EVEN = 0.04  # of a cross-section's contrast, by which those of an even edge differ on average
_FAR_COST = 0.15  # grey levels for each millimetre between the copy and its place


def clone_edge(
    part: MetricImage, outline: Points, hidden: Flags, intact: Flags, depth: float, lined: bool
) -> Picture:
    """The part with its edge painted to `depth` wherever it is `hidden`."""
    picture, pixel = part.pixels.copy(), 1 / part.place.scale
    if not hidden.any() or intact.sum() < 3:
        return picture
    outward = outward_normals(smooth_outline(outline, 2))
    depths = np.arange(-0.3 - 1.5 * pixel, depth + _FADE, min(0.15, pixel / 2))
    sections = part.at(outline[:, None] - depths[:, None] * outward[:, None])
    fills = _usual_fills(sections[:, -1])
    finer, count = math.ceil(1.5 * STEP / pixel), len(outline)
    fine = part.place(_along(outline, np.arange(count * finer) / finer))
    mirrored = np.linalg.det(part.place.matrix[:, :2]) < 0
    for run in runs(hidden):
        pixels = part.place(outline[run])
        if not ((pixels >= 0) & (pixels <= np.subtract(size_of(picture), 1))).all(axis=1).any():
            continue
        box = Box.between(*pixels.min(axis=0), *pixels.max(axis=0))
        box = box.inset(-(depth + _FADE + 2) / pixel).within(Box(0, 0, *size_of(picture)))
        index, inward = edge_coordinates(box, [fine])
        inward *= -pixel if mirrored else pixel
        along = (index / finer - run[0] + count / 2 - len(run) / 2) % count
        along += len(run) / 2 - count / 2
        weight = smoothstep(depth + _FADE, depth, inward) * (inward > -2)
        weight *= smoothstep(-_FADE / STEP, 0, np.minimum(along, len(run) - 1 - along))
        if not (where := weight > 0).any():
            continue
        along, inward = along[where], inward[where][:, None]
        wanted, near = _along(fills, run[0] + along), sections[_neighbours(intact, run)]
        if (usual := _even_section(near)) is not None:
            painted = np.column_stack([np.interp(inward[:, 0], depths, each) for each in usual.T])
            fill = usual[-1:]
        else:
            # The copy is laid forward and backward in turn, so that its line has no seam.
            start, length = _best_stretch(sections, intact, run)
            source = start + np.abs(along % (2 * length) - length)
            edge, normal = _along(outline, source), _along(outward, source)
            painted = _sample(part, edge - inward * normal)
            fill = _sample(part, edge - depths[-1] * normal)
        # What has the fill's colour at the source takes the fill's colour here.
        share = painted[:, 3:] / np.maximum(fill[:, 3:], 1)
        unlike = np.abs(painted - share * fill).max(axis=1, keepdims=True)
        painted += smoothstep(60, 15, unlike) * share * (wanted - fill) * (wanted[:, 3:] > 250)
        if not lined:  # the rim of the source is tinted by what lay behind it there
            plain = wanted * painted[:, 3:] / np.maximum(wanted[:, 3:], 1)
            painted += smoothstep(2.5 * pixel, 1.5 * pixel, inward) * (plain - painted)
        painted *= smoothstep(-1.3 * pixel, -0.6 * pixel, inward)
        own = picture[box.area][where]
        picture[box.area][where] = (own + weight[where][:, None] * (painted - own)).clip(0, 255)
    return clamp_to_alpha(picture)


def _usual_fills(colours: NDArray[Any]) -> NDArray[np.float64]:
    """The colours just inside the edge, without those of a mark or a neighbour that lies there."""
    reach = round(_FILL_REACH / STEP)
    around = np.arange(len(colours))[:, None] + np.arange(-reach, reach + 1, 2)
    return smooth_outline(np.median(colours.take(around, axis=0, mode="wrap"), axis=1), 3)


def _even_section(sections: NDArray[Any]) -> NDArray[np.float64] | None:
    """The usual cross-section, or None if the edge is dashed or textured."""
    usual = np.median(sections, axis=0)
    span = np.ptp(usual, axis=0).max()
    errors = np.abs((sections - usual).mean(axis=1)).max(axis=1)
    texture = np.abs(np.diff(sections[:, len(usual) // 2 :], axis=1)).max(axis=2).sum(axis=1)
    return usual if np.quantile(errors, 0.7) < _EVEN * span and np.median(texture) < 32 else None


def _steps_from(run: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    return np.minimum((np.arange(count) - run[-1]) % count, (run[0] - np.arange(count)) % count)


def _neighbours(intact: Flags, run: NDArray[np.intp]) -> NDArray[np.intp]:
    order = np.argsort(_steps_from(run, len(intact))[intact])
    return np.flatnonzero(intact)[order[: round(2 * _NEIGHBOURS / STEP)]]


def _best_stretch(sections: NDArray[Any], intact: Flags, run: NDArray[np.intp]) -> tuple[int, int]:
    """The first index and the length of the stretch that is most like the edge round `run`."""
    count = len(intact)
    apart, near = _steps_from(run, count), _neighbours(intact, run)
    errors = np.abs(sections - np.median(sections[near], axis=0)).max(axis=2).mean(axis=1)
    costs = np.where(intact, errors + _FAR_COST * STEP * apart, 1e4)
    longest = max(map(len, runs(intact)))
    length = max(1, min(round(_LONGEST_COPY / STEP), len(run), longest // 2))
    windows = costs.take(np.arange(count)[:, None] + np.arange(length + 1), mode="wrap")
    return int(windows.sum(axis=1).argmin()), length


def _along(values: NDArray[Any], at: NDArray[Any]) -> NDArray[np.float64]:
    """The values of an outline's points at fractional indices."""
    steps = np.arange(len(values))
    return np.column_stack([np.interp(at, steps, each, period=len(steps)) for each in values.T])


def _sample(part: MetricImage, points: Points) -> NDArray[np.float64]:
    """Cubic, since a thin line that is sampled linearly turns grey."""
    rows = np.resize(points, (-(-len(points) // 1024), 1024, 2))  # OpenCV limits a map's sides
    return part.at(rows, cv2.INTER_CUBIC).reshape(-1, 4)[: len(points)]
