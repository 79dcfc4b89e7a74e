"""Split a PSD into plain layers, which stack to the picture that Photoshop shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from psd_tools.api.layers import AdjustmentLayer
from psd_tools.composite import composite
from psd_tools.constants import BlendMode, ColorMode

from core.media.layer_names import LayerNames
from core.media.picture import Picture, blank, clamp_to_alpha, lay_over
from core.media.raster import from_image, open_psd

MOSTLY = 0.9  # of a layer's paint, or of the canvas
ROUNDING = 3  # the levels by which two programs' composites may differ


@dataclass(eq=False)
class _Paint:
    """A layer or group, with the unnamed layers that are clipped to it.

    An overlay, such as a tint, changes every part beneath it. `base` is the layer of another part
    that this one is clipped to.
    """

    layers: list[Any]
    part: str | None
    is_overlay: bool = False
    base: Any = None


def psd_layers(data: bytes, name: str, names: LayerNames) -> dict[str, Picture]:
    with open_psd(data, name) as document:
        paints = list(_paints(document, names, None))
        return _split(document, paints, names) if any(paint.part for paint in paints) else {}


def _paints(group: Any, names: LayerNames, outer: str | None) -> Iterator[_Paint]:
    """Yield what is visible, from the bottom. `outer` is the part that the group belongs to."""
    for layer in group:
        if not layer.visible or (layer.clipping and any(layer in b.clip_layers for b in group)):
            continue
        part = _part(layer, names, outer)
        clipped = [clip for clip in layer.clip_layers if clip.visible]
        unnamed = [clip for clip in clipped if _part(clip, names, outer) in (outer, part)]
        if layer.is_group() and _is_mixed(layer, names, part, bool(unnamed)):
            yield from _paints(layer, names, part)
            yield from (_Paint([clip], None, is_overlay=True) for clip in unnamed)
        else:
            yield _Paint([layer, *unnamed], part)
        for clip in clipped:
            if clip not in unnamed:
                yield _Paint([clip], _part(clip, names, outer), base=layer)


def _part(layer: Any, names: LayerNames, outer: str | None) -> str | None:
    own = names.part(layer.name)
    return own if names.is_separate(own) and not names.is_separate(outer) else outer or own


def _is_mixed(group: Any, names: LayerNames, part: str | None, is_clip_base: bool) -> bool:
    """Whether the group's layers may belong to different parts."""
    is_folder = group.blend_mode == BlendMode.PASS_THROUGH and not (part or is_clip_base)
    return is_folder or any(_part(layer, names, part) != part for layer in group.descendants())


def _split(document: Any, paints: list[_Paint], names: LayerNames) -> dict[str, Picture]:
    saved = from_image(document.composite())
    if (saved == saved[0, 0]).all():  # scripts leave the saved composite blank
        saved = from_image(document.composite(ignore_preview=True))
    for paint in paints:
        if paint.base is not None:
            paint.layers[0].clipping = False  # or it would be left out with its base
    _place_unnamed(document, paints, names)
    overlays = [paint for paint in paints if paint.is_overlay]
    layers = {}
    if overlays and names.behind in names.parts:
        layers[names.behind] = _composite(document, overlays)
    for part in dict.fromkeys(paint.part for paint in paints if not paint.is_overlay):
        assert part
        own = [paint for paint in paints if paint.part == part and not paint.is_overlay]
        above = [paint for paint in paints[paints.index(own[0]) :] if paint.is_overlay]
        picture = _composite(document, own + above)
        if above and part != names.behind:
            # Take away what the overlays put on the empty canvas round the part.
            alpha = _composite(document, own)[..., 3]
            picture = cv2.subtract(picture, _faded(_composite(document, above), 255 - alpha))
            picture[..., 3] = alpha
        if all(paint.base is not None for paint in own):
            bases = _composite(document, [_Paint([paint.base for paint in own], None)])
            picture = _faded(picture, bases[..., 3])
        for group in _shared_faint_groups(own, paints):
            # The parts of such a group hide each other, and only what is under it shows through.
            under = paints[: [group in _groups(paint) for paint in paints].index(True)]
            backdrop = _composite(document, [*under, *above])
            gaps = cv2.convertScaleAbs(picture[..., 3], alpha=255 / group.opacity - 1)
            picture = cv2.add(picture, _faded(backdrop, gaps))
        layers[part] = clamp_to_alpha(picture)
    _match_composite(list(layers.values()), saved)
    return layers


def _groups(paint: _Paint) -> Iterator[Any]:
    group = paint.layers[0].parent
    while group.parent is not None:
        yield group
        group = group.parent


