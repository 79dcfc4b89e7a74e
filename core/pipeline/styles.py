"""Turn a style as a lesson stores it into the style that the renderer draws."""

from dataclasses import replace
from functools import cache, lru_cache
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from core.lesson.assets import Cut, UserStyle
from core.lesson.lesson import Lesson
from core.lesson.media import Media
from core.media.box import Box
from core.media.picture import Picture, size_of
from core.pipeline.drawings import Drawing, decode_drawing
from core.pipeline.style_layers import cut_drawing, edited_layers, layers_of_cut, stored_layers
from core.render.options import SkinTone
from core.render.skin_tones import read_in_tone
from core.render.style import STYLES, RendererSettings, Style, VectorSource, built_in_styles
from core.rigging.layers import Layer, LayerStack
from core.runtime.errors import InputError
from core.tract.anatomy import align_head
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints, Track
from core.tract.mapping import Affine
from core.tract.points_file import read_points

CUTTING = "Cutting the picture into layers"
_cutting = Lock()
_cropped: WeakKeyDictionary[Layer, tuple[tuple[Box, bool], Layer | None]] = WeakKeyDictionary()


def current_style(lesson: Lesson) -> UserStyle:
    found = (style for style in lesson.styles if style.name == lesson.style)
    return next(found, UserStyle(lesson.style))


def style_of(lesson: Lesson) -> Style:
    style, skin = current_style(lesson), lesson.appearance.skin
    if skin and not style.picture and style.name in built_in_styles():
        return _in_tone(replace(style, reshapes=()), skin)
    return build_style(style)


def build_style(style: UserStyle) -> Style:
    """The result is cached. Reshapes do not change the picture, so they are not in the key."""
    drawn = replace(style, reshapes=())
    return _built_in(style.name) if drawn == UserStyle(style.name) else _build(drawn)


def is_set_to_learned(style: UserStyle) -> bool:
    return style.renderer == "learned" or (style.renderer == "auto" and bool(style.weights))


def vector_obstacle(lesson: Lesson) -> str:
    """Why the lesson's side view cannot be written as vectors, or "". This cuts no picture."""
    style, advice = current_style(lesson), "Style > Redraw as a New Style (`rig --redraw`)"
    if lesson.appearance.view == "front" and not lesson.appearance.bare:
        return ""
    drawing = _original(style)
    if not drawing.svg or _cut_of(style).layers:
        return f"{style.name} is not an SVG with named parts; {advice} makes one from it."
    if style.edits:
        return (
            f"{style.name} was corrected in Parts, which paints pixels; "
            f"correct the SVG itself, or choose {advice}."
        )
    if is_set_to_learned(style):
        return "The learned renderer draws only pixels; choose the layered one (--renderer layers)."
    return ""


def keypoints_of(style: UserStyle) -> Keypoints:
    """The detected keypoints with a person's corrections, in the original picture's pixels."""
    found = style.detected or (None if style.picture else _built_in_files(style.name)[1].frames[0])
    return found.overridden_by(style.corrected) if found else style.corrected


def renderer_of(style: UserStyle) -> RendererSettings:
    """Weights that were damaged in the project file are replaced by the shipped ones."""
    if style.weights is None or style.weights.missing:
        return RendererSettings(style.renderer)
    return RendererSettings(style.renderer, style.weights.data, style.weights.name)


def shown_picture(style: UserStyle) -> Picture:
    """The picture after its crop and flip."""
    picture = _original(style).picture[_crop_box(style).area]
    return np.ascontiguousarray(picture[:, :: -1 if style.flipped else 1])


def shown_transform(style: UserStyle) -> Affine:
    """Maps the original picture's pixels to those of the shown picture."""
    box = _crop_box(style)
    across = (-1, 0, box.right - 1) if style.flipped else (1, 0, -box.x)
    return Affine(np.array([across, (0, 1, -box.y)], float))


def to_shown(style: UserStyle, points: Points) -> Points:
    return shown_transform(style)(points)


def from_shown(style: UserStyle, points: Points) -> Points:
    return shown_transform(style).inverse()(points)


def flip_facing(facing: Facing, flipped: bool) -> Facing:
    return "left" if (facing == "left") != flipped else "right"


def with_notes(style: UserStyle) -> UserStyle:
    """The style with the points and label choices that Tonguetip noted in its file, if any."""
    if not (notes := _original(style).notes):
        return style
    modes = tuple(notes.label_modes.items())
    return replace(
        style,
        detected=notes.keypoints,
        facing=notes.facing,
        label_modes=modes,
        pointers=notes.pointers,
    )


def with_cut(style: UserStyle, even_if_soft: bool = False) -> UserStyle:
    """The style with its layers stored. A soft picture for the learned renderer needs none."""
    if (
        style.cut
        or not style.picture
        or not (even_if_soft or _needs_layers(style, uncut_style(style)))
    ):
        return style
    return replace(style, cut=_cut_of(style))


