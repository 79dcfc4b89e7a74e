"""What each front view costs beside its side view: `python -m benchmarks.front_view`."""

import time

import cv2

from core.animation.built_in import built_in_clip, symbols
from core.pipeline.styles import load_style
from core.render.front.view import FrontView
from core.render.rig import build_rig
from core.render.style import built_in_styles

SIZE = (700, 700)


def main() -> None:
    cv2.setNumThreads(1)
    poses = [built_in_clip(symbol).pose for symbol in symbols("us")] * 3
    for style in built_in_styles():
        costs = []
        for view in (FrontView(style, SIZE), build_rig(load_style(style), SIZE)):
            start = time.process_time()
            for pose in poses:
                view.draw_moving(pose)
            costs.append((time.process_time() - start) / len(poses))
        front, side = costs
        print(f"{style:9} {1000 * front:4.1f} ms of CPU a frame, {front / side:.2f}x the side view")


if __name__ == "__main__":
    main()
