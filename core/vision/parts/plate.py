"""The piece of a picture that is rigged: the mouth alone, no finer than can be used."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.media.picture import Picture, size_of
from core.tract.anatomy import corners, extent, place_head, sketch_anatomy
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine
from core.vision.parts.layers import LAYERS, stacked
from core.vision.parts.sheet import Sheet, shrunk

FINEST = 15.0  # pixels to a millimetre, a little more than a 4K frame shows
_MARGIN = 10.0  # millimetres round all that moves
_SNAP = 16.0  # the piece's edges keep to this grid, so that a dragged point seldom changes it


@dataclass(frozen=True, eq=False)
class Plate:
    picture: Picture  # without its labels
    layers: Mapping[str, Picture]
    to_style: Affine  # its pixels to the whole picture's


def cut_plate(
    picture: Picture, layers: Mapping[str, Picture], keypoints: Keypoints, facing: Facing
) -> Plate:
    """A flat picture gets the layers `head` and `labels`, if anything is written on it."""
    to_head = place_head(keypoints, facing)
    density = 2 ** (round(4 * math.log2(1 / to_head.scale)) / 4)
    thinning = math.ceil(density / FINEST)
    anatomy = sketch_anatomy(keypoints.moved(to_head))
    low, high = extent(anatomy)
    spots = to_head.inverse()(corners(low - _MARGIN, high + _MARGIN))
    step, page = thinning * math.ceil(_SNAP * density / thinning), np.array(size_of(picture))
    left, top = np.clip(spots.min(axis=0) // step * step, 0, page - 1).astype(int)
    right, bottom = np.maximum(np.ceil(spots.max(axis=0) / step) * step, (left + 1, top + 1))
    box = np.s_[top : int(bottom), left : int(right)]

    piece, to_plate = shrunk(picture[box], 1 / thinning)
    to_style = to_plate.inverse().then(Affine.zoom(1, (left, top)))
    layers = {name: shrunk(layer[box], 1 / thinning)[0] for name, layer in layers.items()}
    if not layers:
        from core.vision.lettering.lifting import lift_lettering

        sheet = Sheet(piece, to_style.then(to_head).inverse())
        layers = lift_lettering(sheet, density / thinning, anatomy)
    if "labels" in layers:
        piece = stacked(layers, LAYERS[:-1])
    return Plate(piece, layers, to_style)
