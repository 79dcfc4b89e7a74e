"""How one part is bent for one pose. Pixels and vectors are both moved by this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter, QTransform

from core.media.picture import Picture, as_qimage
from core.render.lattice import FlowField, Lattice
from core.render.qt import pixel_polygon
from core.tract.curves import Points

_CELLS_PAST_CLIP = 2  # in which the offsets still follow the part's edge


@dataclass(frozen=True, eq=False)
class PartWarp:
    """Each pixel shows what was drawn at its offset. Lengths are pixels."""

    lattice: Lattice
    offsets: FlowField
    clip: Points | None = None  # the polygon to which the part is cut
    flow: FlowField | None = None  # where each drawn pixel goes, if the offsets came from that

    def draw(self, painter: QPainter, picture: Picture) -> None:
        """Draw the lattice's box of the bent picture."""
        lattice = self.lattice
        if self.clip is None:
            bent = lattice.warp(picture, self.offsets)
            return painter.drawImage(lattice.x, lattice.y, as_qimage(bent))
        bent = np.empty((lattice.rows * lattice.cell, lattice.columns * lattice.cell, 4), np.uint8)
        for box in lattice.strips(lattice.cells_in_polygon(self.clip, _CELLS_PAST_CLIP)):
            lattice.warp_box(picture, self.offsets, box, bent[box.area])
        brush = QBrush(as_qimage(bent))
        brush.setTransform(QTransform.fromTranslate(lattice.x, lattice.y))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawPolygon(pixel_polygon(self.clip), Qt.FillRule.WindingFill)
        return painter.setBrush(Qt.BrushStyle.NoBrush)  # the brush does not own its pixels

    def moved(self, points: Points) -> Points:
        """Where points of the drawing are shown."""
        if self.flow is not None:
            return points + self._sample(self.flow, points)
        between, nearest = self._inverse
        moves = between(points)
        outside = np.isnan(moves[:, 0])
        moves[outside] = nearest(points[outside])
        return points + moves

    def _sample(self, field: FlowField, points: Points) -> Points:
        from scipy.ndimage import map_coordinates

        lattice = self.lattice
        cells = ((points - (lattice.x, lattice.y) + 0.5) / lattice.cell - 0.5).T[::-1]
        axes = (map_coordinates(field[..., n], cells, order=1, mode="nearest") for n in (0, 1))
        return np.column_stack(list(axes))

    @cached_property
    def _inverse(self) -> tuple[Any, Any]:
        """Interpolate between the places that the nodes show, and beyond them."""
        from scipy.interpolate import LinearNDInterpolator, NearestNDInterpolator

        lattice = self.lattice
        used = np.ones(self.offsets.shape[:2], np.uint8)
        if self.clip is not None:
            used = lattice.cells_in_polygon(self.clip, _CELLS_PAST_CLIP)
        offsets = self.offsets[used > 0].astype(float)
        sources = lattice.nodes()[used.ravel() > 0] + offsets
        return LinearNDInterpolator(sources, -offsets), NearestNDInterpolator(sources, -offsets)
