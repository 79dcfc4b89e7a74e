"""The layered renderer's moving parts, and the two ways in which they are drawn in a new pose."""

import cv2
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QTransform

from core.media.picture import Picture, as_qimage, size_of
from core.render.lattice import Lattice, backward_warp, invert_flow
from core.render.qt import pixel_polygon
from core.rigging.soft_tissue import PartTexture
from core.tract.curves import Points, distances_along, normals
from core.tract.jaw import Jaw
from core.tract.mapping import Affine, ThinPlateSpline
from core.tract.skinning import JawMotion

_CELLS = {"jaw": 2.5, "throat": 2.5, "upper_lip": 1.0, "lower_lip": 1.0}  # millimetres
_DEFORMABLE_CELL = 3.0
_HANDLE_SPACING = 4.0  # millimetres between the outline's points that stretch the texture
_END_LENGTH = 3.0  # millimetres at each end of an outline that lie over the adjoining part
_CAP = np.exp(1j * np.linspace(0, np.pi, 7)[1:-1])


class WarpedPart:
    """A part that bends little, such as the jaw or a lip. It is warped with the artist's lines."""

    def __init__(
        self, picture: Picture, place: Affine, jaw: Jaw, part: str, extremes: list[JawMotion]
    ) -> None:
        x, y, width, height = cv2.boundingRect(cv2.extractChannel(picture, 3))
        step = max(1, round(2.5 * place.scale))
        points = np.argwhere(picture[::step, ::step, 3])[:, ::-1] * step
        skin = jaw.skin(place.inverse()(np.vstack([points, (x + width / 2, y + height / 2)])), part)
        swept = place(np.vstack([skin.moved(stance) for stance in extremes]))
        corners = np.vstack([swept - step, swept + step, (x, y), (x + width, y + height)])
        corners = np.clip(corners, 0, np.array(size_of(picture)))
        self.lattice = Lattice.around(corners, place.scale * _CELLS[part])
        self._picture, self._used = picture, self.lattice.cells_in_use(picture)
        self._skin = jaw.skin(place.inverse()(self.lattice.nodes()), part)
        # a jaw drawn wide open converges more slowly
        self._iterations = 9 + round(max(jaw.drawn - 10, 0))
        self._to_cells = place.matrix[:, :2].T / self.lattice.cell

    def draw(self, painter: QPainter, stance: JawMotion) -> None:
        lattice = self.lattice
        offsets = invert_flow(
            lattice.field(self._skin.shift(stance) @ self._to_cells), self._iterations
        )
        wanted = backward_warp(self._used, offsets)
        for x, y, strip in lattice.warp_strips(self._picture, offsets * lattice.cell, wanted):
            painter.drawImage(x, y, as_qimage(strip))


class DeformablePart:
    """A part that changes shape, such as the tongue. It is stretched, and its outline redrawn."""

    def __init__(
        self, artwork: PartTexture, place: Affine, free: Points, hidden: Points, skirt: int
    ) -> None:
        """`free` is the outline. The last `skirt` of the `hidden` points close the shape."""
        self._artwork, self._place, self._skirt = artwork, place, skirt
        self._cell, self._widths = _DEFORMABLE_CELL * place.scale, artwork.widths * place.scale
        along = distances_along(free)
        handles = np.searchsorted(along, np.arange(0, along[-1], _HANDLE_SPACING))
        self._handles = np.union1d(handles, [len(free) - 1])
        self._drawn = place(np.vstack([free[self._handles], hidden]))

    def draw(self, painter: QPainter, free: Points, hidden: Points) -> None:
        free, hidden = self._place(free), self._place(hidden)
        outline = np.vstack([free, hidden[-self._skirt :]])
        lattice = Lattice.around(outline, self._cell)
        posed = np.vstack([free[self._handles], hidden])
        offsets = ThinPlateSpline(posed, self._drawn - posed, slack=2e-4)(lattice.nodes())
        inside = lattice.warp(self._artwork.texture, lattice.field(offsets))
        brush = QBrush(as_qimage(inside))
        brush.setTransform(QTransform.fromTranslate(lattice.x, lattice.y))
        _fill(painter, outline, brush)
        draw_line(painter, free, self._widths, self._artwork.colour)

    def draw_ends(self, painter: QPainter, free: Points) -> None:
        """Draw the outline's ends again, on top of the adjoining part."""
        along = distances_along(free)
        for end in (along < _END_LENGTH, along > along[-1] - _END_LENGTH):
            draw_line(painter, self._place(free[end]), self._widths[end], self._artwork.colour)


def draw_line(painter: QPainter, pixels: Points, widths: Points, colour: tuple[int, ...]) -> None:
    """Draw a line of varying width with round ends. `colour` is premultiplied BGRA."""
    blue, green, red, alpha = colour
    if not alpha or len(pixels) < 2:
        return
    middle, side = pixels @ (1, 1j), normals(pixels) @ (1, 1j) * widths / 2
    caps = middle[-1] + side[-1] * _CAP, middle[0] - side[0] * _CAP
    outline = np.concatenate([middle + side, caps[0], (middle - side)[::-1], caps[1]])
    red, green, blue = (min(255, value * 255 // alpha) for value in (red, green, blue))
    _fill(painter, outline.view(float).reshape(-1, 2), QBrush(QColor(red, green, blue, alpha)))


def _fill(painter: QPainter, outline: Points, brush: QBrush) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawPolygon(pixel_polygon(outline), Qt.FillRule.WindingFill)
    painter.setBrush(Qt.BrushStyle.NoBrush)  # the brush's pixels are about to be freed
