"""How the tongue moves in one head."""

from functools import cached_property

import cv2
import numpy as np

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.constriction import OVERLAP, ease_clear, flatten, hold_gaps, reference_ceiling
from core.tract.curves import (
    Points,
    at_shares,
    distances_along,
    gaps,
    nearest,
    normals,
    resample,
    smoothed,
    smoothstep,
    spline,
    unit,
)
from core.tract.jaw import Jaw, Stance
from core.tract.mapping import ThinPlate
from core.tract.pose import Pose

UNDERSIDE_POINTS = 24
_ROUND_POINTS = 8  # of those, the ones that round the tip
_TIP = 2.3  # its radius
_SHARES = np.linspace(0, 1, 2 * reference.TONGUE_POINTS - 1)
_STEM = np.sin(np.linspace(0, 1.15, UNDERSIDE_POINTS - _ROUND_POINTS + 1)) / np.sin(1.15)
_ROUND = np.linspace(1, 0, _ROUND_POINTS + 1)
_ROOTED = smoothstep(0, 9, np.arange(10))[:, None]  # the last points move with the jaw
_THROAT = 0.72  # the share of the tongue's length at which it stands level with the lower teeth
_FLOOR = np.array([15.0, 19.0])  # where the reference tongue leaves the floor of the mouth


def _matches(anatomy: Anatomy, roof: Points, teeth: Points, floor: Points) -> tuple[Points, Points]:
    """Matching spots of the reference head and this one.

    `roof` has the soft palate raised, and `teeth` and `floor` have the jaw as in the reference.
    """
    depth = np.clip(anatomy.points["tongue_root"][1] / reference.POINTS["tongue_root"][1], 0.8, 1.4)

    def spots(roof: Points, ridge: Points, wall: Points, stretch: float) -> Points:
        start = int(nearest(ridge[None], roof)[1][0].round())
        heights = np.array([15.0, 45.0]) * stretch
        throat = np.column_stack([np.interp(heights, wall[:, 1], wall[:, 0]), heights])
        return np.vstack([roof[0], at_shares(roof[start:], np.linspace(0, 0.9, 6)), throat])

    here = spots(roof, anatomy.points["alveolar_ridge"], anatomy.wall, depth**0.7)
    there = spots(reference.roof(0), reference.POINTS["alveolar_ridge"], reference.PHARYNX_WALL, 1)
    low = np.array([teeth[0] + 10, min(floor[1] + 3, teeth[1] + 14.4)])
    core = ((low[0] + here[-2, 0]) / 2 - 4, teeth[1] + 10.4)  # a shallow floor lifts the tip alone
    there = np.vstack([there, reference.POINTS["lower_teeth"], _FLOOR, (46, 15)])
    return there, np.vstack([here, teeth, low, core])


class Tongue:
    """`drawn` runs from the floor of the mouth to the tip and on to the root, as `outline` does.

    `hidden` holds the base and then the skirt, which both move with the jaw.
    """

    def __init__(self, anatomy: Anatomy, jaw: Jaw, raised_roof: Points) -> None:
        self._haze = anatomy.haze
        self._line, self._tip = anatomy.line, _TIP + 0.25 * anatomy.line
        length = distances_along(anatomy.underside)[-1]
        stem = max(0.55, 1 - 4 / length)  # the rest is the round of the tip
        shares = np.concatenate([_STEM * stem, np.linspace(stem, 1, _ROUND_POINTS + 1)[1:]])
        underside = at_shares(anatomy.underside, shares)
        self._underside = jaw.skin(underside)

        gum = resample(anatomy.gum, 12)
        self._gum = jaw.skin(np.vstack([gum[0] + (-12, 4), gum[0] + (-1, 0.1), gum])[::-1])
        neutral = jaw.stance(Pose())
        teeth, floor = jaw.skin(gum[[0, -1]]).moved(neutral)
        self._map = ThinPlate(*_matches(anatomy, raised_roof, teeth, floor), slack=0.08)
        self._neutral = self._map(at_shares(reference.TONGUE, _SHARES))

        # The back of the tongue keeps the artist's shape, from the height of the teeth down.
        drawn = resample(anatomy.tongue, 101)
        level = np.interp(_THROAT, _SHARES, self._neutral[:, 1])
        throat = 45 + np.searchsorted(np.maximum.accumulate(drawn[45:, 1]), level)
        self._shares = np.interp(_SHARES, [0, _THROAT, 1], [0, np.clip(throat / 100, 0.5, 0.88), 1])
        top = self.sampled(drawn)
        own = self._neutral + (top - self._neutral) * smoothstep(0.45, 1, _SHARES)[:, None]
        self._own = (
            smoothed(_filled_out(own) - self._neutral, 2) * smoothstep(0.25, 0.45, _SHARES)[:, None]
        )
        self.drawn = np.vstack([underside[:-1], top])
        self._root = jaw.skin(top[-len(_ROOTED) :])
        self.base, skirt = _base(top[-1], underside[0])
        self.hidden = jaw.skin(np.vstack([self.base, skirt]))

    def mapped(self, pose: Pose) -> Points:
        """The pose's tongue in this head, before it is fitted between floor and roof."""
        return self._map(_doubled(pose.tongue)) + self._own

    def sampled(self, curve: Points) -> Points:
        """A tongue of this head, from tip to root, point for point with `mapped`."""
        return at_shares(curve, self._shares)

    def unmapped(self, spots: Points) -> Points:
        """Undo `mapped`, for a whole tongue or for any spots near its surface."""
        whole = len(spots) == len(self._own)
        index = slice(None) if whole else nearest(spots, self._neutral + self._own)[1].astype(int)
        return self._back(spots - self._own[index])

    @cached_property
    def _back(self) -> ThinPlate:
        mouth = np.mgrid[-5:90:9j, -28:48:8j].reshape(2, -1).T
        return ThinPlate(self._map(mouth), mouth, slack=1e-3)

    def root_shift(self, mapped: Points) -> float:
        """How far back the tongue has moved at the height of the epiglottis."""
        return 0.8 * float((mapped - self._neutral - self._own)[-12, 0])

    def room(self, mapped: Points) -> float:
        """How far the lower teeth must be from the upper ones for the tip to pass between."""
        return float(smoothstep(4, -0.5, mapped[0, 0])) * (2 * self._tip + 4 + 1.5 * self._line)

    def outline(self, pose: Pose, mapped: Points, stance: Stance, ceiling: Points) -> Points:
        wanted = gaps(_doubled(pose.tongue), reference_ceiling(pose.velum))[0]
        wanted += self._haze * smoothstep(0.2, 1, wanted)
        root, underside = self._root.moved(stance), self._underside.moved(stance)
        top = mapped + (root[-1] - mapped[-1]) * smoothstep(0.7, 1, _SHARES)[:, None]
        gum = self._gum.moved(stance)
        # The tip stays above the floor and behind the lower teeth, or else lies on them.
        ball = top[:1] - self._tip * normals(top[:2])[0]
        lift = (flatten(ball, gum, self._tip + 0.5 + self._line) - ball)[0]
        lift[1] = min(lift[1], underside[0, 1] - 2 * self._tip - self._line - top[0, 1])
        top = top + lift * smoothstep(0.3, 0, _SHARES)[:, None]
        top = hold_gaps(top, ceiling, wanted, self._line)
        top[-len(root) :] += (root - top[-len(root) :]) * _ROOTED

        under = _underside(
            underside, top, self._tip, gum[-3] + np.array([1, -1]) * (0.6 + 0.7 * self._line)
        )
        free = smoothstep(0, 7, distances_along(under))
        free *= smoothstep(len(_STEM), len(_STEM) - 5, np.arange(len(under)))
        under += (ease_clear(under, gum, (1.4 + self._line) * free - 1, 2) - under) * free[:, None]
        least = max(0, min(wanted.min(), 1.5)) + self._line * smoothstep(0, 0.8, wanted.min())
        under[-_ROUND_POINTS:] = flatten(under[-_ROUND_POINTS:], ceiling, float(least) - OVERLAP)
        return np.vstack([under[:-1], top])


