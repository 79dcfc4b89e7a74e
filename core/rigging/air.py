"""Estimate the colour of the air in a picture, which fills whatever a moving part uncovers.

The air has two parts: the airway inside the head, and the page in front of the face.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.rigging.masks import Mask, connected_to, mask_above
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy, box_corners
from core.tract.constriction import tongue_boundary
from core.tract.curves import Points, distances, gaps, nearest, normals, resample, smoothstep

_SMOOTH = 4  # grey levels between neighbouring pixels; a larger step is an edge
_WIDE = 3.5  # millimetres: the middle of an airway this wide is air, even if points are off
_PARTED = 4.0  # millimetres between the lips that let the air's colour be sampled


def estimate_air(picture: MetricImage, anatomy: Anatomy, low: Points, high: Points) -> MetricImage:
    """The picture as it would be without the head: the airway inside, the page outside."""
    grid = MetricGrid.over(low, high, 0.75)
    inner, outer = _airway_colours(picture, anatomy, grid), _page_colours(picture, anatomy, grid)
    inner = _blend_nasopharynx(picture, anatomy, grid, inner)
    inward = smoothstep(-2.5, 2.5, _behind_profile(grid.nodes(), anatomy))
    if _lips_are_parted(anatomy) and np.abs(inner - outer).max() > COLOUR_TOLERANCE:
        inward = _blend_between_lips(picture, anatomy, grid, inward, inner, outer)
    colours = (outer + inward[:, None] * (inner - outer)).reshape(*grid.size[::-1], 4)
    colours += _gradient_correction(picture, anatomy, grid, colours)
    return MetricImage(colours.round().clip(0, 255).astype(np.uint8), grid.place)


def page_before_jaw(air: MetricImage, anatomy: Anatomy) -> MetricImage:
    """A strip of page in front of the lower face, for a picture with a tinted airway.

    It moves with the jaw, or the tint would show in front of the jaw.
    """
    nodes, points = air.grid.nodes(), anatomy.points
    behind, below = _behind_profile(nodes, anatomy), nodes[:, 1] - points["lower_lip"][1]
    weight = smoothstep(1, -1, behind) * smoothstep(-12, -9, behind) * smoothstep(0.5, 3.5, below)
    weight *= _is_tinted(air, anatomy)
    return MetricImage(
        (air.pixels * weight.reshape(*air.pixels.shape[:2], 1)).astype(np.uint8), air.place
    )


def page_between_lips(
    picture: Picture, grid: MetricGrid, air: MetricImage, anatomy: Anatomy
) -> Mask:
    """The mask of the page where it reaches in between the lips, which the smooth `air` misses."""
    upper, lower = anatomy.points["upper_lip"], anatomy.points["lower_lip"]
    ahead = (upper + lower) / 2 - (10, 0)
    if not _is_tinted(air, anatomy):
        return grid.blank()
    gap = grid.polygon(box_corners(upper - (12, 2.5), lower + (6, 2.5)))
    page = air.at(ahead[None])[0]
    gap &= cv2.inRange(picture, page - 2 * COLOUR_TOLERANCE, page + 2 * COLOUR_TOLERANCE)
    found = connected_to(gap, grid.stroke([np.array([ahead, ahead])], 2))
    # If the lips are the colour of the page, the fill may leak into them through a broken line.
    lip_tissue = [
        lip + np.array([(1, direction), (5, direction)])
        for lip, direction in ((upper, -2.3), (lower, 2.3))
    ]
    return grid.blank() if (found & grid.stroke(lip_tissue, 0.3)).any() else grid.grow(found, 0.25)


def _is_tinted(air: MetricImage, anatomy: Anatomy) -> bool:
    """Whether the airway's colour differs from the page's."""
    page, mouth = air.at(anatomy.points["upper_lip"] + np.array([(-10, 4), (14, 4)]))
    return bool(np.abs(page - mouth).max() > 2 * COLOUR_TOLERANCE)


def _gradient_correction(
    picture: MetricImage, anatomy: Anatomy, grid: MetricGrid, guess: Points
) -> Points | float:
    """What to add to `guess` where the page in front of the lips has a smooth gradient."""
    lip, chin, neck = (anatomy.points[name] for name in ("lower_lip", "chin", "jaw_base"))
    seen = picture.downsample(1.0).on(grid)  # averaged, so that the grain of paper is no edge
    start = grid.place(lip - (14, 0)).clip(0, np.subtract(grid.size, 1)).astype(int)
    # A neck may fade into the page just as smoothly, so the flood fill is kept in front of it.
    bottom = max(chin[1], neck[1]) + 24
    limit = [
        (-99, -30),
        (chin[0] + 12, -30),
        chin + (12, 0),
        neck,
        (neck[0] + 4, bottom),
        (-99, bottom),
    ]
    reached = np.pad(~grid.polygon(np.array(limit)) // 255, 1)
    flags = 4 | cv2.FLOODFILL_MASK_ONLY | 255 << 8
    cv2.floodFill(
        seen[..., :3].copy(), reached, start.tolist(), (0,), (_SMOOTH,) * 3, (_SMOOTH,) * 3, flags
    )
    # The erosion keeps the samples clear of any edge.
    known = grid.grow(mask_above(reached[1:-1, 1:-1], 1), -1.4)[..., None] / 255
    residual = (seen - guess) * known
    ahead = np.s_[:, : int(start[0] + 6 * grid.place.scale) + 1]
    shaded = np.mean(np.abs(residual[ahead]).max(axis=2) > COLOUR_TOLERANCE / 3) > 0.05
    # If the seed's colour is far from the guess, the flood fill started on something else.
    if not shaded or np.abs(residual[start[1], start[0]]).max() > 2 * COLOUR_TOLERANCE:
        return 0.0
    sums, weights = (cv2.GaussianBlur(values, (0, 0), 2.5) for values in (residual, known))
    return np.where(known, residual, sums / (weights[..., None] + 0.01))


def _airway_colours(
    picture: MetricImage, anatomy: Anatomy, grid: MetricGrid
) -> NDArray[np.float64]:
    """The airway's colour, sampled where it is wide and, if it is shaded, where narrow too."""
    tongue = resample(anatomy.tongue, 40)[2:-3]
    roof = np.vstack([anatomy.palate, anatomy.velum])
    across = nearest(tongue, tongue_boundary(roof, anatomy.wall))[0] - tongue
    width = np.hypot(*across.T)
    samples = tongue + np.linspace(0.35, 0.65, 5)[:, None, None] * across
    wide = min(_WIDE, np.quantile(width, 0.7))
    colours = _interpolate_colours(picture, samples[:, width >= wide], grid)
    return (
        colours
        if len(colours) == 1
        else _interpolate_colours(picture, samples[:, width >= wide / 2], grid)
    )


