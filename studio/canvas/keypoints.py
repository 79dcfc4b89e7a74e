"""Show keypoints as handles, and deform the contours when a handle moves."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.tract import reference
from core.tract.curves import Points, at_fractions, nearest, resample, smoothstep
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import ThinPlateSpline
from core.vision.corrections import ON_CONTOUR
from core.vision.postprocessing import DOUBTFUL_CONFIDENCE as MIN_CONFIDENCE
from studio.canvas.overlay import (
    CONFIDENT_COLOUR,
    CONTOUR_COLOUR,
    DOUBTFUL_COLOUR,
    EDITED_COLOUR,
    Handle,
    Overlay,
    Polyline,
)

# Each keypoint's label and description, in the order of step-by-step placement.
KEYPOINT_TEXTS = {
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
_BEADS_PER_SPAN = 2  # Beads are the unnamed handles between neighbouring keypoints of a contour.
_SAMPLES = 48
_MIN_POINTS = 8  # Contours are estimated only from at least this many points.
# A fraction of the head's size. A contour further than this from its own keypoint is misplaced.
_MAX_CONTOUR_OFFSET = 0.08


def status_of(name: str, keypoints: Keypoints, corrected: Collection[str]) -> str:
    """Return a keypoint's status: "missing", "absent", "yours", "doubtful" or "found"."""
    if name not in keypoints.points:
        return "missing"
    if keypoints.points[name] is None:
        return "absent"
    if name in corrected:
        return "yours"
    return "doubtful" if keypoints.confidence.get(name, 1.0) < MIN_CONFIDENCE else "found"


def keypoint_overlay(keypoints: Keypoints, corrected: Collection[str]) -> Overlay:
    markers = {
        "yours": (EDITED_COLOUR, "square"),
        "doubtful": (DOUBTFUL_COLOUR, "diamond"),
        "found": (CONFIDENT_COLOUR, "dot"),
    }
    contours = {name: curve for name, curve in keypoints.contours.items() if curve is not None}
    beads = [
        Handle(bead, at_fractions(contours[contour], fraction), CONTOUR_COLOUR, "bead")
        for contour in contours
        for bead, fraction in _handle_fractions(contour, keypoints).items()
        if bead not in KEYPOINT_TEXTS
    ]
    points = [
        Handle(name, position, *markers[status_of(name, keypoints, corrected)], label)  # type: ignore[arg-type]
        for name, (label, _) in KEYPOINT_TEXTS.items()
        if (position := keypoints.points.get(name)) is not None
    ]
    return Overlay((*beads, *points), tuple(map(Polyline, contours.values())))


def move_handle(keypoints: Keypoints, name: str, target: Points) -> Keypoints:
    """Return only what changes when a handle moves: its keypoint, if it is one, and its contour.

    The contour bends as far as the neighbouring handle on each side."""
    points: dict[str, Points | None] = {name: target} if name in KEYPOINT_TEXTS else {}
    for contour, curve in keypoints.contours.items():
        if curve is not None and name in (fractions := _handle_fractions(contour, keypoints)):
            own, along = fractions[name], np.union1d(np.linspace(0, 1, _SAMPLES), [fractions[name]])
            others = [fraction for other, fraction in fractions.items() if other != name]
            low = max((fraction for fraction in others if fraction < own - 0.02), default=-9.0)
            high = min((fraction for fraction in others if fraction > own + 0.02), default=9.0)
            weights = np.minimum(
                smoothstep(low - 0.05, own, along), smoothstep(high + 0.05, own, along)
            )
            deformed = at_fractions(curve, along) + weights[:, None] * (
                target - at_fractions(curve, own)
            )
            return Keypoints(points, {contour: deformed})
    return Keypoints(points, {})


def remove_point(keypoints: Keypoints, name: str) -> Keypoints:
    """Return the keypoints without this point and without any contour that passes through it."""
    return replace(
        keypoints,
        points={key: position for key, position in keypoints.points.items() if key != name},
        contours={
            key: curve for key, curve in keypoints.contours.items() if name not in ON_CONTOUR[key]
        },
    )


def facing_of(keypoints: Keypoints, default: Facing) -> Facing:
    lip = keypoints.points.get("upper_lip")
    backs = (keypoints.points.get(name) for name in ("uvula", "palate_end", "tongue_root"))
    back = next((position for position in backs if position is not None), None)
    if lip is None or back is None:
        return default
    return "left" if lip[0] < back[0] else "right"


def estimate_contours(keypoints: Keypoints) -> Mapping[str, Points]:
    """Estimate contours by warping those of the reference head through the placed points.

    Only the missing contours are returned, or all of them if any contour is misplaced."""
    reference_points = {**reference.POINTS, "tongue_body": at_fractions(reference.TONGUE, 0.5)}
    contours = {
        "tongue": reference.TONGUE,
        "palate": reference.roof(0.0)[1:],
        "pharynx_wall": reference.PHARYNX_WALL,
    }
    placed = {name: position for name, position in keypoints.points.items() if position is not None}
    if len(placed) < _MIN_POINTS:
        return {}
    tolerance = _MAX_CONTOUR_OFFSET * np.ptp(list(placed.values()), axis=0).max()
    misplaced = any(
        np.linalg.norm(nearest(placed[name][None], curve)[0] - placed[name]) > tolerance
        for contour, curve in keypoints.contours.items()
        if curve is not None
        for name in placed.keys() & ON_CONTOUR[contour]
    )
    warp = ThinPlateSpline(
        np.array([reference_points[name] for name in placed]), np.array(list(placed.values()))
    )
    return {
        name: resample(warp(curve), _SAMPLES)
        for name, curve in contours.items()
        if misplaced or name not in keypoints.contours
    }


def _handle_fractions(contour: str, keypoints: Keypoints) -> dict[str, float]:
    """Return the position of each of a contour's handles, as a fraction of its length."""
    curve = keypoints.contours[contour]
    assert curve is not None
    resampled = resample(curve, _SAMPLES)
    fractions = {
        name: float(nearest(position[None], resampled)[1][0]) / (_SAMPLES - 1)
        for name in ON_CONTOUR[contour]
        if (position := keypoints.points.get(name)) is not None
    }
    stops = sorted(fractions.values())
    for end, (number, fraction) in enumerate(((0, 0.0), (len(stops) + 1, 1.0))):
        if all(abs(fraction - stop) > 0.08 for stop in fractions.values()):
            fractions[f"{contour} end {end}"] = fraction
            stops.insert(number, fraction)
    for piece, (low, high) in enumerate(pairwise(stops)):
        if high - low > 0.2:
            inner = np.linspace(low, high, _BEADS_PER_SPAN + 2)[1:-1]
            fractions |= {
                f"{contour} {piece}.{n}": float(fraction) for n, fraction in enumerate(inner)
            }
    return fractions
