"""An artist's brush strokes on a part's mask, or on the fill behind the parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from core.media.picture import Picture, blank
from core.tract.mapping import Affine
from core.vision.parts.sheet import Grid, Mask, blend

PARTS = ("tongue", "jaw", "lower_lip", "upper_lip", "soft_palate")


@dataclass(frozen=True)
class Repair:
    """Lengths are the style picture's pixels, and `colour` is straight RGBA."""

    part: str
    mode: Literal["add", "erase", "fill"]
    radius: float
    points: tuple[tuple[float, float], ...]
    colour: tuple[int, ...] = (255, 255, 255, 255)


@dataclass(frozen=True, eq=False)
class Brush:
    """Applies repairs on a raster whose `grid` places the style picture's pixels."""

    repairs: Iterable[Repair]
    grid: Grid

    @classmethod
    def on(cls, repairs: Iterable[Repair], grid: Grid, to_head: Affine) -> "Brush":
        return cls(repairs, Grid(grid.size, to_head.then(grid.place)))

    def mended(self, part: str, mask: Mask) -> Mask:
        for repair in self.repairs:
            if repair.part == part and repair.mode != "fill":
                mask = (
                    mask | self._mark(repair)
                    if repair.mode == "add"
                    else mask & ~self._mark(repair)
                )
        return mask

    def filled(self, back: Picture) -> Picture:
        for repair in self.repairs:
            if repair.mode == "fill":
                soft = cv2.GaussianBlur(self._mark(repair), (0, 0), 0.8)
                back = blend(back, blank(self.grid.size, repair.colour), soft)
        return back

    def _mark(self, repair: Repair) -> Mask:
        return self.grid.stroke([np.array(repair.points + repair.points[-1:])], 2 * repair.radius)
