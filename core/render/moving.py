"""The two ways in which a part is drawn in a new pose."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF, QTransform

from core.media.picture import Picture, as_qimage
from core.tract.curves import Points, distances_along
from core.tract.jaw import Jaw, Stance
from core.tract.mapping import Affine, ThinPlate
from core.vision.parts.edges import Line


@dataclass(frozen=True)
class Lattice:
    """A box of pixels in square cells. Motion is worked out at their centres and spread between."""

    x: int
    y: int
    columns: int
    rows: int
    cell: int

    @classmethod
    def around(cls, pixels: Points, cell: float) -> "Lattice":
        size = max(2, round(cell))
        low = np.floor(pixels.min(axis=0)).astype(int) - size
        columns, rows = (pixels.max(axis=0) - low) // size + 2
        return cls(int(low[0]), int(low[1]), int(columns), int(rows), size)

    @property
    def corners(self) -> Points:
        return np.array([(0, 0), (self.columns, self.rows)]) * self.cell + (self.x, self.y)

    def nodes(self) -> Points:
        cells = np.indices((self.rows, self.columns))[::-1].reshape(2, -1).T
        return (cells + 0.5) * self.cell - 0.5 + (self.x, self.y)

    def pull(self, picture: Picture, reach: NDArray[np.float32]) -> Picture:
        """This box of the picture, with each pixel taken from `reach` away."""
        reach = reach.reshape(self.rows, self.columns, 2) + np.array([self.x, self.y], np.float32)
        dense = cv2.resize(reach, None, fx=self.cell, fy=self.cell)
        flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
        return cv2.remap(picture, dense, None, flags, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]


class Cutout:
    """A part that bends little, and so is warped with the artist's own lines: jaw or lip."""

    def __init__(
        self, picture: Picture, place: Affine, jaw: Jaw, part: str, extremes: list[Stance]
    ) -> None:
        x, y, width, height = cv2.boundingRect(cv2.extractChannel(picture, 3))
        self._picture = picture
        step = max(1, round(2 * place.scale))
        spots = np.argwhere(picture[::step, ::step, 3])[:, ::-1] * step
        skin = jaw.skin(place.inverse()(np.vstack([spots, (x + width / 2, y + height / 2)])), part)
        swept = place(np.vstack([skin.moved(stance) for stance in extremes]))
        corners = np.vstack([swept - step, swept + step, (x, y), (x + width, y + height)])
        corners = np.clip(corners, 0, np.array(picture.shape[1::-1]))
        self.lattice = Lattice.around(corners, place.scale * (2.5 if part == "jaw" else 1))
        self._skin = jaw.skin(place.inverse()(self.lattice.nodes()), part)
        self._rounds = 10 + round(max(jaw.drawn - 10, 0))  # a wide gape takes longer to undo
        self._to_cells = place.matrix[:, :2].T / self.lattice.cell

    def draw(self, painter: QPainter, stance: Stance) -> None:
        lattice = self.lattice
        push = (
            (self._skin.shift(stance) @ self._to_cells)
            .astype(np.float32)
            .reshape(lattice.rows, -1, 2)
        )
        # Each node asks which spot of the drawing is pushed onto it.
        reach, flags = -push, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
        for _ in range(self._rounds):
            found = cv2.remap(push, reach, None, flags, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
            reach = cv2.addWeighted(reach, 0.45, found, -0.55, 0)
        moved = lattice.pull(self._picture, reach * lattice.cell)
        painter.drawImage(lattice.x, lattice.y, as_qimage(moved))


class Flesh:
    """A part that changes shape: its inside is stretched, and its outline is drawn afresh."""

    def __init__(
        self, texture: Picture, place: Affine, free: Points, hidden: Points, skirt: int, line: Line
    ) -> None:
        """`free` is the outline. The last `skirt` of the `hidden` points close the shape."""
        self._texture, self._place, self._skirt = texture, place, skirt
        self._handles = np.unique(
            np.searchsorted(distances_along(free), np.arange(0, distances_along(free)[-1], 4.0))
        )
        self._handles = np.append(self._handles[self._handles < len(free) - 1], len(free) - 1)
        self._drawn = place(np.vstack([free[self._handles], hidden]))
        self._pen = pen(line, place)

    def draw(
        self, painter: QPainter, free: Points, hidden: Points, lined: int | None = None
    ) -> None:
        """`lined` is how many points of `free` get the outline, if not all."""
        free, hidden = self._place(free), self._place(hidden)
        outline = np.vstack([free, hidden[-self._skirt :]])
        lattice = Lattice.around(outline, 2.5 * self._place.scale)
        posed = np.vstack([free[self._handles], hidden])
        reach = ThinPlate(posed, self._drawn - posed, slack=2e-4)(lattice.nodes())
        inside = lattice.pull(self._texture, reach.astype(np.float32))
        brush = QBrush(as_qimage(inside))
        brush.setTransform(QTransform.fromTranslate(lattice.x, lattice.y))
        shape = polygon(outline)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawPolygon(shape, Qt.FillRule.WindingFill)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(self._pen)
        painter.drawPolyline(QPolygonF(shape.mid(0, lined or len(free))))

    def join(self, painter: QPainter, free: Points) -> None:
        """Go over the outline's ends again, on top of the part that they run into."""
        painter.setPen(self._pen)
        along = distances_along(free)
        for end in (along < 3, along > along[-1] - 3):
            painter.drawPolyline(polygon(self._place(free[end])))


def pen(line: Line, place: Affine) -> QPen:
    blue, green, red, alpha = line.colour
    if not line.width or not alpha:
        return QPen(Qt.PenStyle.NoPen)
    colour = QColor(*(min(255, value * 255 // alpha) for value in (red, green, blue)), alpha)
    styles = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(colour, line.width * place.scale, *styles)


def polygon(pixels: Points) -> QPolygonF:
    """Qt counts from a pixel's corner, and we from its centre."""
    return QPolygonF([QPointF(x, y) for x, y in (pixels + 0.5).tolist()])
