"""Make a layered style's page transparent, for a transparent background."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.media.picture import Picture
from core.render.style import Style
from core.rigging.layers import stack_layers

# Air that differs from the page by this many levels stays opaque.
DISTINCT = 48


def without_page(style: Style) -> Style:
    """Return the style with a transparent page.

    Only the layer "air" tells the page from the head, so a flat picture is returned unchanged.
    """
    if "air" not in style.layers:
        return style
    layers, redraw = _clear_page(style.layers), style.redraw
    return replace(
        style,
        picture=stack_layers(layers),
        layers=layers,
        redraw=redraw and (lambda scale: _clear_page(redraw(scale))),
    )


def _clear_page(layers: Mapping[str, Picture]) -> Mapping[str, Picture]:
    air = layers["air"].astype(np.float32)
    page = air[1, 1]
    opacity = np.clip(np.abs(air - page).max(axis=2, keepdims=True) / DISTINCT, 0, 1)
    cleared = np.clip(air - page * (1 - opacity), 0, 255 * opacity)
    return {**layers, "air": cleared.round().astype(np.uint8)}
