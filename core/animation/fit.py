"""What real speakers add to the textbook's clips: the table that `train movement` writes."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from core.animation.clip import Clip
from core.animation.contact import OPEN_GAP, keep_gaps, tongue_gaps
from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.folders import RESOURCES
from core.tract.curves import smoothstep
from core.tract.pose import Pose
from core.tract.reference import TONGUE_POINTS

TABLE = RESOURCES / "clips" / "movement.toml"
Part = Literal["lips", "rounding", "jaw", "tip", "body", "root"]
PARTS: tuple[Part, ...] = get_args(Part)
TONGUE_STRETCHES = ("tip", "front", "back", "root")

_Share = Annotated[float, Meta(ge=0, le=1)]
_Seconds = Annotated[float, Meta(ge=0.005, le=1)]
_Millimetres = Annotated[float, Meta(ge=-10, le=10)]
_Move = tuple[_Millimetres, _Millimetres]

# How much of the move of each of `TONGUE_STRETCHES` each point takes. The end of the root is fixed.
_ALONG = np.linspace(0, 1, TONGUE_POINTS)[:, None]
_BELLS = np.exp(-(((_ALONG - (0, 0.28, 0.55, 0.8)) / 0.2) ** 2))
_STRETCH_SHARES = _BELLS / _BELLS.sum(axis=1, keepdims=True) * smoothstep(1.05, 0.8, _ALONG)


class _Row(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """A row of the table."""


class Shift(_Row, frozen=True):
    """How far a key pose lies from the textbook's."""

    jaw: _Millimetres = 0.0
    lip_gap: _Millimetres = 0.0
    tip: _Move = (0.0, 0.0)
    front: _Move = (0.0, 0.0)
    back: _Move = (0.0, 0.0)
    root: _Move = (0.0, 0.0)


class SoundFit(_Row, frozen=True):
    shifts: tuple[Shift, ...] = ()  # one for each key
    firmness: dict[Part, _Share] = {}
    undershoots: bool = False


class PartFit(_Row, frozen=True):
    """The seconds over which a sound's pull on one part falls to a third, before and after it."""

    anticipation: _Seconds = 0.07
    carry_over: _Seconds = 0.07
    undershoot: _Share = 0.0  # the share of its firmness that the briefest sound loses


class MovementFit(_Row, frozen=True):
    """The defaults leave the textbook's clips as they are."""

    accent: str = ""  # of the speakers; the fit applies to no other
    undershoot_decay: _Seconds = 0.1  # the length of a sound that loses a third as much
    parts: dict[Part, PartFit] = {}
    sounds: dict[str, SoundFit] = {}

    def part(self, name: Part) -> PartFit:
        return self.parts.get(name, PartFit())


TEXTBOOK = MovementFit()


def read_fit(path: Path) -> MovementFit:
    try:
        return msgspec.toml.decode(read_file(path), type=MovementFit)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is not a table of movement ({error}); write one with `train movement`."
        ) from error


@cache
def shipped_fit() -> MovementFit:
    return read_fit(TABLE)


@lru_cache(maxsize=512)
def fitted_clip(clip: Clip, row: SoundFit) -> Clip:
    """The textbook's clip as its row changes it. No shift closes a gap."""
    keys = list(clip.keys)
    for index, (key, shift) in enumerate(zip(clip.keys, row.shifts, strict=False)):
        moves = np.array([getattr(shift, name) for name in TONGUE_STRETCHES])
        pose = key.pose
        tongue = keep_gaps(pose.tongue + shift_shares(pose) @ moves, pose.velum, pose, OPEN_GAP)
        jaw, lip_gap = pose.jaw + shift.jaw, pose.lip_gap + shift.lip_gap
        keys[index] = replace(key, pose=replace(pose, jaw=jaw, lip_gap=lip_gap, tongue=tongue))
    firmness: dict[str, float] = {
        part: row.firmness.get(part, clip.firmness[part]) for part in PARTS
    }
    return replace(clip, keys=tuple(keys), firmness=firmness, undershoots=row.undershoots)


def shift_shares(pose: Pose) -> NDArray[np.float64]:
    """How much of each stretch's move each point takes. A narrow gap stays where it is."""
    gap = tongue_gaps(pose)
    held = smoothstep(5, 2.5, gap) * smoothstep(2, 0.5, gap - max(gap.min(), 0))
    near = np.exp(-(((_ALONG - _ALONG.T) / 0.22) ** 2))
    return _STRETCH_SHARES * (1 - (near * held).max(axis=1, keepdims=True))
