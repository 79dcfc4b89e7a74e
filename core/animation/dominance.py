"""Dominance blending: each part of a sound leans toward its neighbours as far as it is free to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from msgspec.structs import astuple

from core.animation.clip import Clip
from core.animation.contact import NEARNESS, OPEN_GAP, keep_gaps
from core.animation.fit import PARTS, MovementFit
from core.animation.holds import Hold
from core.animation.motion import CHANNEL, IS_SHAPE, TONGUE, PoseVector
from core.tract.pose import SCALARS, Pose
from core.tract.reference import TONGUE_POINTS

LEAST_WEIGHT = 0.005  # of a sound against its neighbours, so that far ones do not pull it

_PART_OF_CHANNEL = {
    "jaw": "jaw",
    "lip_gap": "lips",
    "lip_protrusion": "rounding",
    "lip_spread": "rounding",
}
_ALONG = np.linspace(0, 1, TONGUE_POINTS)
SMOOTHING = NEARNESS / NEARNESS.sum(axis=1, keepdims=True)
_LIPS, _JAW, _VELUM = CHANNEL["lip_gap"], CHANNEL["jaw"], CHANNEL["velum"]

# How far a millimetre of jaw carries a part that is doing nothing of its own.
JAW_COUPLING = np.zeros(len(IS_SHAPE))
JAW_COUPLING[_LIPS] = 0.9
JAW_COUPLING[TONGUE] = np.outer(np.interp(_ALONG, (0, 0.8), (1, 0)), (0.3, 0.85)).ravel()


@dataclass(frozen=True, eq=False)
class ArticulatoryTarget:
    """A hold with the shapes at its two ends, toward which its neighbours are pulled."""

    hold: Hold
    first: PoseVector
    last: PoseVector
    firmness: PoseVector
    freedom: PoseVector  # how far each channel leans toward the neighbours
    anticipation: PoseVector  # seconds, as in `PartFit`
    carry_over: PoseVector


def target_of(hold: Hold, fit: MovementFit, speed: float) -> ArticulatoryTarget:
    first, last = (shape_of(hold.keys[end].pose) for end in (0, -1))
    firmness = _firmness(hold.clip)
    anticipation, carry_over, undershoot = _part_values(fit)
    seconds = (hold.phone.end - hold.phone.start) * speed if hold.phone else np.inf
    # A brief sound falls short of its target, except where it must be reached.
    lost = undershoot * np.exp(-seconds / fit.undershoot_decay) * may_undershoot(hold.clip)
    freedom = 1 - firmness * (1 - lost)
    return ArticulatoryTarget(hold, first, last, firmness, freedom, anticipation, carry_over)


def shape_of(pose: Pose) -> PoseVector:
    """The pose as a vector, with its air channels at zero."""
    return pose.vector() * IS_SHAPE


@lru_cache(maxsize=512)
def _firmness(clip: Clip) -> PoseVector:
    return 1 - spread_of(clip) @ [1 - clip.firmness[part] for part in PARTS]


@lru_cache(maxsize=512)
def may_undershoot(clip: Clip) -> PoseVector:
    return spread_of(clip) @ [clip.undershoots and clip.firmness[part] < 1 for part in PARTS]


@lru_cache(maxsize=4)
def _part_values(fit: MovementFit) -> PoseVector:
    """A row over the channels for each field of `PartFit`."""
    rows = [astuple(fit.part(name)) for name in PARTS]
    return np.where(_BLENDED, (EVEN_SPREAD @ rows).T, 1)


def spread_of(clip: Clip) -> PoseVector:
    """The share that each of `PARTS` has in each channel, as a row for each channel."""
    return _spread(clip.firmness["tip"] >= clip.firmness["body"])


@cache
def _spread(tip_is_firmer: bool) -> PoseVector:
    # The firmer part keeps its whole length, and the freer one gives way gradually beside it.
    front = (0.2, 0.5) if tip_is_firmer else (0.0, 0.3)
    places, parts = (*front, 0.65, 0.9), np.array(["tip", "body", "body", "root"])
    tongue = np.transpose([np.interp(_ALONG, places, parts == part) for part in PARTS])
    scalars = [[_PART_OF_CHANNEL.get(name) == part for part in PARTS] for name in SCALARS]
    return np.vstack([scalars, tongue.repeat(2, axis=0)])


EVEN_SPREAD = _spread(True)
_BLENDED = EVEN_SPREAD.any(axis=1)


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
    pull, weight = np.zeros_like(shape), np.full_like(shape, LEAST_WEIGHT)
    for other in others:
        before = other.hold.end <= time
        away = time - other.hold.end if before else other.hold.start - time
        decay = other.carry_over if before else other.anticipation
        dominance = other.firmness**2 * np.exp(-away * speed / decay)
        difference = (other.last if before else other.first) - shape
        pull += dominance * (difference - JAW_COUPLING * difference[_JAW])
        weight += dominance
    lean = pull / weight
    lean[TONGUE] = (SMOOTHING @ lean[TONGUE].reshape(-1, 2)).ravel()
    freedom = own.freedom
    leaning = shape + freedom * (lean + JAW_COUPLING * freedom[_JAW] * lean[_JAW])
    leaning[_VELUM] = velum
    return np.where(freedom > 0, keep_open(leaning, shape, OPEN_GAP), leaning)


def keep_open(shape: PoseVector, model: PoseVector, gap: float) -> PoseVector:
    """`shape` with no gap narrower than `gap`, except where `model` has a narrower one."""
    opened = shape.copy()
    opened[_LIPS] = max(shape[_LIPS], min(model[_LIPS], gap))
    tongue = shape[TONGUE].reshape(-1, 2)
    opened[TONGUE] = keep_gaps(tongue, shape[_VELUM], Pose.from_vector(model), gap).ravel()
    return opened
