"""Generates heads and layers of labels separately, so that training can pair any with any."""

from contextlib import ExitStack
from dataclasses import replace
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
from core.runtime.progress import QUIET, Progress
from core.tract.curves import resample
from core.tract.mapping import Affine
from core.training.label_finder.augmentation import PIXELS_PER_MM, SIDE, LabelDataset
from core.training.label_finder.head_drawings import draw_head
from core.training.label_finder.painter import RandomPainter
from core.training.label_finder.synthetic_labels import LabelPainters, draw_labels
from core.training.synthetic.canvas import WHITE, FloatColour
from core.training.synthetic.heads import random_head
from core.training.synthetic.palettes import DrawingPalette, random_palette

_BLACK_ON_WHITE = DrawingPalette(
    "line", WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, (0, 0, 0), 1, 0
)
_ORIGIN = SIDE / 2 - PIXELS_PER_MM * np.array([38, 10])  # where the head's origin lies on the page
_VIEW = QTransform(PIXELS_PER_MM, 0, 0, PIXELS_PER_MM, *_ORIGIN)
_LABELLED_CURVES = "upper_lip upper_tooth hard soft wall -tongue -underside lower_tooth lower_face"


def generate_dataset(count: int, seed: int, progress: Progress = QUIET) -> LabelDataset:
    heads, labels = [], []
    for index in range(count):
        progress.report("Inventing drawings", index / count)
        random = np.random.default_rng([seed, index])
        heads.append(_random_head_picture(random))
        labels.append(_random_label_layers(random))
    pictures, line_colours = zip(*heads, strict=True)
    return LabelDataset(np.array(pictures), np.array(line_colours, np.uint8), np.array(labels))


def _random_head_picture(random: Generator) -> tuple[Picture, FloatColour]:
    """Returns a head's BGR picture, and the colour of its lines."""
    if random.random() < 0.05:
        pose = built_in_clip(str(random.choice(symbols(AMERICAN)))).pose
        return flatten(_rig(str(random.choice(built_in_styles()))).draw(pose))[..., :3], (0, 0, 0)
    head, palette = random_head(random), random_palette(random)
    if random.random() < 0.25:  # the commonest kind and the hardest: all in black on white
        palette = replace(_BLACK_ON_WHITE, detail=random.choice([0, 0.2, 0.8]))
    image = blank((SIDE, SIDE), tuple(map(int, palette.paper[::-1])))
    with open_painter(image) as qt:
        painter = RandomPainter(qt, random)
        width = painter.log_uniform(0.3, 2.4 if palette.detail < 0.3 else 1.1) * bool(palette.width)
        qt.setTransform(_VIEW)
        draw_head(painter, head, palette, width)
    return image[..., :3], palette.line


def _random_label_layers(random: Generator) -> Picture:
    """Returns the alpha of each of the four label layers. Labels crowd at the mouth's front."""
    head, layers = random_head(random), [blank((SIDE, SIDE)) for _ in LabelPainters._fields]
    front = resample(head["upper_lip upper_tooth lower_tooth"], 16)
    anchors = np.vstack([resample(head[_LABELLED_CURVES], 70), front, head["lower_face"][:20:2]])
    with ExitStack() as stack:
        painters = [stack.enter_context(open_painter(layer)) for layer in layers]
        for painter in painters:
            painter.setTransform(_VIEW)
        label_painters = LabelPainters(*(RandomPainter(painter, random) for painter in painters))
        draw_labels(label_painters, anchors + random.normal(0, 3, anchors.shape))
    return cv2.merge([layer[..., 3] for layer in layers])


@cache
def _rig(name: str) -> LayeredRig:
    style = load_style(name)
    return LayeredRig(
        style, (SIDE, SIDE), style.tracing.place.inverse().then(Affine.zoom(PIXELS_PER_MM, _ORIGIN))
    )