def _shared_faint_groups(own: list[_Paint], paints: list[_Paint]) -> Iterator[Any]:
    """Yield the see-through groups that hold the whole of one part and some of another."""
    others = [paint for paint in paints if paint not in own and not paint.is_overlay]
    for group in _groups(own[0]):
        is_shared = any(group in _groups(paint) for paint in others)
        if 0 < group.opacity < 255 and is_shared and group in _groups(own[-1]):
            yield group


def _place_unnamed(document: Any, paints: list[_Paint], names: LayerNames) -> None:
    """Give each unnamed layer to the part that it is painted on, or make it an overlay."""
    defaults = names.fill_in([paint.part for paint in paints])
    first = next(at for at, paint in enumerate(paints) if paint.part)
    last = max((at for at, paint in enumerate(paints) if not paint.part), default=-1)
    parts: list[str | None] = [None]
    on_top = np.zeros((document.height, document.width), np.int32)  # an index into `parts`
    for at, (paint, default) in enumerate(zip(paints, defaults, strict=True)):
        if paint.is_overlay or not first <= at <= last:
            paint.part = paint.part or default
            continue
        alpha = _composite(document, [paint])[..., 3]
        if not paint.part:
            layer = paint.layers[0]
            shares = np.bincount(on_top.ravel(), alpha.ravel()) / max(alpha.sum(), 1)
            under = parts[shares.argmax()] if shares.max() >= MOSTLY else None
            is_film = np.count_nonzero(alpha) >= MOSTLY * alpha.size and alpha.max() < 255
            blends = layer.blend_mode not in (BlendMode.NORMAL, BlendMode.PASS_THROUGH)
            if is_film or isinstance(layer, AdjustmentLayer):
                paint.is_overlay = True
            elif under not in (None, names.rest, names.behind) and not names.is_separate(under):
                paint.part = under
            else:
                paint.part, paint.is_overlay = default, blends
        if not paint.is_overlay:
            parts.append(paint.part)
            on_top[alpha > 127] = parts.index(paint.part)


def _composite(document: Any, paints: Iterable[_Paint]) -> Picture:
    """Draw these layers alone, with the masks and opacity of the groups round them."""
    layers = [layer for paint in paints for layer in paint.layers]
    if len(layers) == 1 and _is_plain(layers[0]):  # which compositing would round down
        picture = blank(document.size)
        lay_over(picture, from_image(layers[0].topil()), *layers[0].offset)
        return picture
    shown: set[Any] = set()
    for layer in layers:
        shown.update(layer.descendants() if layer.is_group() else ())
        while layer.parent is not None:
            shown.add(layer)
            layer = layer.parent
    shown = {layer for layer in shown if layer.is_visible()}
    image = document.composite(layer_filter=shown.__contains__)
    if image.has_transparency_data:
        return from_image(image)
    _, _, alpha = composite(document, layer_filter=shown.__contains__)  # Pillow's CMYK has none
    return _faded(from_image(image), cv2.convertScaleAbs(alpha, alpha=255))


def _is_plain(layer: Any) -> bool:
    """Whether the layer is drawn just as its pixels are stored."""
    if layer.kind != "pixel" or layer.parent.parent is not None or not layer.has_pixels():
        return False
    if layer.parent.color_mode != ColorMode.RGB:
        return False
    is_changed = layer.has_mask() or layer.has_vector_mask() or layer.has_effects()
    return layer.opacity == layer.fill_opacity == 255 and not (is_changed or layer.clipping)


def _faded(picture: Picture, opacity: NDArray[Any]) -> Picture:
    return cv2.multiply(picture, cv2.merge([opacity] * 4), scale=1 / 255)


def _match_composite(layers: list[Picture], wanted: Picture) -> None:
    """Recolour the layers in place where they do not stack to `wanted`.

    This keeps the look of what plain layers cannot hold, such as a part's own blend mode. Only
    the top layer at each pixel changes, as a change beneath it would show once it moves.
    """
    stack = np.zeros_like(wanted)
    for layer in layers:
        lay_over(stack, layer)
    differs = cv2.absdiff(stack, wanted).max(axis=2) > ROUNDING
    at = np.nonzero(differs & (stack[..., 3] == 255) & (wanted[..., 3] == 255))
    missing = wanted[at][:, :3].astype(np.float32) - stack[at][:, :3]
    for layer in reversed(layers):
        colour, alpha = np.split(layer[at].astype(np.float32), [3], axis=1)
        layer[at] = np.hstack([(colour + missing).clip(0, alpha), alpha])
        missing *= alpha == 0
