"""A style's layers in the original picture's pixels: its stored cut, and the edits on it."""

from collections import deque
from functools import lru_cache
from threading import Lock

import numpy as np

from core.lesson.assets import Cut, StoredLayer
from core.lesson.media import Media
from core.media.picture import clamp_to_alpha, encode_png, size_of
from core.media.picture_reading import decode_picture
from core.pipeline.drawings import Drawing
from core.rigging.edits import Edit, apply_edits
from core.rigging.layered_files import complete_layers
from core.rigging.layers import Layer, LayerStack
from core.runtime.errors import InputError
from core.tract.anatomy import align_head
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

_LIPS = {"upper_lip", "lower_lip"}
_MISFIT = 8.0  # millimetres that a point may move before the cut no longer fits it
_UNCUT_POINTS = ("nose_tip", "vocal_folds", "jaw_base", "tongue_body")  # these shape no part
_Edited = tuple[LayerStack, tuple[Edit, ...], LayerStack]
_recently_edited: deque[_Edited] = deque(maxlen=6)
_lock = Lock()


def cut_drawing(drawing: Drawing, keypoints: Keypoints, facing: Facing) -> Cut:
    """Cut the whole picture. A file that names its own parts needs none of them stored."""
    if drawing.layers:
        stack = _completed(drawing, drawing.layers, keypoints, facing)
        if set(stack.names) - _LIPS <= set(drawing.layers.names):
            return Cut(keypoints, facing, ())
    else:
        from core.rigging.proposal import propose_layers

        stack = propose_layers(drawing.picture, keypoints, facing)
    return Cut(keypoints, facing, stored_layers(stack))


def stored_layers(stack: LayerStack) -> tuple[StoredLayer, ...]:
    return tuple(_stored(name, stack[name]) for name in stack.names)


@lru_cache(maxsize=4)
def layers_of_cut(drawing: Drawing, cut: Cut, scale: float = 1) -> LayerStack:
    """`scale` is for a vector drawing whose layers are not stored."""
    if any(layer.picture.missing for layer in cut.layers):
        cut = cut_drawing(drawing, cut.keypoints, cut.facing)
    if cut.layers:
        layers = {
            each.name: Layer(each.x, each.y, decode_picture(each.picture.data, each.picture.name))
            for each in cut.layers
        }
        stack = LayerStack(size_of(drawing.picture), layers)
        if any(layer.box.within(stack.box) != layer.box for layer in layers.values()):
            raise InputError("The style's layers do not fit its picture; choose Cut Again.")
        return stack
    own = drawing.redraw(scale) if drawing.redraw and scale != 1 else drawing.layers
    if own is None:
        raise InputError("The style has lost its layers; choose Cut Again.")
    keypoints = cut.keypoints if scale == 1 else cut.keypoints.moved(Affine.resizing(scale))
    return _completed(drawing, own, keypoints, cut.facing)


def edited_layers(stack: LayerStack, edits: tuple[Edit, ...], scale: float = 1) -> LayerStack:
    """Starts from the result for the most of these edits that was lately worked out."""
    with _lock:
        known = [
            (len(made), result)
            for base, made, result in _recently_edited
            if base is stack and edits[: len(made)] == made
        ]
        done, result = max(known, key=lambda each: each[0], default=(0, stack))
        if done < len(edits):
            result = apply_edits(result, edits[done:], scale)
            _recently_edited.append((stack, edits, result))
        return result


def points_off_cut(cut: Cut, keypoints: Keypoints, facing: Facing) -> tuple[str, ...]:
    """The points that now lie so far from where they were that the cut may not fit them."""
    limit = _MISFIT / align_head(cut.keypoints, cut.facing).scale

    def has_moved(name: str) -> bool:
        before, now = cut.keypoints.points.get(name), keypoints.points.get(name)
        if before is None or now is None:
            return before is not now
        return facing != cut.facing or bool(np.linalg.norm(now - before) > limit)

    return tuple(name for name in keypoints.points if name not in _UNCUT_POINTS and has_moved(name))


def _completed(
    drawing: Drawing, stack: LayerStack, keypoints: Keypoints, facing: Facing
) -> LayerStack:
    if drawing.notes and drawing.notes.is_complete:
        return stack
    return complete_layers(stack, keypoints, facing)


def _stored(name: str, layer: Layer) -> StoredLayer:
    picture = Media(f"The layer {name}.png", encode_png(clamp_to_alpha(layer.pixels)))
    return StoredLayer(name, layer.x, layer.y, picture)
