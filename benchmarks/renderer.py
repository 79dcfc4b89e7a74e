"""Frames a second from the layered renderer at 1080x1080, and the time to rig a picture.

python -m benchmarks.renderer [PICTURE POINTS.json]
"""

import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2

from core.pipeline.say import Delivery, perform
from core.pipeline.styles import load_style
from core.render.rig import build_rig
from core.render.style import built_in_styles

TEXT = "The quick brown fox jumps over the lazy dog, and five sheep watch it through the rain."
SIZE = (1080, 1080)


def measure(name: str, points: Path | None = None) -> str:
    performance = perform(TEXT, Delivery(voice="none"))
    poses = [performance.pose(index / 60) for index in range(int(performance.duration * 60))]
    start = time.perf_counter()
    rig = build_rig(load_style(name, points), SIZE)
    row = f"{Path(name).name:24}{time.perf_counter() - start:10.2f}"
    for threads in (1, 2):
        with ThreadPoolExecutor(threads) as pool:
            start = time.perf_counter()
            deque(pool.map(lambda pose: rig.draw(pose).shape, poses), 0)
            row += f"{len(poses) / (time.perf_counter() - start):14.0f}"
    return row


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(f"{'style':24}{'rig (s)':>10}{'1 thread/s':>14}{'2 threads/s':>14}")
    if sys.argv[1:]:
        print(measure(sys.argv[1], Path(sys.argv[2])))
    else:
        print(*map(measure, built_in_styles()), sep="\n")
