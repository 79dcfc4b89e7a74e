"""Two utterances side by side."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from core.languages.registry import accent_of
from core.lesson.lesson import Item, Lesson
from core.media.box import Box
from core.media.picture import Picture, blank
from core.media.scene import Frame, Patch, Scene
from core.phonetics.words import Phone
from core.pipeline.appearance import picture_of, stage_for
from core.pipeline.overlays import OUTLINE, badge_size, paint_badge, paint_outline, place_picture
from core.pipeline.pairing import VISIBLE_TRAITS, ContrastPause, PairedTimes, pair
from core.pipeline.performance import Performance
from core.pipeline.takes import Take, join_takes
from core.render.layout import MARGIN, split_columns
from core.render.look import Look, colours_of, rgba
from core.render.qt import open_painter
from core.render.stage import Stage
from core.render.text import draw_fitted

# Shares of the frame's shorter side.
HEADING, FOOT = 0.06, 0.13

PerformancePair = tuple[Performance, Performance]


@dataclass(frozen=True, eq=False)
class SplitScreen:
    """A frame in two halves, which one stage draws in turn."""

    stage: Stage
    halves: tuple[Box, Box]
    ground: Picture

    def in_turn(self, performances: PerformancePair, fps: float) -> Take:
        """Play one half and then the other, with sound. The other half rests."""
        frame, (first, second) = self._frames(performances), performances
        scenes = (
            Scene(first.duration, lambda time: frame((time, 0)), first.audio),
            Scene(second.duration, lambda time: frame((0, time)), second.audio),
        )
        return join_takes([Take(scene) for scene in scenes], fps)

    def together(self, performances: PerformancePair, seconds: float, key_sound: str) -> Take:
        """Play both halves at once, silently, pausing where they differ."""
        film, pairing = self._frames(performances), pair(*performances, seconds, key_sound)

        @lru_cache(maxsize=2)
        def paused(pause: ContrastPause) -> Frame:
            still = film(pause.times)
            over = (self._outlined(still, performances, pause, side) for side in (0, 1))
            return replace(still, patches=(*still.patches, *filter(None, over)))

        def frame(time: float) -> Frame:
            pause = pairing.pause_at(time)
            return paused(pause) if pause else film(pairing.at(time))

        first = pairing.pauses[0]
        return Take(Scene(pairing.duration, frame), (first.start + first.end) / 2)

    def _frames(self, performances: PerformancePair) -> Callable[[PairedTimes], Frame]:
        films = [lru_cache(maxsize=2)(each.scene(self.stage).frame) for each in performances]
        ground = self.ground.copy()
        for film, half in zip(films, self.halves, strict=True):
            ground[half.area] = film(0).background

        def frame(times: PairedTimes) -> Frame:
            patches = (
                Patch(patch.x + half.x, patch.y + half.y, patch.picture)
                for film, time, half in zip(films, times, self.halves, strict=True)
                for patch in film(time).patches
            )
            return Frame(ground, tuple(patches))

        return frame

    def _outlined(
        self, frame: Frame, both: PerformancePair, pause: ContrastPause, side: int
    ) -> Patch | None:
        rig, view, other = self.stage.rig, self.stage.side, 1 - side
        if rig is None or view is None:
            return None
        box = view.moved(*self.halves[side][:2])
        picture = frame.picture(box)
        shapes = [rig.shape(each.pose(time)) for each, time in zip(both, pause.times, strict=True)]
        with open_painter(picture) as painter:
            paint_outline(painter, shapes[other], shapes[side])
            # The outline's legend goes under the chin, where nothing moves.
            name, unit = _name(pause.phones[other]), min(box.size)
            size, gap = badge_size(unit, name), 0.03 * unit
            left = gap if shapes[side].facing == "left" else box.width - gap - size.width()
            corner = QPointF(left, box.height - gap - size.height())
            paint_badge(painter, corner, unit, name, OUTLINE, QColor("white"))
        return Patch(box.x, box.y, picture)


def split_screen(lesson: Lesson, item: Item, look: Look) -> SplitScreen:
    """The halves lie left and right, or stacked in an upright frame. The note runs under both."""
    (width, height), unit, colours = look.size, min(look.size), colours_of(look)
    accents = [utterance.accent or lesson.speech.accent for utterance in item.utterances]
    picture = picture_of(item.picture)
    heading = round(HEADING * unit) * (accents[0] != accents[1])
    foot = round(FOOT * unit) * (bool(item.note) or picture is not None or look.logo is not None)
    upright = height > width
    size = (width, (height - foot) // 2) if upright else (width // 2, height - foot)
    first = Box(0, heading, size[0], size[1] - heading)
    halves = first, first.moved(*((0, size[1]) if upright else (width - size[0], 0)))
    ground = blank(look.size, rgba(colours.ground))
    margin = MARGIN * unit
    below = Box.between(margin, height - foot, width - margin, height - margin / 2)
    if foot and (picture is not None or look.logo is not None):
        left, rest = split_columns(below, 0.12, 0)
        below, right = split_columns(rest, 1 - left.width / rest.width, 0)
        for each, box in ((picture, left), (look.logo, right.inset(0.025 * unit))):
            if each is not None:
                place_picture(ground, each, box)
    with open_painter(ground) as painter:
        if item.note:
            draw_fitted(painter, below, item.note, 0.04 * unit, colours.soft, family=look.font)
        for accent, half in zip(accents, halves, strict=True) if heading else ():
            above = Box(half.x, half.y - heading + heading // 6, half.width, heading - heading // 6)
            draw_fitted(
                painter,
                above,
                accent_of(accent).name,
                0.036 * unit,
                colours.highlight,
                700,
                look.font,
            )
    return SplitScreen(stage_for(lesson, first.size, bare=False, logo=None), halves, ground)


def _name(phone: Phone) -> str:
    sound = f"[{phone.ipa}]" if phone.traits & VISIBLE_TRAITS else f"/{phone.sound.printed}/"
    return f"outline: {sound}"
