"""What an export costs beside the encoder alone, and how long `say` takes start to finish."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import av
import numpy as np

from core.media.film import Scene, frame_count
from core.media.yuv import YuvFrame
from core.pipeline.export import SIZES, export
from core.pipeline.say import SILENT, Delivery, perform
from core.pipeline.styles import load_style
from core.render.look import SHAPES, Look
from core.render.stage import Stage

FPS = 30
SENTENCE = "The quick brown fox jumps over the lazy dog. "
LOOKS = {
    "1920x1080, both views": Look(),
    "1080x1080, both views": Look(size=SHAPES["square"]),
    "1080x1080, bare": Look(bare=True),
}


def timed(work: Callable[[], object], rounds: int = 3) -> tuple[float, float]:
    """The median seconds on the clock and of this process's CPU."""
    walls, cpus = [], []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return statistics.median(walls), statistics.median(cpus)


def converted(scene: Scene) -> list[av.VideoFrame]:
    frames = []
    for number in range(frame_count(scene.duration, FPS)):
        frame = scene.frame(number / FPS)
        yuv = YuvFrame(frame.size, transparent=False)
        yuv.show(frame)
        yuv.video.pts = number
        frames.append(yuv.video)
    return frames


def encode_alone(frames: list[av.VideoFrame], path: Path) -> None:
    """Plain libx264 `veryfast` at CRF 20, on frames that are already drawn and converted."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", FPS, {"preset": "veryfast", "crf": "20"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.thread_type = frames[0].width, frames[0].height, "FRAME"
        for frame in [*frames, None]:
            file.mux(stream.encode(frame))


def against_encoder(folder: Path) -> None:
    performance = perform(SENTENCE, Delivery(voice=SILENT))
    print("MP4 export over the encoder alone (target: 2 or less)")
    for name, look in LOOKS.items():
        stage = Stage(load_style("textbook"), look)
        alone = partial(encode_alone, converted(performance.on(stage)), folder / "a.mp4")
        whole = partial(export, performance, stage, folder / "b.mp4", FPS)
        # In turns, so that a change in the machine's speed falls on both.
        wall, cpu = np.median([np.divide(timed(whole, 1), timed(alone, 1)) for _ in range(9)], 0)
        print(f"  {name:24}{wall:5.2f} on the clock, {cpu:.2f} in CPU")


def by_format(folder: Path) -> None:
    short, long = (perform(SENTENCE * count, Delivery(voice=SILENT)) for count in (1, 10))
    print("Frames a second, for one sentence and for ten")
    for name in ("a.mp4", "a.webm", "a.gif", "frames/"):
        look = Look(size=SIZES.get(Path(name).suffix, Look.size))
        stage = Stage(load_style("textbook"), look)
        rates = (
            frame_count(said.duration, FPS)
            / timed(partial(export, said, stage, f"{folder}/{name}"), 1)[0]
            for said in (short, long)
        )
        print(f"  {name:24}", *(f"{rate:5.0f}" for rate in rates))


def start_to_finish(folder: Path) -> None:
    print("Seconds for `say think -o think.mp4`, with the caches filled")
    for name, words in (("silent (target: 1)", ["--voice", SILENT]), ("voice (target: 1.5)", [])):
        command = [sys.executable, "-m", "studio", "say", "think", *words, "-o", folder / "a.mp4"]
        run = partial(subprocess.run, command, check=True)
        run()
        print(f"  {name:24}{timed(run, 5)[0]:5.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (start_to_finish, against_encoder, by_format):
            benchmark(Path(folder))


if __name__ == "__main__":
    main()
