"""Fit our head to an artist's, as that head would be at rest."""

import numpy as np

from core.rigging.redraw.warp import RigidArea, Warp
from core.tract import reference
from core.tract.anatomy import Anatomy, estimate_anatomy
from core.tract.curves import Points, resample
from core.tract.keypoints import Keypoints
from core.tract.skinning import rotate_about_hinge

# For each point: how far it may move across and down, in millimetres, and its weight in the fit.
_POINTS = {
    "upper_teeth": ((0, 0), 30.0),
    "lower_teeth": ((0, 0), 30.0),
    "upper_lip": ((4, 1.2), 8.0),
    "lower_lip": ((4, 1.2), 8.0),
    "nose_tip": ((11, 14), 9.0),
    "chin": ((11, 13), 9.0),
    "jaw_base": ((18, 16), 2.0),
    "tongue_root": ((12, 12), 1.0),
    "vocal_folds": ((24, 16), 1.0),
}
_ROOF_REACH, _WALL_REACH, _TONGUE_REACH = (10, 10), (26, 16), (5, 4)
_PORT = 5.0  # the gap between the soft palate and the wall
# Sounds are made within fractions of a millimetre at the teeth and behind the soft palate.
_RIGID = [RigidArea((3, 2), 11, 0.22), RigidArea((81, -8), 7, 0.4)]
_ON_JAW = ("lower_lip", "lower_teeth", "chin")


def fit_proportions(ours: Keypoints, theirs: Keypoints) -> Warp:
    """The map from our head to theirs. Both are in millimetres from the upper teeth."""
    model, drawn = estimate_anatomy(ours), estimate_anatomy(theirs)
    points = _points_at_rest(model, drawn)
    sources, targets, weights = [], [], []

    def match(source: Points, target: Points, reach: tuple[float, float], weight: float) -> None:
        sources.append(source)
        targets.append(source + np.clip(target - source, np.negative(reach), reach))
        weights.append(np.full(len(source), weight))

    for name, (reach, weight) in _POINTS.items():
        if name.endswith("teeth") or name == "tongue_root" or theirs.points.get(name) is not None:
            match(model.points[name][None], points[name][None], reach, weight)
    match(_roof(model), _clear_of_wall(_roof(drawn), drawn), _ROOF_REACH, 2.0)
    match(*_matching_walls(model, drawn, points), _WALL_REACH, 1.5 if drawn.has_wall else 0.3)
    # The further a tongue is from rest, the less it says about the head.
    tongue, posed = resample(model.tongue, 8), resample(drawn.tongue, 8)
    match(tongue, posed, _TONGUE_REACH, 0.5 / (1 + float(np.mean((posed - tongue) ** 2)) / 12))
    return Warp.fit(np.vstack(sources), np.vstack(targets), np.concatenate(weights), _RIGID)


def _points_at_rest(model: Anatomy, drawn: Anatomy) -> dict[str, Points]:
    """The artist's points, with the jaw turned and slid until the teeth meet as ours do."""
    points, teeth = dict(drawn.points), model.points["lower_teeth"]
    gape = points["lower_teeth"][1] - teeth[1]
    turn = np.exp(0.5j * gape / (reference.JAW_HINGE[0] - teeth[0]))
    slide = teeth - rotate_about_hinge(points["lower_teeth"], turn)
    for name, share in (dict.fromkeys(_ON_JAW, 1.0) | {"jaw_base": 0.6}).items():
        points[name] = points[name] + share * (
            rotate_about_hinge(points[name], turn) + slide - points[name]
        )
    # The lips move as a pair, so that they meet whatever sound the artist drew them in.
    upper, lower = (points[lip] - model.points[lip] for lip in ("upper_lip", "lower_lip"))
    for lip in ("upper_lip", "lower_lip"):
        points[lip] = model.points[lip] + (2 * upper + lower) / 3
    return points


def _roof(anatomy: Anatomy) -> Points:
    return resample(np.vstack([anatomy.palate, anatomy.velum]), 16)[2:]


def _clear_of_wall(roof: Points, anatomy: Anatomy) -> Points:
    """Bring forward a soft palate that is drawn raised, and take back one that hangs low."""
    wall = np.interp(roof[-1, 1], *anatomy.wall.T[::-1])
    gap = wall - roof[-1, 0] - _PORT - 3
    shift = gap if gap < 0 else max(gap - 3, 0) / 2
    return roof + np.outer(np.linspace(-1, 1, len(roof)).clip(0) ** 2, (shift, 0))


def _matching_walls(
    model: Anatomy, drawn: Anatomy, points: dict[str, Points]
) -> tuple[Points, Points]:
    """Points on both walls that are level with the same parts of the head."""
    levels = ("palate_end", "tongue_root", "vocal_folds")
    ours, theirs = ([named[name][1] for name in levels] for named in (model.points, points))
    source = resample(model.wall, 10)
    down = source[:, 1] + np.interp(source[:, 1], ours, np.subtract(theirs, ours)).clip(-12, 12)
    return source, np.column_stack([np.interp(down, *drawn.wall.T[::-1]), down])
