"""Dominance blending: each part of a sound leans toward its neighbours as far as it is free to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.animation.clip import Clip
from core.animation.contact import NEARNESS, OPEN_GAP, tongue_gaps, widen_gaps
from core.animation.holds import Hold
from core.animation.motion import CHANNEL, IS_SHAPE, TONGUE, PoseVector
from core.tract.pose import SCALARS, Pose
from core.tract.reference import TONGUE_POINTS

DOMINANCE_DECAY = 0.07  # seconds over which a sound's pull falls to a third

_PART_OF_CHANNEL = {
    "jaw": "jaw",
    "lip_gap": "lips",
    "lip_protrusion": "rounding",
    "lip_spread": "rounding",
}
_ALONG = np.linspace(0, 1, TONGUE_POINTS)
_SMOOTHING = NEARNESS / NEARNESS.sum(axis=1, keepdims=True)
_LIPS, _JAW, _VELUM = CHANNEL["lip_gap"], CHANNEL["jaw"], CHANNEL["velum"]

# How far a millimetre of jaw carries a part that is doing nothing of its own.
_JAW_COUPLING = np.zeros(len(IS_SHAPE))
_JAW_COUPLING[_LIPS] = 0.9
_JAW_COUPLING[TONGUE] = np.outer(np.interp(_ALONG, (0, 0.8), (1, 0)), (0.3, 0.85)).ravel()


@dataclass(frozen=True, eq=False)
class ArticulatoryTarget:
    """A hold with the shapes at its two ends, toward which its neighbours are pulled."""

    hold: Hold
    first: PoseVector
    last: PoseVector
    firmness: PoseVector


def target_of(hold: Hold) -> ArticulatoryTarget:
    first, last = (shape_of(hold.keys[end].pose) for end in (0, -1))
    return ArticulatoryTarget(hold, first, last, _firmness(hold.clip))


def shape_of(pose: Pose) -> PoseVector:
    """The pose as a vector, with its air channels at zero."""
    return pose.vector() * IS_SHAPE


@lru_cache(maxsize=512)
def _firmness(clip: Clip) -> PoseVector:
    tip, body, root = (clip.firmness[part] for part in ("tip", "body", "root"))
    # The firmer part keeps its whole length, and the freer one gives way gradually beside it.
    front = (0.2, 0.5) if tip >= body else (0.0, 0.3)
    tongue = np.interp(_ALONG, (*front, 0.65, 0.9), (tip, body, body, root))
    scalars = [
        clip.firmness[_PART_OF_CHANNEL[name]] if name in _PART_OF_CHANNEL else 1.0
        for name in SCALARS
    ]
    return np.r_[scalars, tongue.repeat(2)]


def blend_with_neighbours(
    pose: Pose,
    velum: float,
    time: float,
    own: ArticulatoryTarget,
    others: Sequence[ArticulatoryTarget],
    speed: float,
) -> PoseVector:
    """The shape at `time` of a sound whose clip has `pose` then, pulled toward `others`."""
    shape = shape_of(pose)
    pull, weight = np.zeros_like(shape), np.full_like(shape, 0.005)
    for other in others:
        before = other.hold.end <= time
        away = time - other.hold.end if before else other.hold.start - time
        dominance = other.firmness**2 * math.exp(-away * speed / DOMINANCE_DECAY)
        difference = (other.last if before else other.first) - shape
        pull += dominance * (difference - _JAW_COUPLING * difference[_JAW])
        weight += dominance
    lean = pull / weight
    lean[TONGUE] = (_SMOOTHING @ lean[TONGUE].reshape(-1, 2)).ravel()
    freedom = 1 - own.firmness
    leaning = shape + freedom * (lean + _JAW_COUPLING * freedom[_JAW] * lean[_JAW])
    leaning[_VELUM] = velum
    return np.where(freedom > 0, keep_open(leaning, shape, OPEN_GAP), leaning)


def keep_open(shape: PoseVector, model: PoseVector, gap: float) -> PoseVector:
    """`shape` with no gap narrower than `gap`, except where `model` has a narrower one."""
    opened = shape.copy()
    opened[_LIPS] = max(shape[_LIPS], min(model[_LIPS], gap))
    wanted = np.minimum(tongue_gaps(Pose.from_vector(model)), gap)
    least = np.where(wanted > 0, wanted, -np.inf)
    opened[TONGUE] = widen_gaps(shape[TONGUE].reshape(-1, 2), shape[_VELUM], least).ravel()
    return opened
