"""A folder of the user's clips, named by phoneme, in place of the built-in ones."""

from pathlib import Path

from core.animation.clip_files import clip_files
from core.animation.clip_set import ClipSet
from core.animation.contact import fault
from core.animation.own_clips import clip_from_poses
from core.animation.timeline import Timeline
from core.runtime.progress import QUIET, Progress
from core.tract.retarget import poses_from_track
from core.vision.track import track_clip


def with_clips_from(
    folder: Path,
    clips: ClipSet,
    timeline: Timeline,
    progress: Progress = QUIET,
    device: str = "auto",
) -> ClipSet:
    """Only the clips that the timeline uses are tracked."""
    said = dict.fromkeys(phone.symbol for phone in timeline.phones)
    files = clip_files(folder, timeline.accent)
    if missing := [f"/{symbol}/" for symbol in said if symbol not in files]:
        progress.warn(f"{folder} has no clip for {' '.join(missing)}, so built-in ones are used.")
    used = [(symbol, path) for symbol, path in files.items() if symbol in (*said, "rest")]
    for index, (symbol, path) in enumerate(used):
        track = track_clip(
            path, progress.within(index / len(used), (index + 1) / len(used)), device
        )
        times = [frame.time for frame in track.frames]
        clip = clip_from_poses(symbol, timeline.accent, times, poses_from_track(track))
        if problem := fault(clip, clip.pose):
            progress.warn(f"{path}: {problem}")
        clips = clips.adding(path.name, clip)
    return clips
