"""A drawing as a stack of named layers: one for each part of the head, and one for each label."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, Size, blank, lay_over, size_of
from core.rigging.outlines import find_outlines
from core.runtime.value_cache import KeyedByIdentity
from core.tract.curves import Points

# From the back to the front. `air` is all that lies behind the head: the page and the airway.
PARTS = (
    "air",
    "head",
    "soft_palate",
    "tongue",
    "larynx",
    "jaw",
    "lower_teeth",
    "upper_teeth",
    "upper_lip",
    "lower_lip",
)
ON_JAW = ("larynx", "jaw", "lower_teeth")
LABEL_PREFIX = "label"  # a layer whose name starts with this is a label, in front of all parts


@dataclass(frozen=True, eq=False)
class Layer(KeyedByIdentity):
    """The part of a layer that is not transparent, and where its top left pixel lies."""

    x: int
    y: int
    pixels: Picture
    _outlines: dict[float, list[Points]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def trimmed(cls, picture: Picture, x: int = 0, y: int = 0) -> "Layer | None":
        """The layer of a picture that lies at (x, y), or None if the picture is transparent."""
        box = Box(*cv2.boundingRect(cv2.extractChannel(picture, 3))) if picture.size else None
        if not box or not box.width:
            return None
        return cls(x + box.x, y + box.y, np.ascontiguousarray(picture[box.area]))

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *size_of(self.pixels))

    def colours_at(self, points: Points) -> NDArray[np.float32]:
        """The premultiplied colours at points of shape (n, 2) or (m, n, 2)."""
        places = (points - (self.x, self.y)).astype(np.float32).reshape(-1, points.shape[-2], 2)
        found = cv2.remap(self.pixels, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT)
        return np.asarray(found, np.float32).reshape(*points.shape[:-1], 4)

    def outlines(self, zoom: float) -> list[Points]:
        """The outer outlines of its opaque areas, largest first, found at `zoom` times its size."""
        if zoom not in self._outlines:
            found = find_outlines(cv2.extractChannel(self.pixels, 3), zoom)
            self._outlines[zoom] = [outline + (self.x, self.y) for outline in found]
        return self._outlines[zoom]


@dataclass(frozen=True, eq=False)
class LayerStack:
    """Layers on a canvas of `size`. A part with nothing in it has no layer."""

    size: Size
    layers: Mapping[str, Layer]

    @classmethod
    def of(cls, pictures: Mapping[str, Picture]) -> "LayerStack":
        """The stack of pictures that each fill the canvas."""
        empty = cls(size_of(next(iter(pictures.values()))), {})
        return empty.changed({name: Layer.trimmed(picture) for name, picture in pictures.items()})

    def __contains__(self, name: str) -> bool:
        return name in self.layers

    def __getitem__(self, name: str) -> Layer:
        return self.layers[name]

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.size)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(name for name in self.layers if name not in PARTS)

    @property
    def names(self) -> tuple[str, ...]:
        """The layers that it has, from the back to the front."""
        return (*(name for name in PARTS if name in self.layers), *self.labels)

    def changed(self, layers: Mapping[str, Layer | None]) -> "LayerStack":
        """The stack with these layers added or replaced, or removed where they are None."""
        merged = {**self.layers, **layers}
        return LayerStack(self.size, {name: layer for name, layer in merged.items() if layer})

    def only(self, names: Collection[str]) -> "LayerStack":
        """The stack with no layers but these."""
        return LayerStack(self.size, {name: self[name] for name in self.names if name in names})

    def composite(self, names: Collection[str] | None = None, box: Box | None = None) -> Picture:
        """A new picture of the named layers, or all of them, within a box or on the canvas."""
        box = box or self.box
        picture = blank(box.size)
        for name in self.names:
            if names is None or name in names:
                layer = self.layers[name]
                lay_over(picture, layer.pixels, layer.x - box.x, layer.y - box.y)
        return picture

    def colours_at(self, names: Iterable[str], points: Points) -> NDArray[np.float32]:
        """The colours at points of the named layers, which are given from back to front."""
        colours: NDArray[Any] = np.zeros((*points.shape[:-1], 4), np.float32)
        for name in filter(self.layers.__contains__, names):
            above = self.layers[name].colours_at(points)
            colours = above + colours * (1 - above[..., 3:] / 255)
        return colours

    def cropped(self, box: Box, flipped: bool = False) -> "LayerStack":
        """The stack within a box of its canvas, and then mirrored if `flipped`."""
        if box == self.box and not flipped:
            return self
        layers = {}
        for name, layer in self.layers.items():
            kept = layer.box.within(box)
            pixels = layer.pixels[kept.moved(-layer.x, -layer.y).area]
            x = box.right - kept.right if flipped else kept.x - box.x
            if min(kept.size):
                shown = np.ascontiguousarray(pixels[:, ::-1] if flipped else pixels)
                layers[name] = Layer(x, kept.y - box.y, shown)
        return LayerStack(box.size, layers)
