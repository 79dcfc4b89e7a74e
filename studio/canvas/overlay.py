"""Handles and lines drawn over a picture. Their colours suit any picture, and ignore the theme."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.render.qt import pixel_polygon
from core.tract.curves import Points

CONFIDENT_COLOUR, DOUBTFUL_COLOUR, EDITED_COLOUR, CONTOUR_COLOUR = (
    "#1fa45b",
    "#f2a20c",
    "#2f7df6",
    "#12b5cb",
)
BEFORE_COLOUR, AFTER_COLOUR = "#e5484d", "#2f7df6"  # Onion skins.
_SHADOW = QColor(10, 16, 24, 150)
_LABEL_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1))

HandleShape = Literal["dot", "diamond", "square", "bead"]
ToWidget = Callable[[Points], Points]


@dataclass(frozen=True, eq=False)
class Handle:
    name: str
    position: Points
    colour: str = EDITED_COLOUR
    shape: HandleShape = "dot"  # Shapes differ so that colour is never the only cue.
    label: str = ""
    is_fixed: bool = False  # It only marks a place, and cannot be dragged.


@dataclass(frozen=True, eq=False)
class Polyline:
    points: Points
    colour: str = CONTOUR_COLOUR
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Overlay:
    handles: tuple[Handle, ...] = ()
    polylines: tuple[Polyline, ...] = ()
    crop: Points | None = None  # Two opposite corners. The picture is dimmed outside them.


def paint_overlay(
    painter: QPainter,
    overlay: Overlay,
    to_widget: ToWidget,
    highlighted: set[str],
    all_labels: bool,
) -> None:
    """Paint the lines, labels and handles. A `highlighted` handle is ringed and always labelled."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for polyline in overlay.polylines:
        line = pixel_polygon(to_widget(polyline.points))
        if not polyline.dashed:
            painter.setPen(QPen(QColor(255, 255, 255, 170), 3.6))
            painter.drawPolyline(line)
        style = Qt.PenStyle.DashLine if polyline.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(polyline.colour), 1.8, style))
        painter.drawPolyline(line)
    centres = {handle: QPointF(*to_widget(handle.position)) for handle in overlay.handles}
    occupied = [
        QRectF(centre, centre).marginsAdded(QMarginsF() + _clearance(handle, highlighted))
        for handle, centre in centres.items()
    ]
    for handle, centre in sorted(centres.items(), key=lambda each: each[0].name not in highlighted):
        if handle.label and (all_labels or handle.name in highlighted):
            _paint_label(painter, handle.label, centre, occupied)
    for handle, centre in centres.items():
        paint_handle(painter, centre, handle.colour, handle.shape, handle.name in highlighted)


def _clearance(handle: Handle, highlighted: set[str]) -> float:
    """How far labels keep from a handle, so that the drawing round it can be seen."""
    return 26 if handle.name in highlighted else 5 if handle.shape == "bead" else 14


def paint_crop(painter: QPainter, whole: Points, crop: Points) -> None:
    """Dim the picture outside the crop. `whole` and `crop` are each two opposite corners."""
    outside = QPainterPath()
    for corners in (whole, crop):
        outside.addRect(pixel_polygon(corners).boundingRect())
    painter.fillPath(outside, _SHADOW)
    painter.setPen(QColor(EDITED_COLOUR))
    painter.drawRect(pixel_polygon(crop).boundingRect())


def paint_handle(
    painter: QPainter, centre: QPointF, colour: str, shape: HandleShape, highlighted: bool = False
) -> None:
    painter.save()
    painter.translate(centre)
    if highlighted:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for shade, width in ((_SHADOW, 4.0), (QColor("white"), 2.0)):
            painter.setPen(QPen(shade, width))
            painter.drawEllipse(QPointF(), 11, 11)
    bead = shape == "bead"
    painter.setPen(QPen(QColor(colour if bead else "white"), 1.5))
    painter.setBrush(QColor("white" if bead else colour))
    if shape in ("dot", "bead"):
        radius = 3.5 if bead else 5.5
        painter.drawEllipse(QPointF(), radius, radius)
    else:
        painter.rotate(45 * (shape == "diamond"))
        painter.drawRect(QRectF(-5, -5, 10, 10))
    painter.restore()


def _paint_label(painter: QPainter, text: str, centre: QPointF, occupied: list[QRectF]) -> None:
    """Paint a label in the nearest free space around `centre`, with a leader line to it."""
    metrics, bounds = painter.fontMetrics(), QRectF(painter.window())
    width, height = metrics.horizontalAdvance(text) + 10, metrics.height() + 2
    boxes = (
        QRectF(
            centre.x() + x * gap + (x - 1) * width / 2,
            centre.y() + y * gap + (y - 1) * height / 2,
            width,
            height,
        )
        for gap in (16, 28, 44, 64, 88, 116)
        for x, y in _LABEL_DIRECTIONS
    )
    free = (box for box in boxes if bounds.contains(box) and not any(map(box.intersects, occupied)))
    if (box := next(free, None)) is None:
        return
    occupied.append(box)
    end = QPointF(
        min(max(centre.x(), box.left()), box.right()), min(max(centre.y(), box.top()), box.bottom())
    )
    painter.setPen(QPen(_SHADOW, 1.2))
    painter.drawLine(centre, end)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(16, 22, 30, 190))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
