"""Generates heads and layers of labels separately, so that training can pair any with any."""

from contextlib import ExitStack
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from PySide6.QtGui import QTransform

from core.animation.built_in import built_in_clip, symbols
from core.languages.en.accents import AMERICAN
from core.media.picture import Picture, blank, flatten
from core.pipeline.style_import import load_style
from core.render.layered import LayeredRig
from core.render.qt import open_painter
from core.render.style import built_in_styles
from core.rigging.metric_image import MetricGrid
from core.runtime.progress import QUIET, Progress
from core.tract.curves import resample
from core.tract.mapping import Affine
from core.training.label_finder.augmentation import PIXELS_PER_MM, SIDE, LabelDataset
from core.training.label_finder.painter import RandomPainter
from core.training.label_finder.synthetic_labels import LabelPainters, draw_labels
from core.training.synthetic.heads import STEP, random_head
from core.training.synthetic.looks import BLACK, WHITE, Colour, Look, random_look
from core.training.synthetic.painter import paint_smoothly


def _page(density: float, middle: tuple[float, float]) -> MetricGrid:
    return MetricGrid((SIDE, SIDE), Affine.zoom(density, SIDE / 2 - density * np.array(middle)))


WHOLE_HEAD, CLOSE_UP = _page(PIXELS_PER_MM, (38, 10)), _page(2 * PIXELS_PER_MM, (14, 2))
_LABELLED_CURVES = "upper_lip upper_tooth hard soft wall -tongue -underside lower_tooth lower_face"


def generate_dataset(
    count: int, seed: int, progress: Progress = QUIET, grid: MetricGrid = WHOLE_HEAD
) -> LabelDataset:
    heads, labels = [], []
    for index in range(count):
        progress.report("Inventing drawings", index / count)
        random = np.random.default_rng([seed, index])
        heads.append(_random_head_picture(random, grid))
        labels.append(_random_label_layers(random, grid))
    pictures, line_colours = zip(*heads, strict=True)
    return LabelDataset(np.array(pictures), np.array(line_colours, np.uint8), np.array(labels))


def _random_head_picture(random: Generator, grid: MetricGrid) -> tuple[Picture, Colour]:
    """Returns a head's BGR picture, and the colour of its lines."""
    if random.random() < 0.05:
        pose = built_in_clip(str(random.choice(symbols(AMERICAN)))).pose
        return flatten(_rig(str(random.choice(built_in_styles())), grid).draw(pose))[..., :3], BLACK
    look = random_look(random)
    if random.random() < 0.25:  # the commonest kind and the hardest: all in black on white
        detail, width = random.choice([0, 0.2, 0.8]), random.uniform(0.3, 1.6)
        look = Look("line", WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, BLACK, width, detail)
    return paint_smoothly(random_head(random), look, grid, random).picture, look.ink


def _random_label_layers(random: Generator, grid: MetricGrid) -> Picture:
    """Returns the alpha of each of the four label layers. Labels crowd at the mouth's front."""
    head, layers = random_head(random), [blank((SIDE, SIDE)) for _ in LabelPainters._fields]
    front = resample(head["upper_lip upper_tooth lower_tooth"], 16)
    anchors = np.vstack(
        [resample(head[_LABELLED_CURVES], 70), front, head["lower_face"][: 5 * STEP : STEP // 2]]
    )
    with ExitStack() as stack:
        painters = [stack.enter_context(open_painter(layer)) for layer in layers]
        for painter in painters:
            painter.setTransform(QTransform(*grid.place.matrix.T.ravel()))
        label_painters = LabelPainters(*(RandomPainter(painter, random) for painter in painters))
        draw_labels(label_painters, anchors + random.normal(0, 3, anchors.shape))
    return cv2.merge([layer[..., 3] for layer in layers])


@cache
def _rig(name: str, grid: MetricGrid) -> LayeredRig:
    style = load_style(name)
    return LayeredRig(style, (SIDE, SIDE), style.tracing.place.inverse().then(grid.place))
