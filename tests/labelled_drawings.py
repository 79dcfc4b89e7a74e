"""The built-in drawings with labels written on them."""

from functools import cache

import cv2
import numpy as np

from core.media.picture import lay_over, resize
from core.pipeline.style_import import load_style
from core.render.style import Style
from core.rigging.layers import Layer, LayerStack
from core.tract.mapping import Affine

SIDE, MARGIN = 540, 200  # three pixels to a millimetre, and a margin on the left
SIZE = (SIDE + MARGIN, SIDE)


@cache
def plain(name="textbook", margin=MARGIN):
    """A layered style with no labels."""
    style = load_style(name)
    place = Affine.resizing(SIDE / len(style.picture)).then(Affine.zoom(1, (margin, 0)))
    layers = {
        part: cv2.copyMakeBorder(
            resize(style.layers.composite([part]), (SIDE, SIDE)),
            *(0, 0, margin, 0),
            cv2.BORDER_REPLICATE if part == "air" else cv2.BORDER_CONSTANT,
        )
        for part in style.layers.names
    }
    stack = LayerStack.of(layers)
    return Style(stack.composite(), style.keypoints.moved(place), "left", stack)


def ink(style, text, corner, start=None, tip=None, colour=(0, 0, 0), weight=1):
    """A picture of words, and of an arrow from `start` to `tip`."""
    alpha = np.zeros(style.picture.shape[:2], np.uint8)
    cv2.putText(alpha, text, whole(corner), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, weight, cv2.LINE_AA)
    if tip is not None:
        head = 12 / np.hypot(*np.subtract(tip, start))
        cv2.arrowedLine(alpha, whole(start), whole(tip), 255, 1, cv2.LINE_AA, tipLength=head)
    return (alpha[..., None] / 255 * (*colour, 255)).round().astype(np.uint8)


def whole(point):
    return tuple(np.round(point).astype(int).tolist())


def together(*pictures):
    picture = pictures[0].copy()
    for above in pictures[1:]:
        lay_over(picture, above)
    return picture


def with_labels(style, *inks, **fields):
    """The style with all these labels in one layer, as a layered file holds them."""
    stack = style.own_layers.changed({"labels": Layer.trimmed(together(*inks))})
    return Style(stack.composite(), style.keypoints, "left", stack, **fields)
