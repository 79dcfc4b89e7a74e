"""What is drawn over a picture. It must show on any picture, so its colours ignore the theme."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.render.qt import pixel_polygon
from core.tract.curves import Points

SURE, DOUBTFUL, OWN, LINE = "#1fa45b", "#f2a20c", "#2f7df6", "#12b5cb"
BEFORE, AFTER = "#e5484d", "#2f7df6"  # onion skin
_SHADOW = QColor(10, 16, 24, 150)
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1))

Form = Literal["dot", "diamond", "square", "bead"]
ToWidget = Callable[[Points], Points]


@dataclass(frozen=True, eq=False)
class Handle:
    name: str
    place: Points
    colour: str = OWN
    form: Form = "dot"  # so that colour is never the only sign
    label: str = ""


@dataclass(frozen=True, eq=False)
class Trace:
    points: Points
    colour: str = LINE
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Overlay:
    handles: tuple[Handle, ...] = ()
    traces: tuple[Trace, ...] = ()
    window: Points | None = None  # two corners; the picture is dimmed outside them


def paint_overlay(
    painter: QPainter, overlay: Overlay, to_widget: ToWidget, chosen: set[str], named: bool
) -> None:
    """`chosen` handles are ringed and always named."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for trace in overlay.traces:
        line = pixel_polygon(to_widget(trace.points))
        if not trace.dashed:
            painter.setPen(QPen(QColor(255, 255, 255, 170), 3.6))
            painter.drawPolyline(line)
        style = Qt.PenStyle.DashLine if trace.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(trace.colour), 1.8, style))
        painter.drawPolyline(line)
    spots = {handle: QPointF(*to_widget(handle.place)) for handle in overlay.handles}
    taken = [QRectF(spot.x() - 5, spot.y() - 5, 10, 10) for spot in spots.values()]
    for handle, spot in spots.items():
        if handle.label and (named or handle.name in chosen):
            _paint_label(painter, handle.label, spot, taken)
    for handle, spot in spots.items():
        paint_handle(painter, spot, handle.colour, handle.form, handle.name in chosen)


def paint_window(painter: QPainter, whole: Points, kept: Points) -> None:
    """Each is a box's opposite corners."""
    outside = QPainterPath()
    for corners in (whole, kept):
        outside.addRect(pixel_polygon(corners).boundingRect())
    painter.fillPath(outside, _SHADOW)
    painter.setPen(QColor(OWN))
    painter.drawRect(pixel_polygon(kept).boundingRect())


def paint_handle(
    painter: QPainter, spot: QPointF, colour: str, form: Form, chosen: bool = False
) -> None:
    painter.save()
    painter.translate(spot)
    if chosen:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for shade, width in ((_SHADOW, 4.0), (QColor("white"), 2.0)):
            painter.setPen(QPen(shade, width))
            painter.drawEllipse(QPointF(), 11, 11)
    bead = form == "bead"
    painter.setPen(QPen(QColor(colour if bead else "white"), 1.5))
    painter.setBrush(QColor("white" if bead else colour))
    if form in ("dot", "bead"):
        radius = 3.5 if bead else 5.5
        painter.drawEllipse(QPointF(), radius, radius)
    else:
        painter.rotate(45 * (form == "diamond"))
        painter.drawRect(QRectF(-5, -5, 10, 10))
    painter.restore()


def _paint_label(painter: QPainter, text: str, spot: QPointF, taken: list[QRectF]) -> None:
    """In the nearest free place round the spot, with a line to it from further off."""
    metrics, page = painter.fontMetrics(), QRectF(painter.window())
    width, height = metrics.horizontalAdvance(text) + 10, metrics.height() + 2
    boxes = (
        QRectF(
            spot.x() + x * gap + (x - 1) * width / 2,
            spot.y() + y * gap + (y - 1) * height / 2,
            width,
            height,
        )
        for gap in (12, 26, 44)
        for x, y in _SIDES
    )
    free = (box for box in boxes if page.contains(box) and not any(map(box.intersects, taken)))
    if (box := next(free, None)) is None:
        return
    taken.append(box)
    end = QPointF(
        min(max(spot.x(), box.left()), box.right()), min(max(spot.y(), box.top()), box.bottom())
    )
    painter.setPen(QPen(_SHADOW, 1.2))
    painter.drawLine(spot, end)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(16, 22, 30, 190))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
