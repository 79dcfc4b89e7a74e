"""Measures the speed of lip sync on this computer, in wall-clock time."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from core.export.scene_files import write_scenes
from core.media.audio import Audio, read_audio
from core.media.clip import read_clip
from core.media.frame_cache import ClipFrameCache, ping_pong_time
from core.media.picture import blank, fit_size, lay_over, resize, size_of
from core.media.scene import Frame, Scene
from core.networks.lawdnet import LawDNet
from core.pipeline.lipsync import lipsync
from core.speech.features import FPS
from core.vision.faces.outline import MEASURED_FIELDS

SIZE, SECONDS = (1280, 720), 12


def measure_rate(work: Callable[[], object], frames: int = 1, repeats: int = 1) -> float:
    """Returns frames a second."""
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return frames * repeats / (time.perf_counter() - start)


def network_rate(model: LawDNet) -> float:
    """Returns the frames a second of the generator alone, run on one frame at a time."""
    like, (width, height) = model.mel_encoder.filters, model.config.size
    shapes = ((1, 5, height, width), (1, 3, height, width), (1, 2, MEASURED_FIELDS))
    inputs = [torch.rand(shape).to(like) for shape in shapes]
    with torch.inference_mode():
        return max(
            measure_rate(lambda: model.generator(*inputs)[0].cpu(), repeats=n) for n in (5, 100)
        )


def pipeline_rates(video: Path, model: LawDNet) -> tuple[float, float]:
    """Returns the frames a second of dubbing a 720p file to an MP4, and of only copying it.

    Dubbing includes finding the face in every frame.
    """
    frames = SECONDS * FPS
    with tempfile.TemporaryDirectory() as folder:
        face, out = Path(folder, "face.mp4"), Path(folder, "out.mp4")
        write_scenes([_looped_scene(video)], face, fps=FPS)

        def dub() -> None:
            write_scenes([lipsync(face, read_audio(face), model).scene], out, fps=FPS)

        def copy() -> None:
            frames = ClipFrameCache(face)
            scene = Scene(SECONDS, lambda time: Frame(frames[round(time * FPS)]), read_audio(face))
            write_scenes([scene], out, fps=FPS)

        return measure_rate(dub, frames), measure_rate(copy, frames)


def _looped_scene(video: Path) -> Scene:
    """Returns the video's first three seconds at 720p, looped forward and backward."""
    pictures = [frame.picture for _, frame in zip(range(3 * FPS), read_clip(video), strict=False)]
    audio = read_audio(video)

    def frame(time: float) -> Frame:
        picture, background = (
            pictures[int(ping_pong_time(round(time * FPS), 0, len(pictures) - 1))],
            blank(SIZE, (0, 0, 0)),
        )
        lay_over(background, resize(picture, fit_size(size_of(picture), SIZE)))
        return Frame(background)

    return Scene(SECONDS, frame, Audio(np.resize(audio.samples, SECONDS * audio.rate), audio.rate))
