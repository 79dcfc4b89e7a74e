"""Cut the tongue or the soft palate out of a picture, and separate its fill from its outline."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.media.picture import Picture, blank, resize, size_of
from core.rigging.edges import BOLD_WIDTH, LineStyle
from core.rigging.masks import Mask, blend, connected_to, fill_from_nearest, mask_below, mask_bounds
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import MetricGrid, MetricImage, downscale
from core.tract.curves import (
    Points,
    at_fractions,
    distances_along,
    gaussian_smooth,
    normals,
    resample_by_step,
)

_COARSE = 0.2  # millimetres per pixel, from which a picture's compression artefacts show


@dataclass(frozen=True, eq=False)
class PartTexture:
    """How a soft part looks: its fill, extended past its edges, and its outline's style."""

    texture: Picture
    colour: tuple[int, ...]  # of the outline
    widths: Points  # in millimetres, at each point of the outline


@dataclass(frozen=True, eq=False)
class SoftTissueCutter:
    """Cuts out one soft part.

    `free` is its free edge, whose outline is drawn anew in each frame. `blur` is the width of an
    edge in pixels.
    """

    grid: MetricGrid
    picture: Picture
    free: Points
    line: LineStyle
    blur: float

    def hole(self, closing: Points) -> Mask:
        """The mask of the part and its outline, less other lines that join it near its ends.

        `closing` holds the points that close the free edge into a polygon.
        """
        width, fringe = self.line.width, 0.6 + 2.6 * self._edge_width
        outline = self.grid.stroke([self.free], width + fringe)
        inside = self.grid.polygon(np.vstack([self.free, closing]))
        if width:
            spare = (width / 2 + 0.5) / distances_along(self.free)[-1]
            own = at_fractions(self.free, np.linspace(spare, 1 - spare, len(self.free)))
            others = self._ink & self._ends(24) & ~self.grid.stroke([own], width + 0.3)
            kept = self.grid.grow(connected_to(others, ~outline), self._edge_width) | self._ends(
                width
            )
        else:
            kept = self._ends(1.5 * fringe)
        # No stub of the old outline may stay where the new one starts off in another direction.
        stub = inside & outline & self.grid.stroke([self.free[[0, 0]]], 3 * width + 2 * fringe)
        return (inside | outline) & ~kept | stub

    def extract_texture(self, outline: Points, closing: Points) -> PartTexture:
        return PartTexture(self._texture(closing), self.line.colour, self._widths(outline))

    def _widths(self, outline: Points) -> Points:
        """The line's width at each point, so that a new line meets the ends of a brush stroke."""
        width = self.line.width
        if width < BOLD_WIDTH:
            return np.full(len(outline), width)
        even = resample_by_step(outline, 0.5)
        across = (
            np.linspace(-0.8, 0.8, 25)[:, None, None] * width * normals(gaussian_smooth(even, 2))
        )
        ink = MetricImage(self._ink_coloured, self.grid.place).at(even + across).sum(axis=(0, 2))
        weights, along = (ink + 1) / (np.median(ink) + 1), distances_along(even)
        # Where another line meets this one or it is missing, the ink says nothing of its weight.
        known = (weights > 0.35) & (weights < 1.25)
        known[np.abs(weights - 1).argmin()] = True
        weights = np.clip(
            gaussian_smooth(np.interp(along, along[known], weights[known]), 5), 0.65, 1.15
        )
        return width * np.interp(distances_along(outline), along, weights)

    def _texture(self, closing: Points) -> Picture:
        """The part's fill without its outline, extended outward in every direction."""
        width = self.line.width
        whole = self.grid.polygon(np.vstack([self.free, closing]))
        inside: Mask = whole & ~self.grid.stroke(
            [self.free], width + 0.2 + (2 if width else 4) * self._edge_width
        )
        # The rim of a filled part may still be mixed with air, which must not be carried outward.
        edge = inside & self.grid.stroke([self.free], width + 2 + 4 * self._edge_width)
        mixed = edge & mask_below(self.picture[..., 3], 250)
        if 4 * cv2.countNonZero(mixed) < cv2.countNonZero(edge):
            inside &= ~mixed
        if width:
            border = self.grid.stroke([self.free], 2 * width + 1) | self._ends(4 + 6 * width)
            inside &= ~self.grid.grow(self._ink & border, 1.5 * self._edge_width)
        box, texture = mask_bounds(whole, round(8 * self.grid.place.scale)), blank(self.grid.size)
        inside = (inside if inside.any() else whole)[box]
        if inside.any():
            wide, size = fill_from_nearest(self.picture[box], inside), 2 * round(self.blur) + 1
            wide = blend(cv2.blur(wide, (size, size)), wide, cv2.blur(inside, (3, 3)))
            texture[box] = self._remove_ringing(wide, box)
        return texture

    def _remove_ringing(self, texture: Picture, box: tuple[slice, slice]) -> Picture:
        """Remove JPEG ringing along the edge, which would turn into streaks when stretched."""
        if self._edge_width < _COARSE:
            return texture
        small = downscale(texture, 1 / self.blur / 1.5)[0]
        denoised = resize(cv2.medianBlur(cv2.medianBlur(small, 5), 5), size_of(texture))
        border = self.grid.stroke([self.free], self.line.width + min(14 * self._edge_width, 7))[box]
        border &= mask_below(colour_difference(texture, denoised), 2 * COLOUR_TOLERANCE)
        return blend(texture, denoised, cv2.blur(border, (5, 5)))

    @property
    def _edge_width(self) -> float:
        return self.blur / self.grid.place.scale

    @cached_property
    def _ink_coloured(self) -> Mask:
        """The pixels that are nearer to the outline's colour than to that of the fill."""
        within = (self.free[::4] + self.free.mean(axis=0)) / 2
        colour = np.array(self.line.colour)
        inside = MetricImage(self.picture, self.grid.place).at(within)
        reach = 0.55 * np.median(np.abs(inside - colour).max(axis=1)) - 0.5
        return cv2.inRange(self.picture, np.ceil(colour - reach), np.floor(colour + reach))

    @cached_property
    def _ink(self) -> Mask:
        """The pixels of lines with the outline's colour and weight. This leaves out hatching."""
        ink = self._ink_coloured
        side = max(1, int(0.75 * self.line.width * self.grid.place.scale))
        core = cv2.erode(ink, np.ones((side, side), np.uint8))
        return ink & self.grid.grow(core, 0.6 * self.line.width + self._edge_width / 2)

    def _ends(self, width: float) -> Mask:
        return self.grid.stroke([self.free[[0, 0]], self.free[[-1, -1]]], width)
