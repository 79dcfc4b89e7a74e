"""What the page holds of each item. Its fields are those that the player's scripts read."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Literal

from core.animation.timeline import Timeline
from core.export.item_jobs import ItemJob
from core.export.page.embedding import data_url, levels_of, picture_url, sound_url
from core.export.page.guides import PageGuide, guides_of, with_page_fps
from core.export.page.quiz import Question, QuizVoices, question_of
from core.export.page.words import (
    PageSound,
    PageWord,
    frame_middle,
    page_sounds,
    page_words,
    shows_tune,
)
from core.export.scene_files import write_take
from core.languages.marks import as_heading
from core.languages.registry import languages_by_code
from core.lesson.lesson import Item, Lesson, PatternStep
from core.media.box import Box
from core.media.picture import Picture, flatten
from core.media.scene import Scene
from core.phonetics.notation import Notation
from core.phonetics.words import Phone
from core.pipeline.appearance import picture_of, stage_for
from core.pipeline.comparison import headings_of
from core.pipeline.contrast import contrast_of, needs_narrow_ipa
from core.pipeline.drills import named_phones
from core.pipeline.guides import key_sounds
from core.pipeline.overlays import paint_outline
from core.pipeline.performance import Performance
from core.pipeline.scenes import item_performance, item_take
from core.pipeline.takes import Take
from core.pipeline.utterances import transcription
from core.render.captions.words import BRACKETS
from core.render.front.view import FrontView
from core.render.headings import Heading, Verdict
from core.render.qt import open_painter
from core.render.stage import Stage

FILMED_STEPS = ("hold", "build")  # the player makes the others from the one video


@dataclass(frozen=True)
class PageView:
    box: Box  # in the video's frame
    kind: Literal["whole", "face"]  # a face may be cropped towards its mouth


@dataclass(frozen=True)
class PageUtterance:
    text: str
    heading: str
    verdict: Verdict | None
    language: str
    brackets: tuple[str, str]
    words: tuple[PageWord, ...]
    sounds: tuple[PageSound, ...]
    duration: float
    rest: float  # the time of the key pose
    levels: tuple[float, ...]
    picture: str = ""
    outline: str = ""  # the sound of the other half that the poster outlines
    poster: str = ""
    video: str = ""
    voices: tuple[str, ...] = ()  # for the quiz


@dataclass(frozen=True)
class PageItem:
    """Pictures, sounds and videos are data URLs. A title card has no utterances."""

    label: str
    ipa: str
    note: str
    picture: str
    frame: tuple[int, int] = (0, 0)
    views: tuple[PageView, ...] = ()
    utterances: tuple[PageUtterance, ...] = ()
    pattern: tuple[PatternStep, ...] = ()
    step_videos: tuple[tuple[PatternStep, str], ...] = ()
    guides: tuple[PageGuide, ...] = ()
    question: Question | None = None


def prepare_item(job: ItemJob) -> Callable[[], PageItem]:
    """Its guides are yet to be numbered."""
    lesson, item, progress = job.lesson, job.item, job.progress
    ipa = transcription(lesson, item, progress)
    card = PageItem(item.label, ipa, item.note, picture_url(picture_of(item.picture)))
    if item.kind == "title":
        return lambda: card
    fine = with_page_fps(lesson)
    plain = replace(item, note="", picture=None)  # the page shows these itself
    stage, speed = stage_for(lesson), lesson.speech.speed
    taught = key_sounds(fine, item, True, progress)
    performances = [each.performance for each in taught] or [
        item_performance(fine, item, speed, not item.side_by_side, progress)
    ]
    views: tuple[PageView, ...]
    if item.side_by_side:
        scenes = [item_take(fine, plain, steps=("normal",), progress=progress).scene]
        views = (PageView(Box(0, 0, *stage.size), "whole"),)
    else:
        scenes = [performance.scene(stage) for performance in performances]
        views = _views(stage, performances)
    steps = {
        step: item_take(lesson, plain, steps=(step,), progress=progress).scene
        for step in dict.fromkeys(item.pattern)
        if step in FILMED_STEPS and item.kind == "speech"
    }
    question = question_of(item, performances)
    voices = QuizVoices(lesson.speech, progress, job.missing_voices)
    sounds = voices.sounds(item, performances) if question == "listen" else [[], []]
    utterances = _utterances(fine, item, performances, [each.phone for each in taught])
    guides = guides_of(taught)

    def encode(scene: Scene, fps: float) -> str:
        write_take(Take(scene), film := job.folder / "film.mp4", fps, progress)
        url = data_url(film.read_bytes(), "video/mp4")
        film.unlink()
        return url

    def draw() -> PageItem:
        times = [each.start for each in taught] or [utterances[0].rest]
        drawn = []
        for side, (utterance, scene) in enumerate(zip(utterances, scenes, strict=True)):
            poster = flatten(scene.frame(times[side]).picture())
            if utterance.outline:
                _outline_other(poster, stage, performances, times, side)
            drawn.append(
                replace(
                    utterance,
                    levels=levels_of(scene.audio),
                    poster=picture_url(poster, None),
                    video=encode(scene, fine.appearance.fps),
                    voices=tuple(map(sound_url, sounds[side])),
                )
            )
        return replace(
            card,
            frame=stage.size,
            views=views,
            utterances=tuple(drawn),
            pattern=item.pattern,
            step_videos=tuple((s, encode(it, lesson.appearance.fps)) for s, it in steps.items()),
            guides=guides,
            question=question if question != "listen" or sounds[0] else None,
        )

    return draw


def _views(stage: Stage, performances: list[Performance]) -> tuple[PageView, ...]:
    """Only the built-in face is cropped, and not if that could cut off a pin's words."""
    crops = not any(pin.view == "front" for each in performances for pin in each.pins)
    return tuple(
        PageView(panel.card.box, "face" if crops and isinstance(panel.view, FrontView) else "whole")
        for panel in performances[0].composition(stage).panels
    )


