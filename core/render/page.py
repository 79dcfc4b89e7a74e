"""Lift a layered style off its page, for a transparent ground."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.media.picture import Picture
from core.render.style import Style
from core.vision.parts.layers import stacked

# Air that differs from the page by this many levels stays opaque.
DISTINCT = 48


def without_page(style: Style) -> Style:
    """Only the layer "air" tells page from head, so a flat picture stays as it is."""
    if "air" not in style.layers:
        return style
    layers, redraw = _lifted(style.layers), style.redraw
    return replace(
        style,
        picture=stacked(layers),
        layers=layers,
        redraw=redraw and (lambda scale: _lifted(redraw(scale))),
    )


def _lifted(layers: Mapping[str, Picture]) -> Mapping[str, Picture]:
    air = layers["air"].astype(np.float32)
    page = air[1, 1]
    kept = np.clip(np.abs(air - page).max(axis=2, keepdims=True) / DISTINCT, 0, 1)
    lifted = np.clip(air - page * (1 - kept), 0, 255 * kept)
    return {**layers, "air": lifted.round().astype(np.uint8)}