def _filled_out(curve: Points) -> Points:
    """The curve with its hollows bridged: a tongue at rest has none."""
    corners = np.sort(cv2.convexHull(curve.astype(np.float32), returnPoints=False).ravel())
    corners = np.union1d(corners, [0, len(curve) - 1])
    return np.column_stack(
        [np.interp(range(len(curve)), corners, axis[corners]) for axis in curve.T]
    )


def _base(root: Points, floor: Points) -> tuple[Points, Points]:
    """Where the tongue joins the jaw, from root to floor, and a skirt that lies under the jaw."""
    middle = (root + floor) / 2
    sag = np.clip(0.9 * max(root[1], floor[1]) + 4 - middle[1], 4, 11)
    base = spline([root, middle + sag * unit(floor - root)[::-1] * (1, -1), floor], 14)
    depth = np.minimum(0.7 + 8 * np.sin(np.linspace(0, np.pi, len(base))), 3)[:, None]
    return base[1:-1], base + depth * normals(base)


def _doubled(tongue: Points) -> Points:
    """A point between every two, so that a tooth's edge cannot slip between them."""
    dense = np.repeat(tongue, 2, axis=0)
    dense = (dense[:-1] + dense[1:]) / 2
    dense[3:-3:2] += (tongue[1:-2] + tongue[2:-1] - tongue[:-3] - tongue[3:]) / 16
    return dense


def _underside(drawn: Points, top: Points, least: float, tooth: Points) -> Points:
    """The artist's underside, stretched over `tooth` to a round tip at the start of `top`.

    Points are complex numbers here, so that turning is multiplying.
    """
    stem = smoothed(drawn[: len(_STEM)], 1) @ (1, 1j)
    tip, onward, edge = top[0] @ (1, 1j), unit(top[1] - top[0]) @ (1, 1j), tooth @ (1, 1j)
    round_length, turn = min(5.5, 0.6 * distances_along(drawn)[-1]), 1.2
    for _ in range(4):
        radius = np.clip(round_length / turn, least, 2.2 * least)  # a blunt tip is a wide one
        arc = tip + 1j * radius * onward * (1 - np.exp(-1j * turn * _ROUND))
        under = stem + (arc[0] - stem[-1]) * _STEM**1.3
        chord = under[-1] - under[0] + 1e-9
        # A tongue that reaches out grows slender behind its tip.
        slender = np.clip(0.25 * (abs(chord) - abs(stem[-1] - stem[0])), 0, 3)
        under += 1j * chord / abs(chord) * slender * np.sin(np.pi * _STEM**1.5) ** 2
        course, obstacle = (under - under[0]) / chord, (edge - under[0]) / chord
        at = np.clip(obstacle.real, 0.15, 0.92)
        blocked = max(obstacle.imag - np.interp(at, course.real, course.imag), 0)
        blocked *= smoothstep(1.02, 0.85, obstacle.real)
        arch = np.sin(np.pi / 2 * np.interp(course.real, [0, at, 1], [0, 1, 2]))
        under += 1j * chord * blocked * arch
        lead = np.angle(onward / (under[-1] - under[-2] + 1e-9) * np.exp(-1.3j)) + 1.3
        turn = (turn + 2 * np.clip(lead, 0.3, 3.0)) / 3
    curve = np.concatenate([under, arc[1:]])
    return np.column_stack([curve.real, curve.imag])
