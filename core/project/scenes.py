"""An item as a scene: the one path of the window's preview and of every export."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QPointF

from core.media.box import Box
from core.media.film import Frame, Patch, Scene
from core.media.picture import Size
from core.pipeline.performance import Performance
from core.project.comparison import split_for
from core.project.drills import build_up, held, key_phone
from core.project.lesson import Item, Lesson, Step, Utterance
from core.project.signs import badge_size, paint_badge, title_card
from core.project.speaking import perform, perform_pair, timeline_of
from core.project.staging import look_of, picture_of, stage_for
from core.project.takes import Take, join, still
from core.render.look import Look, colours_of
from core.render.qt import painting
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

TURN = "Your turn"
# Seconds.
TITLE_SECONDS, SECONDS_A_LETTER, LONGEST_TITLE = 2.0, 0.04, 8.0
TO_DRAW_BREATH = 0.7
LEAST_TO_COMPARE = 0.5


def item_take(
    lesson: Lesson,
    item: Item,
    size: Size | None = None,
    steps: tuple[Step, ...] | None = None,
    sound: bool = True,
    progress: Progress = QUIET,
) -> Take:
    """`steps` take the place of the item's pattern. Without `sound` it is quick to make."""
    look = look_of(lesson.appearance)
    size = stage_for(lesson).size if look.bare else size or look.size
    shoot = _Shoot(lesson, item, replace(look, size=size), sound, progress)
    steps = steps or item.pattern
    if item.kind == "title":
        take = shoot.title()
    elif len(item.utterances) == 2:
        take = shoot.joined(shoot.compared(), _with_a_meeting(steps))
    else:
        take = shoot.joined(shoot.clip() if item.kind == "clip" else shoot.spoken(), steps)
    return replace(take, scene=replace(take.scene, title=item.label))


def item_clip(lesson: Lesson, item: Item, sound: bool) -> Performance:
    from core.project.clips import clip_performance

    for clip in lesson.clips:
        if clip.id == item.clip:
            return clip_performance(clip, sound)
    raise InputError("Its clip is no longer in the lesson; remove the item.")


def _with_a_meeting(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """A comparison always shows the two together."""
    return steps if {"slow", "hold"} & set(steps) else (*steps, "hold")


@dataclass(frozen=True)
class _Shoot:
    """Each kind of item gives a function from a step of its pattern to a take."""

    lesson: Lesson
    item: Item
    look: Look
    sound: bool
    progress: Progress

    def joined(self, take_of: Callable[[Step], Take], steps: tuple[Step, ...]) -> Take:
        made = cache(take_of)
        takes = [self._turn(made("normal").scene) if s == "pause" else made(s) for s in steps]
        return join(takes, self.lesson.appearance.fps)

    def title(self) -> Take:
        heading, note = self.item.said.text, self.item.note
        seconds = min(TITLE_SECONDS + SECONDS_A_LETTER * len(heading + note), LONGEST_TITLE)
        card = title_card(self.look, heading, note, picture_of(self.item.picture))
        return Take(still(Frame(card), seconds))

    def spoken(self) -> Callable[[Step], Take]:
        said, speech = self.item.said, self.lesson.speech

        def take(step: Step) -> Take:
            if step in ("normal", "slow"):
                return self._shown(self._perform(said, step))
            timeline = timeline_of(self.lesson, said)
            key = key_phone(timeline, self.item.key_sound)
            if step == "hold":
                longer = held(timeline, key, speech.hold * speech.speed)
                return self._shown(
                    perform(self.lesson, said, speech.speed, self.sound, self.progress, longer)
                )
            parts = [Utterance(text, timeline.accent) for text in build_up(timeline, key)]
            takes = [self._shown(self._perform(part, "normal")) for part in (*parts, said)]
            takes[:-1] = (replace(part, poster=None) for part in takes[:-1])
            return join(takes, self.lesson.appearance.fps)

        return take

    def compared(self) -> Callable[[Step], Take]:
        split = split_for(self.lesson, self.item, self.look)
        lesson = self.lesson

        def take(step: Step) -> Take:
            heard = step in ("normal", "build")
            both = perform_pair(
                lesson, self.item, self._speed(step), self.sound and heard, self.progress
            )
            if heard:
                return split.in_turn(both, lesson.appearance.fps)
            seconds = max(1.5 * lesson.speech.hold, LEAST_TO_COMPARE)
            return split.together(both, seconds, self.item.key_sound)

        return take

    def clip(self) -> Callable[[Step], Take]:
        performance = item_clip(self.lesson, self.item, self.sound)
        return lambda step: self._shown(performance.at_speed(self._speed(step)))

    def _speed(self, step: Step) -> float:
        speech = self.lesson.speech
        slow = step == "slow" or (step == "hold" and self.item.kind == "clip")
        return speech.speed * (speech.slow if slow else 1)

    def _perform(self, utterance: Utterance, step: Step) -> Performance:
        return perform(self.lesson, utterance, self._speed(step), self.sound, self.progress)

    def _shown(self, performance: Performance) -> Take:
        item, timeline = self.item, performance.timeline
        stage = stage_for(self.lesson, None if self.look.bare else self.look.size)
        note = item.note if timeline.words else "\n".join(filter(None, (item.said.text, item.note)))
        key = key_phone(timeline, item.key_sound) if timeline.words else None
        moments = (time for time, phone in performance.keys if phone == key)
        scene = performance.on(stage, note, picture_of(item.picture))
        return Take(scene, next(moments, performance.duration / 2))

    def _turn(self, said: Scene) -> Take:
        """The mouth rests for as long as a learner needs to say the same."""
        frame, colours = said.frame(0), colours_of(self.look)
        if not self.look.bare:
            unit = min(self.look.size)
            size = badge_size(0.7 * unit, TURN).toSize()
            box = Box(round(0.06 * unit), round(0.06 * unit), size.width() + 1, size.height() + 1)
            box = box.within(Box(0, 0, *frame.size))
            picture = frame.picture(box)
            with painting(picture) as painter:
                paint_badge(painter, QPointF(), 0.7 * unit, TURN, colours.accent, colours.on_accent)
            frame = replace(frame, patches=(*frame.patches, Patch(box.x, box.y, picture)))
        return Take(still(frame, said.duration + TO_DRAW_BREATH / self.lesson.speech.speed))