def _utterances(
    lesson: Lesson, item: Item, performances: list[Performance], keys: list[Phone]
) -> list[PageUtterance]:
    """The item's utterances without their pictures and sounds."""
    look, timelines = lesson.appearance, [each.timeline for each in performances]
    notation: Notation = look.notation
    marked: tuple[Collection[Phone], ...]
    if len(performances) == 2:
        contrast = contrast_of(performances[0], performances[1], item.key_sound)
        marked = contrast.differing
        headings = headings_of(item, timelines, look)
        notation = "narrow" if notation == "ipa" and needs_narrow_ipa(*timelines) else notation
    else:
        marked, headings = (named_phones(timelines[0], item.key_sound),), [Heading()]
    tune = look.pitch and shows_tune(timelines, [said.is_recorded for said in item.utterances])
    found = []
    for side, performance in enumerate(performances):
        timeline = timelines[side]
        key, other = (keys[side], keys[side - 1]) if keys else (None, None)
        said = item.utterances[side] if item.utterances else item.said
        sounds = page_sounds(lesson, said, performance, marked[side])
        middle = frame_middle(performance.duration / 2, look.fps)
        shown = notation
        if all(word.typed for word in timeline.words) and notation == "spelling":
            shown = "ipa"
        is_outlined = key and other and key.ipa != other.ipa and look.view != "front"
        found.append(
            PageUtterance(
                as_heading(said.text),
                headings[side].title,
                headings[side].verdict,
                _language_tag(timeline),
                BRACKETS["narrow" if timeline.language.ipa.is_phonetic else shown],
                page_words(performance, shown, tune),
                sounds,
                round(performance.duration, 4),
                sounds[timeline.phones.index(key)].keys[0] if key else middle,
                (),
                picture_url(picture_of(said.picture if item.versus else None)),
                _name(other, notation) if other and is_outlined else "",
            )
        )
    return found


def _language_tag(timeline: Timeline) -> str:
    """The chart is no language, for which the tag is "und"."""
    codes = (code for code, each in languages_by_code().items() if each is timeline.language)
    return "und" if timeline.language.ipa.is_phonetic else next(codes)


def _name(phone: Phone, notation: Notation) -> str:
    return f"[{phone.ipa}]" if notation == "narrow" else f"/{phone.sound.printed}/"


def _outline_other(
    poster: Picture, stage: Stage, both: list[Performance], times: list[float], side: int
) -> None:
    """Draw the other half's tongue over this half's side view."""
    assert stage.rig and stage.side
    shapes = [stage.rig.shape(each.pose(time)) for each, time in zip(both, times, strict=True)]
    with open_painter(poster) as painter:
        painter.translate(stage.side.x, stage.side.y)
        paint_outline(painter, shapes[1 - side], shapes[side])
