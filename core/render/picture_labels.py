"""The labels of a user's picture, as pieces that keep still or follow the parts that move."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter, QTransform

from core.media.box import Box
from core.media.picture import as_qimage
from core.render.anchors import Anchor
from core.render.label_motion import label_motion
from core.render.options import LabelMode
from core.render.qt import polygon
from core.render.resampling import LayerView
from core.render.style import Style
from core.rigging.labels.grouping import on_layer
from core.rigging.labels.strokes import Stroke
from core.rigging.layers import Layer
from core.rigging.masks import Mask, apply_mask, mask_equal
from core.tract.curves import Points
from core.tract.head import Posture
from core.tract.mapping import Affine

# Lengths are in millimetres.
_TRAVEL = 32.0  # the furthest that any spot of the head moves
_ARROWHEAD = 9.0  # this much of a pointer's end, or most of a short one, is never stretched


@dataclass(frozen=True, eq=False)
class LabelPiece:
    """Pixels of the frame. With an anchor they move with it, without bending."""

    layer: Layer
    anchor: Anchor | None = None
    flipped: bool = False  # its pixels were turned round, for a frame that is mirrored

    def reach(self, place: Affine) -> Box:
        """The box in which it is always drawn. `place` maps millimetres to the frame's pixels."""
        return self.layer.box.inset(-_TRAVEL * place.scale if self.anchor else 0)

    def draw(self, painter: QPainter, place: Affine, posture: Posture | None) -> None:
        if posture and self.anchor and self.anchor.turn:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(QTransform(*self._move(place, posture).matrix.T.ravel()), True)
            painter.drawImage(self.layer.x, self.layer.y, as_qimage(self.layer.pixels))
            return painter.restore()
        # Whole pixels keep small letters sharp.
        corner = np.round(self._shift(place, posture)) + (self.layer.x, self.layer.y)
        return painter.drawImage(QPointF(*corner), as_qimage(self.layer.pixels))

    def moved(self, points: Points, place: Affine, posture: Posture) -> Points:
        """Where points of the label, as it was drawn, are shown."""
        if self.flipped:
            points = points * (-1, 1) + (self.layer.x + self.layer.box.right - 1, 0)
        return self._move(place, posture)(points)

    def _move(self, place: Affine, posture: Posture) -> Affine:
        shift = Affine.zoom(1, self._shift(place, posture))
        if not self.anchor or not self.anchor.turn:
            return shift
        spot, angle = self.anchor.turn
        turn = np.exp(1j * angle(posture) * np.sign(np.linalg.det(place.matrix[:, :2])))
        linear, centre = np.array([(turn.real, -turn.imag), (turn.imag, turn.real)]), place(spot)
        return Affine(np.column_stack([linear, centre - linear @ centre])).then(shift)

    def _shift(self, place: Affine, posture: Posture | None) -> Points:
        return (
            place.matrix[:, :2] @ self.anchor.shift(posture)
            if self.anchor and posture
            else np.zeros(2)
        )


