"""Turn an utterance of a lesson into its timeline and its performance."""

from dataclasses import replace

import numpy as np

from core.animation.cascade import cascade
from core.animation.clip import Clip
from core.animation.clip_set import ClipSet
from core.animation.edits import Edits, WordEdit, with_chosen_prosody
from core.animation.timeline import Timeline
from core.animation.timing import SPEED_RANGE, mark_contrasts, plan_timeline
from core.languages.notation import caption, spelling_warnings
from core.languages.reading import using_dictionary
from core.lesson.dictionary import entries_of
from core.lesson.lesson import Item, Lesson, Utterance
from core.media.limits import check_seconds
from core.phonetics.notation import Notation
from core.pipeline.alignments import (
    AlignedRecording,
    AlignmentRequest,
    align_recording,
    cached_alignment,
)
from core.pipeline.clip_sets import clip_set_of
from core.pipeline.contrast import half_names, needs_narrow_ipa
from core.pipeline.performance import Performance, performance_of, stretch_audio, stretch_pitch
from core.pipeline.synthesis import synthesise
from core.runtime.progress import QUIET, Progress
from core.speech.voices import aligning_voice
from core.tract.pose import Pose

# Warnings about a recording are shown when it is performed, not each time its timeline is read.
NO_WARNINGS = Progress(warn=lambda warning: None)


def timeline_of(lesson: Lesson, utterance: Utterance, progress: Progress = NO_WARNINGS) -> Timeline:
    """The edited timeline at speed 1, which the functions of `core.animation.edits` expect."""
    return _timeline_and_recording(lesson, utterance, progress)[0]


def ready_timeline(lesson: Lesson, utterance: Utterance) -> Timeline | None:
    """`timeline_of` for a caller that cannot wait: None if the recording is yet to be aligned."""
    if utterance.recording is None:
        return timeline_of(lesson, utterance)
    found = cached_alignment(alignment_request(lesson, utterance))
    return _with_edits(found.timeline, utterance.edits) if found else None


def perform(
    lesson: Lesson,
    utterance: Utterance,
    speed: float = 1.0,
    sound: bool = True,
    progress: Progress = QUIET,
    changed: Timeline | None = None,
) -> Performance:
    """`speed` is used in place of the lesson's. `changed` is the utterance's timeline with other
    times or traits, such as a held sound."""
    planned, recorded = _timeline_and_recording(lesson, utterance, progress)
    for warning in spelling_warnings(planned.words, planned.accent):
        progress.warn(warning)
    speed = min(max(speed, SPEED_RANGE[0]), SPEED_RANGE[1])
    timeline = (changed or planned).at_speed(speed)
    check_seconds(timeline.duration, "The speech at this speed")
    clips = clip_set_of(lesson, timeline.accent, progress)
    motion = cascade(
        timeline,
        lesson.appearance.fps,
        clips,
        overrides=_variant_clips(utterance, timeline, clips),
        keyed=_pose_keys(utterance, planned, timeline),
    )
    silent, keeps_time = (
        replace(performance_of(timeline, motion), pins=utterance.pins),
        (changed or planned).duration == planned.duration,
    )
    if recorded and recorded.audio and recorded.pitch and keeps_time:
        audio = stretch_audio(recorded.audio, speed) if sound else None
        return replace(silent, audio=audio, pitch=stretch_pitch(recorded.pitch, speed))
    return replace(silent, audio=synthesise(lesson.speech, timeline, progress)) if sound else silent


def perform_pair(
    lesson: Lesson, item: Item, speed: float = 1.0, sound: bool = True, progress: Progress = QUIET
) -> tuple[Performance, Performance]:
    """Perform both halves of a comparison, with the language's rules for contrasted sounds."""
    timelines = mark_contrasts(item_timelines(lesson, item, progress))
    first, second = (
        perform(lesson, said, speed, sound, progress, timeline)
        for said, timeline in zip(item.utterances, timelines, strict=True)
    )
    return first, second


