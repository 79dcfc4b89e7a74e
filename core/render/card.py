"""A rounded panel of the frame."""

import math
from functools import cache

import cv2
import numpy as np
from PySide6.QtGui import QColor

from core.media.box import Box
from core.media.film import Patch
from core.media.picture import Picture, blank, is_opaque, lay_over
from core.render.look import rgba


class Card:
    """Lies at `box` on a plain `ground`, and is `colour` wherever its picture is transparent."""

    def __init__(self, box: Box, radius: float, ground: QColor, colour: QColor) -> None:
        self.box, self.whole = box, Box(0, 0, *box.size)
        self._ground, self._paper = rgba(ground), blank((1, 1), rgba(ground))
        self._cuts = cache(self._plan_cuts)
        lay_over(self._paper, blank((1, 1), rgba(colour)))
        reach = min(math.ceil(radius), min(box.size) // 2)
        outward = np.arange(reach) + 0.5
        inside = np.clip(reach + 0.5 - np.hypot(outward[:, None], outward), 0, 1)
        self._corners = {
            Box(x, y, reach, reach): inside[::down, ::across]
            for x, across in ((0, -1), (box.width - reach, 1))
            for y, down in ((0, -1), (box.height - reach, 1))
        }

    def filled(self, part: Box, picture: Picture | None = None) -> Picture:
        """A part of the card with a picture of that part on it: the same array if it is opaque."""
        if picture is not None and is_opaque(picture):
            return picture
        paper = np.full((part.height, part.width, 1), self._paper.view(np.uint32)).view(np.uint8)
        if picture is not None:
            lay_over(paper, picture)
        return paper

    def patch(self, part: Box, picture: Picture) -> Patch:
        """This part's picture at its place in the frame, with the card's corners cut out of it."""
        for pixels, ground, inside, outside in self._cuts(part):
            picture[pixels] = cv2.blendLinear(picture[pixels], ground, inside, outside)
        return Patch(self.box.x + part.x, self.box.y + part.y, picture)

    def _plan_cuts(self, part: Box) -> list[tuple[tuple[slice, slice], Picture, Picture, Picture]]:
        cuts = []
        for corner, cover in self._corners.items():
            shared = corner.within(part)
            if min(shared.size):
                inside = cover[shared.moved(-corner.x, -corner.y).area].astype(np.float32)
                pixels = shared.moved(-part.x, -part.y).area
                cuts.append((pixels, blank(shared.size, self._ground), inside, 1 - inside))
        return cuts
