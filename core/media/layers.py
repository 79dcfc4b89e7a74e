"""Split a drawing into the layers that its artist named: SVG groups or PSD layers."""

import io
import re
from collections.abc import Collection, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from core.media import svg
from core.media.limits import check_pixels
from core.media.picture import Picture, resize, size_of
from core.runtime.errors import InputError

# Inkscape, Illustrator and Affinity each keep a layer's name in an attribute of their own.
NAME_ATTRIBUTES = (
    "{http://www.inkscape.org/namespaces/inkscape}label",
    "data-name",
    "{http://www.serif.com/}id",
    "id",
)
DRAWN_TAGS = {
    "a", "circle", "ellipse", "g", "image", "line", "path", "polygon", "polyline", "rect", "svg",
    "switch", "text", "use",
}  # fmt: skip


def decode_layers(
    data: bytes, name: str, names: Collection[str], scale: float = 1.0, rest: str = "head"
) -> dict[str, Picture]:
    """Return the visible layers among `names`, each on the whole canvas, with all else in `rest`.

    A layer may lie inside groups of other names. A file with no such layer gives nothing.
    """
    if svg.is_svg(data):
        return _svg_layers(data, name, names, scale, rest)
    if data.startswith(b"8BPS"):
        return _psd_layers(data, name, names, scale, rest)
    return {}


def _match_name(label: str, names: Collection[str]) -> str | None:
    """Return the name in `names` that a layer's label spells, if any.

    "Soft Palate", "soft-palate" and Illustrator's "soft_x5F_palate_1_" are the same name.
    """
    plain = "_".join(re.findall(r"[a-z]+", re.sub(r"_x[0-9a-f]{2}_", "_", label.lower())))
    return plain if plain in names else None


def _svg_layers(
    data: bytes, name: str, names: Collection[str], scale: float, rest: str
) -> dict[str, Picture]:
    root = svg.parse_svg(data, name)
    parts = list(_svg_parts(root, names))
    if not any(layer for _, _, layer in parts):
        return {}
    # Each part is wrapped, and hidden by making its wrapper a <defs>, where it can still be
    # used or serve as a clip path by the parts that are shown.
    wrappers = []
    for parent, index, layer in parts:
        wrapper = Element("g")
        wrapper.append(parent[index])
        parent[index] = wrapper
        wrappers.append((wrapper, layer or rest))
    layers = {}
    for wanted in dict.fromkeys(layer for _, layer in wrappers):
        for wrapper, layer in wrappers:
            wrapper.tag = f"{{{svg.NAMESPACE}}}{'g' if layer == wanted else 'defs'}"
        layers[wanted] = svg.render_tree(root, name, scale)
    return layers


def _svg_parts(
    parent: Element, names: Collection[str]
) -> Iterator[tuple[Element, int, str | None]]:
    """Yield (parent, index, layer) for each named group and each drawn element outside them."""
    for index, child in enumerate(parent):
        if svg.tag_of(child) not in DRAWN_TAGS or svg.is_hidden(child):
            continue
        if svg.tag_of(child) not in ("g", "switch"):
            yield parent, index, None
            continue
        labels = (_match_name(child.get(key, ""), names) for key in NAME_ATTRIBUTES)
        if layer := next(filter(None, labels), None):
            yield parent, index, layer
        else:
            yield from _svg_parts(child, names)


def _psd_layers(
    data: bytes, name: str, names: Collection[str], scale: float, rest: str
) -> dict[str, Picture]:
    from psd_tools import PSDImage

    from core.media.raster import from_image, open_raster

    layers = {}
    with open_raster(data, name):
        document = PSDImage.open(io.BytesIO(data))
        owners = {}
        for layer in document.descendants():
            check_pixels(layer.size, f"A layer of {name}")
            if layer.is_visible() and not layer.is_group():
                owners[layer] = _psd_owner(layer, names)
        if not any(owners.values()):
            return {}
        for wanted in dict.fromkeys(owner or rest for owner in owners.values()):
            others = {layer for layer, owner in owners.items() if (owner or rest) != wanted}
            picture = from_image(_psd_without(document, others, name))
            width, height = (max(1, round(side * scale)) for side in size_of(picture))
            layers[wanted] = resize(picture, (width, height))
    return layers


def _psd_without(document: Any, others: Collection[Any], name: str) -> Any:
    def is_shown(layer: Any) -> bool:
        return layer.is_visible() and layer not in others

    try:
        return document.composite(ignore_preview=True, alpha=0.0, layer_filter=is_shown)
    except ImportError as error:  # psd-tools draws these only with a further package
        raise InputError(
            f"{name} has shape layers with strokes, which cannot be drawn; rasterise them."
        ) from error


def _psd_owner(layer: Any, names: Collection[str]) -> str | None:
    """Return the name of the outermost named group round the layer, or else the layer's own."""
    if layer.parent is None:
        return None
    return _psd_owner(layer.parent, names) or _match_name(layer.name, names)
