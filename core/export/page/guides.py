"""How to make an item's key sounds: each step's words, and a still with its part lit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from core.export.item_jobs import ItemJob
from core.export.page.embedding import picture_url
from core.lesson.lesson import Lesson
from core.media.picture import flatten
from core.phonetics.how import HowStep
from core.pipeline.appearance import stage_for
from core.pipeline.guides import KeySound, key_sounds
from core.pipeline.show_how import LOOKING_SECONDS, SECONDS_A_LETTER, heading_of
from core.render.lit_parts import paint_lit_part
from core.render.panels import INSETS
from core.render.qt import open_painter

MOST_FPS = 60  # the highest frame rate that every mobile phone plays


@dataclass(frozen=True)
class PageStep:
    text: str
    seconds: float  # in which to read it and look
    still: str


@dataclass(frozen=True)
class PageGuide:
    """Items that teach the same sound have the same `number`, and only the first has the steps."""

    heading: str
    practice: str  # words to try, and the usual errors
    side: int
    key: str  # the same for the same steps
    number: int = 0
    steps: tuple[PageStep, ...] = ()


@dataclass
class GuideBook:
    """Numbers the guides of a whole page, so that each sound's steps are drawn once."""

    _numbers: dict[str, int] = field(default_factory=dict)

    def numbered(
        self, guides: Sequence[PageGuide], steps_of: Callable[[int], tuple[PageStep, ...]]
    ) -> tuple[PageGuide, ...]:
        """`steps_of` draws the steps of one side of the item that has these guides."""
        found = []
        for guide in guides:
            steps = () if guide.key in self._numbers else steps_of(guide.side)
            number = self._numbers.setdefault(guide.key, len(self._numbers))
            found.append(replace(guide, number=number, steps=steps))
        return tuple(found)


def guides_of(sounds: Sequence[KeySound]) -> tuple[PageGuide, ...]:
    """An error is not taught, nor the same steps twice."""
    found: dict[str, PageGuide] = {}
    for side, sound in enumerate(sounds):
        key = repr((sound.performance.timeline.accent, sound.guide.symbol, sound.guide.steps))
        if not sound.is_error:
            found.setdefault(key, PageGuide(heading_of(sound), sound.guide.practice, side, key))
    return tuple(found.values())


def with_page_fps(lesson: Lesson) -> Lesson:
    """Twice the frame rate keeps a video smooth at half speed."""
    fps = min(2 * lesson.appearance.fps, MOST_FPS)
    return replace(lesson, appearance=replace(lesson.appearance, fps=fps))


def prepare_steps(side: int, job: ItemJob) -> Callable[[], tuple[PageStep, ...]]:
    sound = key_sounds(with_page_fps(job.lesson), job.item, progress=job.progress)[side]
    return lambda: tuple(_step(job.lesson, sound, step) for step in sound.guide.steps)


def _step(lesson: Lesson, sound: KeySound, step: HowStep) -> PageStep:
    look, performance = lesson.appearance, sound.performance
    # The ring at the place of articulation would look like a lit part.
    cues, size = look.shown_cues - {"place", *INSETS}, (look.size[1], look.size[1])
    stage = stage_for(lesson, size, view="side", cues=cues, close_up="off")
    assert stage.rig and stage.side
    time = sound.time_of(step)
    frame = stage.compose(performance.timeline, performance.pose, performance.clip).frame(time)
    still = frame.picture(stage.side)
    with open_painter(still) as painter:
        paint_lit_part(painter, step.part, stage.rig.shape(performance.pose(time)), stage.side, 1)
    seconds = round(LOOKING_SECONDS + SECONDS_A_LETTER * len(step.text), 1)
    return PageStep(step.text, seconds, picture_url(flatten(still), None))