def with_layers_cropped(style: UserStyle) -> UserStyle:
    """The style with its edits made part of its layers, which hold nothing outside the crop."""
    style = with_cut(style)
    if not style.cut:
        return style
    box = _crop_box(style)
    layers = stored_layers(layers_of(style).cropped(box))
    layers = tuple(replace(each, x=each.x + box.x, y=each.y + box.y) for each in layers)
    modes = tuple(each for each in style.label_modes if each[0] in {it.name for it in layers})
    return replace(style, cut=replace(style.cut, layers=layers), edits=(), label_modes=modes)


def layers_of(style: UserStyle) -> LayerStack:
    """The corrected layers in the original picture's pixels. The picture is cut if it must be."""
    return edited_layers(layers_of_cut(_original(style), _cut_of(style)), style.edits)


@lru_cache(maxsize=3)
def _build(style: UserStyle) -> Style:
    built = uncut_style(style)
    if not _needs_layers(style, built):
        return built
    original, box, cut = _original(style), _crop_box(style), _cut_of(style)

    def redrawn(scale: float) -> LayerStack:
        stack = edited_layers(layers_of_cut(original, cut, scale), style.edits, scale)
        edges = (scale * edge for edge in (box.x, box.y, box.right, box.bottom))
        return stack.cropped(Box.between(*edges).within(stack.box), style.flipped)

    svg = None if cut.layers or style.edits else original.svg
    return replace(
        built,
        vectors=VectorSource(svg, shown_transform(style)) if svg else None,
        own_layers=_shown_layers(layers_of(style), box, style.flipped),
        redraw=redrawn if original.redraw and not cut.layers else None,
    )


def uncut_style(style: UserStyle) -> Style:
    """The cropped and flipped picture with its points, but without its layers."""
    facing = flip_facing(_facing(style), style.flipped)
    keypoints = keypoints_of(style).moved(shown_transform(style))
    try:
        align_head(keypoints, facing)
    except InputError as error:
        raise InputError(f"{style.name}: {error}") from error
    return Style(
        shown_picture(style),
        keypoints,
        facing,
        name="" if style.picture else style.name,
        renderer=renderer_of(style),
        label_modes=dict(style.label_modes),
        pointers=tuple(each.moved(shown_transform(style)) for each in style.pointers),
    )


def _needs_layers(style: UserStyle, uncut: Style) -> bool:
    return bool(style.cut or style.edits or _original(style).layers) or not uncut.is_soft


def _cut_of(style: UserStyle) -> Cut:
    if not style.picture:
        return Cut(_built_in_files(style.name)[1].frames[0], _facing(style), ())
    if style.cut:
        return style.cut
    with _cutting:  # Previews ask at the same time, and the later ones then find it cached.
        return _cut(style.picture, style.detected, style.corrected, style.facing)


@lru_cache(maxsize=3)
def _cut(picture: Media, detected: Keypoints | None, corrected: Keypoints, facing: Facing) -> Cut:
    keypoints = keypoints_of(UserStyle("", picture, detected=detected, corrected=corrected))
    return cut_drawing(decode_drawing(picture), keypoints, facing)


def _shown_layers(stack: LayerStack, box: Box, flipped: bool) -> LayerStack:
    """Each layer is cropped once, so that what was worked out from it outlasts other changes."""
    if box == stack.box and not flipped:
        return stack
    layers = {}
    for name, layer in stack.layers.items():
        view, shown = _cropped.get(layer, (None, None))
        if view != (box, flipped):
            shown = LayerStack(stack.size, {name: layer}).cropped(box, flipped).layers.get(name)
            _cropped[layer] = (box, flipped), shown
        layers[name] = shown
    return LayerStack(box.size, {}).changed(layers)


def _facing(style: UserStyle) -> Facing:
    return style.facing if style.picture else _built_in_files(style.name)[1].facing


@lru_cache(maxsize=2)
def _in_tone(style: UserStyle, skin: SkinTone) -> Style:
    """Build a built-in style from its recoloured drawing, as if that were the user's."""
    drawing = Media(style.name, read_in_tone(style.name, "side.svg", skin).encode())
    own = replace(style, picture=drawing, facing=_facing(style), cut=_cut_of(style))
    return replace(_build(replace(own, detected=keypoints_of(style))), name=style.name)


@cache
def _built_in(name: str) -> Style:
    return _build(UserStyle(name))


@cache
def _built_in_files(name: str) -> tuple[Drawing, Track]:
    # The name may come from a stranger's project file, so it is checked before it joins a path.
    if name not in built_in_styles():
        raise InputError(
            f"The lesson's style, {name}, is not in it; choose {', '.join(built_in_styles())}."
        )
    drawing = decode_drawing(Media(name, (STYLES / name / "side.svg").read_bytes()))
    return drawing, read_points(STYLES / name / "points.json")


def _original(style: UserStyle) -> Drawing:
    return decode_drawing(style.picture) if style.picture else _built_in_files(style.name)[0]


def _crop_box(style: UserStyle) -> Box:
    whole = Box(0, 0, *size_of(_original(style).picture))
    return style.crop.within(whole) if style.crop else whole
