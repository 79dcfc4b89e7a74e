"""The built-in clips, read from the tables in resources/clips."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from core.animation.clip import Clip, Key
from core.phonetics.inventory import SOUNDS
from core.phonetics.words import Accent
from core.runtime.errors import InputError
from core.runtime.folders import RESOURCES
from core.tract.curves import spline
from core.tract.pose import SCALARS, Pose
from core.tract.reference import TONGUE_POINTS

Entry = dict[str, Any]

VOWEL_FIRMNESS = dict.fromkeys(("lips", "rounding", "jaw", "tip", "body", "root"), 0.95)
# Where several variants apply the later wins: a dark l stays dark before /θ/.
CONTEXTS = ("dental", "dark", "fronted", "unrounded", "flap", "glottal")


def symbols(accent: Accent) -> tuple[str, ...]:
    """The accent's phonemes, consonants first."""
    return tuple(symbol for symbol, sound in SOUNDS.items() if accent in sound.accents)


def variant_names(symbol: str) -> tuple[str, ...]:
    """The ways of making the sound that a user chooses between, the default first."""
    return tuple(_entry(symbol, "us").get("choices", ()))


def built_in_clip(symbol: str, accent: Accent = "us", variants: Iterable[str] = ()) -> Clip:
    """`variants` are a phone's traits and the user's choice; those that do not apply are idle."""
    return _clip(symbol, accent, frozenset(variants))


@cache
def _clip(symbol: str, accent: Accent, variants: frozenset[str]) -> Clip:
    entry = _entry(symbol, accent)
    for name in (*entry.get("choices", ()), *CONTEXTS):
        if name in variants and name in entry:
            change = entry[name]
            entry = _resolved(change, accent) if "like" in change else _changed(entry, change)
    keys = [entry | _resolved(key, accent) for key in entry.get("keys", [{}])]
    return Clip(
        symbol,
        entry["manner"],
        entry["place"],
        entry["voiced"],
        tuple(_key(index / max(1, len(keys) - 1), key) for index, key in enumerate(keys)),
        VOWEL_FIRMNESS | entry.get("firmness", {}),
    )


def _key(at: float, entry: Entry) -> Key:
    tongue = spline(_table("tongues")[entry["tongue"]], TONGUE_POINTS)
    pose = Pose(**{name: float(entry[name]) for name in SCALARS if name in entry}, tongue=tongue)
    return Key(at, pose)


def _entry(symbol: str, accent: Accent) -> Entry:
    """A vowel typed from the other accent is shown as that accent says it."""
    homes: tuple[Accent, ...] = (accent, "us", "gb")
    for home in homes:
        for name in ("consonants", f"vowels-{home}", "errors"):
            if symbol in _table(name):
                entry = _resolved(_kind(symbol) | _table(name)[symbol], home)
                return _changed(entry, entry.get(accent, {}))
    raise InputError(f"There is no clip for the sound /{symbol}/; use another symbol.")


def _kind(symbol: str) -> Entry:
    sound = SOUNDS.get(symbol)
    return {name: getattr(sound, name) for name in ("manner", "place", "voiced")} if sound else {}


def _resolved(entry: Entry, accent: Accent) -> Entry:
    """The entry with whatever it takes from the sound that it is `like`."""
    if "like" not in entry:
        return entry
    model = _entry(entry["like"], accent)
    if model["manner"] == "diphthong":  # like a diphthong means like its start
        model = _resolved(model["keys"][0], accent)
    return _changed({name: value for name, value in model.items() if name != accent}, entry)


def _changed(entry: Entry, change: Entry) -> Entry:
    return entry | change | {"firmness": entry.get("firmness", {}) | change.get("firmness", {})}


@cache
def _table(name: str) -> Entry:
    return tomllib.loads((RESOURCES / "clips" / f"{name}.toml").read_text(encoding="utf-8"))
