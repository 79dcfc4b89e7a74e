"""Poses over time."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.animation.holds import Hold
from core.tract.pose import SCALARS, Pose

PoseVector = NDArray[np.float64]  # a pose, or part of one, laid out as `Pose.vector` does
AIR = ("glottis", "voicing", "airflow", "friction", "pressure", "puff")
CHANNEL = {name: index for index, name in enumerate(SCALARS)}
TONGUE = slice(len(SCALARS), None)
IS_SHAPE = np.array([name not in AIR for name in SCALARS] + [True] * Pose().tongue.size)


@dataclass(frozen=True, eq=False)
class Curve:
    """A cubic through timed vectors, with continuous velocity and no overshoot."""

    times: list[float]
    values: PoseVector
    slopes: PoseVector

    def at(self, time: float) -> PoseVector:
        after = bisect_right(self.times, time)
        if not 0 < after < len(self.times):
            return self.values[max(after - 1, 0)]
        span = self.times[after] - self.times[after - 1]
        t = (time - self.times[after - 1]) / span
        first, last = self.values[after - 1], self.values[after]
        bend = (1 - t) * self.slopes[after - 1] - t * self.slopes[after]
        return first + t * t * (3 - 2 * t) * (last - first) + span * t * (1 - t) * bend


def curve_through(times: ArrayLike, values: ArrayLike) -> Curve:
    """The curve through these knots. One that comes no later than an earlier one is left out."""
    moments, knots = np.asarray(times, float), np.asarray(values, float)
    later = np.r_[True, moments[1:] > np.maximum.accumulate(moments)[:-1]]
    moments, knots = moments[later], knots[later]
    chords = np.diff(knots, axis=0) / np.diff(moments)[:, None]
    speeds = np.abs(chords)
    # A point of the tongue has one speed for x and y, or its outline would kink where one turns.
    speeds[:, TONGUE] = np.hypot(chords[:, TONGUE][:, ::2], chords[:, TONGUE][:, 1::2]).repeat(2, 1)
    slopes = np.zeros_like(knots)
    # This is van Leer's limiter, which gives a slope of 0 where the movement stops or turns back.
    slopes[1:-1] = (chords[:-1] * speeds[1:] + chords[1:] * speeds[:-1]) / (
        speeds[:-1] + speeds[1:] + 1e-12
    )
    return Curve(moments.tolist(), knots, slopes)


@dataclass(frozen=True, eq=False)
class Motion:
    """Poses over time, as a sum of curves. Before 0 and after `duration` it stands still."""

    duration: float
    curves: tuple[Curve, ...]
    holds: tuple[Hold, ...] = ()

    def pose_at(self, time: float) -> Pose:
        return Pose.from_vector(np.sum([curve.at(time) for curve in self.curves], axis=0))

    def hold_at(self, time: float) -> Hold | None:
        """The sound that the picture is showing, if any."""
        after = bisect_right(self.holds, time, key=lambda hold: hold.since)
        return self.holds[after - 1] if after and time <= self.holds[after - 1].until else None


def motion_from_poses(times: Sequence[float], poses: Sequence[Pose]) -> Motion:
    return Motion(times[-1], (curve_through(times, [pose.vector() for pose in poses]),))
