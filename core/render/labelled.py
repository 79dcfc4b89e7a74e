"""A rig with the labels of the user's picture drawn in front of it."""

from collections.abc import Mapping
from functools import cached_property, reduce

from PySide6.QtGui import QPainter

from core.media.box import Box
from core.media.picture import Picture
from core.render.options import LabelMode
from core.render.picture_labels import label_pieces
from core.render.qt import open_painter
from core.render.resampling import LayerView
from core.render.rig import Rig
from core.render.style import Style
from core.rigging.labels.grouping import split_like
from core.tract.head import Posture
from core.tract.mapping import Affine
from core.tract.pose import Pose


class LabelledRig(Rig):
    """Its box `moving` is that of the rig `parts`, widened to hold the labels that follow."""

    def __init__(
        self, parts: Rig, style: Style, view: Affine, modes: Mapping[str, LabelMode], mirrored: bool
    ) -> None:
        self.parts, self.size, self.style, self.view = parts, parts.size, style, view
        self._head, self._place, self.layers = parts._head, parts._place, parts.layers
        layers = LayerView(split_like(self.layers.stack, style.layers), self.layers.view, self.size)
        self.pieces = [
            piece
            for name, mode in modes.items()
            for piece in label_pieces(style, layers, view, name, mode, mirrored)
        ]
        inner = Box.between(*parts.moving)
        reaches = (piece.reach(self._place) for piece in self.pieces if piece.anchor)
        box = reduce(Box.union, reaches, inner).within(Box(0, 0, *self.size))
        self.moving = box.x, box.y, box.right, box.bottom
        self._inner = inner.moved(-box.x, -box.y)
        self._around = None if box == inner else parts.surround[box.area]

    @cached_property
    def still(self) -> Picture:
        return self._with_still_labels(self.parts.still)

    @cached_property
    def surround(self) -> Picture:
        return self._with_still_labels(self.parts.surround)

    def _with_still_labels(self, picture: Picture) -> Picture:
        self._draw_labels(picture := picture.copy(), (0, 0), None)
        return picture

    def draw(self, pose: Pose, *, labelled: bool = True) -> Picture:
        return super().draw(pose) if labelled else self.parts.draw(pose)

    def draw_moving(self, pose: Pose) -> Picture:
        picture = self._draw_parts(pose)
        self._draw_labels(picture, self.moving[:2], self._head.posture(pose))
        return picture

    def _draw_parts(self, pose: Pose) -> Picture:
        if self._around is None:
            return self.parts.draw_moving(pose)
        picture = self._around.copy()
        picture[self._inner.area] = self.parts.draw_moving(pose)
        return picture

    def _draw_labels(self, picture: Picture, corner: tuple[int, int], now: Posture | None) -> None:
        with open_painter(picture) as painter:
            painter.translate(-corner[0], -corner[1])
            self.paint_labels(painter, now)

    def paint_labels(self, painter: QPainter, now: Posture | None) -> None:
        # A pointer is filled in two strips, which would show a seam if their edges were soft.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for piece in self.pieces:
            piece.draw(painter, self._place, now)
