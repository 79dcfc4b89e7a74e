"""The clip that a lesson uses for each sound: built-in, the user's own, or reshaped."""

from functools import lru_cache

from core.animation import own_clips
from core.animation.clip import Clip
from core.animation.clip_set import BUILT_IN, ClipSet
from core.phonetics.words import Accent
from core.project.assets import Reshape, UserClip
from core.project.lesson import Lesson
from core.project.styles import current_style
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

RESHAPED = "reshaped"


def clip_set_of(
    lesson: Lesson, accent: Accent | None = None, progress: Progress = QUIET
) -> ClipSet:
    """Named variants are in it but not chosen. A clip that cannot be used is only warned of."""
    assigned = tuple(clip for clip in lesson.clips if clip.symbol and clip.detected)
    reshapes = current_style(lesson).reshapes
    clips, faults = _clip_set(assigned, reshapes, accent or lesson.speech.accent, lesson.speech.r)
    for fault in faults:
        progress.warn(fault)
    return clips


@lru_cache(maxsize=4)
def _clip_set(
    assigned: tuple[UserClip, ...], reshapes: tuple[Reshape, ...], accent: Accent, r: str
) -> tuple[ClipSet, tuple[str, ...]]:
    clips, faults = BUILT_IN.choosing("ɹ", r), []
    for clip in assigned:
        try:
            clips = clips.adding(f"clip {clip.name}", _own_clip(clip, accent))
        except InputError as error:
            faults.append(f"/{clip.symbol}/ stays built-in, not {clip.name}: {error}")
    # A variant starts from the sound as the style makes it, so those reshapes come first.
    for reshape in sorted(reshapes, key=lambda reshape: bool(reshape.variant)):
        try:
            clips = _reshaped(clips, reshape, accent)
        except InputError as error:
            faults.append(f"A reshaped pose is not used: {error}")
    return clips, tuple(faults)


@lru_cache(maxsize=128)
def _own_clip(clip: UserClip, accent: Accent) -> Clip:
    from core.project.clips import poses_of, track_of

    times, poses = poses_of(clip)
    marks = None
    if clip.marks:
        frames = track_of(clip).frames
        marked = (clip.marks.start, clip.marks.hold_start, clip.marks.hold_end, clip.marks.end)
        seconds = sorted(frames[min(frame, len(frames) - 1)].time for frame in marked)
        marks = own_clips.Marks(*(min(max(time, times[0]), times[-1]) for time in seconds))
    return own_clips.clip_from_poses(clip.symbol, accent, times, poses, marks)


def _reshaped(clips: ClipSet, reshape: Reshape, accent: Accent) -> ClipSet:
    symbol, variant = reshape.symbol, reshape.variant
    known = variant in clips.names(symbol)
    clip = (clips.choosing(symbol, variant) if known else clips).clip(symbol, accent)
    clip = own_clips.reshaped(clip, min(reshape.key, len(clip.held) - 1), reshape.pose)
    added = clips.adding(variant or RESHAPED, clip)
    return ClipSet(added.own, clips.chosen) if variant else added
