"""Check from rendered pixels that a style shows each sound as it is made.

The head's points only say where to look. The mouth is shut where a lower part touches an upper
one, which also holds in line art whose outlines are open. Lengths are millimetres.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.animation.built_in import built_in_clip, model_of
from core.animation.clip import Clip
from core.animation.contact import find_fault
from core.phonetics.places import ARTICULATORS, places_in
from core.render.part_masks import DENSITY, PartMasks, PartRenderer
from core.render.sound_faults import KINDS, Fault, SoundCheck
from core.render.style import Style
from core.rigging.layers import ON_JAW
from core.rigging.masks import Mask, connected_to, mask_bounds
from core.runtime.progress import QUIET, Progress
from core.tract.anatomy import box_corners
from core.tract.curves import at_fractions
from core.tract.pose import Pose

_TOUCH = 0.2  # a narrower gap cannot be seen
_NARROWEST_VOWEL = 0.7  # a narrower gap above the tongue looks shut in a vowel or approximant
_LIGHT_TOUCH = 1.0  # the widest gap between lip and teeth in /f/
_WIDEST_FRICTION = 4.0
_DEEPEST_PRESS = 1.2  # by which the tongue may overlap what it touches, beyond their outlines
_HIDDEN_BY_TEETH = 1.5  # more, since the teeth are drawn in front of the tongue
_NASALISED = 0.3  # how far the soft palate is lowered
_BREAK_IN_LINE = 2.5  # a line with shorter breaks is seen as whole
_LEAST_CUT = 0.5  # square millimetres
_FAR = 500.0


def check_sounds(style: Style, clips: Iterable[Clip], progress: Progress = QUIET) -> SoundCheck:
    """Render each key of each clip's hold, and return what is wrong."""
    clips = list(clips)
    checker = None if style.is_learned else _Checker(style)
    faults: list[Fault] = []
    for number, clip in enumerate(clips):
        progress.report("Checking every sound", number / len(clips))
        for index, key in enumerate(clip.held):
            if sentence := _pose_fault(clip, index):
                faults.append(Fault(clip.symbol, "pose", sentence[:-1], "reshape or reset it"))
            elif checker:
                kinds = checker.faults(clip, key.pose, _shuts(clip, index))
                faults += (Fault(clip.symbol, kind, *KINDS[kind]) for kind in kinds)
    lacks = checker.lacks if checker else () if style.head.anatomy.has_nose else ("nose",)
    if not any(clip.manner == "nasal" for clip in clips):
        lacks = tuple(lack for lack in lacks if lack != "nose")
    return SoundCheck(tuple(dict.fromkeys(faults)), lacks, pixels_checked=checker is not None)


def _pose_fault(clip: Clip, index: int) -> str | None:
    """A fault of a pose that the user made, for which the picture is not to blame."""
    model = model_of(clip)
    if (clip.manner, clip.place) != (model.manner, model.place):  # a flap, or a dental /n/
        return None
    return find_fault(model, clip.held[index].pose, index) if len(clip.held) < 3 else None


def _shuts(clip: Clip, index: int) -> bool | None:
    """Whether the mouth must be shut at this key of the hold. None if it may be either."""
    if clip.manner == "trill" or (clip.closes and clip.place == "glottal"):
        return None
    if clip.airstream == "click":
        return True if index < len(clip.held) - 1 else None
    if clip.place in ("pharyngeal", "epiglottal", "linguolabial"):
        return None  # no gap is measured at these places
    if clip.manner == "affricate" and index and clip.airstream == "ejective":
        return index < len(clip.held) - 1
    if clip.manner == "affricate" and index:
        return False if index == len(clip.held) - 1 else None
    return clip.closes


@dataclass(frozen=True)
class _Gaps:
    """The narrowest gaps in one rendered pose."""

    lips: float
    lip_to_teeth: float
    teeth: float
    tip: float  # from the tongue to the upper teeth or the ridge
    middle: float  # to the hard palate
    back: float  # to the soft palate
    throat: float
    blocked: bool  # by a mark in the air layer
    faults: tuple[str, ...]  # those that are faults in any sound


