"""Make a layered style's page transparent, for a transparent background."""

from dataclasses import replace

import numpy as np

from core.render.style import Style
from core.rigging.layers import Layer, LayerStack

# Air that differs from the page by this many levels stays opaque.
DISTINCT = 48


def without_page(style: Style) -> Style:
    """Return the style with a transparent page.

    That needs a layer "air" that holds the whole page. Any other style is returned unchanged.
    """
    layers, redraw = style.own_layers, style.redraw
    if not layers or "air" not in layers or layers["air"].box != layers.box:
        return style
    layers = _clear_page(layers)
    return replace(
        style,
        picture=layers.composite(),
        own_layers=layers,
        redraw=redraw and (lambda scale: _clear_page(redraw(scale))),
    )


def _clear_page(layers: LayerStack) -> LayerStack:
    air = layers["air"].pixels.astype(np.float32)
    page = air[1, 1]
    opacity = np.clip(np.abs(air - page).max(axis=2, keepdims=True) / DISTINCT, 0, 1)
    cleared = np.clip(air - page * (1 - opacity), 0, 255 * opacity)
    return layers.changed({"air": Layer.trimmed(cleared.round().astype(np.uint8))})
