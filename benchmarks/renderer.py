"""Frames a second from the layered renderer at 1080x1080, and the time to rig a picture.

python -m benchmarks.renderer [PICTURE POINTS.json]
"""

import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core.media.picture import resize
from core.pipeline.say import Delivery, perform
from core.pipeline.styles import load_style
from core.render.rig import build_rig
from core.render.style import DEFAULT_STYLE, Style, built_in_styles
from core.tract.mapping import Affine

TEXT = "The quick brown fox jumps over the lazy dog, and five sheep watch it through the rain."
SIZE = (1080, 1080)


def measure(name: str, load: Callable[[], Style]) -> str:
    performance = perform(TEXT, Delivery(voice="none"))
    poses = [performance.pose(index / 60) for index in range(int(performance.duration * 60))]
    start = time.perf_counter()
    rig = build_rig(load(), SIZE)
    row = f"{name:24}{time.perf_counter() - start:10.2f}"
    for threads in (1, 2):
        with ThreadPoolExecutor(threads) as pool:
            start = time.perf_counter()
            deque(pool.map(lambda pose: rig.draw(pose).shape, poses), 0)
            row += f"{len(poses) / (time.perf_counter() - start):14.0f}"
    return row


def flat_copy(side: int) -> Style:
    """The default style as a user would bring it: one picture, with a word written on it."""
    style = load_style(DEFAULT_STYLE)
    picture, scale = style.picture.copy(), side / len(style.picture)
    x, y = style.keypoints.mouth_length() * np.array([0.8, 1.05])
    cv2.putText(picture, "tongue", (int(x), int(y)), cv2.FONT_HERSHEY_SIMPLEX, 2, (0, 0, 0, 255), 3)
    keypoints = style.keypoints.moved(Affine.resizing(scale))
    return Style(resize(picture, (side, side)), keypoints, style.facing)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(f"{'style':24}{'rig (s)':>10}{'1 thread/s':>14}{'2 threads/s':>14}")
    if sys.argv[1:]:
        print(measure(Path(sys.argv[1]).name, partial(load_style, sys.argv[1], Path(sys.argv[2]))))
    else:
        for name in built_in_styles():
            print(measure(name, partial(load_style, name)))
        for side in (1000, 7070):
            print(
                measure(f"flat, {side**2 / 1e6:.0f} megapixels", partial(replace, flat_copy(side)))
            )
