"""The clip that a lesson uses for each sound: built-in, the user's own, or reshaped."""

from functools import lru_cache

from core.animation import user_clips
from core.animation.clip import Clip
from core.animation.clip_set import BUILT_IN, ClipSet
from core.languages.accent import AccentCode
from core.lesson.assets import Reshape, UserClip
from core.lesson.lesson import Lesson
from core.pipeline.styles import current_style
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

RESHAPED = "reshaped"


def clip_set_of(
    lesson: Lesson, accent: AccentCode | None = None, progress: Progress = QUIET
) -> ClipSet:
    """Named variants are included but not selected. An unusable clip gives a warning."""
    assigned = tuple(clip for clip in lesson.clips if clip.symbol and clip.detected)
    reshapes = current_style(lesson).reshapes
    clips, warnings = _clip_set(assigned, reshapes, accent or lesson.speech.accent, lesson.speech.r)
    for warning in warnings:
        progress.warn(warning)
    return clips


@lru_cache(maxsize=4)
def _clip_set(
    assigned: tuple[UserClip, ...], reshapes: tuple[Reshape, ...], accent: AccentCode, r: str
) -> tuple[ClipSet, tuple[str, ...]]:
    clips, warnings = BUILT_IN.with_choice("ɹ", r), []
    for clip in assigned:
        try:
            clips = clips.with_clip(f"clip {clip.name}", phoneme_clip(clip, accent))
        except InputError as error:
            warnings.append(f"/{clip.symbol}/ stays built-in, not {clip.name}: {error}")
    # Apply the reshapes that are not named variants first, because variants build on them.
    for reshape in sorted(reshapes, key=lambda reshape: bool(reshape.variant)):
        try:
            clips = _with_reshape(clips, reshape, accent)
        except InputError as error:
            warnings.append(f"A reshaped pose is not used: {error}")
    return clips, tuple(warnings)


@lru_cache(maxsize=128)
def phoneme_clip(clip: UserClip, accent: AccentCode) -> Clip:
    """The tracked poses of a user's clip, as a clip of the phoneme that it stands in for."""
    from core.pipeline.clips import poses_of, track_of

    times, poses = poses_of(clip)
    marks = None
    if clip.marks:
        frames = track_of(clip).frames
        marked = (clip.marks.start, clip.marks.hold_start, clip.marks.hold_end, clip.marks.end)
        seconds = sorted(frames[min(frame, len(frames) - 1)].time for frame in marked)
        marks = user_clips.PhaseMarks(*(min(max(time, times[0]), times[-1]) for time in seconds))
    return user_clips.clip_from_poses(clip.symbol, accent, times, poses, marks)


def _with_reshape(clips: ClipSet, reshape: Reshape, accent: AccentCode) -> ClipSet:
    symbol, variant = reshape.symbol, reshape.variant
    known = variant in clips.names(symbol)
    clip = (clips.with_choice(symbol, variant) if known else clips).clip(symbol, accent)
    clip = user_clips.reshape_clip(clip, min(reshape.key, len(clip.held) - 1), reshape.pose)
    added = clips.with_clip(variant or RESHAPED, clip)
    return ClipSet(added.own, clips.chosen) if variant else added
