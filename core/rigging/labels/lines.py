"""Trace the thin lines in a mask of labels, straight or curved, through whatever they cross."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.labels.strokes import Stroke, find_strokes
from core.rigging.masks import Mask
from core.tract.curves import Points, distances_along, normals, resample_by_step, unit

# Lengths are in millimetres.
_SHORTEST, _WIDEST = 3.0, 4.0
_SIGHT, _STEP = 8.0, 1.5  # how far a trace looks ahead, and how far it then goes
_GAP = 2.0  # the longest break in a line
_CLEAR = 1.2  # on each side of a line that stands alone
_CROWDED = 12.0  # the longest stretch over which a line need not stand alone
_ASTRAY = 3.0  # the most by which a person misses the end of a line
_LEAST_INK = 0.4  # the share of a line that a person marks which must be drawn
_TURNS = np.radians(np.linspace(-14, 14, 15))


@dataclass(frozen=True, eq=False)
class Line:
    """A path with a point for about each pixel of its length."""

    path: Points
    width: float

    @classmethod
    def through(cls, points: Points, width: float) -> "Line":
        return cls(resample_by_step(points, 1), width)

    @cached_property
    def length(self) -> float:
        return float(distances_along(self.path)[-1])

    def reversed(self) -> "Line":
        return replace(self, path=self.path[::-1])

    def heading(self, over: float) -> Points:
        """The direction of its last stretch, of this many pixels."""
        return unit(self.path[-1] - self.path[-min(round(over) + 2, len(self.path))])

    def sample(self, image: NDArray[Any], across: NDArray[Any]) -> NDArray[Any]:
        """The image's values, with a row for each point and a column for each of `across`."""
        return _at(image, self.path[:, None] + across[:, None] * normals(self.path)[:, None])

    def share_of(self, mask: Mask) -> float:
        return float(_at(mask, self.path[None]).mean()) / 255

    def paint(self, image: NDArray[Any], value: int, margin: float = 0) -> None:
        points = cv2.approxPolyDP(np.round(16 * self.path).astype(np.int32), 3, closed=False)
        width = max(1, round(self.width + 2 * margin))
        cv2.polylines(image, [points], False, (value,), width, cv2.LINE_8, 4)


def trace_lines(mask: Mask, letter: float, density: float) -> list[Line]:
    """The lines, longest first. Some may be the stems or underlines of words.

    `letter` is a letter's height in pixels, and `density` the pixels to a millimetre.
    """
    # A broad line shows only at a letter's scale, and the arms of a narrow fork at a smaller one.
    sizes = letter, _SHORTEST * density
    strokes = [each for size in sizes for each in find_strokes(mask, size, clear=0.25)]
    lines, taken = [], np.zeros_like(mask)
    soft = cv2.GaussianBlur(mask, (0, 0), 0.25 * density) / np.float32(255)
    for stroke in sorted(strokes, key=lambda each: -each.length):
        if stroke.width < _WIDEST * density and stroke.share_of(taken) < 0.6:
            line = _traced(stroke, mask, soft, density)
            if line.share_of(taken) < 0.6:
                lines.append(line)
            line.paint(taken, 255, _CLEAR * density / 2)
    return sorted(lines, key=lambda line: -line.length)


def line_along(ends: Points, lines: list[Line], mask: Mask, density: float) -> Line | None:
    """The line that runs from about one of two points to the other, if there is ink there.

    If none of the traced `lines` does, it is the straight line that covers the most ink.
    """
    ways = [way for line in lines for way in (line, line.reversed())]
    misses = [np.hypot(*(way.path[[0, -1]] - ends).T).max() for way in ways]
    if min(misses, default=np.inf) < _ASTRAY * density:
        return ways[int(np.argmin(misses))]
    rough = Stroke(ends[0], ends[1], 1)
    if not _SHORTEST * density < rough.length < np.hypot(*mask.shape) / _LEAST_INK:
        return None
    offsets, share = np.linspace(-1, 1, 21) * _ASTRAY * density, np.linspace(0, 1, 60)
    shifts = np.array(list(product(offsets, repeat=2)))[..., None] * rough.axes[1]
    tried = np.column_stack([1 - share, share]) @ (ends + shifts)
    soft = cv2.GaussianBlur(mask, (0, 0), 0.25 * density)
    line = Line.through(tried[_at(soft, tried).mean(axis=1).argmax()], 1)
    widths = line.sample(mask, np.arange(-_CLEAR * density, _CLEAR * density)).sum(axis=1) / 255
    inked = line.sample(mask, np.arange(-1.0, 2)).max(axis=1) > 127
    if inked.mean() < _LEAST_INK:
        return None
    return replace(line, width=float(np.quantile(widths[inked], 0.3)))


def _traced(stroke: Stroke, mask: Mask, soft: NDArray[Any], density: float) -> Line:
    line = Line.through(np.array([stroke.start, stroke.end]), stroke.width)
    ink = soft / max(float(np.median(_at(soft, line.path[None]))), 0.1)
    for _ in range(2):
        line = _run_out(_follow(line, mask, ink, density), ink, density).reversed()
    return line


def _follow(line: Line, mask: Mask, ink: NDArray[Any], density: float) -> Line:
    """The line carried on round bends and over breaks, to the last place where it stands alone."""
    steps, gap = np.arange(1, _SIGHT * density), np.ones((1, round(_GAP * density) | 1))
    aside = line.width / 2 + 1 + np.linspace(0.5, 1, 3) * _CLEAR * density
    points, heading = [line.path[-1]], complex(*line.heading(_SIGHT * density))
    kept = alone = 0
    while (len(points) - kept) * _STEP < _CROWDED and len(points) < sum(mask.shape):
        headings = heading * np.exp(1j * _TURNS)
        rays = points[-1] + steps[:, None] * headings.view(float).reshape(-1, 1, 2)
        values = np.minimum(_at(ink, rays), 1)
        unbroken = cv2.dilate((values > 0.4).view(np.uint8), gap).cumprod(axis=1)
        scores = (values * unbroken).sum(axis=1) * (1 - np.abs(_TURNS))
        # Among other marks, it goes straight on.
        scores *= np.abs(_TURNS) < (np.inf if alone or len(points) == 1 else _TURNS[-1] / 4)
        if scores.max() < _STEP * density / 2:
            break
        heading = headings[scores.argmax()]
        step = Line.through(rays[scores.argmax(), : max(round(_STEP * density), 2)], 0)
        is_alone = step.sample(mask, np.r_[-aside, aside]).max() < 128
        alone = alone + 1 if is_alone and _at(ink, step.path[None]).min() > 0.4 else 0
        points.append(step.path[-1])
        kept = len(points) - 1 if alone > 1 else kept
    return Line.through(np.vstack([line.path[:-1], points[: kept + 1]]), line.width)


def _run_out(line: Line, ink: NDArray[Any], density: float) -> Line:
    """The line carried straight on for as long as there is ink, as in an arrowhead or a fork."""
    ray = line.path[-1] + np.outer(np.arange(line.length), line.heading(_SIGHT * density))
    inked = _at(ink, ray[None])[0] > 0.4
    end = ray[max(int(np.append(~inked & ~np.roll(inked, -1), True).argmax()) - 1, 0)]
    return Line.through(np.vstack([line.path[:-1], end]), line.width)


def _at(image: NDArray[Any], places: Points) -> NDArray[Any]:
    return cv2.remap(image, places.astype(np.float32), None, cv2.INTER_LINEAR)
