"""How fast the detector finds a mouth and tracks a clip: `python -m benchmarks.detector`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core.animation.built_in import built_in_clip
from core.media.film import Frame, Scene
from core.media.picture import blank, lay_over
from core.pipeline.export import write_scenes
from core.pipeline.styles import load_style
from core.render.rig import build_rig
from core.vision.detect import detect_picture
from core.vision.track import track_clip

SECONDS = 5


def clip_speed(side: int, fps: int, folder: Path) -> float:
    """The clip's length over the time that tracking it takes, decoding included."""
    rig = build_rig(load_style("textbook"), (side, side))
    frames = [Frame(rig.draw(built_in_clip(symbol).pose)) for symbol in "pɑtiku"]
    path = folder / f"{side}.mp4"
    write_scenes([Scene(SECONDS, lambda at: frames[int(at * 8) % 6])], path, fps=fps, sound=False)
    start = time.perf_counter()
    track_clip(path)
    return SECONDS / (time.perf_counter() - start)


def main() -> None:
    picture = build_rig(load_style("textbook"), (600, 600)).draw(built_in_clip("rest").pose)
    page = blank((3000, 2000), (255, 255, 255, 255))
    lay_over(page, picture, 2000, 300)
    for title, pixels in (
        ("First picture, with loading torch and the weights", picture),
        ("A picture that the mouth fills", picture),
        ("A small mouth in a 3000x2000 page", page),
    ):
        start = time.perf_counter()
        detect_picture(pixels)
        print(f"{title}: {time.perf_counter() - start:.2f} s")
    with TemporaryDirectory() as folder:
        for side, fps in ((84, 23), (84, 83), (1080, 30)):
            speed = clip_speed(side, fps, Path(folder))
            print(f"A {side}x{side} clip at {fps} frames/s: {speed:.1f} times as fast as it plays")


if __name__ == "__main__":
    main()
