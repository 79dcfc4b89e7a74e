"""Bring in a set of the user's clips, each of which stands in for a phoneme."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from core.animation.clip_files import clip_files
from core.animation.contact import find_fault
from core.languages.accent import AccentCode
from core.lesson.assets import UserClip
from core.lesson.files import CLIPS_SUFFIX, open_clips
from core.pipeline.clip_sets import phoneme_clip
from core.pipeline.clips import detect_clip, link_clip
from core.runtime.errors import InputError
from core.runtime.progress import Progress


def import_clip_set(
    source: Path, accent: AccentCode, progress: Progress, needed: Collection[str] | None = None
) -> tuple[UserClip, ...]:
    """Open a clip set file, or track the clips in a folder that are named by phoneme.

    Given `needed` symbols, only their clips are tracked, and one that cannot be used is an error.
    Otherwise all are tracked, and such a clip is left out with a warning.
    """
    if source.suffix.lower() == CLIPS_SUFFIX:
        return open_clips(source, progress)
    files = clip_files(source, accent)
    if needed is not None:
        if missing := [f"/{symbol}/" for symbol in dict.fromkeys(needed) if symbol not in files]:
            progress.warn(
                f"{source} has no clip for {' '.join(missing)}, so built-in ones are used."
            )
        files = {symbol: path for symbol, path in files.items() if symbol in (*needed, "rest")}
    clips = []
    for done, (symbol, path) in enumerate(files.items()):
        step = progress.within(done / len(files), (done + 1) / len(files))
        try:
            clip = replace(detect_clip(link_clip(path), step), symbol=symbol)
            made = phoneme_clip(clip, accent)
        except InputError as error:
            if needed is not None:
                raise
            progress.leave_out(f"A clip is left out: {error}")
            continue
        if problem := find_fault(made, made.pose):
            progress.warn(f"{path}: {problem}")
        clips.append(clip)
    return tuple(clips)
