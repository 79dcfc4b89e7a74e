"""The notes in a layered file that Tonguetip wrote: a points document with three more fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from core.media.picture import Size
from core.render.options import LabelMode
from core.render.pointer_choice import PointerChoice
from core.render.style import Style
from core.rigging.layers import PARTS, LayerStack
from core.runtime.errors import InputError
from core.tract.anatomy import align_head
from core.tract.keypoints import Facing, Keypoints, Track
from core.tract.mapping import Affine
from core.tract.points_file import track_from_dict, track_to_dict

_ASTRAY = 0.15  # of the mouth's length: a point this far from its layer is not on it


@dataclass(frozen=True)
class StyleNotes:
    keypoints: Keypoints
    facing: Facing
    label_modes: Mapping[str, LabelMode]
    pointers: tuple[PointerChoice, ...]
    is_complete: bool  # whether the file still has every part that it was written with


class _Extras(msgspec.Struct):
    parts: tuple[str, ...] = ()
    label_modes: dict[str, LabelMode] = {}
    pointers: tuple[PointerChoice, ...] = ()


def write_style_notes(style: Style) -> str:
    """The points are not rounded, so that the file gives the very frames that the style does."""
    keypoints = style.keypoints
    document = track_to_dict(Track(*style.layers.size, style.facing, (keypoints,)))
    document["frames"][0] |= {"points": {**keypoints.points}, "contours": {**keypoints.contours}}
    document["parts"] = [name for name in PARTS if name in style.layers]
    document["label_modes"] = dict(style.label_modes)
    document["pointers"] = style.pointers
    return msgspec.json.encode(document, enc_hook=np.ndarray.tolist).decode()


def read_style_notes(text: str, stack: LayerStack) -> StyleNotes | None:
    """None if there are no notes, or if the picture was since cropped, mirrored or rearranged."""
    try:
        document = msgspec.json.decode(text)
        track, extras = track_from_dict(document, "notes"), msgspec.convert(document, _Extras)
        align_head(track.frames[0], track.facing)
    except (msgspec.MsgspecError, InputError):
        return None
    keypoints = _resized(track, stack.size)
    if keypoints is None or not _lie_on_their_parts(keypoints, stack):
        return None
    complete = bool(extras.parts) and all(name in stack for name in extras.parts)
    pointers = tuple(
        each.moved(Affine.resizing(stack.size[0] / track.width)) for each in extras.pointers
    )
    return StyleNotes(keypoints, track.facing, extras.label_modes, pointers, complete)


def _resized(track: Track, size: Size) -> Keypoints | None:
    keypoints = replace(track.frames[0], time=0.0)
    if size == (track.width, track.height):
        return keypoints
    scale = size[0] / track.width
    in_proportion = abs(track.height * scale - size[1]) <= max(scale, 1)
    return keypoints.moved(Affine.resizing(scale)) if in_proportion else None


def _lie_on_their_parts(keypoints: Keypoints, stack: LayerStack) -> bool:
    apart = []
    for name, point in keypoints.points.items():
        part = {"uvula": "soft_palate", "tongue_tip": "tongue"}.get(name, name)
        if point is not None and part in stack:
            box = stack[part].box
            apart.append(np.linalg.norm(point - np.clip(point, box[:2], (box.right, box.bottom))))
    return not apart or bool(np.median(apart) < _ASTRAY * keypoints.mouth_length())
