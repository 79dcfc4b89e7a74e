"""How the tongue moves in one head."""

import numpy as np

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.constriction import flatten, hold_gaps, reference_ceiling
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
_SHARES = np.linspace(0, 1, 2 * reference.TONGUE_POINTS - 1)
_THROAT = 0.72  # the share of the tongue's length at which it stands level with the lower teeth
_FLOOR = np.array([15.0, 19.0])  # where the reference tongue leaves the floor of the mouth


def head_map(anatomy: Anatomy, roof: Points, teeth: Points, floor: Points) -> tuple[Points, Points]:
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
    return np.vstack([there, reference.POINTS["lower_teeth"], _FLOOR]), np.vstack(
        [here, teeth, low]
    )


class Tongue:
    """`drawn` runs from the floor of the mouth to the tip and on to the root, as `outline` does.

    `hidden` holds the base and then the skirt, which both move with the jaw.
    """

    def __init__(self, anatomy: Anatomy, jaw: Jaw, raised_roof: Points) -> None:
        self._line = anatomy.line
        underside = resample(anatomy.underside, UNDERSIDE_POINTS + 1)
        self._underside = jaw.skin(underside)
        self._root = jaw.skin(anatomy.tongue[-1:])
        gum = resample(anatomy.gum, 12)
        self._gum = jaw.skin(np.vstack([gum[0] + (-12, 4), gum[0] + (-1, 0.1), gum])[::-1])
        neutral = jaw.stance(Pose(), 0)
        teeth, floor = jaw.skin(gum[[0, -1]]).moved(neutral)
        self.matches = head_map(anatomy, raised_roof, teeth, floor)
        self._map = ThinPlate(*self.matches, slack=0.02)
        self._neutral = self._map(at_shares(reference.TONGUE, _SHARES))

        # The back of the tongue keeps the artist's shape, from the height of the teeth down.
        drawn = resample(anatomy.tongue, 101)
        level = np.interp(_THROAT, _SHARES, self._neutral[:, 1])
        throat = 45 + np.searchsorted(np.maximum.accumulate(drawn[45:, 1]), level)
        shares = np.interp(_SHARES, [0, _THROAT, 1], [0, np.clip(throat / 100, 0.5, 0.88), 1])
        top = at_shares(drawn, shares)
        self._own = (top - self._neutral) * smoothstep(0.5, 0.92, _SHARES)[:, None]
        self.drawn = np.vstack([underside[:-1], top])
        self.base, skirt = _base(top[-1], underside[0])
        self.hidden = jaw.skin(np.vstack([self.base, skirt]))

    def mapped(self, pose: Pose) -> Points:
        """The pose's tongue in this head, before it is fitted between floor and roof."""
        return self._map(_doubled(pose.tongue)) + self._own

    def unmapped(self, spots: Points) -> Points:
        """The spots of the reference head that `mapped` would put here."""
        index = nearest(spots, self._neutral + self._own)[1].round().astype(int)
        wanted, guess = spots - self._own[index], spots.copy()
        for _ in range(30):
            guess += 0.5 * (wanted - self._map(guess))
        return guess

    def root_shift(self, mapped: Points) -> float:
        return 0.45 * float((mapped - self._neutral - self._own)[-12, 0])

    def outline(self, pose: Pose, mapped: Points, stance: Stance, ceiling: Points) -> Points:
        wanted = gaps(_doubled(pose.tongue), reference_ceiling(pose.velum))[0]
        root, underside = self._root.moved(stance)[0], self._underside.moved(stance)
        top = mapped + (root - mapped[-1]) * smoothstep(0.7, 1, _SHARES)[:, None]
        gum = self._gum.moved(stance)
        # The tip stays above the floor and behind the lower teeth, or else lies on them.
        lift = flatten(top[:1], gum, 0.8 + self._line)[0] - top[0]
        lift[1] = min(lift[1], underside[0, 1] - 2.5 - self._line - top[0, 1])
        top = top + lift * smoothstep(0.3, 0, _SHARES)[:, None]
        top = hold_gaps(top, ceiling, wanted, self._line)
        top += (root - top[-1]) * smoothstep(0.85, 1, _SHARES)[:, None]

        under = _underside(underside, top)
        clear = flatten(under, gum, 0.5 + self._line) - under
        free = smoothstep(0, 6, distances_along(under))[:, None]
        under += smoothed(clear * free, 1.5)
        outline = np.vstack([under[:-1], top])
        tip = slice(UNDERSIDE_POINTS - 8, UNDERSIDE_POINTS + 6)
        outline[tip] = flatten(smoothed(outline[tip], 1.0), ceiling, -0.3 * (not self._line))
        return outline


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


def _underside(drawn: Points, top: Points) -> Points:
    """The artist's underside, stretched to the tip and rounded into the blade."""
    shares = np.linspace(0, 1, len(drawn))[:, None]
    pull = top[0] - drawn[-1]
    under = drawn + pull * shares**1.3
    length = distances_along(under)[-1]
    stretch = max(length - distances_along(drawn)[-1], 0)
    under[:, :1] += min(0.3 * stretch, 4) * np.sin(np.pi * shares**1.3) ** 2
    rounding = min(9.0, 0.6 * length)
    stem = at_shares(under, np.linspace(0, 1 - rounding / length, UNDERSIDE_POINTS - 9))
    t = np.linspace(0, 1, 11)[1:, None]
    leave = stem[-1] + unit(stem[-1] - stem[-2]) * rounding * 0.35
    arrive = top[0] - unit(top[1] - top[0]) * rounding * 0.4
    curl = (
        (1 - t) ** 3 * stem[-1] + 3 * t * (1 - t) * ((1 - t) * leave + t * arrive) + t**3 * top[0]
    )
    return np.vstack([stem, curl])
