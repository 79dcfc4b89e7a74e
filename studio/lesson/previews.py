"""An item made ready for the preview. Everything here runs on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.media.audio import Audio
from core.media.film import Scene
from core.media.picture import Size
from core.pipeline.performance import Performance
from core.project.drills import held
from core.project.lesson import Item, Lesson
from core.project.scenes import item_take
from core.project.speaking import perform, timeline_of
from core.project.staging import picture_of, stage_for
from core.runtime.progress import Progress
from studio.lesson.curves import Series, articulator_curves

WHOLE = -1


@dataclass(frozen=True)
class Cut:
    """What to show: one of the item's utterances said once, or the `WHOLE` as it is exported."""

    lesson: Lesson  # without its items, which the preview does not depend on
    item: Item
    part: int
    hold: int | None = None  # the number of a phone to hold

    def whole(self, size: Size, speed: float, sound: bool, progress: Progress) -> Scene:
        speech = self.lesson.speech
        slowed = replace(speech, speed=speech.speed * speed, hold=speech.hold / speed)
        lesson = replace(self.lesson, speech=slowed)
        return item_take(lesson, self.item, size=size, sound=sound, progress=progress).scene

    def once(self, speed: float, sound: bool, progress: Progress) -> Performance:
        said, longer = self.item.utterances[self.part], None
        if self.hold is not None:
            timeline = timeline_of(self.lesson, said)
            longer = held(timeline, timeline.phones[self.hold], self.lesson.speech.hold)
        return perform(self.lesson, said, speed, sound, progress, longer)

    def sound(self, size: Size, speed: float, progress: Progress) -> Audio | None:
        if self.part == WHOLE:
            return self.whole(size, speed, True, progress).audio
        return self.once(speed, True, progress).audio


@dataclass(frozen=True)
class Preview:
    cut: Cut
    scene: Scene
    performance: Performance | None = None  # when the cut is one utterance
    curves: Mapping[str, Series] = field(default_factory=dict)

    @property
    def stops(self) -> tuple[float, ...]:
        return tuple(time for time, _ in self.performance.keys) if self.performance else ()


def make_preview(cut: Cut, size: Size, progress: Progress) -> Preview:
    if cut.part == WHOLE:
        return Preview(cut, cut.whole(size, 1.0, False, progress))
    performance, item = cut.once(1.0, False, progress), cut.item
    scene = performance.on(stage_for(cut.lesson, size), item.note, picture_of(item.picture))
    return Preview(cut, scene, performance, articulator_curves(performance))