def _blend_nasopharynx(
    picture: MetricImage, anatomy: Anatomy, grid: MetricGrid, mouth: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Blend in the colour of the nasopharynx, which is often tinted differently from the mouth."""
    uvula, wall = anatomy.velum[-1], anatomy.wall
    wall = wall[(wall[:, 1] > uvula[1] - 14) & (wall[:, 1] < uvula[1] + 10)]
    if len(wall) < 12 or not anatomy.has_nose or distances(uvula[None], wall)[0] < 2 * _WIDE:
        return mouth
    samples = wall - np.array([2.0, 2.8, 3.6])[:, None, None] * normals(wall)
    colours = np.median(picture.at(samples), axis=0)
    colour = np.median(colours, axis=0)
    unbroken = np.mean(np.abs(colours - colour).max(axis=1) < 1.5 * COLOUR_TOLERANCE) > 0.75
    if not unbroken or np.abs(mouth - colour).max() < COLOUR_TOLERANCE:
        return mouth
    divider = np.vstack([anatomy.palate[::8], anatomy.velum[::4], uvula, uvula + (2, 100)])
    behind = smoothstep(1, -5, gaps(grid.nodes(), divider)[0])
    behind *= smoothstep(-15, -5, grid.nodes()[:, 0] - anatomy.velum[0, 0])
    return mouth + behind[:, None] * (colour - mouth)


def _page_colours(picture: MetricImage, anatomy: Anatomy, grid: MetricGrid) -> NDArray[np.float64]:
    """The page's colour, sampled in front of the lips and chin."""
    lip, chin, neck = (anatomy.points[name] for name in ("lower_lip", "chin", "jaw_base"))
    profile = resample(np.array([lip + (-4, -14), chin + (-4, 8), neck + (-8, 10)]), 24)
    samples = profile - np.linspace(5, 13, 5)[:, None, None] * normals(profile)
    # A caption's box or a badge may lie under the chin, and is not the page.
    colours = np.median(picture.at(samples), axis=0)
    deviation = np.abs(colours - np.median(colours[:16], axis=0)).max(axis=1)
    return _interpolate_colours(
        picture, samples[:, deviation <= max(4 * COLOUR_TOLERANCE, np.median(deviation))], grid
    )


def face_profile(anatomy: Anatomy) -> Points:
    """The line that divides page from airway. It runs down inside the face and between the lips."""
    upper, lower, chin, neck = (
        anatomy.points[name] for name in ("upper_lip", "lower_lip", "chin", "jaw_base")
    )
    lips = max(upper[0], lower[0])
    rise = np.clip(anatomy.points["lower_teeth"][1], 0, 14)  # how far the chin rises to shut
    return np.array(
        [
            (lips + 8, -90),
            (lips + 6, -45),
            (lips, upper[1] - 7),
            (lips + 1.5, upper[1]),
            (lips + 1.5, lower[1] + 6),
            chin + (14, -rise),
            neck + (6, -6 - rise),
            neck + (22, 60),
        ]
    )


def _behind_profile(samples: Points, anatomy: Anatomy) -> NDArray[np.float64]:
    line = face_profile(anatomy)
    return samples[:, 0] - np.interp(samples[:, 1], np.maximum.accumulate(line[:, 1]), line[:, 0])


def _lips_are_parted(anatomy: Anatomy) -> bool:
    return bool(anatomy.points["lower_lip"][1] - anatomy.points["upper_lip"][1] > _PARTED)


def _blend_between_lips(
    picture: MetricImage,
    anatomy: Anatomy,
    grid: MetricGrid,
    guess: NDArray[np.float64],
    inner: Points,
    outer: Points,
) -> NDArray[np.float64]:
    """The blend from page (0) to airway (1) at each pixel, measured between the lips."""
    span, nodes = inner - outer, grid.nodes()
    lips = (anatomy.points["upper_lip"] + anatomy.points["lower_lip"]) / 2
    tinted = picture.on(grid).reshape(-1, 4) - outer
    weight = np.clip((tinted * span).sum(axis=1) / ((span**2).sum(axis=1) + 1e-6), 0, 1)
    blended = np.abs(tinted - weight[:, None] * span).max(axis=1) < COLOUR_TOLERANCE / 2
    blended &= (nodes[:, 0] < lips[0] + 4) & (np.abs(nodes[:, 1] - lips[1]) < 25)
    seen = (
        connected_to(
            np.where(blended, 255, 0).astype(np.uint8).reshape(grid.size[::-1]),
            grid.stroke([np.array([lips, lips - (12, 0)])], 1),
        )
        / 255
    )
    sums, weights = (
        cv2.GaussianBlur(values, (0, 0), 1.5).ravel()
        for values in (seen * weight.reshape(seen.shape), seen)
    )
    # Whatever lies behind air of the airway's colour is airway too.
    filled = np.where(seen.ravel() > 0, weight, (sums + 1e-3 * guess) / (weights + 1e-3)).reshape(
        seen.shape
    )
    return np.maximum.accumulate(filled, axis=1).ravel()


def _interpolate_colours(
    picture: MetricImage, samples: Points, grid: MetricGrid
) -> NDArray[np.float64]:
    """Interpolate each pixel's colour from rows of samples. Medians ignore labels."""
    colours = np.median(picture.at(samples), axis=0)
    usual = np.median(colours, axis=0)
    if np.mean(np.abs(colours - usual).max(axis=1) < COLOUR_TOLERANCE / 2) > 0.6:
        return usual[None]
    runs = np.lib.stride_tricks.sliding_window_view(
        np.pad(colours, ((4, 4), (0, 0)), "reflect"), 9, 0
    )
    weights = (
        1 / (((grid.nodes()[:, None] - samples[len(samples) // 2]) ** 2).sum(axis=2) + 30) ** 2
    )
    return weights @ np.median(runs, axis=2) / weights.sum(axis=1, keepdims=True)
