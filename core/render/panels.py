"""The cards of a frame that follow the pose: side view, front view and insets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.animation.clip import Clip
from core.animation.motion import IS_SHAPE
from core.languages.accent import AccentCode
from core.media.box import Box
from core.media.picture import Picture
from core.media.scene import Patch
from core.render.card import RoundedCard
from core.render.cues.overlay import cue_bounds, paint_cues
from core.render.fonts import font
from core.render.look import Look, colours_of
from core.render.mirror import MirroredRig
from core.render.qt import open_painter
from core.render.rig import Rig
from core.tract.driving_clip import DrivingFrame, driving_frame_of
from core.tract.head import TractShape
from core.tract.pose import Pose

# The cues that have a card of their own, with its width over its height.
INSETS = {"vowel_chart": 5 / 4, "palate": 4 / 5}
AIR_FIELDS = ("voicing", "airflow", "friction", "pressure", "puff")  # these keep the cues moving
# A pose is rounded to this many decimals of a millimetre, so that a held one is drawn once.
DECIMALS = 3
# The cache holds enough results for each drawing thread to find its last one.
_cache_recent = lru_cache(maxsize=4)
_ShapeKey = tuple[bytes, DrivingFrame | None]


@dataclass(frozen=True)
class PanelState:
    """All that the panels show at one time. Equal states look the same, so it is a cache key."""

    packed: bytes
    clip: Clip | None
    accent: AccentCode
    clock: float  # seconds at natural speed, which moves the cues; 0 while the air is still
    glimpse: DrivingFrame | None

    @classmethod
    def of(cls, pose: Pose, clip: Clip | None, accent: AccentCode, clock: float) -> "PanelState":
        air_moves = max(getattr(pose, name) for name in AIR_FIELDS) > 0.01
        return cls(_pack(pose), clip, accent, clock * air_moves, driving_frame_of(pose))

    @property
    def pose(self) -> Pose:
        return _unpack(self.packed)

    @cached_property
    def shape(self) -> _ShapeKey:
        """The packed pose without its air fields: a cache key for drawing the head."""
        return (np.frombuffer(self.packed) * IS_SHAPE).tobytes(), self.glimpse

    @property
    def head_pose(self) -> Pose:
        """The pose in which the head is drawn."""
        return _unpack(*self.shape)


class HeadView(Protocol):
    """Anything that draws a head in a pose: a rig or a front view."""

    @property
    def moving(self) -> tuple[int, int, int, int]: ...

    def draw(self, pose: Pose) -> Picture: ...

    def draw_moving(self, pose: Pose) -> Picture: ...


@dataclass(frozen=True)
class FramePanel:
    """`still` fills the card, and `patch` redraws what moves in it.

    The card shows `view`, and over that whatever `overlay` paints from the card's corner.
    """

    still: Patch
    patch: Callable[[PanelState], Patch]
    card: RoundedCard
    view: HeadView | None
    overlay: Callable[[QPainter, PanelState], None] | None = None
    overlay_name: str = "cues"


def plain_panel(card: RoundedCard, view: HeadView) -> FramePanel:
    changing = Box.between(*view.moving)

    @_cache_recent
    def draw_patch(shape: _ShapeKey) -> Patch:
        return card.patch(changing, card.fill(changing, view.draw_moving(_unpack(*shape))))

    still = _still_patch(card, view.draw(Pose()))
    return FramePanel(still, lambda state: draw_patch(state.shape), card, view)


def cued_panel(card: RoundedCard, rig: Rig | MirroredRig, look: Look) -> FramePanel:
    """Return the panel of the side view, with the look's cues over it."""
    if look.shown_cues <= INSETS.keys():
        return plain_panel(card, rig)
    still, moving = _still_patch(card, rig.draw(Pose())), Box.between(*rig.moving)
    is_anywhere = "labels" in look.shown_cues or look.close_up != "off"
    cue_box = card.whole if is_anywhere else Box.between(*cue_bounds(rig.shape(Pose())))
    changing = moving.union(cue_box).moved(*card.box[:2]).even.within(card.box)
    changing = changing.moved(-card.box.x, -card.box.y)
    behind = still.picture[changing.area]
    dark = _is_dark(behind)

    @_cache_recent
    def draw_head(shape: _ShapeKey) -> tuple[Picture, TractShape]:
        pose = _unpack(*shape)
        return card.fill(moving, rig.draw_moving(pose)), rig.shape(pose)

    def paint(painter: QPainter, state: PanelState, shape: TractShape | None = None) -> None:
        shape = shape or rig.shape(state.pose)
        painter.translate(0.5, 0.5)  # a shape counts from a pixel's centre
        cues, seen = look.shown_cues, card.whole if look.close_up != "off" else None
        paint_cues(painter, shape, state.pose, state.clip, state.clock, cues, dark, seen)
        if "labels" in look.shown_cues:
            from core.render.cues.labels import paint_labels

            text_font = font(0.028 * min(card.box.size), 500, look.font)
            paint_labels(painter, shape, QRectF(*card.whole), text_font, dark)

    @_cache_recent
    def draw_patch(state: PanelState) -> Patch:
        head, shape = draw_head(state.shape)
        picture = _with_inside(behind, moving.moved(-changing.x, -changing.y), head)
        with open_painter(picture) as painter:
            painter.translate(-changing.x, -changing.y)
            paint(painter, state, shape)
        return card.patch(changing, picture)

    return FramePanel(still, draw_patch, card, rig, paint)


def inset_panel(card: RoundedCard, name: str, box: Box, look: Look) -> FramePanel:
    """Return the panel of one of `INSETS`, drawn in this box of the card."""
    from core.render.cues.palate import paint_palate
    from core.render.cues.vowel_chart import paint_vowel_chart

    dark = colours_of(look).dark

    def paint(painter: QPainter, state: PanelState) -> None:
        pose, bounds, text_font = state.pose, QRectF(*box), font(0.08 * min(box.size))
        if name == "palate":
            paint_palate(painter, bounds, pose, state.clock, text_font, dark)
        else:
            paint_vowel_chart(painter, bounds, pose, state.clip, state.accent, text_font, dark)

    @_cache_recent
    def draw_patch(state: PanelState) -> Patch:
        picture = card.fill(card.whole)
        with open_painter(picture) as painter:
            paint(painter, state)
        return card.patch(card.whole, picture)

    return FramePanel(_still_patch(card, None), draw_patch, card, None, paint, name)


def _with_inside(picture: Picture, box: Box, inside: Picture) -> Picture:
    """Return a copy of the picture with other pixels in `box`. Each pixel is written once."""
    result, (rows, _) = np.empty(picture.shape, np.uint8), box.area
    result[box.area] = inside
    for area in np.s_[: box.y], np.s_[box.bottom :], np.s_[rows, : box.x], np.s_[rows, box.right :]:
        result[area] = picture[area]
    return result


def _still_patch(card: RoundedCard, picture: Picture | None) -> Patch:
    return card.patch(card.whole, card.fill(card.whole, picture))


def _is_dark(picture: Picture) -> bool:
    pixels = picture[::8, ::8].astype(int)
    return bool(np.mean(pixels[..., 1] + 255 - pixels[..., 3] < 100) > 0.5)


def _pack(pose: Pose) -> bytes:
    return (pose.vector().round(DECIMALS) + 0.0).tobytes()


def _unpack(packed: bytes, glimpse: DrivingFrame | None = None) -> Pose:
    pose = Pose.from_vector(np.frombuffer(packed).copy())
    return glimpse.attach_to(pose) if glimpse else pose
