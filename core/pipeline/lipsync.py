"""Make a photo or a video of a face speak a recording."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.animation.built_in import built_in_clip
from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.media.clip import read_clip
from core.media.frame_cache import ClipFrameCache, cache_capacity, ping_pong_time
from core.media.scene import Frame, Scene
from core.networks.audio_to_lip import LIP_CONTACTS
from core.networks.lawdnet import LawDNet, MouthGenerator
from core.pipeline.audio_to_lips import predict_lips
from core.pipeline.performance import animate
from core.render.photo.lip_shape import lip_shape_of
from core.render.photo.refinement import render_mouth
from core.render.photo.rest_outlines import smooth_rest_outlines
from core.render.photo.source_face import SourceFace
from core.runtime.progress import QUIET, Progress
from core.speech.features import FPS
from core.tract.curves import smoothstep
from core.vision.faces.head_pose import head_poses_of
from core.vision.faces.outline import MEASURED_FIELDS, LipShape
from core.vision.faces.tracking import FaceTrack, track_face

LipMotion = Callable[[float], LipShape]

PHOTO_FPS = 30.0
_CUE_PROBABILITY_RANGE = (
    0.3,
    0.7,
)  # over which a predicted /p b m/ or /f v/ takes over the lips
_LIP_EDGE_FRAMES = 60  # frames of a video in which the true edges of its lips are looked for
_POSE_WEIGHT = 0.6  # of the timeline's pose, when the text is known; the rest is from the sound


@dataclass(frozen=True, eq=False)
class Dubbing:
    scene: Scene
    fps: float


def lipsync(
    face: Path,
    audio: Audio,
    model: LawDNet,
    timeline: Timeline | None = None,
    fps: float | None = None,
    progress: Progress = QUIET,
) -> Dubbing:
    """`timeline` is the recording's, if its text is known. A video keeps its rate by default."""
    track = track_face(face, progress.within(0, 0.7), audio.duration)
    if missing := len(track.times) - sum(run.stop - run.start for run in track.runs):
        progress.warn(
            f"{missing} of the {len(track.times)} frames of {face.name} show no face, "
            "so they stay as they are."
        )
    fps = fps or _rate(track)
    speech = lip_motion(model, audio, timeline, fps, progress.within(0.7, 1))
    return Dubbing(
        Scene(audio.duration, _frame_function(face, track, model.generator, speech), audio), fps
    )


def lip_motion(
    model: LawDNet,
    audio: Audio,
    timeline: Timeline | None = None,
    fps: float = PHOTO_FPS,
    progress: Progress = QUIET,
) -> LipMotion:
    """The lips' shape over time. With a timeline, each closure is on a frame at this rate."""
    predicted = predict_lips(model, audio, progress)
    cued = [lip_shape_of(built_in_clip(sounds[0]).pose) for sounds in LIP_CONTACTS]
    frames = np.arange(len(predicted))
    pose = timeline and animate(timeline, fps).pose

    def shape(time: float) -> LipShape:
        fields = [float(np.interp(time * FPS, frames, field)) for field in predicted.T]
        from_sound = LipShape(*fields[:MEASURED_FIELDS])
        if not pose:
            # Closure comes last, so that it wins.
            for cue, probability in reversed([*zip(cued, fields[MEASURED_FIELDS:], strict=True)]):
                from_sound = from_sound.toward(
                    cue, float(smoothstep(*_CUE_PROBABILITY_RANGE, probability))
                )
            return from_sound
        now = pose(time)
        from_pose = lip_shape_of(now)
        # The pose alone decides a closure, a tucked lip, a visible tongue and rounded lips.
        salience = max(
            smoothstep(3, 0.5, now.lip_gap), from_pose.tuck, from_pose.tip_out, now.lip_protrusion
        )
        share = _POSE_WEIGHT + (1 - _POSE_WEIGHT) * min(1.5 * salience, 1)
        return LipShape(
            *from_sound.toward(from_pose, float(share))[:MEASURED_FIELDS],
            *from_pose[MEASURED_FIELDS:],
        )

    return shape


def _rate(track: FaceTrack) -> float:
    """The video's frame rate, unless that is too low to show speech."""
    rate = round((len(track.times) - 1) / max(track.times[-1], 1e-3), 3)
    return min(rate, 60) if rate >= 20 else PHOTO_FPS


def _frame_function(
    face: Path, track: FaceTrack, generator: MouthGenerator, speech: LipMotion
) -> Callable[[float], Frame]:
    """A video that is too short plays forward and back over as much of its end as fits memory."""
    span = cache_capacity(next(read_clip(face)).picture)
    spool, bearings = ClipFrameCache(face, span), head_poses_of(track)
    turn, end = track.times[-span:][[0, -1]]
    size, opening = (
        generator.config.size,
        zip(bearings[:_LIP_EDGE_FRAMES], read_clip(face), strict=False),
    )
    samples = ((n, SourceFace(f.picture, b, size)) for n, (b, f) in enumerate(opening) if b)
    rests = smooth_rest_outlines(track, bearings, samples)

    @lru_cache(maxsize=4)
    def sitter(index: int) -> SourceFace | None:
        bearing = bearings[index]
        return SourceFace(spool[index], bearing, size, rests[index]) if bearing else None

    def frame(time: float) -> Frame:
        index = int(track.nearest(ping_pong_time(time, turn, end)))
        if shown := sitter(index):
            return Frame(shown.picture, (render_mouth(generator, shown, speech(time)),))
        return Frame(spool[index])

    return frame
