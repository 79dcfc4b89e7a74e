"""What is drawn over a picture. It must show on any picture, so its colours ignore the theme."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from core.render.moving import polygon
from core.tract.curves import Points

SURE, DOUBTFUL, OWN, LINE = "#1fa45b", "#f2a20c", "#2f7df6", "#12b5cb"
BEFORE, AFTER = "#e5484d", "#2f7df6"  # onion skin
_SHADOW = QColor(10, 16, 24, 150)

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
    window: Points | None = None  # two corners; what lies outside is dimmed


def paint_overlay(
    painter: QPainter, overlay: Overlay, to_widget: ToWidget, chosen: set[str], named: bool
) -> None:
    """`chosen` handles are ringed and always named."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if overlay.window is not None:
        kept = polygon(to_widget(overlay.window)).boundingRect()
        outside = QPainterPath()
        outside.addRect(QRectF(painter.window()))
        outside.addRect(kept)
        painter.fillPath(outside, QColor(10, 16, 24, 110))
        painter.setPen(QColor("white"))
        painter.drawRect(kept)
    for trace in overlay.traces:
        line = polygon(to_widget(trace.points))
        if not trace.dashed:
            painter.setPen(QPen(QColor(255, 255, 255, 170), 3.6))
            painter.drawPolyline(line)
        style = Qt.PenStyle.DashLine if trace.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(trace.colour), 1.8, style))
        painter.drawPolyline(line)
    spots = {handle: QPointF(*to_widget(handle.place)) for handle in overlay.handles}
    taken = [
        QRectF(spot.x() - 5, spot.y() - 5, 10, 10) for each, spot in spots.items() if each.label
    ]
    for handle, spot in spots.items():
        paint_handle(painter, spot, handle.colour, handle.form, handle.name in chosen)
    for handle in sorted(spots, key=lambda each: each.name not in chosen):
        if handle.label and (named or handle.name in chosen):
            _paint_label(painter, handle.label, spots[handle], taken, handle.name in chosen)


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


def _paint_label(
    painter: QPainter, text: str, spot: QPointF, taken: list[QRectF], chosen: bool
) -> None:
    """On the first side of the spot that is free; with none, only a chosen handle is named."""
    metrics = painter.fontMetrics()
    width, height, gap = (
        metrics.horizontalAdvance(text) + 10,
        metrics.height() + 2,
        14 if chosen else 9,
    )
    offsets = [
        (gap, -height / 2),
        (-gap - width, -height / 2),
        (-width / 2, -gap - height),
        (-width / 2, gap),
    ]
    offsets += [(x, y) for y in (-height - 7, 7) for x in (7, -7 - width)]
    boxes = [QRectF(spot.x() + x, spot.y() + y, width, height) for x, y in offsets]
    page = QRectF(painter.window())
    free = (box for box in boxes if page.contains(box) and not any(map(box.intersects, taken)))
    if (box := next(free, boxes[0] if chosen else None)) is None:
        return
    taken.append(box)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(16, 22, 30, 235 if chosen else 175))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
