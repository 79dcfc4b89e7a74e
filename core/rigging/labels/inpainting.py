"""Paint the drawing in under its labels, and extract the labels, at the picture's own size."""

from typing import NamedTuple

import cv2
import numpy as np

from core.media.picture import Picture, clamp_to_alpha, flatten, is_opaque, resize, size_of
from core.rigging.labels.inpainter import REACH, predict_inpainting
from core.rigging.masks import Mask, blend, connected_to, fill_from_nearest, grow_by, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import downscale
from core.tract.curves import smoothstep

_HALO = 3  # pixels round a label that its blur or ringing may tint
_MIN_RANGE = 60  # grey levels: a channel that can change by less says little about alpha
_LEAST_COVER, _SURE_COVER = 50, 110  # of 255
_FAINT = (14, 44)  # grey levels between which a change from the ground comes to count in full
_INK_REACH = 0.7  # millimetres within which the strongest colour is a stroke's ink


class BareDrawing(NamedTuple):
    picture: Picture
    cover: Mask  # how much of each pixel a label had covered


def inpaint_labels(picture: Picture, mask: Mask, possible: Mask) -> BareDrawing:
    """Paint out the labels that `mask` roughly marks, and what it missed of them in `possible`.

    The masks may have another size than the picture.
    """
    # Resampling blurs, so a picture that is nearly as fine as its mask is left as it is.
    size = size_of(picture if 1 <= len(mask) / len(picture) < 1.25 else mask)
    small = resize(picture, size)
    mask, possible = (mask_above(_resize_to(each, size), 80) for each in (mask, possible))
    page, near = flatten(small), grow_by(mask, 1) | grow_by(mask, 2 * REACH) & grow_by(possible, 1)
    # The first pass mends the mask, so that the second starts from a fill that no label has tinted.
    cover = predict_inpainting(page, mask, rough_fill(page, mask)).cover
    mask = mask | near & mask_above(cover, _SURE_COVER)
    painted, repaint, cover = _paint(page, mask, near)
    if not is_opaque(small):  # its alpha is painted in as a grey drawing of its own
        grey = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(small, 3)), cv2.COLOR_GRAY2BGRA)
        clear = cv2.extractChannel(_paint(grey, mask, near)[0], 1)
        painted = clamp_to_alpha(cv2.subtract(painted, cv2.merge([clear] * 4)))
    painted, repaint, cover = (
        _resize_to(each, size_of(picture)) for each in (painted, repaint, cover)
    )
    return BareDrawing(blend(picture, painted, repaint), cover)


def _paint(picture: Picture, mask: Mask, near: Mask) -> tuple[Picture, Mask, Mask]:
    """An opaque picture's new colours, where they are used, and how much the labels cover."""
    fill = rough_fill(picture, mask)
    colours, repaint, cover = predict_inpainting(picture, mask, fill)
    cover &= near
    painted = blend(picture, colours, repaint)
    repaint = mask_above(repaint, 100) & grow_by(mask_above(cover, _LEAST_COVER), _HALO)
    repaint = repaint & (near | grow_by(mask, _HALO)) | grow_by(mask, 1)
    # On an even ground, the network's errors would show as a label's ghost. So a line is painted
    # only if it is strong, and runs on outside what is repainted.
    ground = _even_ground(picture, fill, repaint)
    drawn = smoothstep(*_FAINT, colour_difference(painted, ground).astype(np.float32))
    drawn = (255 * drawn).astype(np.uint8)
    drawn &= grow_by(connected_to(mask_above(drawn, 200), ~grow_by(repaint, 1)), 2)
    painted = blend(ground, painted, drawn)
    erased = mask & mask_above(colour_difference(painted, picture), _FAINT[1])
    return painted, repaint, cv2.max(cover, erased & _SURE_COVER)


def _even_ground(picture: Picture, fill: Picture, repaint: Mask) -> Picture:
    """The fill, without the tint that a blurred label's halo has given it."""
    wider = rough_fill(picture, grow_by(repaint, 1))
    return cv2.copyTo(wider, ~mask_above(colour_difference(wider, fill), _FAINT[1]), fill.copy())


def rough_fill(picture: Picture, mask: Mask) -> Picture:
    """The ground round the labels carried in under them, without the lines that are drawn on it."""
    hidden: Mask = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    return cv2.medianBlur(fill_from_nearest(picture, ~hidden), 13)


def extract_labels(drawing: BareDrawing, picture: Picture, density: float) -> Picture:
    """The layer that gives the picture when it is laid over the bare drawing.

    A stroke's edge is made as transparent as it can be, so that it keeps no fringe of its old
    background.
    """
    (bare, cover), labels = drawing, np.zeros_like(picture)
    where = np.nonzero(grow_by(mask_above(cover, _LEAST_COVER), 1))
    predicted_alpha = cover[where][:, None] / 255
    original, behind = picture[where].astype(np.float32), bare[where].astype(np.float32)
    change = original - behind
    colour_range = np.maximum(np.where(change > 0, 255 - behind, behind), _MIN_RANGE)
    # Where a label crosses a line of its own colour, only the network can say which is which.
    greatest = np.abs(change).max(axis=1, keepdims=True)
    solid = np.where(
        greatest < 3 * COLOUR_TOLERANCE,
        smoothstep(0.2, 0.45, predicted_alpha),
        smoothstep(0.6, 0.95, predicted_alpha),
    )
    # The rest of a thin stroke's width is its background, which must not go with it.
    strength = colour_difference(picture, bare)
    span = np.ones((2 * max(round(_INK_REACH * density), 2) + 1,) * 2)
    cores = mask_above(
        strength, np.maximum(cv2.dilate(strength, span) // 5 * 4, 3 * COLOUR_TOLERANCE)
    )
    apart = colour_difference(picture, fill_from_nearest(picture, cores))[where][:, None]
    solid *= smoothstep(5 * COLOUR_TOLERANCE, 2 * COLOUR_TOLERANCE, apart.astype(np.float32))
    alpha = np.maximum((np.abs(change) / colour_range).max(axis=1, keepdims=True), solid)
    label = (original - (1 - alpha) * behind).clip(0, 255).round()
    labels[where] = np.minimum(label, label[:, 3:]) * ((greatest > COLOUR_TOLERANCE) | (solid > 0))
    return labels


def background_of(picture: Picture, density: float) -> Picture:
    """The picture without anything narrower than about three millimetres."""
    return resize(cv2.medianBlur(downscale(picture, 1.5 / density)[0], 9), size_of(picture))


def _resize_to(values: Picture, size: tuple[int, int]) -> Picture:
    interpolation = cv2.INTER_LINEAR if size[0] > values.shape[1] else cv2.INTER_AREA
    return cv2.resize(values, size, interpolation=interpolation)
