"""The colour of the air in a picture, and how much of each pixel is something else."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.tract.anatomy import Anatomy
from core.tract.constriction import ceiling
from core.tract.curves import Points, nearest, normals, resample, smoothstep
from core.vision.parts.sheet import Grid, Mask, Sheet, over, through, touching

TOLERANCE = 16  # of 255: a pixel nearer than this to the air's colour is air


def paint_air(picture: Sheet, anatomy: Anatomy, low: Points, high: Points) -> Sheet:
    """What the picture would show with the head taken away: airway within, page without."""
    points = anatomy.points
    tongue = resample(anatomy.tongue, 40)[2:-3]
    roof = np.vstack([anatomy.palate, anatomy.velum])
    across = nearest(tongue, ceiling(roof, anatomy.wall))[0] - tongue
    width = np.hypot(*across.T)
    wide = width >= min(3.5, np.quantile(width, 0.7))
    airway = tongue[wide] + np.linspace(0.35, 0.65, 5)[:, None, None] * across[wide]

    lips, chin, neck = points["lower_lip"], points["chin"], points["jaw_base"]
    profile = resample(np.array([lips + (-4, -14), chin + (-4, 8), neck + (-8, 10)]), 24)
    page = profile - np.linspace(5, 13, 5)[:, None, None] * normals(profile)

    grid = Grid.over(low, high, 0.75)
    inner, outer = _spread(picture, airway, grid), _spread(picture, page, grid)
    front = np.maximum(points["upper_lip"], lips)[0]
    heights = [-90, -45, points["upper_lip"][1], lips[1] + 8, chin[1], neck[1] - 6, neck[1] + 60]
    depths = [front + 8, front + 6, front + 1, front + 4, chin[0] + 14, neck[0] + 6, neck[0] + 22]
    nodes = grid.nodes()
    behind = nodes[:, 0] - np.interp(nodes[:, 1], np.maximum.accumulate(heights), depths)
    inward = _seen_between_lips(picture, anatomy, grid, smoothstep(-3, 3, behind), inner, outer)
    colours = outer + inward[:, None] * (inner - outer)
    return Sheet(colours.round().astype(np.uint8).reshape(*grid.size[::-1], 4), grid.place)


def _seen_between_lips(
    picture: Sheet,
    anatomy: Anatomy,
    grid: Grid,
    guess: NDArray[np.float64],
    inner: Points,
    outer: Points,
) -> NDArray[np.float64]:
    """How far each node is from the page's colour to the airway's, where the picture shows it."""
    span, nodes = inner - outer, grid.nodes()
    if np.abs(span).max() < TOLERANCE:
        return guess
    lips = (anatomy.points["upper_lip"] + anatomy.points["lower_lip"]) / 2
    tinted = picture.on(grid).reshape(-1, 4) - outer
    share = np.clip((tinted * span).sum(axis=1) / ((span**2).sum(axis=1) + 1e-6), 0, 1)
    blended = np.abs(tinted - share[:, None] * span).max(axis=1) < TOLERANCE / 2
    blended &= (nodes[:, 0] < lips[0] + 4) & (np.abs(nodes[:, 1] - lips[1]) < 25)
    seen = (
        touching(
            np.where(blended, 255, 0).astype(np.uint8).reshape(grid.size[::-1]),
            grid.stroke([np.array([lips, lips - (12, 0)])], 1),
        )
        / 255
    )
    sums, weights = (
        cv2.GaussianBlur(values, (0, 0), 1.5).ravel()
        for values in (seen * share.reshape(seen.shape), seen)
    )
    # Whatever lies behind air of the airway's colour is airway too.
    filled = np.where(seen.ravel() > 0, share, (sums + 1e-3 * guess) / (weights + 1e-3)).reshape(
        seen.shape
    )
    return np.maximum.accumulate(filled, axis=1).ravel()


def _spread(picture: Sheet, spots: Points, grid: Grid) -> NDArray[np.float64]:
    """The colour at each node from rows of samples; medians pass over labels and arrows."""
    colours = np.median(picture.at(spots), axis=0)
    usual = np.median(colours, axis=0)
    if np.mean(np.abs(colours - usual).max(axis=1) < TOLERANCE / 2) > 0.6:
        return usual[None]
    runs = np.lib.stride_tricks.sliding_window_view(
        np.pad(colours, ((4, 4), (0, 0)), "reflect"), 9, 0
    )
    weights = 1 / (((grid.nodes()[:, None] - spots[len(spots) // 2]) ** 2).sum(axis=2) + 30) ** 2
    return weights @ np.median(runs, axis=2) / weights.sum(axis=1, keepdims=True)


def contrast(pixels: Picture, air: Picture) -> Mask:
    blue, green, red, alpha = cv2.split(cv2.absdiff(pixels, air))
    return np.asarray(cv2.max(cv2.max(blue, green), cv2.max(red, alpha)), np.uint8)


def cover(pixels: Picture, air: Picture, blur: float) -> Mask:
    """The share of each pixel that is not air, where edges are `blur` pixels wide."""
    apart = contrast(pixels, air)
    solid = over(apart, TOLERANCE)
    size = 2 * max(1, round(blur)) + 1
    square = np.ones((size, size), np.uint8)
    peak = cv2.dilate(apart, square)
    share = cv2.divide(apart, peak, scale=255) & cv2.dilate(solid, np.ones((3, 3), np.uint8))
    return np.asarray(cv2.max(share, cv2.erode(solid, square)), np.uint8)


def unmixed(pixels: Picture, air: Picture, share: Mask, within: Mask) -> Picture:
    """What, laid over the air, gives the pixels `within` a region, if it covers `share` of each."""
    part = cv2.subtract(through(pixels, within), through(air, ~share & within))
    return cv2.min(part, cv2.merge([cv2.extractChannel(part, 3)] * 4))
