"""How the tongue moves in one head."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.constriction import OPEN_GAP, floor_gaps, reference_boundary, roof_obstacle
from core.tract.curves import (
    Points,
    at_fractions,
    distances_along,
    gaps,
    gaussian_smooth,
    nearest,
    resample,
    resample_by_step,
    smoothstep,
    stacked,
)
from core.tract.elastic import Area, ElasticCurve, GapMeasure, Obstacle, Values, enclosed_area
from core.tract.jaw import Jaw
from core.tract.mapping import ThinPlateSpline
from core.tract.pose import Pose
from core.tract.skinning import JawMotion
from core.tract.underside import UNDERSIDE_FRACTIONS, UNDERSIDE_POINTS, underside_shape

# The fraction of the upper surface's length at which each of its points lies.
_FRACTIONS = np.linspace(0, 1, 2 * reference.TONGUE_POINTS - 1)
_PHARYNX_FRACTION = 0.72  # the fraction that is level with the lower teeth
_EPIGLOTTIS = -12  # the index of the point that is level with the epiglottis
_FLOOR = np.array([15.0, 19.0])  # where the reference tongue leaves the floor of the mouth
_TIP_RADIUS = 2.9
_FREE_SWELL = 1.5  # what is added to that radius in a tip that is out of the mouth
_DEEPEST_FLOOR = 16.0  # below the lower teeth; a cleft that is drawn deeper stays as it is there
_FIXED_END = 1.0  # the least length of the underside that stays as it is drawn
_JOINT = 3.5  # on each side of the end of that length, the underside is bent evenly
_AT_ROOT = np.array([[0.1], [0.35], [0.7], [0.95], [1]])  # how far its last points stay as drawn
_CLEFT = 0.9  # the least air between the tongue and the lower teeth or their gum

# Places along the whole outline: -1 at the floor of the mouth, 0 at the tip and 1 at the root.
_ALONG = np.concatenate([UNDERSIDE_FRACTIONS[:-1] - 1, _FRACTIONS])
# How firmly each place keeps to where the pose puts it. Both ends are fixed to the jaw.
_HOLD = 10 ** np.interp(
    _ALONG,
    (-1, -0.95, -0.8, -0.3, 0.05, 0.25, 0.88, 0.97, 1),
    (2, -2, -2.8, -3.3, -3.5, -4.2, -4.2, -2.5, 2),
)
# How readily each place gives way to keep the area. The surface that shapes a sound hardly does.
_GIVE = np.interp(_ALONG, (-0.7, -0.3, 0.1, 0.55, 0.8), (0.9, 0, 0.04, 0.03, 0.04))
_ON_ROOT = smoothstep(0.72, 1, _FRACTIONS)[:, None]
_CURVE = ElasticCurve(_HOLD)


def _correspondences(
    anatomy: Anatomy, roof: Points, teeth: Points, floor: Points
) -> tuple[Points, Points]:
    """Corresponding points of the reference head and this one, for a thin-plate spline.

    `roof` has the soft palate raised, and `teeth` and `floor` have the jaw as in the reference.
    """
    depth = np.clip(anatomy.points["tongue_root"][1] / reference.POINTS["tongue_root"][1], 0.8, 1.4)

    def points(roof: Points, ridge: Points, wall: Points, stretch: float) -> Points:
        start = int(nearest(ridge[None], roof)[1][0].round())
        heights = np.array([15.0, 45.0]) * stretch
        throat = np.column_stack([np.interp(heights, wall[:, 1], wall[:, 0]), heights])
        return np.vstack([roof[0], at_fractions(roof[start:], np.linspace(0, 0.9, 6)), throat])

    target = points(roof, anatomy.points["alveolar_ridge"], anatomy.wall, depth**0.7)
    source = points(
        reference.roof(0), reference.POINTS["alveolar_ridge"], reference.PHARYNX_WALL, 1
    )
    low = np.array([teeth[0] + 10, min(floor[1] + 3, teeth[1] + 14.4)])
    # This point inside the tongue is tied to the teeth, so a shallow floor lifts only the tip.
    core = ((low[0] + target[-2, 0]) / 2 - 4, teeth[1] + 10.4)
    source = np.vstack([source, reference.POINTS["lower_teeth"], _FLOOR, (46, 15)])
    return source, np.vstack([target, teeth, low, core])


class Tongue:
    """The tongue of one head. Lengths are in millimetres.

    `drawn` runs from the floor of the mouth to the tip and on to the root, as `outlines` do.
    `edge` is the same with the end of the underside that is fixed to the jaw, and `base` closes it.
    """

    def __init__(self, anatomy: Anatomy, jaw: Jaw, raised_roof: Points) -> None:
        self._blur_margin = anatomy.blur_margin
        self._line_width = anatomy.line_width
        self._tip_radius = _TIP_RADIUS + 0.2 * anatomy.line_width
        gum, neutral = anatomy.gum, jaw.jaw_motion(Pose())
        teeth, floor = jaw.skin(gum[[0, -1]]).moved(neutral)
        self._map = ThinPlateSpline(
            *_correspondences(anatomy, raised_roof, teeth, floor), slack=0.08
        )
        schwa = subdivide(reference.TONGUE)
        self._neutral = self._map(schwa)
        self._proportions = _proportions(self._map)

        self._fractions = _drawn_fractions(anatomy.tongue, self._neutral)
        top = self.sample(anatomy.tongue)
        # The back of any posed tongue has the shape that the artist drew.
        self._back_offsets = gaussian_smooth(top - self._neutral, 2)
        self._back_offsets *= smoothstep(0.5, 1, _FRACTIONS)[:, None]
        self._neutral_root = (self._neutral + self._back_offsets)[_EPIGLOTTIS, 0]
        palate_height = (
            anatomy.palate[0, 1] - anatomy.palate[:, 1].min()
        ) / -reference.HARD_PALATE[-1, 1]
        # A mouth with a low palate has less room for an open gap.
        self._open_gap = OPEN_GAP * float(np.clip(palate_height**1.5, 0.55, 1))
        fixed, underside = _split_underside(anatomy)
        self.drawn = np.vstack([at_fractions(underside, UNDERSIDE_FRACTIONS[:-1]), top])
        self.edge = np.vstack([fixed, self.drawn])
        self._fixed, self._root = jaw.skin(fixed), jaw.skin(top[-len(_AT_ROOT) :])
        self.base = jaw.skin(anatomy.tongue_base)
        self._ends = jaw.skin(self.drawn[[0, -1]])
        leaving = complex(*(underside[1] - fixed[-1]))
        steepest = -1.3 - 0.3 * smoothstep(3.0, 8.0, float(len(fixed)))  # out of a deep cleft
        # Far from the teeth there is room for a pocket already, so it leaves as it was drawn.
        far = smoothstep(10.0, 16.0, float(np.hypot(*(gum[-1] - gum[0]))))
        steepest += far * (-2.3 - steepest)
        self._rise = float(np.clip(np.angle(leaving * 1j) - np.pi / 2, steepest, 0))
        # The line runs on past the lips, since a tip beyond its end would be pinched.
        line = np.vstack([gum[0] + [(-36, 4), (-12, 4), (-1.5, 0)], gum, gum[-1] + (30, 8)])
        self._floor = jaw.skin(gaussian_smooth(resample_by_step(line, 1), 0.8))
        tongues, floors = reference.TONGUE[None], floor_gaps(self._floor.each_moved([neutral]))
        (at_rest,) = self._guides(tongues, self.from_reference(tongues), [neutral], floors)[1]
        self._area = float(enclosed_area(np.vstack([at_rest, self.base.moved(neutral)])))

    def from_reference(self, tongue: Points) -> Points:
        """A pose's tongue, or a stack, in this head before it is fitted between floor and roof."""
        dense = subdivide(tongue)
        return self._map(dense.reshape(-1, 2)).reshape(dense.shape) + self._back_offsets

    def sample(self, curve: Points) -> Points:
        """Sample a tongue of this head, tip to root, point for point with `from_reference`."""
        return at_fractions(curve, self._fractions)

    def to_reference(self, points: Points) -> Points:
        """Invert `from_reference`, for a whole tongue or for any points near its surface."""
        whole = len(points) == len(self._back_offsets)
        index = (
            slice(None)
            if whole
            else nearest(points, self._neutral + self._back_offsets)[1].astype(int)
        )
        return self._inverse_map(points - self._back_offsets[index])

    @cached_property
    def _inverse_map(self) -> ThinPlateSpline:
        mouth = np.mgrid[-5:90:9j, -28:48:8j].reshape(2, -1).T
        return ThinPlateSpline(self._map(mouth), mouth, slack=1e-3)

    def root_shift(self, mapped: Points) -> float:
        """How far back the tongue has moved at the height of the epiglottis."""
        return 0.8 * float(mapped[_EPIGLOTTIS, 0] - self._neutral_root)

    def room(self, pose: Pose) -> float:
        """How far the lower teeth must be from the upper ones for the tip to pass between."""
        depth = float(pose.tongue[0, 0])
        behind_teeth = self._tip_radius + 1.5 * (1 + self._line_width)
        return float(smoothstep(7, 2.5, depth) * behind_teeth + 4.8 * smoothstep(2, -4, depth))

    def outlines(
        self, poses: Sequence[Pose], mapped: Points, motions: Sequence[JawMotion], boundary: Points
    ) -> Points:
        """Each posed outline, point for point with `drawn`, fitted between floor and roof."""
        tongues, floors = np.array([pose.tongue for pose in poses]), self._floor.each_moved(motions)
        to_floor = floor_gaps(floors)
        shape, anchors = self._guides(tongues, mapped, motions, to_floor)
        along = distances_along(shape[:, : UNDERSIDE_POINTS + 1])
        wanted = _wanted_gaps(tongues, [pose.velum for pose in poses])
        wanted += self._blur_margin * smoothstep(0.2, 1, wanted)
        # The underside may come as near to the roof as the tip does, but is hardly drawn to it.
        under = np.maximum(wanted[:, :1], 0) + (along[:, -1:] - along[:, :-1])
        cleft = np.full(shape.shape[:2], -1e3)  # only the underside can meet the floor
        free = smoothstep(0, 10, along)
        cleft[:, : UNDERSIDE_POINTS + 1] = (_CLEFT + self._line_width) * free - 3 * (1 - free) ** 2
        roof = roof_obstacle(boundary, np.hstack([under, wanted]), self._line_width, self._open_gap)
        at_tip = roof.least[:, UNDERSIDE_POINTS, None]
        roof.least[:, :UNDERSIDE_POINTS] = np.minimum(at_tip, along[:, :-1] - 3)
        area = Area(self._area, self.base.each_moved(motions), _GIVE)
        return _CURVE.solve(shape, anchors, (roof, Obstacle(to_floor, cleft)), area)

    def posed_edge(self, outline: Points, motion: JawMotion) -> Points:
        """A posed outline as `edge`. Both ends lie as drawn, so its line runs on into the jaw's."""
        edge, joint = np.vstack([self._fixed.moved(motion), outline]), len(self._fixed.points)
        _round_joint(edge[: joint + UNDERSIDE_POINTS - 4], joint)
        root = edge[-len(_AT_ROOT) :]
        root += _AT_ROOT * (self._root.moved(motion) - root)
        return edge

    def _guides(
        self, tongues: Points, mapped: Points, motions: Sequence[JawMotion], to_floor: GapMeasure
    ) -> tuple[Points, Points]:
        """Each outline's shape, free of the bends of this head's roof, and its points' anchors."""
        ends = self._ends.each_moved(motions)
        # The shape is laid out from a tip that has room above the floor.
        lift = np.maximum(self._tip_radius + self._line_width - to_floor(mapped[:, :1])[0], 0)
        tips = mapped[:, :1] + lift[..., None] * (0.6, -0.8)
        tops = subdivide(tongues - tongues[:, :1]) @ self._proportions + tips
        # Clear of the teeth, the tip is no longer pressed thin.
        radii = self._tip_radius + _FREE_SWELL * smoothstep(-5, -11, tongues[:, 0, 0])
        under = [
            underside_shape(top, start, self._rise, radius)[:-1]
            for top, start, radius in zip(tops, ends[:, 0], radii.tolist(), strict=True)
        ]
        anchors = mapped + (ends[:, 1:] - mapped[:, -1:]) * _ON_ROOT
        return np.hstack([under, tops + self._back_offsets]), np.hstack([under, anchors])