class _Checker:
    def __init__(self, style: Style) -> None:
        self._anatomy = anatomy = style.head.anatomy
        self._head, self._renderer = style.head, PartRenderer(style)
        self._has_tongue = "tongue" in style.layers
        self._measured: dict[bytes, _Gaps] = {}
        self._ports: dict[float, bool] = {}
        points = anatomy.points
        ridge, (hinge, _), uvula = points["alveolar_ridge"][0], anatomy.velum[0], points["uvula"]
        low = max(points["lower_lip"][1], points["lower_teeth"][1]) + 12
        self._mouth = self._zone(-_FAR, -25, ridge + 6, low)
        below = max(uvula[1], self._head.velum.outline(1)[:, 1].max()) + 2
        root = max(points["tongue_root"][1] - 10, below)
        front, back = ridge + 0.3 * (hinge - ridge), ridge + 0.65 * (hinge - ridge)
        self._tip = self._zone(-_FAR, -_FAR, front, low)
        self._middle = self._zone(front, -_FAR, back, below)
        self._back = self._zone(back, -_FAR, _FAR, below)
        self._throat = self._zone(hinge, below, _FAR, root)
        self._tract = self._tip | self._zone(front, -_FAR, _FAR, root)
        self._box = mask_bounds(self._tract)
        chin = points["chin"][0]
        self._under_chin = self._zone(-_FAR, low, chin + 16, _FAR)[-1]
        if not self._renderer.at_page_bottom or self._leaves_page(self._renderer.as_drawn(*ON_JAW)):
            self._under_chin[:] = 0

    @cached_property
    def lacks(self) -> tuple[str, ...]:
        has_wall = self._has_wall()
        lacks = {
            "nose": not self._anatomy.has_nose and not (has_wall and self._port_is_open(1)),
            "wall": not has_wall,
            "tongue": not self._has_tongue,
        }
        return tuple(name for name, lacking in lacks.items() if lacking)

    def faults(self, clip: Clip, pose: Pose, shuts: bool | None) -> Iterator[str]:
        gaps = self._gaps(pose)
        yield from gaps.faults
        if shuts is not None:
            yield from _lip_faults(clip, gaps, shuts)
            if self._has_tongue:
                yield from _tongue_faults(clip, gaps, shuts)
            if gaps.blocked and not shuts:
                yield "mark in airway"
        if "wall" not in self.lacks:
            yield from self._nose_faults(clip, pose)

    def _nose_faults(self, clip: Clip, pose: Pose) -> Iterator[str]:
        may_open = clip.is_vowel or "nasally released" in clip.features
        if clip.manner == "nasal" or "nasalised" in clip.features:
            if "nose" not in self.lacks and not self._port_is_open(pose.velum):
                yield "nose shut"
        # A vowel may be nasalised on purpose, and a plosive released through the nose.
        elif not (may_open and pose.velum > _NASALISED) and self._port_is_open(pose.velum):
            yield "nose open"

    def _zone(self, left: float, top: float, right: float, bottom: float) -> Mask:
        corners = box_corners(np.array([left, top]), np.array([right, bottom]))
        return self._renderer.grid.polygon(corners)

    def _leaves_page(self, jaw: Mask) -> bool:
        return bool((jaw[-1] & self._under_chin).any())

    def _gaps(self, pose: Pose) -> _Gaps:
        """Sounds that differ only in their voice or air are drawn once."""
        shown = pose.jaw, pose.lip_gap, pose.lip_protrusion, pose.lip_spread, pose.lip_tuck
        key = np.append(pose.tongue, (*shown, pose.velum, pose.larynx, pose.uvula)).tobytes()
        if key not in self._measured:
            self._measured[key] = self._measure(self._renderer.draw(pose))
        return self._measured[key]

    def _measure(self, parts: PartMasks) -> _Gaps:
        box = self._box
        teeth, tongue = self._renderer.upper_teeth[box], (parts.tongue & self._tract)[box]
        roof = (parts.head | parts.soft_palate)[box]
        lip, jaw = (parts.lower_lip & self._mouth)[box], (parts.jaw & self._mouth)[box]
        # Teeth with no layer of their own are drawn in the head, behind the lip.
        upper_teeth = teeth if teeth.any() else roof & self._zone(-2.5, -_FAR, _FAR, _FAR)[box]
        from_upper, from_teeth = _distances(roof | teeth), _distances(upper_teeth)
        zones = self._tip, self._middle, self._back
        tip, middle, back = (_gap(from_upper, tongue & zone[box]) for zone in zones)
        faults = list(self._cuts(tongue, roof, teeth))
        if self._leaves_page(parts.jaw):
            faults.append("chin off page")
        upper_lip = roof & ~self._renderer.grid.grow(upper_teeth, 0.6)
        return _Gaps(
            lips=_gap(_distances(upper_lip), lip),
            lip_to_teeth=_gap(from_teeth, lip),
            teeth=_gap(from_upper, jaw),
            tip=tip,
            middle=middle,
            back=back,
            throat=_gap(_distances(parts.head[box]), tongue & self._throat[box]),
            blocked=self._is_blocked(roof | teeth, tongue | lip | jaw),
            faults=tuple(faults),
        )

    def _cuts(self, tongue: Mask, roof: Mask, teeth: Mask) -> Iterator[str]:
        depths = _distances(tongue & ~roof & ~teeth)
        deepest = max(self._anatomy.line_width, self._anatomy.roof_line_width) + _DEEPEST_PRESS
        throat = self._throat[self._box]
        for kind, part, limit in (
            ("cuts palate", roof & ~throat & ~teeth, deepest),
            ("cuts wall", roof & throat, deepest),
            ("cuts teeth", teeth, deepest + _HIDDEN_BY_TEETH),
        ):
            if np.sum(depths[(tongue & part) > 0] > limit * DENSITY) > _LEAST_CUT * DENSITY**2:
                yield kind

    def _is_blocked(self, upper: Mask, lower: Mask) -> bool:
        """Whether a mark that lies between the upper and the lower parts joins them."""
        marks = (self._renderer.marks & self._tract)[self._box] & ~upper & ~lower
        if not marks.any():
            return False
        marks = self._renderer.grid.grow(marks, 0.3)
        return bool((connected_to(marks, upper) & lower).any())

    @cached_property
    def _seen_head(self) -> Mask:
        """The head without what looks like air, and with the marks that hang from it."""
        renderer = self._renderer
        head = renderer.as_drawn("head")
        shown = head & renderer.grid.grow(renderer.visible("head"), _BREAK_IN_LINE / 2)
        return shown | connected_to(renderer.marks, renderer.grid.grow(head, 0.5))

    def _has_wall(self) -> bool:
        """Whether anything is drawn behind the end of the soft palate."""
        x, y = self._head.velum.outline(0)[self._head.velum.uvula]
        behind = self._zone(x - 2, y - 12, x + 30, y + 4)
        drawn = (self._seen_head | self._renderer.marks) & behind
        return bool(drawn.any(axis=1).sum() > 0.7 * behind.any(axis=1).sum())

    def _port_is_open(self, lowering: float) -> bool:
        """Whether air from below the soft palate reaches the front half of its upper side."""
        if lowering not in self._ports:
            grid, velum = self._renderer.grid, self._head.velum
            pose = Pose(velum=lowering, tongue=built_in_clip("æ").pose.tongue)
            parts, outline = self._renderer.draw(pose), velum.outline(lowering)
            oral, nasal = outline[: velum.uvula + 1], outline[velum.uvula :]
            (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
            air = self._zone(left + 2, top - 15, right + 25, bottom + 3)
            air &= ~(self._seen_head | parts.soft_palate)
            below = at_fractions(oral, np.linspace(0.4, 0.8, 5)) + (-2, 3)
            above = at_fractions(nasal, np.linspace(0.65, 0.95, 5)) + (0, -3)
            reached = connected_to(air, grid.stroke([below], 2))
            self._ports[lowering] = bool((reached & grid.stroke([above], 4)).any())
        return self._ports[lowering]


def _lip_faults(clip: Clip, gaps: _Gaps, shuts: bool) -> Iterator[str]:
    if clip.place == "labiodental":
        if gaps.lip_to_teeth > _LIGHT_TOUCH:
            yield "lip off teeth"
    elif "bilabial" in places_in(clip.place) and shuts:
        if gaps.lips > _TOUCH:
            yield "lips open"
    elif min(gaps.lips, gaps.lip_to_teeth) <= _TOUCH:
        yield "lips shut"
    elif gaps.teeth <= _TOUCH and not shuts:
        yield "teeth shut"


def _tongue_faults(clip: Clip, gaps: _Gaps, shuts: bool) -> Iterator[str]:
    """The tongue must be near enough at the sound's own place, and touch nowhere else."""
    active = [ARTICULATORS[place] for place in places_in(clip.place)]
    active += ["body"] * (clip.airstream == "click")
    places = [{"tip": "tip", "body": "back"}[each] for each in active if each in ("tip", "body")]
    places *= shuts or clip.has_friction
    touches = {"tip": gaps.tip, "back": gaps.back, "throat": gaps.throat}
    for place in places:
        gap = min(touches.pop(place), gaps.middle)
        if gap > (_TOUCH if shuts else _WIDEST_FRICTION):
            yield f"{place} short"
        # In /θ/ the tip may rest on the teeth, since the air passes between them.
        elif gap <= _TOUCH and not shuts and clip.place != "dental":
            yield f"{place} shut"
    if not places:
        touches["back"] = min(gaps.back, gaps.middle)
    least = _TOUCH if clip.closes or clip.has_friction else _NARROWEST_VOWEL
    yield from (f"{where} shut" for where, gap in touches.items() if gap <= least)


def _distances(mask: Mask) -> Mask:
    """Each pixel's distance from the mask, in pixels."""
    return cv2.distanceTransform(~mask, cv2.DIST_L2, 3)


def _gap(distances: Mask, part: Mask) -> float:
    """The width of the air between a part and the mask that the distances are from."""
    return float(distances[part > 0].min(initial=_FAR * DENSITY) - 1) / DENSITY
