"""Resample a style's picture into a frame."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, Size, blank, clamp_to_alpha, is_opaque, size_of
from core.rigging.layers import Layer, LayerStack
from core.rigging.metric_image import downscale
from core.runtime.value_cache import cached_by_value
from core.tract.curves import Points
from core.tract.mapping import Affine

PixelBounds = tuple[int, int, int, int]  # left, top, right, bottom
_ALIASED = 0.7  # below this scale, sampling alone would skip pixels
_MARGIN = 3  # transparent pixels round a layer, for its edge to blend with


def bounds_around(points: Points, within: PixelBounds) -> PixelBounds:
    low = np.clip(np.floor(points.min(axis=0)), within[:2], np.array(within[2:]) - 1)
    high = np.clip(np.ceil(points.max(axis=0)), low + 1, within[2:])
    return int(low[0]), int(low[1]), int(high[0]), int(high[1])


def picture_bounds(picture: Size, view: Affine, frame: Size) -> PixelBounds:
    """Return the part of a frame that a picture covers."""
    return bounds_around((view(np.array([(0, 0), picture]) - 0.5) + 0.5).round(), (0, 0, *frame))


def resample_view(picture: Picture, view: Affine, size: Size) -> Picture:
    """Return a frame of `size` that shows the picture through `view`, a scale and a shift."""
    left, top, right, bottom = picture_bounds(size_of(picture), view, size)
    if view.scale < _ALIASED:
        seen = view.inverse()(np.array([(-3.0, -3.0), np.add(size, 3)]))
        x0, y0, x1, y1 = bounds_around(seen, (0, 0, *size_of(picture)))
        picture, to_small = downscale(picture[y0:y1, x0:x1], 1 / max(1, int(_ALIASED / view.scale)))
        view = to_small.inverse().then(Affine.zoom(1, (x0, y0))).then(view)
        # Unlike averaging down, a blur gives every crop the same look, so crops meet with no seam.
        picture = cv2.GaussianBlur(picture, (0, 0), 0.4 * np.sqrt(view.scale**-2 - 1))
    flags = cv2.INTER_CUBIC if view.scale > 1.01 else cv2.INTER_LINEAR
    if np.allclose(view.matrix, Affine.zoom(1, view.matrix[:, 2].round()).matrix, atol=1e-6):
        flags = cv2.INTER_NEAREST
    warp = partial(cv2.warpAffine, M=view.matrix, dsize=size, borderMode=cv2.BORDER_REPLICATE)
    if flags == cv2.INTER_CUBIC and not is_opaque(picture):
        # Cubic interpolation overshoots. Clipping the alpha alone would leave a light rim.
        exact: NDArray[Any] = warp(picture.astype(np.float32), flags=flags)
        exact *= 255 / np.maximum(exact[..., 3:], 255)
        frame = clamp_to_alpha(cv2.convertScaleAbs(cv2.max(exact, np.zeros_like(exact))))
    else:
        frame = warp(picture, flags=flags)
    frame[:top] = frame[bottom:] = frame[:, :left] = frame[:, right:] = 0
    return frame


@dataclass(frozen=True, eq=False)
class LayerView:
    """A stack of layers as it is seen in a frame of `size`."""

    stack: LayerStack
    view: Affine  # from the stack's pixels to the frame's
    size: Size
    # Holding these keeps them cached for the view that replaces this one after an edit.
    _resampled: set[Layer | None] = field(default_factory=set, init=False, repr=False)

    def layer(self, names: Collection[str]) -> Layer | None:
        """The named layers as one, in the frame's pixels. None if none of them is in the frame."""
        self._resampled.add(layer := _view_layers(self.stack.only(names), self.view, self.size))
        return layer

    def picture(self, names: Collection[str]) -> Picture:
        """The named layers as one picture of the frame's size."""
        return on_blank(self.layer(names), self.size)

    def reaching_outside(self, names: Collection[str], box: PixelBounds) -> list[str]:
        """Those of the named layers that may colour a pixel of the frame outside the box."""
        inside = Box.between(*box).inset(2 * _MARGIN * max(self.view.scale, 1))
        corners = np.array([inside[:2], (inside.right, inside.bottom)], float)
        inside = Box.between(*self.view.inverse()(corners).ravel())
        boxes = {name: layer.box for name, layer in self.stack.only(names).layers.items()}
        return [name for name, own in boxes.items() if own.within(inside) != own]


def on_blank(layer: Layer | None, size: Size) -> Picture:
    picture = blank(size)
    if layer:
        picture[layer.box.area] = layer.pixels
    return picture


@cached_by_value(12)
def _view_layers(stack: LayerStack, view: Affine, size: Size) -> Layer | None:
    """Cached, so that after an edit only the layers that it changed are resampled."""
    if not stack.layers:
        return None
    margin = _MARGIN / min(view.scale, 1)
    seen = Box.between(*view.inverse()(np.array([(0, 0), size], float)).ravel()).inset(-margin)
    source = reduce(Box.union, (layer.box for layer in stack.layers.values())).within(seen)
    if not min(source.size):
        return None
    source = source.inset(-margin).within(stack.box)
    placed = Affine.zoom(1, source[:2]).then(view)
    box = Box.between(*picture_bounds(source.size, placed, size))
    view = placed.then(Affine.zoom(1, (-box.x, -box.y)))
    return Layer(box.x, box.y, resample_view(stack.composite(box=source), view, box.size))
