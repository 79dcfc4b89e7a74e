"""An artist's brush strokes on a part's mask, or on the fill behind the parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from core.media.picture import Picture, blank
from core.rigging.masks import Mask, blend
from core.rigging.metric_image import MetricGrid
from core.tract.mapping import Affine

REPAIRABLE_PARTS = ("tongue", "jaw", "lower_lip", "upper_lip", "soft_palate")


@dataclass(frozen=True)
class Repair:
    """One brush stroke. Lengths are in the style picture's pixels; `colour` is straight RGBA."""

    part: str
    mode: Literal["add", "erase", "fill"]
    radius: float
    points: tuple[tuple[float, float], ...]
    colour: tuple[int, ...] = (255, 255, 255, 255)


@dataclass(frozen=True, eq=False)
class RepairBrush:
    """Applies repairs to masks and pictures. `grid` maps the style picture's pixels to theirs."""

    repairs: Iterable[Repair]
    grid: MetricGrid

    @classmethod
    def on(cls, repairs: Iterable[Repair], grid: MetricGrid, to_head: Affine) -> "RepairBrush":
        return cls(repairs, MetricGrid(grid.size, to_head.then(grid.place)))

    def apply_to_mask(self, part: str, mask: Mask) -> Mask:
        for repair in self.repairs:
            if repair.part == part and repair.mode != "fill":
                mask = (
                    mask | self._stroke_mask(repair)
                    if repair.mode == "add"
                    else mask & ~self._stroke_mask(repair)
                )
        return mask

    def apply_fills(self, back: Picture) -> Picture:
        for repair in self.repairs:
            if repair.mode == "fill":
                soft = cv2.GaussianBlur(self._stroke_mask(repair), (0, 0), 0.8)
                back = blend(back, blank(self.grid.size, repair.colour), soft)
        return back

    def _stroke_mask(self, repair: Repair) -> Mask:
        return self.grid.stroke([np.array(repair.points + repair.points[-1:])], 2 * repair.radius)
