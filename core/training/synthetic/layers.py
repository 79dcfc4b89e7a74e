"""Splits a painting into the layers that an artist would supply."""

import numpy as np
from scipy import ndimage

from core.media.picture import Picture, from_array
from core.rigging.segmentation import PARTS
from core.training.synthetic.painter import Painting

_LAYER_PARTS = {
    "head": ("head", "upper_teeth", "upper_lip"),
    "soft_palate": ("soft_palate",),
    "tongue": ("tongue",),
    "jaw": ("jaw", "lower_teeth", "lower_lip", "larynx"),
}


def split_layers(painting: Painting) -> dict[str, Picture]:
    """Behind the tissue, the layer of air takes the colour of the nearest air."""
    picture = from_array(painting.picture[..., ::-1])
    covered = ndimage.binary_dilation(painting.parts > 0, iterations=2)
    nearest = ndimage.distance_transform_edt(covered, return_distances=False, return_indices=True)
    layers = {"air": picture[tuple(nearest)]}
    for layer, parts in _LAYER_PARTS.items():
        shown = np.isin(painting.parts, [PARTS.index(part) for part in parts])
        if layer == "tongue":  # it runs on under the jaw, so that no seam opens between them
            jaw = painting.parts == PARTS.index("jaw")
            shown = ndimage.binary_dilation(shown, iterations=4, mask=jaw)
        layers[layer] = picture * shown[..., None]
    return layers
