"""Keypoints as handles, with contours that follow them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.tract import reference
from core.tract.curves import Points, at_shares, nearest, resample, smoothstep
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import ThinPlate
from core.vision.corrections import ON_CONTOUR
from core.vision.verdict import DOUBTFUL as DOUBT
from studio.canvas.overlay import DOUBTFUL, LINE, OWN, SURE, Handle, Overlay, Trace

# In the order in which the guide walks through them.
PLACES = {
    "upper_lip": ("Upper lip", "The spot that meets the lower lip when the mouth shuts."),
    "lower_lip": ("Lower lip", "The spot that meets the upper lip when the mouth shuts."),
    "upper_teeth": ("Upper teeth", "The cutting edge of the upper front tooth."),
    "lower_teeth": ("Lower teeth", "The cutting edge of the lower front tooth."),
    "alveolar_ridge": ("Tooth ridge", "The bump in the palate just behind the upper teeth."),
    "palate_end": ("End of hard palate", "Where the bony palate gives way to the soft palate."),
    "uvula": ("Uvula", "The very tip of the soft palate."),
    "tongue_tip": ("Tongue tip", "The front end of the tongue."),
    "tongue_body": ("Tongue body", "On the tongue’s surface, halfway from its tip to its root."),
    "tongue_root": ("Tongue root", "The lowest point of the tongue’s back, at the epiglottis."),
    "vocal_folds": ("Vocal folds", "The middle of the glottis, in the larynx."),
    "nose_tip": ("Nose tip", "The most forward point of the nose."),
    "chin": ("Chin", "The most forward point of the chin."),
    "jaw_base": ("Jaw base", "Where the underside of the jaw turns into the neck."),
}  # fmt: skip
_BEADS = 2  # unnamed handles between one keypoint of a contour and the next
_SAMPLES = 48
_FEWEST = 8  # points from which contours can be sketched
_ASTRAY = 0.08  # of the head's size: a contour this far from its own point is another's


def status_of(name: str, keypoints: Keypoints, corrected: Collection[str]) -> str:
    """One of "missing", "absent", "yours", "doubtful" and "found"."""
    if name not in keypoints.points:
        return "missing"
    if keypoints.points[name] is None:
        return "absent"
    if name in corrected:
        return "yours"
    return "doubtful" if keypoints.confidence.get(name, 1.0) < DOUBT else "found"


def keypoint_overlay(keypoints: Keypoints, corrected: Collection[str]) -> Overlay:
    looks = {"yours": (OWN, "square"), "doubtful": (DOUBTFUL, "diamond"), "found": (SURE, "dot")}
    contours = {name: curve for name, curve in keypoints.contours.items() if curve is not None}
    beads = [
        Handle(bead, at_shares(contours[contour], share), LINE, "bead")
        for contour in contours
        for bead, share in _shares(contour, keypoints).items()
        if bead not in PLACES
    ]
    points = [
        Handle(name, place, *looks[status_of(name, keypoints, corrected)], label)  # type: ignore[arg-type]
        for name, (label, _) in PLACES.items()
        if (place := keypoints.points.get(name)) is not None
    ]
    return Overlay((*beads, *points), tuple(map(Trace, contours.values())))


def moved_handle(keypoints: Keypoints, name: str, to: Points) -> Keypoints:
    """Only what changes: the point, and its contour as far as the handles on either side."""
    points: dict[str, Points | None] = {name: to} if name in PLACES else {}
    for contour, curve in keypoints.contours.items():
        if curve is not None and name in (shares := _shares(contour, keypoints)):
            own, along = shares[name], np.union1d(np.linspace(0, 1, _SAMPLES), [shares[name]])
            others = [share for other, share in shares.items() if other != name]
            low = max((share for share in others if share < own - 0.02), default=-9.0)
            high = min((share for share in others if share > own + 0.02), default=9.0)
            pull = np.minimum(
                smoothstep(low - 0.05, own, along), smoothstep(high + 0.05, own, along)
            )
            bent = at_shares(curve, along) + pull[:, None] * (to - at_shares(curve, own))
            return Keypoints(points, {contour: bent})
    return Keypoints(points, {})


def without(keypoints: Keypoints, name: str) -> Keypoints:
    """Without this point, and the contour that followed it."""
    return replace(
        keypoints,
        points={key: place for key, place in keypoints.points.items() if key != name},
        contours={
            key: curve for key, curve in keypoints.contours.items() if name not in ON_CONTOUR[key]
        },
    )


def facing_of(keypoints: Keypoints, otherwise: Facing) -> Facing:
    lip = keypoints.points.get("upper_lip")
    backs = (keypoints.points.get(name) for name in ("uvula", "palate_end", "tongue_root"))
    back = next((place for place in backs if place is not None), None)
    if lip is None or back is None:
        return otherwise
    return "left" if lip[0] < back[0] else "right"


def sketched_contours(keypoints: Keypoints) -> Mapping[str, Points]:
    """An average head's contours bent through the points, for those that are missing or astray."""
    known = {**reference.POINTS, "tongue_body": at_shares(reference.TONGUE, 0.5)}
    contours = {
        "tongue": reference.TONGUE,
        "palate": reference.roof(0.0)[1:],
        "pharynx_wall": reference.PHARYNX_WALL,
    }
    placed = {name: place for name, place in keypoints.points.items() if place is not None}
    if len(placed) < _FEWEST:
        return {}
    reach = _ASTRAY * np.ptp(list(placed.values()), axis=0).max()
    astray = any(
        np.linalg.norm(nearest(placed[name][None], curve)[0] - placed[name]) > reach
        for contour, curve in keypoints.contours.items()
        if curve is not None
        for name in placed.keys() & ON_CONTOUR[contour]
    )
    bend = ThinPlate(np.array([known[name] for name in placed]), np.array(list(placed.values())))
    return {
        name: resample(bend(curve), _SAMPLES)
        for name, curve in contours.items()
        if astray or name not in keypoints.contours
    }


def _shares(contour: str, keypoints: Keypoints) -> dict[str, float]:
    """How far along a contour each of its handles lies."""
    curve = keypoints.contours[contour]
    assert curve is not None
    even = resample(curve, _SAMPLES)
    shares = {
        name: float(nearest(place[None], even)[1][0]) / (_SAMPLES - 1)
        for name in ON_CONTOUR[contour]
        if (place := keypoints.points.get(name)) is not None
    }
    stops = sorted(shares.values())
    for end, (number, share) in enumerate(((0, 0.0), (len(stops) + 1, 1.0))):
        if all(abs(share - stop) > 0.08 for stop in shares.values()):
            shares[f"{contour} end {end}"] = share
            stops.insert(number, share)
    for piece, (low, high) in enumerate(pairwise(stops)):
        if high - low > 0.2:
            inner = np.linspace(low, high, _BEADS + 2)[1:-1]
            shares |= {f"{contour} {piece}.{n}": float(share) for n, share in enumerate(inner)}
    return shares
