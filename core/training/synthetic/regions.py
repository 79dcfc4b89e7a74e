"""A map of the regions of a drawing, each with one fill, and of the part that each pixel shows."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging.metric_image import MetricGrid
from core.rigging.segmentation import PARTS
from core.tract.curves import Points
from core.training.synthetic.looks import Colour

Bytes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Fill:
    colour: Colour
    outline: int  # a line is drawn between regions only where these numbers differ
    texture: str = "plain"


class Regions:
    """Shapes are given in millimetres, and later ones cover earlier ones. Region 0 is the page."""

    def __init__(self, grid: MetricGrid, paper: Colour) -> None:
        self.grid = grid
        self.fills = [Fill(paper, 0, "page")]
        self.index = grid.blank()  # into `fills`
        self.parts = grid.blank()  # into `PARTS`
        self.seams: list[Points] = []  # curves that are outlined even where no region ends

    def new(self, colour: Colour, joins: int | None = None, texture: str = "plain") -> int:
        """Adds a region. No outline will part it from the region that it `joins`."""
        outline = len(self.fills) if joins is None else self.fills[joins].outline
        self.fills.append(Fill(colour, outline, texture))
        return len(self.fills) - 1

    def draw(
        self,
        shape: Points,
        region: int | None,
        part: str | None = None,
        within: str = "",
        width: float = 0,
    ) -> None:
        """Fills a polygon, or strokes a curve if given a `width`, with a region, a part or both.

        `within` names the only parts that may be covered, as in "jaw tongue".
        """
        mask = self.grid.stroke([shape], width) if width else self.grid.polygon(shape)
        left, top, columns, rows = cv2.boundingRect(mask)
        if not columns:
            return
        box = np.s_[top : top + rows, left : left + columns]
        covered = mask[box] > 0
        if within:
            allowed = np.zeros(256, np.uint8)
            allowed[[PARTS.index(name) for name in within.split()]] = 1
            covered &= cv2.LUT(self.parts[box], allowed) > 0
        if region is not None:
            np.copyto(self.index[box], np.uint8(region), where=covered)
        if part is not None:
            np.copyto(self.parts[box], np.uint8(PARTS.index(part)), where=covered)

    def round_corners(self) -> None:
        for _ in range(round(self.grid.place.scale / 2)):
            self.index[:], self.parts[:] = (cv2.medianBlur(m, 5) for m in (self.index, self.parts))