def subdivide(tongue: Points) -> Points:
    """Insert a point between every two, so that a tooth's edge cannot slip between them."""
    return _subdivision(tongue.shape[-2]) @ tongue


@cache
def _subdivision(count: int) -> Values:
    points = np.eye(count)
    dense = np.repeat(points, 2, axis=0)
    dense = (dense[:-1] + dense[1:]) / 2
    dense[3:-3:2] += (points[1:-2] + points[2:-1] - points[:-3] - points[3:]) / 16
    return dense


def _round_joint(underside: Points, joint: int) -> None:
    """Bend the underside evenly round the index `joint`, where its fixed end meets the rest."""
    points = underside @ (1, 1j)
    corner = np.angle((points[joint + 2] - points[joint]) * (points[joint] - points[0]).conjugate())
    along = distances_along(underside) + 1e-6 * np.arange(len(points))
    hook = smoothstep(0.3, 0.9, corner)  # a turn the other way only rounds the pocket
    half = _JOINT * hook + 0.6 * along[joint]
    ends = first, last = np.clip((along[joint] - half, along[joint] + half), 0, along[-1])
    start, end = np.interp(ends, along, points)
    leaving, arriving = (last - first) * np.interp(ends, along, np.gradient(points, along))
    # A short fixed end gives way, since the hook would otherwise only be moved along.
    leaving += 0.6 * hook * smoothstep(1.5, 0, first) * (end - start - leaving)
    within = (along > first) & (along < last)
    t = (along[within] - first) / (last - first)
    bent = start + (end - start) * smoothstep(0, 1, t)
    bent += t * (1 - t) * ((1 - t) * leaving - t * arriving)
    underside[within] = np.column_stack([bent.real, bent.imag])


