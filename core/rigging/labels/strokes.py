"""Find straight lines in a mask, and follow them through a picture. Lengths are in pixels."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture
from core.rigging.masks import Mask
from core.tract.curves import Points, unit

_ACROSS = 0.5  # between the samples across a line
_SLENDER = 3.5  # a line is at least this many times as long as it is wide
_LEAST_CONTRAST = 12  # grey levels


@dataclass(frozen=True, eq=False)
class Stroke:
    start: Points
    end: Points
    width: float

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.end - self.start)))

    @property
    def axes(self) -> Points:
        """The unit vectors along it and across it, as rows."""
        x, y = unit(self.end - self.start)
        return np.array([(x, y), (-y, x)])

    def reversed(self) -> "Stroke":
        return replace(self, start=self.end, end=self.start)

    def between(self, first: float, last: float) -> "Stroke":
        """The stretch of the same line between two distances from its start."""
        start, end = self.start + np.outer((first, last), self.axes[0])
        return replace(self, start=start, end=end)

    def sample(
        self, image: NDArray[Any], along: NDArray[Any], across: NDArray[Any]
    ) -> NDArray[Any]:
        """The image's values, with a row for each of `along` and a column for each of `across`."""
        places = self.start + along[:, None, None] * self.axes[0] + across[:, None] * self.axes[1]
        return cv2.remap(image, places.astype(np.float32), None, cv2.INTER_LINEAR)

    def share_of(self, mask: Mask) -> float:
        """How much of its length lies on the mask."""
        return float(self.sample(mask, np.arange(self.length), np.zeros(1)).mean()) / 255

    def widened(self, ink: Mask, reach: float) -> "Stroke":
        """With any edge of another colour, up to `reach` wide, that shows along much of it."""
        across = np.arange(-1, 1.01, 0.05) * (self.width / 2 + reach)
        inked = across[self.sample(ink, np.arange(self.length), across).mean(axis=0) > 0.45 * 255]
        low, high = inked.min(initial=-self.width / 2), inked.max(initial=self.width / 2)
        shift = self.axes[1] * (low + high) / 2
        return Stroke(self.start + shift, self.end + shift, float(high - low))

    def contrast(self, picture: Picture) -> float:
        """How much it differs from both of its sides. The edge of a patch differs from only one."""
        across = np.array([-1, 0, 1]) * (self.width / 2 + 1.5)
        colours = self.sample(picture, np.arange(self.length), across).astype(int)
        return float(np.median(np.abs(np.diff(colours, axis=1)).max(axis=2).min(axis=1)))

    def paint(self, image: NDArray[Any], value: int, margin: float = 0) -> None:
        side = self.axes[1] * (self.width / 2 + margin)
        corners = np.array([self.start - side, self.start + side, self.end + side, self.end - side])
        cv2.fillConvexPoly(image, np.round(16 * corners).astype(np.int32), (value,), cv2.LINE_8, 4)


def find_strokes(mask: Mask, letter: float, clear: float = 0.45) -> list[Stroke]:
    """The straight lines that stand clear of other marks, as no stem of a `letter` does.

    `clear` is the least share of a line that does so, at its usual width.
    """
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    middles = mask & cv2.compare(depth + 0.6, cv2.dilate(depth, np.ones((3, 3))), cv2.CMP_GT)
    found = cv2.HoughLinesP(middles, 1, np.pi / 360, round(0.7 * letter), None, 0.8 * letter, 2)
    guesses = [] if found is None else [Stroke(a, b, 1) for a, b in found.reshape(-1, 2, 2) * 1.0]
    strokes, taken = [], np.zeros_like(mask)

    def is_new(stroke: Stroke) -> bool:
        return stroke.share_of(taken) < 0.59

    for guess in sorted(guesses, key=lambda stroke: -stroke.length):
        if is_new(guess) and (stroke := _fit(guess, mask, letter, clear)) and is_new(stroke):
            stroke.paint(taken, 255, 1)
            strokes.append(stroke)
    return strokes


