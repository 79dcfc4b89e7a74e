"""Decode a picture file into its pixels and the layers that the artist named."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

from core.lesson.media import Media
from core.media.layers import decode_layers
from core.media.picture import Picture
from core.media.picture_reading import decode_picture
from core.media.svg import is_svg
from core.rigging.layers import LAYERS, stack_layers


@dataclass(frozen=True, eq=False)
class Drawing:
    """`redraw(scale)` rasterises a vector drawing's layers again at a multiple of its size."""

    picture: Picture
    layers: Mapping[str, Picture]
    redraw: Callable[[float], Mapping[str, Picture]] | None


@lru_cache(maxsize=2)
def decode_drawing(file: Media) -> Drawing:
    data = file.contents()
    draw = partial(decode_layers, data, file.name, LAYERS)
    if layers := draw():
        return Drawing(stack_layers(layers), layers, draw if is_svg(data) else None)
    return Drawing(decode_picture(data, file.name), {}, None)
