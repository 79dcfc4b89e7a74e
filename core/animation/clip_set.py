"""The clips that a lesson uses: the built-in ones, and the user's own in their place."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.animation.built_in import built_in_clip, variant_names
from core.animation.clip import Clip, Key
from core.phonetics.words import Accent
from core.runtime.errors import InputError
from core.tract.pose import SCALARS, Pose
from core.tract.reference import TONGUE_POINTS

BUILT_IN_NAME = "built-in"
FOLLOWS = {"ɝ": "ɹ", "ɚ": "ɹ"}  # the r-coloured vowels are made as the speaker's r is


@dataclass(frozen=True)
class ClipSet:
    own: Mapping[str, Mapping[str, Clip]] = field(default_factory=dict)  # by symbol, then name
    chosen: Mapping[str, str] = field(default_factory=dict)  # the name in use for a symbol

    def names(self, symbol: str) -> tuple[str, ...]:
        """The ways of making this sound, the default first."""
        built_in = variant_names(symbol) or (BUILT_IN_NAME,)
        return tuple(dict.fromkeys((*built_in, *self.own.get(symbol, ()))))

    def choice(self, symbol: str) -> str:
        names = self.names(symbol)
        name = self.chosen.get(symbol) or self.chosen.get(FOLLOWS.get(symbol, ""), "")
        return name if name in names else names[0]

    def clip(self, symbol: str, accent: Accent, traits: Iterable[str] = ()) -> Clip:
        """The clip in use. A flap or a glottal stop is another sound, so it stays built-in."""
        name = self.choice(symbol)
        built_in = built_in_clip(symbol, accent, (*traits, name))
        own = self.own.get(symbol, {}).get(name)
        if own is None or own.manner != built_in.manner or built_in.place == "glottal" != own.place:
            return built_in
        return own

    def choosing(self, symbol: str, name: str) -> "ClipSet":
        if name not in self.names(symbol):
            names = ", ".join(self.names(symbol))
            raise InputError(f"/{symbol}/ has no variant called {name}; choose from {names}.")
        return replace(self, chosen={**self.chosen, symbol: name})

    def adding(self, name: str, clip: Clip) -> "ClipSet":
        """With this clip under this name, and in use."""
        own = {**self.own, clip.symbol: {**self.own.get(clip.symbol, {}), name: clip}}
        return ClipSet(own, {**self.chosen, clip.symbol: name})

    def without(self, symbol: str, name: str) -> "ClipSet":
        kept = {other: clip for other, clip in self.own.get(symbol, {}).items() if other != name}
        return ClipSet(
            {key: clips for key, clips in {**self.own, symbol: kept}.items() if clips},
            {key: used for key, used in self.chosen.items() if (key, used) != (symbol, name)},
        )

    def to_json(self) -> dict[str, Any]:
        own = {
            symbol: {name: clip_to_json(clip) for name, clip in clips.items()}
            for symbol, clips in self.own.items()
        }
        return {"own": own, "chosen": dict(self.chosen)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ClipSet":
        try:
            own = {
                symbol: {name: clip_from_json(clip) for name, clip in clips.items()}
                for symbol, clips in stored["own"].items()
            }
            return cls(own, {symbol: str(name) for symbol, name in stored["chosen"].items()})
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError("The saved clips are damaged; open an earlier copy.") from error


BUILT_IN = ClipSet()


def clip_to_json(clip: Clip) -> dict[str, Any]:
    """The shapes alone: what kind of sound it is comes from the tables when it is read back."""
    keys = [{"at": key.at, "pose": pose_to_json(key.pose)} for key in clip.keys]
    return {"symbol": clip.symbol, "firmness": dict(clip.firmness), "keys": keys}


def clip_from_json(stored: Mapping[str, Any]) -> Clip:
    """Raises KeyError, TypeError or ValueError if it is damaged."""
    model = built_in_clip(stored["symbol"])
    keys = tuple(Key(float(key["at"]), pose_from_json(key["pose"])) for key in stored["keys"])
    firmness = {part: float(stored["firmness"][part]) for part in model.firmness}
    clip = replace(model, keys=keys, firmness=firmness)
    if not clip.held or not all(0 <= share <= 1 for share in firmness.values()):
        raise ValueError("a clip needs a hold, and a firmness from 0 to 1")
    return clip


def pose_to_json(pose: Pose) -> dict[str, Any]:
    return {name: float(getattr(pose, name)) for name in SCALARS} | {"tongue": pose.tongue.tolist()}


def pose_from_json(stored: Mapping[str, Any]) -> Pose:
    """Raises KeyError, TypeError or ValueError if it is damaged."""
    tongue = np.array(stored["tongue"], float).reshape(TONGUE_POINTS, 2)
    pose = Pose(**{name: float(stored[name]) for name in SCALARS}, tongue=tongue)
    if not np.all(np.abs(pose.vector()) < 1000):
        raise ValueError("a pose lies within the head")
    return pose
