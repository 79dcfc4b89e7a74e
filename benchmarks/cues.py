"""What the cues and the cascade cost beside drawing the head: `python -m benchmarks.cues`."""

import time
from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.animation.cascade import cascade
from core.animation.timing import plan_timeline
from core.pipeline.styles import load_style
from core.render.cues.labels import paint_labels
from core.render.cues.overlay import DEFAULT_CUES, paint_cues
from core.render.cues.palate import paint_palate
from core.render.cues.vowel_chart import paint_vowel_chart
from core.render.fonts import font
from core.render.qt import ensure_qt, painting
from core.render.rig import build_rig
from core.render.style import DEFAULT_STYLE

TEXT = "She thought the small yellow fish would jump near the bridge"
FPS, SIDE = 30, 1080


def main() -> None:
    ensure_qt()
    timeline = plan_timeline(TEXT, "us")
    motion, rig = cascade(timeline, FPS), build_rig(load_style(DEFAULT_STYLE), (SIDE, SIDE))
    times = [frame / FPS for frame in range(int(timeline.duration * FPS))]
    poses = [motion.pose_at(moment) for moment in times]
    clips = [hold.clip if (hold := motion.hold_at(moment)) else None for moment in times]
    shapes = [rig.shape(pose) for pose in poses]
    whole, inset, letters = QRectF(0, 0, SIDE, SIDE), QRectF(0, 0, 400, 400), font(30)
    steps: dict[str, Callable[[QPainter, int], object]] = {
        "the head": lambda _, i: rig.draw(poses[i]),
        "cascade": lambda _, i: motion.pose_at(times[i]) if i else cascade(timeline, FPS),
        "default cues": lambda painter, i: paint_cues(
            painter, shapes[i], poses[i], clips[i], times[i], DEFAULT_CUES, False
        ),
        "labels": lambda painter, i: paint_labels(painter, shapes[i], whole, letters, False),
        "vowel chart": lambda painter, i: paint_vowel_chart(
            painter, inset, poses[i], clips[i], "us", letters, False
        ),
        "palate": lambda painter, i: paint_palate(
            painter, inset, poses[i], times[i], letters, False
        ),
    }
    costs = {}
    with painting(rig.still.copy()) as painter:
        for name, step in steps.items():
            start = time.process_time()
            for frame in range(len(times)):
                step(painter, frame)
            costs[name] = (time.process_time() - start) / len(times)
    for name, cost in costs.items():
        print(f"{name:13} {1000 * cost:5.2f} ms of CPU a frame, {cost / costs['the head']:.2f}x")


if __name__ == "__main__":
    main()
