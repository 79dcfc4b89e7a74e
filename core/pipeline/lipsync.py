"""Make a photo or a video of a face speak a recording."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.media.clip import read_clip
from core.media.film import Frame, Scene
from core.media.spool import Spool, affordable_span, swung
from core.networks.lawdnet import Generator, LawDNet
from core.pipeline.say import Delivery, animate
from core.render.photo.finish import spoken
from core.render.photo.shapes import shape_of
from core.render.photo.sitter import Sitter
from core.runtime.progress import QUIET, Progress
from core.speech.features import FPS, log_mel, mel_power, speaking
from core.tract.curves import smoothstep
from core.vision.faces.bearing import bearings_of
from core.vision.faces.outline import MEASURED, LipShape
from core.vision.faces.tracking import FaceTrack, track_face

Speech = Callable[[float], LipShape]

PHOTO_FPS = 30.0
# The hearing hedges toward a half-open mouth, and learned from landmarks that understate a gap.
# These restore the range of each measure, and shut in earnest a mouth that is nearly shut.
_BOLDNESS, _NEARLY_SHUT = np.array([1.7, 1.3, 0.45, 1.3, 1.2], np.float32), 0.8
_WIDEST = 20  # mm
_POSE_SHARE = 0.6  # with the text known; the rest is the speaker's own way of saying it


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
    track = track_face(face, progress, audio.duration)
    if missing := len(track.times) - sum(run.stop - run.start for run in track.runs):
        progress.warn(
            f"{missing} of the {len(track.times)} frames of {face.name} show no face, "
            "so they stay as they are."
        )
    fps = fps or _rate(track)
    speech = speech_of(model, audio, timeline, fps)
    return Dubbing(Scene(audio.duration, _film(face, track, model.generator, speech), audio), fps)


def speech_of(
    model: LawDNet, audio: Audio, timeline: Timeline | None = None, fps: float = PHOTO_FPS
) -> Speech:
    """The lips at any time. With a timeline, each closure is on a frame at this rate."""
    heard = _heard(model, audio)
    frames = np.arange(len(heard))
    pose = timeline and animate(timeline, Delivery(timeline.accent, fps=fps)).pose

    def shape(time: float) -> LipShape:
        listened = LipShape(*(float(np.interp(time * FPS, frames, field)) for field in heard.T))
        if not pose:
            return listened
        now = pose(time)
        meant = shape_of(now)
        # What a learner must see is left wholly to the pose: a closure, a tuck, a tongue, a pout.
        telling = max(
            smoothstep(3, 0.5, now.lip_gap), meant.tuck, meant.tip_out, now.lip_protrusion
        )
        share = _POSE_SHARE + (1 - _POSE_SHARE) * min(1.5 * telling, 1)
        mixed = np.add(np.multiply(listened, 1 - share), np.multiply(meant, share))
        return LipShape(*mixed[:MEASURED].tolist(), *meant[MEASURED:])

    return shape


def _heard(model: LawDNet, audio: Audio) -> NDArray[np.float32]:
    """(frames, MEASURED). Where nothing is said it is the mouth at rest."""
    filters = model.hearing.filters
    power = mel_power(audio, filters.cpu().numpy())
    with torch.inference_mode():
        shapes = model.listen(filters.new_tensor(log_mel(power))[None])[0].cpu().numpy()
    shapes[:, 0] = np.maximum(shapes[:, 0] - _NEARLY_SHUT, 0)
    gap, width, jaw, lift, fullness = np.minimum(_BOLDNESS * shapes, _WIDEST).T
    # The jaw mostly follows the gap, and the upper lip bares the teeth as it parts.
    shapes = np.array([gap, width, jaw + 0.5 * gap, lift + 0.2 * np.minimum(gap, 8), fullness]).T
    return shapes * speaking(power)[:, None]


def _rate(track: FaceTrack) -> float:
    """A slide show or a slow GIF gets enough frames for speech."""
    rate = round((len(track.times) - 1) / max(track.times[-1], 1e-3), 3)
    return min(rate, 60) if rate >= 20 else PHOTO_FPS


def _film(
    face: Path, track: FaceTrack, generator: Generator, speech: Speech
) -> Callable[[float], Frame]:
    """A video that is too short runs to and fro over as much of its end as memory holds."""
    span = affordable_span(next(read_clip(face)).picture)
    spool, bearings = Spool(face, span), bearings_of(track)
    turn, end = track.times[-span:][[0, -1]]

    @lru_cache(maxsize=4)
    def sitter(index: int) -> Sitter | None:
        bearing = bearings[index]
        return Sitter(spool[index], bearing, generator.design.size) if bearing else None

    def frame(time: float) -> Frame:
        index = int(track.nearest(swung(time, turn, end)))
        if shown := sitter(index):
            return Frame(shown.picture, (spoken(generator, shown, speech(time)),))
        return Frame(spool[index])

    return frame