def _split_underside(anatomy: Anatomy) -> tuple[Points, Points]:
    """The end of the underside that is fixed to the jaw, and the rest of it."""
    along, depth = distances_along(anatomy.underside), anatomy.underside[:, 1]
    deep = along[depth > anatomy.points["lower_teeth"][1] + _DEEPEST_FLOOR].max(initial=0)
    share = min(max(deep, _FIXED_END) / max(along[-1], 1e-6), 0.5)
    fixed = np.linspace(0, share, max(3, round(share * along[-1])), endpoint=False)
    return at_fractions(anatomy.underside, fixed), at_fractions(
        anatomy.underside, np.linspace(share, 1, 40)
    )


def _proportions(to_head: ThinPlateSpline) -> Points:
    """The turn and the scale that best match the map. A stretch would pull a dome into a peak."""
    mouth = np.mgrid[10:70:5j, -20:20:4j].reshape(2, -1).T
    source = (mouth - mouth.mean(axis=0)) @ (1, 1j)
    turn = np.vdot(source, to_head(mouth) @ (1, 1j)) / np.vdot(source, source)
    return np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])


def _drawn_fractions(drawn: Points, neutral: Points) -> Values:
    """Where to sample the drawn tongue, so that it matches `neutral` in the pharynx."""
    heights = np.maximum.accumulate(resample(drawn, 101)[45:, 1])
    throat = 45 + np.searchsorted(heights, np.interp(_PHARYNX_FRACTION, _FRACTIONS, neutral[:, 1]))
    return np.interp(
        _FRACTIONS, [0, _PHARYNX_FRACTION, 1], [0, np.clip(throat / 100, 0.5, 0.88), 1]
    )


def _wanted_gaps(tongues: Points, velums: Sequence[float]) -> Values:
    """The gap from each point of each tongue to the roof, in the reference head.

    A lowered soft palate lies over the tongue, further in some heads than in others, so the gap to
    it is kept only where the two come closest.
    """
    dense = subdivide(tongues)
    wanted = gaps(dense, stacked([reference_boundary(velum) for velum in velums]))[0]
    if (lowered := np.array(velums) >= 0.02).any():
        raised, own = gaps(dense[lowered], reference_boundary(0))[0], wanted[lowered]
        closer = np.maximum(raised.min(axis=1) - np.maximum(own.min(axis=1), -1), 0)
        wanted[lowered] = np.maximum(own, raised - closer[:, None])
    return wanted
