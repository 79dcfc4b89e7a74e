"""Compare an MP4 export with encoding alone, on frames that are already drawn and converted."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import TableRow, measure_time
from core.animation.timing import plan_timeline
from core.export.scene_files import write_scenes
from core.media.scene import Scene, frame_count
from core.media.video_writing import MP4
from core.media.yuv import YuvFrame
from core.pipeline.performance import Performance, animate
from core.pipeline.style_import import load_style
from core.render.look import Look
from core.render.options import SHAPES
from core.render.stage import Stage
from core.render.style import DEFAULT_STYLE

FPS, WORDS, ROUNDS = 30, 9, 3
PLAIN = {"preset": "veryfast", "crf": "20"}
LOOKS = {
    "1920x1080, both views": Look(),
    "1080x1080, both views": Look(size=SHAPES["square"]),
    "1080x1080, `--bare`": Look(bare=True),
}


def rows(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    performance = animate(plan_timeline(" ".join(inputs.words(WORDS))))
    out = inputs.folder / "a.mp4"
    for name, look in LOOKS.items():
        stage = Stage(load_style(DEFAULT_STYLE), look)
        frames = _yuv_frames(performance.scene(stage))
        tasks = [partial(_export, performance, stage, out)]
        tasks += [partial(_encode, frames, options, out) for options in (PLAIN, MP4.video_options)]
        # The three are interleaved, so that a change in the machine's speed affects them equally.
        costs = [[measure_time(task)[:2] for task in tasks] for _ in range(ROUNDS)]
        whole, plain, own = np.median(costs, axis=0)
        yield {
            "Frame": name,
            "Frames/s": f"{len(frames) / whole[0]:.0f}",
            "Over plain x264": "{:.2f} ({:.2f} in CPU)".format(*whole / plain),
            "Over x264 as Tonguetip sets it": "{:.2f} ({:.2f} in CPU)".format(*whole / own),
        }


def _export(performance: Performance, stage: Stage, out: Path) -> None:
    write_scenes([performance.scene(stage)], out, fps=FPS, sound=False)


def _yuv_frames(scene: Scene) -> list[av.VideoFrame]:
    frames = []
    for number in range(frame_count(scene.duration, FPS)):
        frame = scene.frame(number / FPS)
        yuv = YuvFrame(frame.size, transparent=False)
        yuv.show(frame)
        yuv.video.pts = number
        frames.append(yuv.video)
    return frames


def _encode(frames: list[av.VideoFrame], options: dict[str, str], path: Path) -> None:
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", FPS, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.thread_type = frames[0].width, frames[0].height, "FRAME"
        for frame in [*frames, None]:
            file.mux(stream.encode(frame))