class PointerPiece(LabelPiece):
    """A pointer that swings about its start, and whose shaft stretches to reach its anchor.

    Its tip is shown `offset` from where it was drawn.
    """

    def __init__(
        self, layer: Layer, anchor: Anchor | None, line: Stroke, offset: Points, density: float
    ) -> None:
        self._offset = offset
        pixels = np.argwhere(layer.pixels[..., 3])[:, ::-1] + (layer.x, layer.y)
        along, across = line.axes @ (pixels - line.start).T
        self._line = replace(line, start=line.start + 0.5, end=line.end + 0.5)  # as Qt counts
        self._neck = line.length - min(_ARROWHEAD * density, 0.7 * line.length)
        self._ends = min(along.min(), 0) - 2, max(along.max(), line.length) + 2
        self._sides = across.min() - 2, across.max() + 2
        # A brush repeats its picture, so that must reach beyond the strip that is filled with it.
        strip = self._line.start + self._strip(*self._ends) @ line.axes
        box = Box.between(*strip.min(axis=0), *strip.max(axis=0)).inset(-2).union(layer.box)
        texture = np.zeros((box.height, box.width, 4), np.uint8)
        texture[layer.box.moved(-box.x, -box.y).area] = layer.pixels
        super().__init__(Layer(box.x, box.y, texture), anchor)

    def reach(self, place: Affine) -> Box:
        tip = Box.between(*np.tile(self._line.end + self._offset, 2)).inset(-_TRAVEL * place.scale)
        return self.layer.box.inset(self._sides[0] - self._sides[1]).union(tip)

    def draw(self, painter: QPainter, place: Affine, posture: Posture | None) -> None:
        if not (shift := self._shift(place, posture)).any():
            return super().draw(painter, place, None)
        drawn, neck = self._line, self._neck
        posed, growth = self._swung(shift)
        to_line = Affine(
            np.column_stack([drawn.axes, drawn.axes @ ((self.layer.x, self.layer.y) - drawn.start)])
        )
        to_frame = Affine(np.column_stack([posed.axes.T, posed.start]))
        brush = QBrush(as_qimage(self.layer.pixels))
        for first, last, stretch, slide in (
            (self._ends[0], neck, 1 + growth / neck, 0),
            (neck, self._ends[1], 1, growth),
        ):
            move = Affine(np.array([(stretch, 0, slide), (0, 1, 0)], float)).then(to_frame)
            brush.setTransform(QTransform(*to_line.then(move).matrix.T.ravel()))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(brush)
            painter.drawPolygon(polygon(move(self._strip(first, last))))
        return None

    def moved(self, points: Points, place: Affine, posture: Posture) -> Points:
        posed, growth = self._swung(self._shift(place, posture))
        local = (points + 0.5 - self._line.start) @ self._line.axes.T
        local[:, 0] += growth * np.minimum(local[:, 0] / self._neck, 1)
        return local @ posed.axes + posed.start - 0.5

    def _shift(self, place: Affine, posture: Posture | None) -> Points:
        return self._offset + super()._shift(place, posture)

    def _swung(self, shift: Points) -> tuple[Stroke, float]:
        """The line with its end shifted, and by how much its shaft grows."""
        posed = replace(self._line, end=self._line.end + shift)
        return posed, max(posed.length - self._line.length, 1 - self._neck)

    def _strip(self, first: float, last: float) -> Points:
        left, right = self._sides
        return np.array([(first, left), (last, left), (last, right), (first, right)])


def label_pieces(
    style: Style, layers: LayerView, view: Affine, name: str, mode: LabelMode, mirrored: bool
) -> list[LabelPiece]:
    """The pieces of one label. `view` maps the style picture's pixels to the frame's.

    If the frame will be `mirrored`, each block of words is turned round so that it can be read.
    """
    shown = layers.layer([name])
    if not shown or (mode == "keep" and not mirrored and not style.pointers):
        return [LabelPiece(shown)] if shown else []
    reading, pointers, carried = label_motion(style, name)
    if mode == "keep":
        carried, pointers = {}, {n: each._replace(anchor=None) for n, each in pointers.items()}
    swinging = {
        number: each
        for number, each in pointers.items()
        if number not in carried and (each.anchor or (each.tip != each.end).any())
    }
    if not swinging and not carried and not mirrored:
        return [LabelPiece(shown)]
    to_frame, density = reading.to_canvas.then(view), style.tracing.place.then(view).scale
    still = np.full(shown.pixels.shape[:2], 255, np.uint8)
    pieces: list[LabelPiece] = []

    def take(area: Mask) -> Layer | None:
        own = on_layer(area, to_frame, shown)
        still[own > 0] = 0
        return Layer.trimmed(apply_mask(shown.pixels, own), shown.x, shown.y)

    for number, pointer in swinging.items():
        start, end, tip = view(np.array([pointer.start, pointer.end, pointer.tip]))
        if layer := take(reading.pointer_area(number, pointer.line)):
            line = Stroke(start, end, 0)
            pieces.append(PointerPiece(layer, pointer.anchor, line, tip - end, density))
    # Where a pointer leaves a line that it crossed, that line stays whole.
    for number in reading.lines.keys() - swinging.keys():
        still |= on_layer(reading.shaft(number), to_frame, shown)
    turned = reading.blocks if mirrored else ()
    for number in dict.fromkeys((*carried, *turned)):
        if layer := take(mask_equal(reading.nearest, number)):
            pixels = cv2.flip(layer.pixels, 1) if number in turned else layer.pixels
            layer = Layer(layer.x, layer.y, pixels)
            pieces.append(LabelPiece(layer, carried.get(number), number in turned))
    rest = Layer.trimmed(apply_mask(shown.pixels, still), shown.x, shown.y)
    return [LabelPiece(rest), *pieces] if rest else pieces
