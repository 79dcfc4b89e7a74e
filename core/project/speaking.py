"""From an utterance in a lesson to its timeline and its performance."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from core.animation.cascade import cascade
from core.animation.edits import Edits
from core.animation.timeline import Timeline
from core.animation.timing import SPEED_RANGE, plan_timeline
from core.media.audio import Audio
from core.media.limits import check_seconds
from core.phonetics.allophones import unround_r_against_w
from core.phonetics.notation import transcribe
from core.phonetics.words import Accent
from core.pipeline.performance import Performance, at_speed, performance_of
from core.pipeline.say import SILENT, Delivery, add_voice, time_text
from core.project.clip_sets import clip_set_of
from core.project.lesson import Item, Lesson, Utterance
from core.project.media import Media, on_disk
from core.runtime.progress import QUIET, Progress
from core.tract.pose import Pose

# Doubts about a recording are for whoever performs it, not for each look at its timeline.
UNHEARD = Progress(warn=lambda doubt: None)


def timeline_of(lesson: Lesson, utterance: Utterance, progress: Progress = UNHEARD) -> Timeline:
    """At full speed, with every edit: what the functions of `core.animation.edits` take."""
    return _timed(lesson, utterance, progress)[0]


def perform(
    lesson: Lesson,
    utterance: Utterance,
    speed: float = 1.0,
    sound: bool = True,
    progress: Progress = QUIET,
    changed: Timeline | None = None,
) -> Performance:
    """At `speed`, not the lesson's. `changed` is its timeline with other times or traits."""
    planned, audio = _timed(lesson, utterance, progress)
    speed = min(max(speed, SPEED_RANGE[0]), SPEED_RANGE[1])
    timeline = (changed or planned).at_speed(speed)
    check_seconds(timeline.duration, "The speech at this speed")
    clips = clip_set_of(lesson, timeline.accent, progress)
    overrides = {}
    for use in utterance.variants:
        if _stands(timeline, use.word, use.text):
            for phone in timeline.words[use.word].phones[use.phone :][:1]:
                if use.name in clips.names(phone.symbol):
                    chosen = clips.choosing(phone.symbol, use.name)
                    clip = chosen.clip(phone.symbol, timeline.accent, phone.traits)
                    overrides[timeline.phones.index(phone)] = clip
    keyed = _keyed(utterance, planned, timeline)
    motion = cascade(timeline, lesson.appearance.fps, clips, overrides=overrides, keyed=keyed)
    silent = performance_of(timeline, motion)
    if not sound:
        return silent
    if audio and (changed or planned).duration == planned.duration:
        return replace(silent, audio=at_speed(audio, speed))
    return add_voice(silent, Delivery(voice=_voice(lesson, timeline.accent)), progress)


def perform_pair(
    lesson: Lesson, item: Item, speed: float = 1.0, sound: bool = True, progress: Progress = QUIET
) -> tuple[Performance, Performance]:
    """A comparison's halves. Set against /w/, an /r/ is shown with no rounding at all."""
    timelines = [timeline_of(lesson, said) for said in item.utterances]
    words = iter(unround_r_against_w([word for each in timelines for word in each.words]))
    timelines = [replace(each, words=tuple(islice(words, len(each.words)))) for each in timelines]
    first, second = (
        perform(lesson, said, speed, sound, progress, timeline)
        for said, timeline in zip(item.utterances, timelines, strict=True)
    )
    return first, second


def transcription(lesson: Lesson, item: Item) -> str:
    """The item's IPA between slashes, or nothing where its text is already that."""
    timelines = [timeline_of(lesson, utterance) for utterance in item.utterances]
    if all(word.typed for timeline in timelines for word in timeline.words):
        return ""
    said = (" ".join(transcribe(word, each.accent) for word in each.words) for each in timelines)
    return " – ".join(f"/{ipa}/" for ipa in said)


def _voice(lesson: Lesson, accent: Accent) -> str | None:
    """An utterance in the other accent takes that accent's own voice."""
    voice = lesson.speech.voice
    return voice if accent == lesson.speech.accent or voice == SILENT else None


def _stands(timeline: Timeline, word: int, text: str) -> bool:
    return word < len(timeline.words) and timeline.words[word].text == text


def _keyed(utterance: Utterance, planned: Timeline, timeline: Timeline) -> list[tuple[float, Pose]]:
    """A key stays at its place in its sound, however long that sound is held."""
    keyed = []
    for key in utterance.keys:
        if _stands(planned, key.word, key.text):
            old, new = (
                [edge for phone in each.words[key.word].phones for edge in (phone.start, phone.end)]
                for each in (planned, timeline)
            )
            time = np.interp(old[0] + key.share * (old[-1] - old[0]), old, new)
            keyed.append((float(time), key.pose))
    return keyed


def _timed(
    lesson: Lesson, utterance: Utterance, progress: Progress
) -> tuple[Timeline, Audio | None]:
    accent, text, edits = utterance.accent or lesson.speech.accent, utterance.text, utterance.edits
    if utterance.recording is None:
        return plan_timeline(text, accent, timing=lesson.speech.timing, edits=edits), None
    sounds = tuple(replace(edit, lengths=(), pause=None) for edit in edits if edit.pronunciation)
    heard, audio, doubts = _aligned(text, accent, sounds, utterance.recording)
    for doubt in doubts:
        progress.warn(f"{utterance.recording.name}: {doubt}")
    return _dragged(heard, edits), audio


@lru_cache(maxsize=8)
def _aligned(
    text: str, accent: Accent, edits: Edits, recording: Media
) -> tuple[Timeline, Audio | None, list[str]]:
    doubts: list[str] = []
    with on_disk(recording) as path:
        listening = Progress(warn=doubts.append)
        timed = time_text(text, Delivery(accent), edits=edits, recording=path, progress=listening)
    return *timed, doubts


def _dragged(heard: Timeline, edits: Edits) -> Timeline:
    """The recording's times, with the boundaries that a person moved."""
    edited = {(edit.word, edit.text): edit for edit in edits if edit.accent == heard.accent}
    times: list[tuple[float, float]] = []
    shift, pause = 0.0, None
    for index, word in enumerate(heard.words):
        edit = edited.get((index, word.text))
        if pause is not None:
            shift = times[-1][1] + pause - word.phones[0].start
        lengths = dict(edit.lengths) if edit else {}
        for number, phone in enumerate(word.phones):
            start = phone.start + shift
            if number in lengths:
                shift = start + lengths[number] - phone.end
            times.append((start, phone.end + shift))
        pause = edit.pause if edit else None
    return heard.with_times(times, max([heard.duration, *(end for _, end in times)]))
