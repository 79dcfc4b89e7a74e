"""What the Parts tool shows on the canvas: some of the layers, as drawn or in a sound's pose."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core.lesson.assets import Cut
from core.lesson.lesson import Lesson
from core.media.picture import Picture, Size, blank, lay_over
from core.pipeline.clip_sets import clip_set_of
from core.pipeline.styles import build_style, current_style, style_of, with_cut
from core.render.framing import frame_style
from core.render.label_motion import LabelPointer, label_motion
from core.render.labelled import LabelledRig
from core.render.layered import LayeredRig
from core.render.options import LabelMode
from core.render.rig import Rig
from core.render.style import Style
from core.rigging.layers import Layer, LayerStack
from core.rigging.masks import apply_mask
from core.rigging.tracing import Tracing
from core.runtime.progress import Progress
from core.tract.mapping import Affine
from core.tract.pose import Pose

STILL_PARTS = ("air", "head", "upper_teeth")
_TINT, _TINT_SHARE = (47, 125, 246), 0.3
_POSED_SIDES = (900, 1600)  # the least and most pixels along the longer side of a posed picture
_CHECKS = 80  # squares along the longer side of the pattern that shows where there is no layer


@dataclass(frozen=True)
class ViewOptions:
    hidden: frozenset[str] = frozenset()
    tinted: str = ""
    symbol: str = "k"
    amount: float = 0.0  # how far the mouth has moved into the sound; 0 is the picture as drawn
    with_pointers: bool = False


@dataclass(frozen=True, eq=False)
class PartsView:
    cut: Cut | None  # what the layers come from; None for a built-in style
    style: Style
    tracing: Tracing
    picture: Picture
    is_learned: bool  # whether the lesson shows the learned renderer's frames instead
    pointers: tuple[LabelPointer, ...]  # of the labels that are shown, if they were asked for


def render_view(lesson: Lesson, options: ViewOptions, progress: Progress) -> PartsView:
    stored = with_cut(current_style(lesson), even_if_soft=True)
    style = build_style(stored)
    if options.amount:
        clips, accent = clip_set_of(lesson), lesson.speech.accent
        rest, sound = (clips.clip(each, accent).pose.vector() for each in ("rest", options.symbol))
        rig = _rig(style, options.hidden, options.tinted, lesson.appearance.picture_labels)
        layers = rig.draw(Pose.from_vector(rest + options.amount * (sound - rest)))
    else:
        layers = _shown_layers(style, options.hidden, options.tinted).composite()
    picture = _page(layers.shape[1::-1]).copy()
    lay_over(picture, layers)
    named = [n for n in style.layers.labels if options.with_pointers and n not in options.hidden]
    pointers = tuple(it for name in named for it in label_motion(style, name).pointers.values())
    return PartsView(
        stored.cut, style, style.tracing, picture, style_of(lesson).is_learned, pointers
    )


def _shown_layers(style: Style, hidden: frozenset[str], tinted: str) -> LayerStack:
    stack = style.layers.changed(dict.fromkeys(hidden))
    return stack.changed({tinted: _tinted(stack[tinted])}) if tinted in stack else stack


@lru_cache(maxsize=2)
def _tinted(layer: Layer) -> Layer:
    tint = apply_mask(blank(layer.box.size, _TINT), cv2.extractChannel(layer.pixels, 3))
    pixels = cv2.addWeighted(layer.pixels, 1 - _TINT_SHARE, tint, _TINT_SHARE, 0)
    return Layer(layer.x, layer.y, pixels)


@lru_cache(maxsize=1)
def _rig(style: Style, hidden: frozenset[str], tinted: str, labels: LabelMode) -> Rig:
    """A rig of the whole picture. Hidden layers still decide how the others move."""
    shown = replace(style, own_layers=_shown_layers(style, hidden, tinted), redraw=None)
    vars(shown).update(tracing=style.tracing, head=style.head)
    width, height = style.layers.size
    scale = float(np.clip(max(width, height), *_POSED_SIDES)) / max(width, height)
    view = Affine.resizing(scale)
    parts = LayeredRig(shown, (round(width * scale), round(height * scale)), view)
    return LabelledRig(parts, shown, view, frame_style(shown, None, labels).labels, mirrored=False)


@lru_cache(maxsize=2)
def _page(size: Size) -> Picture:
    page = blank(size, (255, 255, 255))
    columns, rows = (np.arange(side) // max(2, max(size) // _CHECKS) for side in size)
    page[(rows[:, None] + columns) % 2 == 1, :3] = 232
    return page
