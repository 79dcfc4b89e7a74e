"""A rounded panel of the frame, and the part of it that moves."""

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from core.media.box import Box
from core.media.film import Patch
from core.media.picture import Picture, blank, is_opaque, lay_over
from core.render.look import rgba
from core.render.qt import painting


class Card:
    """Lies at `box` on `ground`, filled with `colour` wherever its picture is transparent."""

    def __init__(self, ground: Picture, box: Box, radius: float, colour: QColor) -> None:
        self.box, self.whole = box, Box(0, 0, *box.size)
        self._behind = ground[box.area].copy()
        self._paper = self._behind.copy()
        lay_over(self._paper, blank(box.size, rgba(colour)))
        reach = min(int(np.ceil(radius)), *box.size)
        self._corners = [
            Box(x, y, reach, reach) for x in (0, box.width - reach) for y in (0, box.height - reach)
        ]
        shape = blank(box.size)
        with painting(shape) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawRoundedRect(QRectF(*self.whole), radius, radius)
        self._inside = cv2.extractChannel(shape, 3)

    def filled(self, part: Box, picture: Picture | None = None) -> Picture:
        """A part of the card with a picture of that part on it: the same array if it is opaque."""
        if picture is not None and is_opaque(picture):
            return picture
        paper = self._paper[part.area].copy()
        if picture is not None:
            lay_over(paper, picture)
        return paper

    def patch(self, part: Box, picture: Picture) -> Patch:
        """This part's picture at its place in the frame, with the card's corners cut out of it."""
        for corner in (corner.within(part) for corner in self._corners):
            if min(corner.size):
                pixels = picture[corner.moved(-part.x, -part.y).area]
                inside = self._inside[corner.area][..., None] / 255
                pixels[:] = np.rint(pixels * inside + self._behind[corner.area] * (1 - inside))
        return Patch(self.box.x + part.x, self.box.y + part.y, picture)
