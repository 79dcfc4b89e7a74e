"""Compose a sound's clip from its features, by the postures in resources/clips/chart.toml."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from core.animation.clip import Clip, ClipKey
from core.animation.gestures import (
    Gesture,
    bridged,
    constricted,
    feature_table,
    joined,
    moved,
    named_tongue,
)
from core.phonetics.chart import LETTERS, vowel_qualities
from core.phonetics.places import ARTICULATORS, places_in
from core.phonetics.sounds import Sound
from core.tract.curves import Points
from core.tract.pose import SCALARS, Pose

_Posture = dict[str, Any]

_DEGREES = {"fricative": "fricative", "approximant": "approximant"}  # any other is a closure
_SIDE_OPENINGS = {"closure": 1.0, "fricative": 0.55}
_NASALISED = 0.8  # how far the soft palate drops while air still passes under it
_PARTS = ("lips", "rounding", "jaw", "tip", "body", "root")
# Millimetres.
_VOWEL_GAP = 3.3
_PLACE_SHIFT = 4.0  # of an advanced or retracted consonant
_ROOT_SHIFT = 5.0
_POCKET_DEPTHS = (0.0, 10.0)  # that a click's pocket is lowered by, before and after it grows
_CLICK_JAW = 3.0


@lru_cache(maxsize=1024)
def composed_clip(sound: Sound) -> Clip:
    if sound.is_vowel:
        poses = [_vowel(sound, *quality) for quality in vowel_qualities(sound)]
    else:
        poses = _click(sound) if sound.airstream == "click" else _consonant_keys(sound)
    keys = tuple(ClipKey(index / max(len(poses) - 1, 1), pose) for index, pose in enumerate(poses))
    return Clip(
        sound.symbol, sound.manner, sound.place, sound.voiced, keys, _firmness(sound), sound
    )


def _vowel(sound: Sound, height: float, backness: float, rounding: float) -> Pose:
    table, features = feature_table()["vowels"], sound.features

    def between(low: Any, high: Any, share: float) -> Any:
        return low + share * (high - low)

    central, edge = (
        between(named_tongue(table[side][0]), named_tongue(table[side][1]), min(height, 1))
        for side in ("central", "front" if backness < 0.5 else "back")
    )
    tongue = between(central, edge, abs(2 * backness - 1))
    if "r-coloured" in features:
        tongue = between(tongue, named_tongue("half_curled"), 0.7)
    if "pharyngealised" in features:
        tongue = joined(tongue, named_tongue("pharyngeal"), 0.45, 0.8)
    root = ("retracted tongue root" in features) - ("advanced tongue root" in features)
    tongue = moved(tongue, 0.82, 0.16, (root * _ROOT_SHIFT, 0))
    spread, rounded = (
        {name: np.interp(height, (0, 1), ends) for name, ends in table[lips].items()}
        for lips in ("unrounded", "rounded")
    )
    lips = {name: float(between(spread[name], rounded[name], rounding)) for name in spread}
    lips["lip_spread"] = max(lips["lip_spread"], 0) * min(max(1.2 - backness, 0), 1)
    lips["lip_gap"] = max(lips["lip_gap"], 2.8)
    velum = _NASALISED * ("nasalised" in features)
    return Pose(
        **lips,
        jaw=float(np.interp(height, (0, 1), table["jaw"])),
        velum=velum,
        tongue=constricted(tongue, velum, (), _VOWEL_GAP),
    )


def _consonant_keys(sound: Sound) -> list[Pose]:
    """The poses of the hold. The larynx moves while the mouth stays as it is."""
    first = _consonant(sound, _degree(sound))
    travel = feature_table()["larynx"].get(sound.airstream, 0)
    last = replace(first, larynx=first.larynx + travel)
    keys = [first, last] if travel else [first]
    if sound.manner == "affricate":
        keys.append(replace(_consonant(sound, "fricative"), larynx=last.larynx))
    if sound.manner == "trill" and sound.place == "uvular":
        return [replace(first, uvula=1.0), first]
    if sound.manner == "trill":
        return [first, _consonant(sound, "approximant")]
    if release := _posture(sound, places_in(sound.place)[0], "closure").get("release"):
        keys.append(_consonant(replace(sound, place=release), "closure"))
    # The midline stays shut while the nose or the sides are open. Each state is held for two keys.
    nasal = [_consonant(replace(sound, manner="nasal"), "closure")] * 2
    if "nasally released" in sound.features:
        keys += [last, *nasal]
    if "laterally released" in sound.features:
        # A stop that the tongue does not make is released into an alveolar lateral.
        by_tongue = ARTICULATORS.get(sound.place) in ("tip", "body")
        shut = last if by_tongue else _consonant(LETTERS["l"], "closure")
        keys += [last, *[replace(shut, side_opening=1.0)] * 2]
    return [*nasal, first, *keys] if "prenasalised" in sound.features else keys


def _degree(sound: Sound) -> str:
    """A lateral is shut on the midline, whatever its sides do."""
    return _DEGREES.get(sound.manner, "closure")


def _is_lateral(sound: Sound) -> bool:
    return "lateral" in sound.manner or "lateral" in sound.features


def _posture(sound: Sound, place: str, degree: str) -> _Posture:
    """The place's posture, with what the table changes for the sound's manner and features."""
    posture = feature_table()["places"][place]
    manner = sound.manner.split()[-1]
    names = ["lateral"] * _is_lateral(sound) + [degree] * (manner != "trill")
    for name in (*names, manner, sound.airstream, "sibilant", "apical", "laminal"):
        if name in (*names, manner, sound.airstream, *sound.features):
            posture = posture | posture.get(name, {})
    if degree == "closure" and manner != "trill":
        posture = posture | {"groove": 0, "gap": feature_table()["degrees"]["closure"]}
    return posture


def _consonant(sound: Sound, degree: str, pocket: float | None = None) -> Pose:
    """The pose with this degree of constriction at each of the sound's places.

    A click has a closure behind that, and a `pocket` between the two which is this much lowered.
    """
    table, features = feature_table(), sound.features
    degrees, scalars = table["degrees"], dict[str, float]()
    velum = 1.0 if sound.manner == "nasal" else _NASALISED * ("nasalised" in features)
    if _is_lateral(sound) and pocket is None:
        if degree == "fricative" or sound.manner != "affricate":
            friction = "fricative" in (degree, sound.manner.split()[-1])
            scalars["side_opening"] = _SIDE_OPENINGS["fricative" if friction else "closure"]
        degree = "closure"
    shapes: list[tuple[Points, Gesture | None]] = []
    places = places_in(sound.place)
    for place in places:
        posture = _posture(sound, place, degree)
        scalars = {name: posture[name] for name in SCALARS if name in posture} | scalars
        if place == "bilabial":
            scalars["lip_gap"] = degrees[degree]
        if place == "linguolabial":
            scalars["lip_gap"] += max(degrees[degree], 0)
        shapes.append(_shape(posture, posture.get("gap", degrees[degree]), features))
    for feature in features & table["secondary"].keys():
        shapes.append(_shape(table["places"][table["secondary"][feature]], degrees["open"]))
    if pocket is not None:
        back = "uvular" if "uvular" in features else "velar"
        shapes.append(_shape(table["places"][back], degrees["closure"]))
    tongue, gestures = _combined(shapes)
    if pocket:
        tongue = moved(tongue, _between(gestures), 0.13, (0, pocket))
    clear = degrees["open"] if pocket is None else 2.5 + pocket / 2
    # Both of a click's closures are made on the raised soft palate, which may then sink on to them.
    tongue = constricted(tongue, velum if pocket is None else 0.0, gestures, clear)
    pose = Pose(**scalars, velum=velum, tongue=tongue)
    is_glide = len(places) == 2 and places[0] == "bilabial" and degree != "closure"
    return _rounded(pose, 1.0 if is_glide else _rounding(sound), is_glide)


def _shape(
    posture: _Posture, gap: float, features: frozenset[str] = frozenset()
) -> tuple[Points, Gesture | None]:
    tongue = named_tongue(posture["tongue"])
    if "active" not in posture:
        return tongue, None
    start, end = posture["active"]
    shift = _PLACE_SHIFT * (("retracted" in features) - ("advanced" in features))
    return moved(tongue, (start + end) / 2, 0.35, (shift, 0)), Gesture(start, end, gap)


def _combined(shapes: list[tuple[Points, Gesture | None]]) -> tuple[Points, list[Gesture]]:
    """One tongue that has each constricting part from its own shape."""
    active = sorted(((g, tongue) for tongue, g in shapes if g), key=lambda pair: pair[0].start)
    if not active:
        return shapes[0][0], []
    front, tongue = active[0]
    for gesture, back in active[1:]:
        start = min(front.end, gesture.start - 0.2)
        front, tongue = gesture, bridged(tongue, back, start, gesture.start + 0.06)
    # A secondary articulation at the place of the closure adds nothing to it.
    gestures = [g for g, _ in active]
    return tongue, [
        g
        for g in gestures
        if not any(
            o.gap < g.gap and o.start < g.end + 0.08 and g.start < o.end + 0.08 for o in gestures
        )
    ]


def _between(gestures: list[Gesture]) -> float:
    """The middle of the stretch of tongue in front of the last gesture."""
    return ((gestures[0].end if len(gestures) > 1 else 0.1) + gestures[-1].start) / 2


def _rounding(sound: Sound) -> float | None:
    amounts = {"labialised": 1.0, "more rounded": 0.6, "less rounded": 0.0}
    return next((amounts[each] for each in sound.features & amounts.keys()), None)


def _rounded(pose: Pose, rounding: float | None, is_glide: bool) -> Pose:
    if rounding is None:
        return pose
    gap = 2.8 if is_glide else min(pose.lip_gap, pose.lip_gap + rounding * (3.4 - pose.lip_gap))
    return replace(pose, lip_protrusion=rounding, lip_spread=0.0, lip_gap=gap)


def _click(sound: Sound) -> list[Pose]:
    """Both closures, the pocket between them grown, and then the front one let go."""
    shut, grown = (_consonant(sound, "closure", depth) for depth in _POCKET_DEPTHS)
    grown = replace(grown, jaw=grown.jaw + _CLICK_JAW)
    if _is_lateral(sound):
        return [shut, grown, replace(grown, side_opening=1.0)]
    back = replace(sound, place="uvular" if "uvular" in sound.features else "velar")
    released = _consonant(replace(back, airstream="pulmonic"), "closure")
    return [shut, grown, replace(released, jaw=grown.jaw + 1, lip_gap=9.0)]


def _firmness(sound: Sound) -> dict[str, float]:
    if sound.is_vowel:
        return dict.fromkeys(_PARTS, 1.0)
    table, features = feature_table(), sound.features
    places = [*places_in(sound.place), *["velar"] * (sound.airstream == "click")]
    places += [table["secondary"][each] for each in features & table["secondary"].keys()]
    rows = [table["firmness"][ARTICULATORS[place]] for place in places]
    if _rounding(sound) is not None or (len(places) > 1 and "bilabial" in places):
        rows.append({"lips": 1, "rounding": 1})
    if sound.place == "linguolabial":
        rows.append({"lips": 1, "jaw": 1})
    return {part: max(row.get(part, 0) for row in rows) for part in _PARTS}
