"""Prepare a clip for scrubbing beside the style. Everything here runs on a worker thread."""

from dataclasses import astuple, dataclass
from functools import lru_cache

from core.animation.user_clips import find_marks
from core.lesson.assets import HoldFrames, UserClip
from core.lesson.lesson import Lesson
from core.media.picture import Size
from core.pipeline.clips import clip_performance, poses_of, track_of
from core.pipeline.performance import Performance
from core.pipeline.styles import style_of
from core.render.rig import Rig
from core.render.rig_factory import build_rig
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.tract.keypoints import Track
from studio.clips.frame_cache import FrameCache, read_frames

_UNTRACKED = (
    "The style moves here once the clip is tracked. If that fails, crop it and track again."
)

_cached_rig = lru_cache(maxsize=1)(build_rig)


@dataclass(frozen=True, eq=False)
class ClipPreview:
    clip: UserClip
    frames: FrameCache
    track: Track | None = None
    performance: Performance | None = None
    rig: Rig | None = None
    marks: HoldFrames | None = None  # The user's marks, or else those found automatically.
    error: str = ""

    def trim_frames(self, clip: UserClip) -> tuple[int, int]:
        """Return the first and last frame within a clip's trim."""
        start, end = clip.trim or (0.0, self.frames.times[-1])
        return self.frames.index(start), self.frames.index(end)


def make_clip_preview(
    lesson: Lesson, clip: UserClip, size: Size, progress: Progress
) -> ClipPreview:
    frames, track = read_frames(clip.media, progress), None
    if clip.detected is None:
        return ClipPreview(clip, frames, error=_UNTRACKED)
    try:
        track, marks = track_of(clip), clip.marks
        if clip.symbol and marks is None:
            found = find_marks(clip.symbol, lesson.speech.accent, *poses_of(clip))
            marks = HoldFrames(*map(frames.index, astuple(found)))
        return ClipPreview(
            clip,
            frames,
            track,
            clip_performance(clip, False),
            _cached_rig(style_of(lesson), size),
            marks,
        )
    except InputError as error:
        return ClipPreview(clip, frames, track, error=str(error))
