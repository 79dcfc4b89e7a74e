"""Whole training pages: a head, its labels, and the wear of printing and saving."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PySide6.QtGui import QTransform

from core.media.picture import Picture, blank, lay_over, resize
from core.pipeline.styles import load_style
from core.render.qt import painting
from core.render.style import built_in_styles
from core.tract.anatomy import place_head
from core.tract.curves import resample
from core.tract.mapping import Affine
from core.training.detector.canvas import WHITE
from core.training.detector.heads import invent_head
from core.training.detector.inks import Inks, choose_inks
from core.training.lettering.labels import draw_labels
from core.training.lettering.plates import Quill, draw_head
from core.vision.lettering.network import DENSITY

SIDE = 416
TOUCHED = 50  # of 255: the cover from which a pixel counts as a label's
_PEN_AND_INK = Inks("line", WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, (0, 0, 0), 1, 0)
_CENTRE = (38, 10)  # of the page, in the head's millimetres


def invent_page(random: Generator) -> NDArray[np.uint8]:
    """(SIDE, SIDE, 4): the page's three colours, and the share of each pixel that labels cover."""
    head, inks = invent_head(random), choose_inks(random)
    if random.random() < 0.25:  # the commonest kind and the hardest: all in black on white
        inks = replace(_PEN_AND_INK, detail=random.choice([0, 0.2, 0.8]))
    scale = DENSITY * random.uniform(0.78, 1.25)
    page, labels = blank((SIDE, SIDE), tuple(map(int, inks.paper[::-1]))), blank((SIDE, SIDE))
    view = QTransform().translate(SIDE / 2, SIDE / 2).scale(scale, scale)
    view.translate(-_CENTRE[0], -_CENTRE[1])
    with painting(page) as painter:
        quill = Quill(painter, random)
        width = quill.size(0.25, 2.4 if inks.detail < 0.3 else 0.9) * bool(inks.width)
        painter.setTransform(view)
        draw_head(quill, head, inks, width)
    if random.random() < 0.08:
        page = _built_in(str(random.choice(built_in_styles())), scale)
    aims = resample(head["upper_lip hard soft wall -tongue lower_face"], 80)
    aims += random.normal(0, 4, aims.shape)
    with painting(labels) as painter:
        painter.setTransform(view)
        if random.random() < 0.85:
            draw_labels(Quill(painter, random), aims, inks.line, width)
    lay_over(page, labels)
    return np.dstack([_worn(page, random), labels[..., 3]])


@cache
def _shrunk(name: str) -> tuple[Picture, Affine]:
    style = load_style(name)
    side = len(style.picture) // 2
    to_head = Affine.zoom(2).then(place_head(style.keypoints, style.facing))
    return resize(style.picture, (side, side)), to_head


def _built_in(name: str, scale: float) -> Picture:
    picture, to_head = _shrunk(name)
    view = to_head.then(Affine.zoom(scale, SIDE / 2 - scale * np.array(_CENTRE)))
    return cv2.warpAffine(picture, view.matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)


def _worn(page: Picture, random: Generator) -> Picture:
    """As if it were scanned, saved small or as a JPEG, and enlarged again."""
    side = round(SIDE * min(1, random.uniform(0.4, 1.5)))
    colours = resize(page[..., :3], (side, side))
    if random.random() < 0.25:
        grain = random.normal(0, random.uniform(2, 9), (side, side, 1))
        colours = (colours + grain).clip(0, 255).astype(np.uint8)
    if random.random() < 0.4:
        saved = cv2.imencode(
            ".jpg", colours, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 92))]
        )
        colours = np.asarray(cv2.imdecode(saved[1], cv2.IMREAD_COLOR))
    return cv2.resize(colours, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
