"""How the tongue moves in one head."""

from functools import cached_property

import numpy as np

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.constriction import (
    OPEN_GAP,
    OVERLAP,
    clearance,
    enforce_gaps,
    flatten_against,
    push_clear,
    reference_boundary,
)
from core.tract.curves import (
    Points,
    at_fractions,
    distances_along,
    gaps,
    nearest,
    normals,
    resample,
    smoothstep,
)
from core.tract.dorsum import (
    FRACTIONS,
    ROOT_POINTS,
    back_offsets,
    blend_into_root,
    drawn_fractions,
    hollowness,
    smooth_dorsum,
    subdivide,
)
from core.tract.jaw import Jaw
from core.tract.mapping import ThinPlateSpline
from core.tract.pose import Pose
from core.tract.skinning import JawMotion
from core.tract.underside import (
    STEM_POINTS,
    TIP_POINTS,
    UNDERSIDE_POINTS,
    pose_underside,
    sample_underside,
    smooth_front,
)

_TIP_RADIUS = 2.4  # its radius
_BLADE_POINTS = 9  # the first points of the upper surface, smoothed with the underside
_TIP_WEIGHTS = smoothstep(0.55, -0.15, FRACTIONS)[:, None] / smoothstep(0.55, -0.15, 0)
_EPIGLOTTIS = -12  # the index of the point that is level with the epiglottis
_FLOOR = np.array([15.0, 19.0])  # where the reference tongue leaves the floor of the mouth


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

    `drawn` runs from the floor of the mouth to the tip and on to the root, as `outline` does.
    `base` closes that outline, and moves with the jaw.
    """

    def __init__(self, anatomy: Anatomy, jaw: Jaw, raised_roof: Points) -> None:
        self._blur_margin = anatomy.blur_margin
        self._line_width = anatomy.line_width
        self._tip_radius = _TIP_RADIUS + 0.25 * anatomy.line_width
        underside = sample_underside(anatomy.underside)
        # Smooth more where a bold line would show ripples, or a short underside is stretched far.
        short = smoothstep(12, 4, distances_along(underside)[-1])
        self._smoothing = 0.8 + 0.3 * anatomy.line_width + 0.5 * short
        self._underside = jaw.skin(underside)

        gum = resample(anatomy.gum, 12)
        self._gum = jaw.skin(np.vstack([gum[0] + (-12, 4), gum[0] + (-1, 0.1), gum])[::-1])
        neutral = jaw.jaw_motion(Pose())
        teeth, floor = jaw.skin(gum[[0, -1]]).moved(neutral)
        self._map = ThinPlateSpline(
            *_correspondences(anatomy, raised_roof, teeth, floor), slack=0.08
        )
        self._neutral = self._map(at_fractions(reference.TONGUE, FRACTIONS))

        self._fractions = drawn_fractions(anatomy.tongue, self._neutral)
        top = self.sample(anatomy.tongue)
        self._back_offsets = back_offsets(top, self._neutral)
        self._hollow = hollowness(self._neutral + self._back_offsets)
        palate_height = (
            anatomy.palate[0, 1] - anatomy.palate[:, 1].min()
        ) / -reference.HARD_PALATE[-1, 1]
        # A mouth with a low palate has less room for an open gap.
        self._open_gap = OPEN_GAP * float(np.clip(palate_height**1.5, 0.55, 1))
        self.drawn = np.vstack([underside[:-1], top])
        self._root = jaw.skin(top[-ROOT_POINTS:])
        self.base = jaw.skin(anatomy.tongue_base)

    def from_reference(self, pose: Pose) -> Points:
        """The pose's tongue in this head, before it is fitted between floor and roof."""
        return self._map(subdivide(pose.tongue)) + self._back_offsets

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
        return 0.8 * float((mapped - self._neutral - self._back_offsets)[_EPIGLOTTIS, 0])

    def room(self, mapped: Points) -> float:
        """How far the lower teeth must be from the upper ones for the tip to pass between."""
        return float(smoothstep(4, -0.5, mapped[0, 0])) * (
            2 * self._tip_radius + 4 + 1.5 * self._line_width
        )

    def outline(self, pose: Pose, mapped: Points, motion: JawMotion, boundary: Points) -> Points:
        """The posed outline, point for point with `drawn`, fitted between floor and roof."""
        wanted = _wanted_gaps(pose)
        wanted += self._blur_margin * smoothstep(0.2, 1, wanted)
        root, underside = self._root.moved(motion), self._underside.moved(motion)
        gum = self._gum.moved(motion)
        top = blend_into_root(
            smooth_dorsum(mapped, subdivide(pose.tongue)),
            self._neutral + self._back_offsets,
            root,
            self._hollow,
        )
        top += self._tip_lift(top, gum, underside[0], boundary, _between_teeth(pose)) * _TIP_WEIGHTS
        top = enforce_gaps(top, boundary, wanted, self._line_width, self._open_gap)
        # Only a constriction may press the tip down toward the floor.
        sunk = max(top[0, 1] + 2.5 + self._line_width - underside[0, 1], 0)
        top[:, 1] -= sunk * smoothstep(1, 3, wanted[:_BLADE_POINTS].min()) * _TIP_WEIGHTS[:, 0] ** 5
        top[-6:] += (root[-1] - top[-1]) * np.linspace(0, 1, 6)[:, None]

        outline = np.vstack([self._posed_underside(underside, top, gum)[:-1], top])
        front = smooth_front(outline[: UNDERSIDE_POINTS + _BLADE_POINTS], self._smoothing)
        # Smoothing must neither open a closure nor shut a narrow gap.
        sealed = smoothstep(0.6, 0, wanted[:_BLADE_POINTS])[:, None]
        front[UNDERSIDE_POINTS:] += sealed * (top[:_BLADE_POINTS] - front[UNDERSIDE_POINTS:])
        least = max(0, min(wanted.min(), 1.5)) + self._line_width * smoothstep(0, 0.8, wanted.min())
        tip = np.s_[UNDERSIDE_POINTS - TIP_POINTS : len(front)]
        outline[: len(front)] = front
        outline[tip] = flatten_against(front[tip], boundary, float(least) - OVERLAP)
        return outline

    def _tip_lift(
        self, top: Points, gum: Points, floor: Points, boundary: Points, out: float
    ) -> Points:
        """The move that keeps the tip off the floor and behind the lower teeth.

        As `out` goes from 0 to 1, the tip comes to rest on top of the teeth instead.
        """
        tip_centre = top[:1] - self._tip_radius * normals(top[:2])[0]
        direction = np.exp(-1j * (0.3 + out * (np.pi / 2 - 0.3)))
        axes = np.array([[direction.imag, direction.real], [-direction.real, direction.imag]])
        push = max(
            clearance(gum @ axes, tip_centre @ axes, self._tip_radius + 0.5 + self._line_width), 0
        )
        lift = push * axes[:, 1]
        roof = np.interp(top[0, 0] + lift[0], np.maximum.accumulate(boundary[:, 0]), boundary[:, 1])
        lowest = max(
            floor[1] - 2 * self._tip_radius - self._line_width, roof + 1.5 + self._line_width
        )
        lift[1] = min(lift[1], lowest - top[0, 1])
        return lift

    def _posed_underside(self, drawn: Points, top: Points, gum: Points) -> Points:
        """The underside, which keeps a strip of air between itself and the gum."""
        tooth = gum[-3] + np.array([1, -1]) * (0.6 + 0.7 * self._line_width)
        under = pose_underside(drawn, top, self._tip_radius, tooth)
        free = smoothstep(0, 7, distances_along(under))
        free *= smoothstep(STEM_POINTS, STEM_POINTS - 5, np.arange(len(under)))
        cleared = push_clear(under, gum, (1.4 + self._line_width) * free - 1, 2)
        return under + (cleared - under) * free[:, None]


def _wanted_gaps(pose: Pose) -> Points:
    """The gap from each point of the tongue to the roof, in the reference head.

    A lowered soft palate lies over the tongue, further in some heads than in others, so the gap to
    it is kept only where the two come closest.
    """
    tongue = subdivide(pose.tongue)
    wanted = gaps(tongue, reference_boundary(pose.velum))[0]
    if pose.velum < 0.02:
        return wanted
    raised = gaps(tongue, reference_boundary(0))[0]
    return np.maximum(wanted, raised - max(raised.min() - max(wanted.min(), -1), 0))


def _between_teeth(pose: Pose) -> float:
    return smoothstep(7, 1, float(pose.tongue[0, 0]))
