"""Turn a style as a lesson stores it into the style that the renderer draws."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from core.lesson.assets import UserStyle
from core.lesson.lesson import Lesson
from core.lesson.media import read_media
from core.media.box import Box
from core.media.picture import Picture, size_of
from core.pipeline.drawings import Drawing, decode_drawing
from core.render.style import STYLES, RendererSettings, Style, built_in_styles
from core.rigging.layered_files import complete_layers
from core.rigging.layers import LayerStack
from core.runtime.errors import InputError
from core.tract.anatomy import align_head
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints, Track
from core.tract.mapping import Affine
from core.tract.points_file import read_points


def current_style(lesson: Lesson) -> UserStyle:
    found = (style for style in lesson.styles if style.name == lesson.style)
    return next(found, UserStyle(lesson.style))


def style_of(lesson: Lesson) -> Style:
    return build_style(current_style(lesson))


def build_style(style: UserStyle) -> Style:
    """The result is cached. Reshapes do not change the picture, so they are not in the key."""
    drawn = replace(style, reshapes=())
    return _built_in(style.name) if drawn == UserStyle(style.name) else _build(drawn)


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


@lru_cache(maxsize=3)
def _build(style: UserStyle) -> Style:
    original, transform = _original(style), shown_transform(style)
    facing = flip_facing(_facing(style), style.flipped)
    keypoints = keypoints_of(style).moved(transform)
    try:
        align_head(keypoints, facing)
    except InputError as error:
        raise InputError(f"{style.name}: {error}") from error

    box, layers, redraw = _crop_box(style), _own_layers(style), original.redraw

    def redrawn(scale: float) -> LayerStack:
        assert redraw
        scaled = keypoints_of(style).moved(Affine.resizing(scale))
        stack = complete_layers(redraw(scale), scaled, _facing(style))
        edges = (scale * edge for edge in (box.x, box.y, box.right, box.bottom))
        return stack.cropped(Box.between(*edges).within(stack.box), style.flipped)

    return Style(
        shown_picture(style),
        keypoints,
        facing,
        layers and layers.cropped(box, style.flipped),
        name="" if style.picture else style.name,
        redraw=redrawn if redraw else None,
        renderer=renderer_of(style),
    )


def _own_layers(style: UserStyle) -> LayerStack | None:
    """The layers in the original picture's pixels, or None for a flat picture."""
    layers = _original(style).layers
    return layers and complete_layers(layers, keypoints_of(style), _facing(style))


def _facing(style: UserStyle) -> Facing:
    return style.facing if style.picture else _built_in_files(style.name)[1].facing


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
    drawing = decode_drawing(read_media(STYLES / name / "side.svg"))
    return drawing, read_points(STYLES / name / "points.json")


def _original(style: UserStyle) -> Drawing:
    return decode_drawing(style.picture) if style.picture else _built_in_files(style.name)[0]


def _crop_box(style: UserStyle) -> Box:
    whole = Box(0, 0, *size_of(_original(style).picture))
    return style.crop.within(whole) if style.crop else whole
