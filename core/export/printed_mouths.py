"""The mouth at one sound, on paper. Lengths are tenths of a millimetre."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.export.key_poses import for_stills
from core.export.pdf_blocks import PIXELS_A_UNIT, Block, draw_picture
from core.lesson.lesson import Lesson
from core.media.box import Box
from core.media.picture import Picture, fit_size
from core.phonetics.how import LitPart
from core.pipeline.appearance import look_of, stage_for
from core.pipeline.performance import Performance
from core.pipeline.styles import current_style
from core.render.cues.overlay import voicing_badge
from core.render.cues.strokes import path_of, pen
from core.render.layout import centre_in
from core.render.lit_parts import paint_numbers
from core.render.look import DARK_INK, Look, colours_of
from core.render.panels import INSETS
from core.render.pins.pin import PinView
from core.tract.curves import Points, nearest, smoothstep
from core.tract.head import TractShape
from core.tract.pose import Pose

NUMBER_RADIUS = 21
VISIBLE_GAP = 3.0  # millimetres between two tongues
_BORDER = QColor("#8a929c")


def for_paper(lesson: Lesson) -> Lesson:
    """The lesson in a look for white paper, with nothing in its frames but the views."""
    look = lesson.appearance
    if colours_of(look).dark:  # colours that were chosen for a dark background would not show
        look = replace(look, ink=None, highlight=None)
    cues = look.shown_cues - {*INSETS, "labels"}
    look = replace(look, ground="white", bare=False, feed_margins=False, cues=cues)
    return for_stills(replace(lesson, appearance=look))


def printed_look(lesson: Lesson) -> Look:
    return look_of(for_paper(lesson).appearance)


def views_of(lesson: Lesson) -> tuple[PinView, ...]:
    """The larger view first."""
    view = lesson.appearance.view
    return ("side", "front") if view == "both" else (view,)


@dataclass(frozen=True)
class PrintedMouth:
    lesson: Lesson  # as `for_paper` gives it
    performance: Performance
    time: float
    parts: Sequence[LitPart] = ()  # to number, in the side view
    dashed: Pose | None = None  # a pose whose tongue is outlined over this one

    def block(self, view: PinView, width: float, height: float) -> Block:
        """Nothing is drawn until the block is painted."""
        return Block(
            height, lambda painter: self.paint(painter, view, Box.between(0, 0, width, height))
        )

    def paint(self, painter: QPainter, view: PinView, box: Box) -> None:
        size = round(PIXELS_A_UNIT * box.width), round(PIXELS_A_UNIT * box.height)
        close_up = self.lesson.appearance.close_up
        if close_up == "off" and view == "front":  # at this size a whole face has tiny lips
            close_up = "mouth"
        stage = stage_for(
            self.lesson, size, view=view, captions=False, logo=None, close_up=close_up
        )
        has_both = len(views_of(self.lesson)) == 2
        pins = tuple(pin for pin in self.performance.pins if pin.view == view or not has_both)
        shown = replace(self.performance, pins=pins).composition(stage)
        card = shown.panels[0].card.box
        place = centre_in(fit_size(card.size, box.size), box)
        picture = replace(shown, pins=replace(shown.pins, pins=())).frame(self.time).picture(card)
        is_built_in = stage.rig and not current_style(self.lesson).picture
        draw_picture(painter, place, _with_pale_air(picture) if is_built_in else picture)
        painter.save()
        painter.setPen(QPen(_BORDER, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(*place))
        painter.setClipRect(QRectF(*place))
        scale = place.width / card.width
        painter.translate(place.x, place.y)
        painter.scale(scale, scale)
        if rig := stage.rig:
            shape = rig.shape(self.performance.pose(self.time))
            if self.dashed:
                _paint_dashed_tongue(painter, rig.shape(self.dashed), shape, 4.5 / scale)
            badge = voicing_badge(shape, Box(0, 0, *card.size))
            covered = [badge] if badge else []
            paint_numbers(painter, self.parts, shape, card, NUMBER_RADIUS / scale, covered)
        painter.translate(-card.x, -card.y)
        shown.pins.paint(painter, self.time)
        painter.restore()


def dashed_line(width: float) -> QPen:
    return QPen(QColor(DARK_INK), width, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)


def tongues_differ(first: Pose, second: Pose) -> bool:
    return bool(_gaps(first.tongue, second.tongue).max() > VISIBLE_GAP)


def _with_pale_air(picture: Picture) -> Picture:
    """In grey, the built-in styles' blue air would be as dark as the flesh round it."""
    blue, green, red, _ = cv2.split(picture)
    levels = np.arange(256)
    blueness = cv2.LUT(cv2.subtract(blue, red), smoothstep(0, 14, levels).astype("f4"))
    paling = 0.8 * blueness * cv2.LUT(green, smoothstep(150, 200, levels).astype("f4"))
    return np.asarray(cv2.blendLinear(np.full_like(picture, 255), picture, paling, 1 - paling))


def _gaps(tongue: Points, other: Points) -> Points:
    return np.asarray(np.hypot(*(nearest(tongue, other)[0] - tongue).T))


def _paint_dashed_tongue(
    painter: QPainter, shape: TractShape, own: TractShape, width: float
) -> None:
    """Only the stretch where it parts from the tongue that is drawn, with a little to spare."""
    line, drawn = (
        np.vstack([each.underside[len(each.underside) // 2 :], each.tongue])
        for each in (shape, own)
    )
    gaps = _gaps(line, drawn)
    apart = np.flatnonzero(gaps >= min(0.6 * VISIBLE_GAP * shape.scale, gaps.max()))
    path = path_of([line[max(apart[0] - 2, 0) : apart[-1] + 3]])
    painter.strokePath(path, pen("white", 1.9 * width))
    painter.strokePath(path, dashed_line(width))
