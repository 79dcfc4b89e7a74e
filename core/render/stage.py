"""A whole frame: the views of one style, with cues and captions, in one look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from PySide6.QtGui import QColor, QPainter

from core.animation.clip import Clip
from core.animation.pitch import PitchCurve
from core.animation.timeline import Timeline
from core.media.box import Box
from core.media.picture import Picture, Size, blank, size_of
from core.media.scene import RUN_FRAMES, Frame
from core.phonetics.tones import describe_tone
from core.render import panels
from core.render.captions.caption import CaptionPainter
from core.render.captions.extras import paint_extras
from core.render.captions.sheet import Counterpart
from core.render.card import RoundedCard
from core.render.framing import frame_style
from core.render.front.mouth_set import MouthPictures, MouthSetFront
from core.render.front.view import FrontView, matching_front_style
from core.render.front_close_up import FaceView, FrontCloseUp
from core.render.layout import lay_out, limit_aspect
from core.render.look import ArtistFace, Look, colours_of, rgba
from core.render.mirror import MirroredRig
from core.render.panels import PanelState
from core.render.pins.board import PinBoard, PinnedView, TimedPin
from core.render.pins.outlines import front_outlines, side_outlines
from core.render.pins.pin import PinView
from core.render.qt import ensure_qt, open_painter
from core.render.rig import Rig
from core.render.rig_factory import build_rig
from core.render.style import Style, built_in_styles
from core.render.transparency import without_page
from core.tract.head import Head
from core.tract.pose import Pose

CORNER = 0.022  # the radius of a card, as a fraction of the frame's shorter side
FRONT_ASPECTS = (1 / 2, 2.4)  # the least and greatest width over height that the front view fills


@dataclass(frozen=True)
class _BaseFrame:
    """The background and panels of a frame, before any words are added."""

    background: Picture
    panels: tuple[panels.FramePanel, ...]
    words: Box | None
    rig: Rig | MirroredRig | None
    side: Box | None
    pinned: Mapping[PinView, PinnedView]


@dataclass(frozen=True)
class Composition:
    """What the frames of one performance are made of. `background` has all that keeps still."""

    background: Picture
    panels: tuple[panels.FramePanel, ...]
    state_at: Callable[[float], PanelState]
    paint_extras: Callable[[QPainter], object] | None
    caption: CaptionPainter | None
    pins: PinBoard
    head: Head | None  # of the side view, if there is one

    def prepare(self, times: Sequence[float]) -> None:
        if self.head:
            self.head.postures([self.state_at(time).head_pose for time in times])

    def frame(self, time: float) -> Frame:
        state = self.state_at(time)
        patches = tuple(panel.patch(state) for panel in self.panels)
        patches += self.caption.at(time) if self.caption else ()
        return self.pins.over(Frame(self.background, patches), time)


class Stage:
    """Draws frames in one style and look. It is slow to build, and then safe on any thread.

    `words_share` is that of `lay_out`.
    """

    def __init__(
        self, style: Style, look: Look | None = None, words_share: float | None = None
    ) -> None:
        ensure_qt()
        self.style, self.look = style, look or Look()
        self._base_frame = cache(partial(_build_base_frame, style, self.look, words_share))
        usual = self._base_frame(_has_words(self.look, False))
        self.size: Size = size_of(usual.background)
        self.rig, self.side, self.words = usual.rig, usual.side, usual.words

    def compose(
        self,
        timeline: Timeline,
        pose: Callable[[float], Pose],
        clip: Callable[[float], Clip | None] = lambda time: None,
        note: str = "",
        picture: Picture | None = None,
        pitch: PitchCurve | None = None,
        counterpart: Counterpart | None = None,
        pins: tuple[TimedPin, ...] = (),
    ) -> Composition:
        """`clip` gives the current sound, for the cues.

        `pitch` is drawn in place of the timeline's own tune.
        """
        look = self.look
        base = self._base_frame(_has_words(look, bool(note) or picture is not None))
        background, words, extras, caption = base.background, base.words, None, None
        if words:
            captioned = look.captions and bool(timeline.words)
            note = note or _description(timeline, clip) * captioned
            if look.logo is not None or picture is not None or note:
                extras = partial(
                    paint_extras,
                    box=words,
                    look=look,
                    note=note,
                    picture=picture,
                    captioned=captioned,
                )
                with open_painter(background := background.copy()) as painter:
                    words = extras(painter)
            if captioned:
                caption = CaptionPainter(timeline, look, background, words, pitch, counterpart)

        @lru_cache(maxsize=2 * RUN_FRAMES)
        def state_at(time: float) -> PanelState:
            return PanelState.of(pose(time), clip(time), timeline.accent, time * timeline.speed)

        board = PinBoard(pins, base.pinned, pose, look)
        rig = base.rig.rig if isinstance(base.rig, MirroredRig) else base.rig
        head = rig.style.head if rig else None
        return Composition(background, base.panels, state_at, extras, caption, board, head)


# What a diacritic adds to a language's own sound, whose clip does not name it.
_TYPED_TRAITS = {"devoiced": "devoiced", "nasalised": "nasalised", "dark": "velarised"}


def _has_words(look: Look, extras: bool) -> bool:
    """Whether the frame keeps room for a caption, a note, a picture or a logo."""
    return (look.captions or extras or look.logo is not None) and not look.bare


def _description(timeline: Timeline, clip: Callable[[float], Clip | None]) -> str:
    """Return the phonetic description of a lone typed sound, or "" for any other text."""
    if len(timeline.phones) != 1 or not timeline.words[0].typed:
        return ""
    phone = timeline.phones[0]
    shown = clip((phone.start + phone.end) / 2)
    description = shown.description if shown else ""
    marks = (name for trait, name in _TYPED_TRAITS.items() if trait in phone.traits)
    named = " ".join((*marks, description.removeprefix("voiced " * ("devoiced" in phone.traits))))
    return f"{named}, {describe_tone(phone.tone)}" if phone.tone else named


def _build_base_frame(
    style: Style, look: Look, words_share: float | None, words: bool
) -> _BaseFrame:
    colours = colours_of(look)
    # Line art is drawn for white paper, whatever colour the frame has.
    paper = QColor("white") if colours.ground.alpha() else colours.ground
    if not colours.ground.alpha():
        style = without_page(style)
    if look.bare:
        return _bare_base_frame(_side_view(style, None, look), paper)
    views = ("side", "front") if look.view == "both" else (look.view,)
    names = (*views, *(name for name in panels.INSETS if name in look.shown_cues))
    filled_size = partial(_filled_size, style, look, names[0])
    layout = lay_out(look, len(names) - 1, words, filled_size, words_share)
    card = partial(RoundedCard, radius=CORNER * min(look.size), background=colours.ground)
    built_panels, rig, side = [], None, None
    pinned: dict[PinView, PinnedView] = {}
    for name, box in zip(names, (layout.main, *layout.tiles), strict=True):
        if name == "side":
            rig, side = _side_view(style, box.size, look), box
            pinned["side"] = _pinned_side(box, rig)
            built_panels.append(panels.cued_panel(card(box, colour=paper), rig, look))
        elif name == "front":
            box = limit_aspect(box, *FRONT_ASPECTS)
            of_size = partial(_front_view, style, look=look, page=bool(paper.alpha()))
            front = of_size(box.size) if look.close_up == "off" else FrontCloseUp(of_size, box.size)
            outlines = partial(front_outlines, mouth_place=front.mouth_place)
            pinned["front"] = PinnedView(box, outlines)
            built_panels.append(panels.plain_panel(card(box, colour=paper), front))
        else:
            room = Box(0, 0, *box.size).inset(0.05 * min(box.size))
            inner = limit_aspect(room, panels.INSETS[name], panels.INSETS[name])
            built_panels.append(
                panels.inset_panel(card(box, colour=colours.card), name, inner, look)
            )
    background = blank(look.size, rgba(colours.ground))
    for panel in built_panels:
        background[panel.still.box.area] = panel.still.picture
    return _BaseFrame(background, tuple(built_panels), layout.words, rig, side, pinned)


def _pinned_side(box: Box, rig: Rig | MirroredRig) -> PinnedView:
    return PinnedView(box, lambda pose: side_outlines(rig.shape(pose)))


def _filled_size(style: Style, look: Look, view: str, room: Size) -> Size:
    """Return the size of `room`, less the bands that the view would leave empty."""
    if view == "front":
        return limit_aspect(Box(0, 0, *room), *FRONT_ASPECTS).size
    width, height = size_of(style.picture)
    scale = frame_style(style, room, look.picture_labels, look.close_up).view.scale
    return min(room[0], int(width * scale + 0.01)), min(room[1], int(height * scale + 0.01))


def _side_view(style: Style, size: Size | None, look: Look) -> Rig | MirroredRig:
    rig = build_rig(style, size, look.picture_labels, look.mirrored, look.close_up)
    return MirroredRig(rig) if look.mirrored else rig


def _front_view(style: Style, size: Size, look: Look, page: bool) -> FaceView:
    if isinstance(look.face, ArtistFace):
        from core.render.front.artist import ArtistFront

        return ArtistFront(look.face.picture, look.face.points, size)
    if isinstance(look.face, MouthPictures):
        return MouthSetFront(look.face, size)
    if look.face:
        from core.render.photo.view import PhotoFront

        return PhotoFront(look.face, size)
    is_built_in = style.name in built_in_styles()
    name = style.name if is_built_in else matching_front_style(style.picture, look.skin)
    return FrontView(name, size, page, look.skin)


def _bare_base_frame(rig: Rig | MirroredRig, paper: QColor) -> _BaseFrame:
    whole = Box(0, 0, *rig.size)
    panel = panels.plain_panel(RoundedCard(whole, 0, paper, paper), rig)
    return _BaseFrame(
        panel.still.picture, (panel,), None, rig, whole, {"side": _pinned_side(whole, rig)}
    )
