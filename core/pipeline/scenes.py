"""Turn an item into a scene, for the window's preview and for every export."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QPointF

from core.animation.timeline import Timeline
from core.lesson.assets import UserClip
from core.lesson.lesson import Item, Lesson, PatternStep, Utterance
from core.media.box import Box
from core.media.picture import Size
from core.media.scene import Frame, Patch, Scene
from core.phonetics.words import Phone
from core.pipeline.appearance import look_of, picture_of, stage_for
from core.pipeline.comparison import split_screen
from core.pipeline.drills import build_up, hold_phone, key_phone
from core.pipeline.guides import key_sounds
from core.pipeline.overlays import badge_size, paint_badge, title_card
from core.pipeline.performance import Performance
from core.pipeline.shared_views import SharedViews
from core.pipeline.show_how import how_take
from core.pipeline.takes import Take, join_takes, still_scene
from core.pipeline.utterances import perform, perform_pair, timeline_of
from core.render.layout import clear_area
from core.render.look import Look, colours_of
from core.render.qt import open_painter
from core.render.stage import Stage
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

YOUR_TURN = "Your turn"
# A title card lasts a base time plus a time for each letter, up to a limit. All are seconds.
TITLE_SECONDS, SECONDS_A_LETTER, LONGEST_TITLE = 2.0, 0.04, 8.0
BREATH_SECONDS = 0.7  # added to the pause in which the learner repeats
MIN_CONTRAST_SECONDS = 0.5


def item_take(
    lesson: Lesson,
    item: Item,
    size: Size | None = None,
    steps: tuple[PatternStep, ...] | None = None,
    sound: bool = True,
    progress: Progress = QUIET,
) -> Take:
    """`steps` replace the item's pattern. `sound=False` skips speech synthesis, which is slow."""
    lesson = lesson.shown_for(item)
    look = look_of(lesson.appearance)
    size = stage_for(lesson).size if look.bare else size or look.size
    views = SharedViews(lesson.appearance.fps)
    maker = _TakeMaker(lesson, item, replace(look, size=size), sound, progress, views)
    steps = steps or _with_step_for_pins(item)
    if item.kind == "title":
        take = maker.title()
    elif len(item.utterances) == 2:
        take = maker.join_steps(maker.comparison_steps(), _with_side_by_side_step(steps))
    else:
        take = maker.join_steps(
            maker.clip_steps() if item.kind == "clip" else maker.speech_steps(), steps
        )
    return replace(take, scene=replace(take.scene, title=item.label))


def item_performance(
    lesson: Lesson, item: Item, speed: float = 1.0, sound: bool = True, progress: Progress = QUIET
) -> Performance:
    """The item's clip or its first utterance, played once."""
    if item.kind != "clip":
        return perform(lesson, item.said, speed, sound, progress)
    from core.pipeline.clips import clip_performance

    return clip_performance(_clip_of(lesson, item), sound, lesson.appearance.fps).at_speed(speed)


def _clip_of(lesson: Lesson, item: Item) -> UserClip:
    for clip in lesson.clips:
        if clip.id == item.clip:
            return clip
    raise InputError("Its clip is no longer in the lesson; remove the item.")


def _with_step_for_pins(item: Item) -> tuple[PatternStep, ...]:
    """A sound passes too quickly for the words of its pin to be read, unless it is held."""
    needs_hold = item.kind == "speech" and item.said.pins and "hold" not in item.pattern
    return (*item.pattern, "hold") if needs_hold else item.pattern


def _with_side_by_side_step(steps: tuple[PatternStep, ...]) -> tuple[PatternStep, ...]:
    """Add a step that shows both halves of a comparison at once, if the pattern has none."""
    return steps if {"slow", "hold"} & set(steps) else (*steps, "hold")


