"""How fast lip sync runs on this computer, by the clock on the wall."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from core.media.audio import Audio, read_audio
from core.media.clip import read_clip
from core.media.film import Frame, Scene
from core.media.picture import blank, fit_size, lay_over, resize, size_of
from core.media.spool import Spool, swung
from core.networks.lawdnet import LawDNet
from core.pipeline.export import write_scenes
from core.pipeline.lipsync import lipsync
from core.speech.features import FPS
from core.vision.faces.outline import MEASURED

SIZE, SECONDS = (1280, 720), 12


def rate_of(work: Callable[[], object], frames: int = 1, repeats: int = 1) -> float:
    """Frames a second."""
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return frames * repeats / (time.perf_counter() - start)


def network_rate(model: LawDNet) -> float:
    """The generator, one frame at a time."""
    like, (width, height) = model.hearing.filters, model.design.size
    shapes = ((1, 5, height, width), (1, 3, height, width), (1, 2, MEASURED))
    inputs = [torch.rand(shape).to(like) for shape in shapes]
    with torch.inference_mode():
        return max(rate_of(lambda: model.generator(*inputs)[0].cpu(), repeats=n) for n in (5, 100))


def pipeline_rates(video: Path, model: LawDNet) -> tuple[float, float]:
    """From a 720p file to an MP4, finding the face in every frame; and only copying that file."""
    frames = SECONDS * FPS
    with tempfile.TemporaryDirectory() as folder:
        face, out = Path(folder, "face.mp4"), Path(folder, "out.mp4")
        write_scenes([_enlarged(video)], face, fps=FPS)

        def dub() -> None:
            write_scenes([lipsync(face, read_audio(face), model).scene], out, fps=FPS)

        def copy() -> None:
            spool = Spool(face)
            scene = Scene(SECONDS, lambda time: Frame(spool[round(time * FPS)]), read_audio(face))
            write_scenes([scene], out, fps=FPS)

        return rate_of(dub, frames), rate_of(copy, frames)


def _enlarged(video: Path) -> Scene:
    """Its first three seconds, to and fro."""
    pictures = [frame.picture for _, frame in zip(range(3 * FPS), read_clip(video), strict=False)]
    audio = read_audio(video)

    def frame(time: float) -> Frame:
        picture, ground = (
            pictures[int(swung(round(time * FPS), 0, len(pictures) - 1))],
            blank(SIZE, (0, 0, 0)),
        )
        lay_over(ground, resize(picture, fit_size(size_of(picture), SIZE)))
        return Frame(ground)

    return Scene(SECONDS, frame, Audio(np.resize(audio.samples, SECONDS * audio.rate), audio.rate))