def followed(stroke: Stroke, picture: Picture, crossing: float) -> Stroke:
    """The stroke carried on to where its line ends, across lines up to `crossing` wide."""
    for _ in range(2):
        along, side = np.arange(np.hypot(*picture.shape[:2])), max(stroke.width / 2, 0.6)
        across = np.r_[-side - 1.2, np.linspace(-side, side, 5), side + 1.2]
        colours = stroke.sample(picture, along, across)[..., :3].astype(np.float32)
        middle, sides, own = colours[:, 1:-1], colours[:, [0, -1]], along <= stroke.length
        # A dark line may have a white edge, so its ink is its darkest colour if that stands out.
        usual = np.median(colours[own], axis=0)
        shades = usual.mean(axis=1)
        is_dark = shades[1:-1].min() < shades[[0, -1]].min() - _LEAST_CONTRAST
        ink = usual[1 + (shades[1:-1].argmin() if is_dark else shades[1:-1].argmax())]
        # How far the middle lies from each side's colour towards the ink's.
        towards = ink - sides
        room = np.linalg.norm(towards, axis=2)
        steps = np.einsum("nmsc,nsc->nms", middle[:, :, None] - sides[:, None], towards)
        steps = steps.max(axis=1) / np.maximum(room, 1)
        inked = steps > 0.4 * room
        visible = (inked & (steps > _LEAST_CONTRAST)).all(axis=1)
        hidden = inked.any(axis=1) | (room < 3 * _LEAST_CONTRAST).any(axis=1)
        seen = np.flatnonzero(own | (visible & np.roll(visible, 1) & np.roll(visible, 2)))
        last = seen[np.append(np.diff(seen) > crossing + 3, True).argmax()]
        broken = ~own & ~hidden & ~np.roll(hidden, -1)
        last = seen[seen <= min(last, np.append(broken, True).argmax())][-1]
        stroke = stroke.between(0, max(float(last), stroke.length)).reversed()
    return stroke


def _fit(stroke: Stroke, mask: Mask, letter: float, clear: float) -> Stroke | None:
    """Centre a guess on its line in the mask, and run it out to both ends of that line."""
    reach = round(max(0.55 * letter, 4) / _ACROSS)
    across = np.arange(-reach, reach + 1) * _ACROSS
    for _ in range(3):
        along = np.arange(-2 * stroke.length, 3 * stroke.length)
        strip = stroke.sample(mask, along, across) / 255
        on = strip[:, reach - 1 : reach + 2].max(axis=1) > 0.4
        runs = np.cumsum(~(on | np.roll(on, 1) | np.roll(on, -1)))
        on &= runs == runs[len(runs) // 2]
        if on.sum() < 0.8 * letter:
            return None
        widths = strip.sum(axis=1) * _ACROSS
        width = float(np.sort(widths[on])[on.sum() // 3])
        alone = on & (widths < 1.25 * width + 1) & (strip[:, [0, -1]].max(axis=1) < 0.5)
        offsets = strip @ across * _ACROSS / np.maximum(widths, 1e-6)
        alone &= np.abs(offsets) < width / 2 + 0.5
        if alone.sum() < max(0.8 * letter, 3):
            return None
        ends = along[alone][[0, -1]]
        line = np.polyfit(along[alone], offsets[alone], 1)
        start, end = stroke.start + np.column_stack([ends, np.polyval(line, ends)]) @ stroke.axes
        stroke = Stroke(start, end, width)
    # A row of bold letters may be taken for a broad line, but it is ragged and has holes.
    even = np.abs(widths[alone] - width) < 0.1 * width + 0.7
    inside = stroke.sample(mask, np.arange(stroke.length), np.linspace(-0.3, 0.3, 5) * width)
    if width > 0.3 * letter and (inside.mean() < 0.92 * 255 or even.sum() < 0.55 * stroke.length):
        return None
    long = stroke.length > max(1.25 * letter, _SLENDER * width)
    return stroke if long and alone.sum() > clear * stroke.length else None