@dataclass(frozen=True)
class _TakeMaker:
    """Each kind of item gives a function from a step of its pattern to a take."""

    lesson: Lesson
    item: Item
    look: Look
    sound: bool
    progress: Progress
    views: SharedViews

    def join_steps(
        self, take_of: Callable[[PatternStep], Take], steps: tuple[PatternStep, ...]
    ) -> Take:
        made = cache(lambda step: self._how(take_of) if step == "how" else take_of(step))
        pause = cache(lambda: self._your_turn(made("normal").scene))
        takes = [pause() if step == "pause" else made(step) for step in steps]
        return join_takes(takes, self.lesson.appearance.fps)

    def title(self) -> Take:
        heading, note = self.item.said.text, self.item.note
        seconds = min(TITLE_SECONDS + SECONDS_A_LETTER * len(heading + note), LONGEST_TITLE)
        card = title_card(self.look, heading, note, picture_of(self.item.picture))
        return Take(still_scene(Frame(card), seconds))

    def speech_steps(self) -> Callable[[PatternStep], Take]:
        said, speech = self.item.said, self.lesson.speech

        def take(step: PatternStep) -> Take:
            self._stage()  # first, because the voice may still be opening on another thread
            if step in ("normal", "slow"):
                return self._take(self._perform(said, step))
            timeline = timeline_of(self.lesson, said, self.progress)
            key = key_phone(timeline, self.item.key_sound)
            if step == "hold":
                longer = self._held(timeline, key)
                return self._take(
                    perform(self.lesson, said, speech.speed, self.sound, self.progress, longer)
                )
            parts = [Utterance(text, timeline.accent) for text in build_up(timeline, key)]
            takes = [self._take(self._perform(part, "normal")) for part in (*parts, said)]
            takes[:-1] = (replace(part, poster=None) for part in takes[:-1])
            return join_takes(takes, self.lesson.appearance.fps)

        return take

    def comparison_steps(self) -> Callable[[PatternStep], Take]:
        lesson = self.lesson
        split = split_screen(lesson, self.item, self.look, self.progress)

        def take(step: PatternStep) -> Take:
            heard = step in ("normal", "build")
            both = perform_pair(
                lesson, self.item, self._speed(step), self.sound and heard, self.progress
            )
            if heard:
                return split.in_turn(both, lesson.appearance.fps)
            seconds = max(1.5 * lesson.speech.hold, MIN_CONTRAST_SECONDS)
            return split.together(both, seconds)

        return take

    def clip_steps(self) -> Callable[[PatternStep], Take]:
        performance = item_performance(self.lesson, self.item, sound=self.sound)
        if not self.item.side_by_side:
            return lambda step: self._take(performance.at_speed(self._speed(step)))
        from core.pipeline.side_by_side import side_by_side

        screen = side_by_side(_clip_of(self.lesson, self.item), self.look, self.progress)
        alone = replace(self.lesson.appearance, view="side", bare=False, feed_margins=False)
        look = replace(self.look, size=screen.drawing.size, bare=False)
        half = replace(self, lesson=replace(self.lesson, appearance=alone), look=look)

        def take(step: PatternStep) -> Take:
            drawn = half._take(performance.at_speed(self._speed(step)))
            return replace(drawn, scene=screen.around(drawn.scene, self._speed(step)))

        return take

    def _held(self, timeline: Timeline, key: Phone) -> Timeline:
        """Hold each pinned sound until its words are read, and the key sound if one is chosen."""
        speech, holds = self.lesson.speech, dict[Phone, float]()
        for pin in self.item.said.pins:
            if phone := pin.phone_in(timeline):
                holds[phone] = holds.get(phone, speech.hold) + SECONDS_A_LETTER * len(pin.label)
        if self.item.key_sound or not holds:
            holds.setdefault(key, speech.hold)
        # Holding a sound moves only those after it.
        for phone in sorted(holds, key=lambda phone: -phone.start):
            timeline = hold_phone(timeline, phone, holds[phone] * speech.speed)
        return timeline

    def _how(self, take_of: Callable[[PatternStep], Take]) -> Take:
        """An item with no words has no sound to teach, and is played slowly instead."""
        sounds = key_sounds(self.lesson, self.item, self.sound, self.progress)
        return how_take(self.lesson, self.look, sounds) if sounds else take_of("slow")

    def _speed(self, step: PatternStep) -> float:
        speech = self.lesson.speech
        slow = step == "slow" or (step == "hold" and self.item.kind == "clip")
        return speech.speed * (speech.slow if slow else 1)

    def _perform(self, utterance: Utterance, step: PatternStep) -> Performance:
        return perform(self.lesson, utterance, self._speed(step), self.sound, self.progress)

    def _stage(self) -> Stage:
        return stage_for(self.lesson, None if self.look.bare else self.look.size)

    def _take(self, performance: Performance) -> Take:
        item, timeline = self.item, performance.timeline
        # A clip with no words has its heading for a caption.
        heading = item.said.text if self.look.captions and not timeline.words else ""
        note = "\n".join(filter(None, (heading, item.note)))
        key = key_phone(timeline, item.key_sound) if timeline.words else None
        if performance.pins and not item.key_sound:
            key = performance.pins[0].phone_in(timeline) or key
        moments = (time for time, phone in performance.keys if phone == key)
        shown = performance.composition(stage := self._stage(), note, picture_of(item.picture))
        scene = self.views.scene(performance, shown, stage)
        return Take(scene, next(moments, performance.duration / 2))

    def _your_turn(self, said: Scene) -> Take:
        """The mouth rests for as long as a learner needs to say the same."""
        frame, colours = said.frame(0), colours_of(self.look)
        if not self.look.bare:
            unit = min(self.look.size)
            size = badge_size(0.7 * unit, YOUR_TURN).toSize()
            corner = clear_area(self.look).inset(0.06 * unit)
            box = corner._replace(width=size.width() + 1, height=size.height() + 1)
            box = box.within(Box(0, 0, *frame.size))
            picture = frame.picture(box)
            with open_painter(picture) as painter:
                paint_badge(
                    painter,
                    QPointF(),
                    0.7 * unit,
                    YOUR_TURN,
                    colours.highlight,
                    colours.on_highlight,
                )
            frame = replace(frame, patches=(*frame.patches, Patch(box.x, box.y, picture)))
        return Take(still_scene(frame, said.duration + BREATH_SECONDS / self.lesson.speech.speed))
