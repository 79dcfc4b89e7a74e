"""Fine-tune on a lesson's own media: the window's Learn from My Clips and Learn My Face."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from core.lesson.assets import UserClip, UserStyle
from core.lesson.media import Media, on_disk
from core.pipeline.clips import detect_clip, track_of
from core.pipeline.styles import renderer_of
from core.runtime.errors import InputError
from core.runtime.folders import cache_folder
from core.runtime.progress import QUIET, Progress
from core.tract.curves import Points


def learn_motion(
    style: UserStyle,
    clips: Sequence[UserClip],
    plot: Callable[[Points], object],
    progress: Progress,
) -> Media:
    """Fine-tune the learned renderer. A cancelled run resumes for the same clips and weights."""
    from core.render.learned.network import WEIGHTS, load_motion
    from core.training.motion.real_clips import read_training_clip
    from core.training.motion.train import fine_tune, frames_per_clip

    renderer = renderer_of(style)
    model, own = load_motion(renderer), []
    for number, clip in enumerate(clips):
        step = progress.within(0, 0.1).within(number / len(clips), (number + 1) / len(clips))
        track = track_of(clip if clip.detected else detect_clip(clip, step))
        if len(track.frames) > 1:  # a lesson may hold stills for its sounds too
            with on_disk(clip.media) as path:
                own.append(read_training_clip(path, track, frames_per_clip(len(clips))))
    if not own:
        raise InputError("The clips are still pictures, with no movement to learn; add a video.")
    name = hashlib.sha256(renderer.weights or WEIGHTS.read_bytes())
    name.update("".join(clip.media.digest for clip in clips).encode())
    out = cache_folder() / "learning" / name.hexdigest()[:32]
    out.parent.mkdir(parents=True, exist_ok=True)
    # The window has offered to resume, so the trainer's warning that it resumes is dropped.
    fine_tune(model, own, out, Progress(progress.within(0.1, 1).report, lambda _: None), plot)
    weights = Media("learned.safetensors", out.read_bytes())
    out.unlink()
    return weights


def learn_face(video: Path, progress: Progress = QUIET) -> Media:
    """The shipped weights, fine-tuned on a video of one person speaking."""
    from core.networks.lipsync_weights import load_lawdnet
    from core.training.lipsync.train import FINE_TUNING, train_on_videos

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "face.safetensors")
        train_on_videos([video], load_lawdnet(), FINE_TUNING, out, progress)
        return Media(f"{video.stem}.safetensors", out.read_bytes())
