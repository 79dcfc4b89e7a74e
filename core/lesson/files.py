"""Lessons, styles and clip sets as files, and the checks of the values in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.animation.edits import WordEdit
from core.languages.accent import AccentCode
from core.languages.registry import accents, language_of
from core.lesson.archive import DocumentType, read_archive, write_archive
from core.lesson.assets import UserClip, UserStyle, new_id
from core.lesson.dictionary import with_own_dictionary
from core.lesson.lesson import Lesson
from core.lesson.media import without_metadata
from core.media.limits import MAX_SECONDS
from core.runtime.progress import QUIET, Progress
from core.tract.keypoints import Keypoints
from core.tract.points_file import LARGEST_NUMBER
from core.tract.pose import Pose
from core.tract.reference import TONGUE

SUFFIX = ".tonguetip"
STYLE_SUFFIX = ".tonguetip-style"
CLIPS_SUFFIX = ".tonguetip-clips"
LARGEST_IN_POSE = 1000  # millimetres


def save_lesson(lesson: Lesson, path: Path, media_folder: Path | None = None) -> None:
    write_archive(with_own_dictionary(lesson), _LESSON, path, media_folder)


def open_lesson(path: Path, progress: Progress = QUIET, media_folder: Path | None = None) -> Lesson:
    return read_archive(path, _LESSON, progress, media_folder)


def save_style(style: UserStyle, path: Path) -> None:
    write_archive(_clean_style(style), _STYLE, path)


def open_style(path: Path, progress: Progress = QUIET) -> UserStyle:
    return _clean_style(read_archive(path, _STYLE, progress))


def save_clips(clips: Iterable[UserClip], path: Path) -> None:
    write_archive(tuple(map(_clean_clip, clips)), _CLIPS, path)


def open_clips(path: Path, progress: Progress = QUIET) -> tuple[UserClip, ...]:
    """The clips get new ids, so that they never replace a lesson's own clips."""
    clips = read_archive(path, _CLIPS, progress)
    return tuple(replace(_clean_clip(clip), id=new_id()) for clip in clips)


def _clean_style(style: UserStyle) -> UserStyle:
    """Style files and clip sets pass between people, and older ones hold metadata."""
    return replace(style, picture=style.picture and without_metadata(style.picture))


def _clean_clip(clip: UserClip) -> UserClip:
    return replace(clip, media=without_metadata(clip.media))


def _check_lesson(lesson: Lesson) -> None:
    _check_accent(lesson.speech.accent)
    for entry in lesson.speech.dictionary or ():
        _check_accent(entry.accent)
    for style in lesson.styles:
        _check_style(style)
    _check_clips(lesson.clips)
    for item in lesson.items:
        for utterance in filter(None, (item.said, item.versus)):
            if utterance.accent is not None:
                _check_accent(utterance.accent)
            for key in utterance.keys:
                _check_pose(key.pose)
            for edit in utterance.edits:
                _check_edit(edit)


def _check_accent(accent: AccentCode) -> None:
    if accent not in accents():
        raise ValueError(f'"{accent}" is not an accent')


def _check_edit(edit: WordEdit) -> None:
    _check_accent(edit.accent)
    sounds = language_of(edit.accent).sounds
    if not (
        all(sound.symbol in sounds and sound.stress in (0, 1, 2) for sound in edit.pronunciation)
        and all(0 < seconds <= MAX_SECONDS for _, seconds in edit.lengths)
        and -1e-6 <= (edit.pause or 0) <= MAX_SECONDS
    ):
        raise ValueError(f'"{edit.text}" has a sound or a length that cannot be said')


def _check_style(style: UserStyle) -> None:
    for keypoints in filter(None, (style.detected, style.corrected)):
        _check_keypoints(keypoints)
    if style.cut:
        _check_keypoints(style.cut.keypoints)
    for reshape in style.reshapes:
        _check_pose(reshape.pose)


def _check_clips(clips: Sequence[UserClip]) -> None:
    for clip in clips:
        detected = clip.detected.frames if clip.detected else ()
        for keypoints in (*detected, *(each.keypoints for each in clip.corrections)):
            _check_keypoints(keypoints)


def _check_pose(pose: Pose) -> None:
    if pose.tongue.shape != TONGUE.shape or not np.abs(pose.vector()).max() < LARGEST_IN_POSE:
        raise ValueError("a pose is not one that a mouth can make")


def _check_keypoints(keypoints: Keypoints) -> None:
    for places, dimensions in ((keypoints.points, 1), (keypoints.contours, 2)):
        for name, place in places.items():
            if place is not None and not (
                place.ndim == dimensions
                and place.shape[-1] == 2
                and np.abs(place).max() < LARGEST_NUMBER
            ):
                raise ValueError(f"{name} is not at a place in its picture")


_LESSON = DocumentType[Lesson]("lesson", Lesson, _check_lesson)
_STYLE = DocumentType[UserStyle]("style", UserStyle, _check_style)
_CLIPS = DocumentType[tuple[UserClip, ...]]("clip set", tuple[UserClip, ...], _check_clips)
