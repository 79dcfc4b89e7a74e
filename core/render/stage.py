"""A whole frame: the views of one style, with cues and captions, in one look."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtGui import QColor

from core.animation.clip import Clip
from core.animation.pitch import pitch_contour
from core.animation.timeline import Timeline
from core.media.box import Box
from core.media.film import Frame, Patch
from core.media.picture import Picture, Size, blank, size_of
from core.render import panels
from core.render.captions.caption import Caption
from core.render.captions.extras import place_extras
from core.render.captions.pitch_line import Pitch
from core.render.card import Card
from core.render.framing import frame_tract
from core.render.front.view import FrontView, suited_front
from core.render.layout import lay_out, shaped
from core.render.look import Face, Look, colours_of, rgba
from core.render.mirror import MirroredRig
from core.render.page import without_page
from core.render.qt import ensure_qt
from core.render.rig import Rig, build_rig
from core.render.style import Style, built_in_styles
from core.tract.pose import Pose

CORNER = 0.022  # the radius of a card, as a share of the frame's shorter side
FRONT_SHAPES = (1 / 2, 2.4)  # the narrowest and widest that the front view fills


@dataclass(frozen=True)
class _Set:
    """The frame with no words in it yet."""

    ground: Picture
    panels: tuple[panels.Panel, ...]
    words: Box | None
    rig: Rig | MirroredRig | None
    side: Box | None


class Stage:
    """Building one is the slow part, so keep it. After that any thread may use it."""

    def __init__(self, style: Style, look: Look | None = None) -> None:
        ensure_qt()
        self.style, self.look = style, look or Look()
        self._set = cache(partial(_build_set, style, self.look))
        usual = self._set(_has_words(self.look, False))
        self.size: Size = size_of(usual.ground)
        self.rig, self.side = usual.rig, usual.side

    def film(
        self,
        timeline: Timeline,
        pose: Callable[[float], Pose],
        clip: Callable[[float], Clip | None] = lambda time: None,
        note: str = "",
        picture: Picture | None = None,
    ) -> Callable[[float], Frame]:
        """The frame at any time. `clip` gives the sound being shown, for the cues."""
        look = self.look
        built = self._set(_has_words(look, bool(note) or picture is not None))
        ground, words, caption = built.ground, built.words, None
        if words:
            captioned = look.captions and bool(timeline.words)
            note = note or _description(timeline, clip) * captioned
            ground, words = place_extras(ground, words, look, note, picture, captioned)
            if captioned:
                pitch = _tune(timeline) if look.pitch and len(timeline.phones) > 1 else None
                caption = Caption(timeline, look, ground[words.area].copy(), pitch)

        def frame(time: float) -> Frame:
            moment = panels.Moment.of(
                pose(time), clip(time), timeline.accent, time * timeline.speed
            )
            patches = [panel.patch(moment) for panel in built.panels]
            if caption and words:
                patches.append(Patch(words.x, words.y, caption.at(time)))
            return Frame(ground, tuple(patches))

        return frame


def _has_words(look: Look, extras: bool) -> bool:
    """Whether the frame keeps room for a caption, a note, a picture or a logo."""
    return (look.captions or extras or look.logo is not None) and not look.bare


def _tune(timeline: Timeline) -> Pitch:
    """The contour is worked out once, however many words ask for their part of it."""
    times = np.arange(0, timeline.duration, 0.005 / timeline.speed)
    semitones = pitch_contour(timeline, times)
    return lambda at: np.interp(at, times, semitones)


def _description(timeline: Timeline, clip: Callable[[float], Clip | None]) -> str:
    """A sound on its own is captioned with what kind of sound it is."""
    if len(timeline.phones) != 1 or not timeline.words[0].typed:
        return ""
    phone = timeline.phones[0]
    shown = clip((phone.start + phone.end) / 2)
    return shown.description if shown else ""


def _build_set(style: Style, look: Look, words: bool) -> _Set:
    colours = colours_of(look)
    # Line art is drawn for white paper, whatever colour the frame has.
    paper = QColor("white") if colours.ground.alpha() else colours.ground
    if not colours.ground.alpha():
        style = without_page(style)
    if look.bare:
        return _bare_set(_rig(style, None, look), paper)
    views = ("side", "front") if look.view == "both" else (look.view,)
    names = (*views, *(name for name in panels.INSETS if name in look.cues))
    layout = lay_out(look.size, len(names) - 1, words, partial(_filled, style, names[0]))
    card = partial(Card, radius=CORNER * min(look.size), ground=colours.ground)
    made, rig, side = [], None, None
    for name, box in zip(names, (layout.main, *layout.tiles), strict=True):
        if name == "side":
            rig, side = _rig(style, box.size, look), box
            made.append(panels.cued_panel(card(box, colour=paper), rig, look))
        elif name == "front":
            box = shaped(box, *FRONT_SHAPES)
            front = _front(style, box.size, look, page=bool(paper.alpha()))
            made.append(panels.plain_panel(card(box, colour=paper), front))
        else:
            room = Box(0, 0, *box.size).inset(0.05 * min(box.size))
            inner = shaped(room, panels.INSETS[name], panels.INSETS[name])
            made.append(panels.inset_panel(card(box, colour=colours.card), name, inner, look))
    ground = blank(look.size, rgba(colours.ground))
    for panel in made:
        ground[panel.still.box.area] = panel.still.picture
    return _Set(ground, tuple(made), layout.words, rig, side)


def _filled(style: Style, view: str, room: Size) -> Size:
    """The room, less the bands that the view would leave empty."""
    if view == "front":
        return shaped(Box(0, 0, *room), *FRONT_SHAPES).size
    width, height = size_of(style.picture)
    scale = frame_tract(style.tracing, (width, height), room).scale
    return min(room[0], int(width * scale + 0.01)), min(room[1], int(height * scale + 0.01))


def _rig(style: Style, size: Size | None, look: Look) -> Rig | MirroredRig:
    rig = build_rig(style, size)
    return MirroredRig(rig) if look.mirrored else rig


def _front(style: Style, size: Size, look: Look, page: bool) -> panels.Head:
    if isinstance(look.face, Face):
        from core.render.front.artist import ArtistFront

        return ArtistFront(look.face.picture, look.face.points, size)
    if look.face:
        from core.render.photo.view import PhotoFront

        return PhotoFront(look.face, size)
    name = style.name if style.name in built_in_styles() else suited_front(style.picture)
    return FrontView(name, size, page=page)


def _bare_set(rig: Rig | MirroredRig, paper: QColor) -> _Set:
    whole = Box(0, 0, *rig.size)
    panel = panels.plain_panel(Card(whole, 0, paper, paper), rig)
    return _Set(panel.still.picture, (panel,), None, rig, whole)
