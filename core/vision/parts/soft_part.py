"""Take the tongue or the soft palate out of a picture, and the outline out of it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.media.picture import Picture, blank
from core.tract.curves import Points, at_shares, distances_along
from core.vision.parts.air import contrast
from core.vision.parts.edges import Line
from core.vision.parts.sheet import Grid, Mask, blend, touching, under


@dataclass(frozen=True, eq=False)
class SoftPart:
    """`free` is the outline to be drawn afresh, and `blur` the width of an edge in pixels."""

    grid: Grid
    picture: Picture
    free: Points
    line: Line
    blur: float

    def hole(self, closing: Points) -> Mask:
        """The part and its outline, less any other line that joins the outline near its ends."""
        outline = self.grid.stroke([self.free], self.line.width + 0.6 + 2.6 * self._soft)
        hole = self.grid.polygon(np.vstack([self.free, closing])) | outline
        spare = (self.line.width / 2 + 0.5) / distances_along(self.free)[-1]
        own = at_shares(self.free, np.linspace(spare, 1 - spare, len(self.free)))
        if not self.line.width:
            return hole & ~self._ends(0.6 + 2.6 * self._soft)
        others = self._ink & self._ends(24) & ~self.grid.stroke([own], self.line.width + 0.3)
        others = touching(others, ~outline)
        return hole & ~(self.grid.grow(others, self._soft) | self._ends(self.line.width))

    def texture(self, closing: Points) -> Picture:
        """The inside without its outline, carried on outward in every direction."""
        width = self.line.width
        whole = self.grid.polygon(np.vstack([self.free, closing]))
        inside = whole & ~self.grid.stroke(
            [self.free], width + 0.2 + (2 if width else 4) * self._soft
        )
        if width:
            rim = self.grid.stroke([self.free], 2 * width + 1) | self._ends(4 + 6 * width)
            inside &= ~self.grid.grow(self._ink & rim, 1.5 * self._soft)
        x, y, columns, rows = cv2.boundingRect(self.grid.grow(whole, 8))
        box, texture = np.s_[y : y + rows, x : x + columns], blank(self.grid.size)
        inside = (inside if inside.any() else whole)[box]
        if inside.any():
            each = cv2.DIST_LABEL_PIXEL
            nearest = cv2.distanceTransformWithLabels(~inside, cv2.DIST_L2, 3, labelType=each)[1]
            spread = self.picture[box].view(np.uint32)[inside > 0][nearest - 1].view(np.uint8)
            size = 2 * round(self.blur) + 1
            texture[box] = blend(cv2.blur(spread, (size, size)), spread, cv2.blur(inside, (3, 3)))
        return texture

    @property
    def _soft(self) -> float:
        return self.blur / self.grid.place.scale

    @cached_property
    def _ink(self) -> Mask:
        """Lines of the outline's colour and weight, which hatching is not."""
        ink = np.empty_like(self.picture)
        ink.view(np.uint32)[:] = np.array(self.line.colour, np.uint8).view(np.uint32)
        apart = contrast(self.picture, ink)
        usual = np.median(apart[self.grid.polygon(self.free) > 0][::7].tolist() or [0])
        ink = under(apart, 0.55 * float(usual))
        side = max(1, int(0.75 * self.line.width * self.grid.place.scale))
        core = cv2.erode(ink, np.ones((side, side), np.uint8))
        return ink & self.grid.grow(core, 0.6 * self.line.width + self._soft / 2)

    def _ends(self, width: float) -> Mask:
        return self.grid.stroke([self.free[[0, 0]], self.free[[-1, -1]]], width)
