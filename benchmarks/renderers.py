"""Time each renderer's set-up, and its drawing of frames as an export does, with no encoder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import cv2

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import SIZE_FACTORS, TableRow, measure_time
from core.animation.timing import plan_timeline
from core.export.scene_files import drawing_threads
from core.media.scene import frame_count
from core.pipeline.performance import Performance, animate
from core.pipeline.style_import import load_style
from core.render.look import Look
from core.render.options import CUES
from core.render.stage import Stage
from core.render.style import DEFAULT_STYLE, RendererSettings, Style, built_in_styles
from core.runtime.parallel import parallel_map

FPS, WORDS = 30, 9
SIDE = Look(view="side", size=(1080, 1080), captions=False, cues=frozenset())


def rows(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    cv2.setNumThreads(1)
    performance = animate(plan_timeline(" ".join(inputs.words(WORDS))))
    row, default_style = partial(_measure_renderer, performance), partial(load_style, DEFAULT_STYLE)

    def flat(size: int, renderer: RendererSettings) -> Style:
        drawing = inputs.drawing(size)
        return replace(load_style(drawing, drawing.with_suffix(".json")), renderer=renderer)

    for name in built_in_styles():
        yield row(f"layers, `{name}`", partial(load_style, name), SIDE)
    for renderer in (RendererSettings("layers"), RendererSettings("learned")):
        for size in SIZE_FACTORS:
            inputs.drawing(size)
            title = f"{renderer.name}, a flat picture of {size} megapixel{'s' * (size > 1)}"
            yield row(title, partial(flat, size, renderer), SIDE)
    yield row("layers with the usual cues", default_style, replace(SIDE, cues=None))
    yield row("layers with all cues and insets", default_style, replace(SIDE, cues=frozenset(CUES)))
    for name in built_in_styles():
        yield row(f"front view, `{name}`", partial(load_style, name), replace(SIDE, view="front"))


def _measure_renderer(
    performance: Performance, title: str, style: Callable[[], Style], look: Look
) -> TableRow:
    stages: list[Stage] = []
    setup = measure_time(lambda: stages.append(Stage(style(), look)))
    scene, count = performance.scene(stages[0]), frame_count(performance.duration, FPS)
    frames = parallel_map(scene.frame, scene.prepared_times(FPS), drawing_threads(scene))
    drawing = measure_time(lambda: [frame.size for frame in frames])
    return {
        "At 1080x1080": title,
        "Seconds to load and rig": f"{setup.seconds:.2f}",
        "Frames/s": f"{count / drawing.seconds:.0f}",
        "CPU ms a frame": f"{1000 * drawing.cpu / count:.1f}",
    }
