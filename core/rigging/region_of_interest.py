"""The region of interest: the part of a picture that is rigged, at no finer a scale than needed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.media.picture import Picture, size_of
from core.rigging.layers import LAYERS, stack_layers
from core.rigging.metric_image import MetricImage, downscale
from core.tract.anatomy import align_head, box_corners, estimate_anatomy, moving_bounds
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

MAX_DENSITY = 15.0  # pixels per millimetre, a little more than a 4K frame shows
_MARGIN = 10.0  # millimetres round all that moves
_SNAP = 16.0  # millimetres: edges snap to this, so that dragging a point seldom moves them


@dataclass(frozen=True, eq=False)
class RegionOfInterest:
    picture: Picture  # without its labels
    layers: Mapping[str, Picture]
    to_style: Affine  # from its pixels to the whole picture's


def crop_region_of_interest(
    picture: Picture, layers: Mapping[str, Picture], keypoints: Keypoints, facing: Facing
) -> RegionOfInterest:
    """Crop a picture and its layers to the mouth.

    A flat picture gets the layers `head` and `labels`, if anything is written on it.
    """
    to_head = align_head(keypoints, facing)
    density = 2 ** (round(4 * math.log2(1 / to_head.scale)) / 4)
    reduction = math.ceil(density / MAX_DENSITY)
    anatomy = estimate_anatomy(keypoints.moved(to_head))
    low, high = moving_bounds(anatomy)
    corners = to_head.inverse()(box_corners(low - _MARGIN, high + _MARGIN))
    step, page = reduction * math.ceil(_SNAP * density / reduction), np.array(size_of(picture))
    left, top = np.clip(corners.min(axis=0) // step * step, 0, page - 1).astype(int)
    right, bottom = np.maximum(np.ceil(corners.max(axis=0) / step) * step, (left + 1, top + 1))
    box = np.s_[top : int(bottom), left : int(right)]

    region, to_region = downscale(picture[box], 1 / reduction)
    to_style = to_region.inverse().then(Affine.zoom(1, (left, top)))
    layers = {name: downscale(layer[box], 1 / reduction)[0] for name, layer in layers.items()}
    if not layers:
        from core.rigging.labels.separation import separate_labels

        image = MetricImage(region, to_style.then(to_head).inverse())
        layers = separate_labels(image, density / reduction, anatomy)
    if "labels" in layers:
        region = stack_layers(layers, LAYERS[:-1])
    return RegionOfInterest(region, layers, to_style)