def transcription(lesson: Lesson, item: Item, progress: Progress = QUIET) -> str:
    """The item's IPA, after any pinyin, or "" if its text was typed as sounds.

    The halves of a comparison are named as on the screen, and an error follows its target.
    """
    timelines = item_timelines(lesson, item, progress)
    if all(word.typed for timeline in timelines for word in timeline.words):
        return ""
    narrow = len(timelines) == 2 and needs_narrow_ipa(*timelines)
    notation: Notation = "narrow" if narrow else "ipa"
    texts = (" ".join(caption(w, t.accent, notation).text for w in t.words) for t in timelines)
    written = [f"[{text}]" if narrow else f"/{text}/" for text in texts]
    written = [f"{_romanised(t)} {ipa}".strip() for t, ipa in zip(timelines, written, strict=True)]
    if len(written) == 1:
        return written[0]
    names = half_names(timelines, [said.is_recorded for said in item.utterances])
    written = [f"{name} {ipa}".strip() for name, ipa in zip(names, written, strict=True)]
    error = item.error_half
    return " – ".join(written) if error is None else f"{written[1 - error]}, not {written[error]}"


def _romanised(timeline: Timeline) -> str:
    words = map(timeline.language.orthography.romanise, timeline.words)
    return " ".join(word.text for word in words if word)


def item_timelines(lesson: Lesson, item: Item, progress: Progress) -> list[Timeline]:
    cancellable = replace(progress, warn=NO_WARNINGS.warn)
    return [timeline_of(lesson, utterance, cancellable) for utterance in item.utterances]


def _has_word(timeline: Timeline, index: int, text: str) -> bool:
    """An edit applies only while the word that it names is still in its place."""
    return index < len(timeline.words) and timeline.words[index].text == text


def _variant_clips(utterance: Utterance, timeline: Timeline, clips: ClipSet) -> dict[int, Clip]:
    """The clips of the phones that use a named variant, by the phone's index."""
    found = {}
    for use in utterance.variants:
        if _has_word(timeline, use.word, use.text):
            for phone in timeline.words[use.word].phones[use.phone :][:1]:
                if use.name in clips.names(phone.clip_symbol):
                    chosen = clips.with_choice(phone.clip_symbol, use.name)
                    clip = chosen.clip(phone.clip_symbol, timeline.accent, phone.traits)
                    found[timeline.phones.index(phone)] = clip
    return found


def _pose_keys(
    utterance: Utterance, planned: Timeline, timeline: Timeline
) -> list[tuple[float, Pose]]:
    """Each key's time and pose. A key keeps its relative position in a lengthened phone."""
    keys = []
    for key in utterance.keys:
        if _has_word(planned, key.word, key.text):
            old, new = (
                [edge for phone in each.words[key.word].phones for edge in (phone.start, phone.end)]
                for each in (planned, timeline)
            )
            time = np.interp(old[0] + key.share * (old[-1] - old[0]), old, new)
            keys.append((float(time), key.pose))
    return keys


def _timeline_and_recording(
    lesson: Lesson, utterance: Utterance, progress: Progress
) -> tuple[Timeline, AlignedRecording | None]:
    if utterance.recording is None:
        speech = lesson.speech
        accent, edits = utterance.accent or speech.accent, utterance.edits
        with using_dictionary(entries_of(lesson, accent)):
            planned = plan_timeline(
                utterance.text,
                accent,
                timing=speech.timing,
                edits=edits,
                connected=speech.connected,
            )
        return planned, None
    aligned = align_recording(alignment_request(lesson, utterance), progress)
    return _with_edits(aligned.timeline, utterance.edits), aligned


def alignment_request(lesson: Lesson, utterance: Utterance) -> AlignmentRequest:
    assert utterance.recording
    accent, edits = utterance.accent or lesson.speech.accent, utterance.edits
    sounds = tuple(
        WordEdit(e.word, e.text, e.accent, e.pronunciation) for e in edits if e.pronunciation
    )
    entries = tuple(entries_of(lesson, accent).items())
    has_voice = aligning_voice(accent) is not None
    return AlignmentRequest(utterance.recording, utterance.text, accent, sounds, entries, has_voice)


def _with_edits(aligned: Timeline, edits: Edits) -> Timeline:
    edited = {(edit.word, edit.text): edit for edit in edits if edit.accent == aligned.accent}
    times: list[tuple[float, float]] = []
    shift, pause = 0.0, None
    for index, word in enumerate(aligned.words):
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
    duration = max([aligned.duration, *(end for _, end in times)])
    return with_chosen_prosody(aligned.with_times(times, duration), edits)
