"""A mark that is drawn once at each size and after that only copied."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from core.media.picture import Picture, as_qimage, blank
from core.render.qt import painting


class Stamp:
    """`draw(painter, *choices)` stays within `box`. The last `kept` drawings are remembered."""

    def __init__(self, draw: Callable[..., None], box: QRectF, kept: int) -> None:
        self._draw, self._box = draw, box
        self._drawn = lru_cache(kept)(self._drawing)

    def paint(self, painter: QPainter, x: float, y: float, *choices: Hashable) -> None:
        """With its origin on the pixel nearest to this spot. The painter must not be rotated."""
        view = painter.transform()
        picture, left, top = self._drawn(round(view.m11(), 4), round(view.m22(), 4), choices)
        spot = view.map(QPointF(x, y)).toPoint()
        painter.resetTransform()
        painter.drawImage(spot.x() + left, spot.y() + top, as_qimage(picture))
        painter.setTransform(view)

    def _drawing(
        self, across: float, down: float, choices: tuple[Hashable, ...]
    ) -> tuple[Picture, int, int]:
        box = QTransform.fromScale(across, down).mapRect(self._box)
        left, top = math.floor(box.left()), math.floor(box.top())
        picture = blank((math.ceil(box.right()) - left, math.ceil(box.bottom()) - top))
        with painting(picture) as painter:
            painter.translate(-left, -top)
            painter.scale(across, down)
            self._draw(painter, *choices)
        return picture, left, top
