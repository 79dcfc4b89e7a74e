"""Keypoints as one fixed list of places, the marks, which is how the detector learns them."""

import numpy as np

from core.tract.curves import Points, at_shares, distances_along, nearest, resample
from core.tract.keypoints import KEYPOINTS, LANDMARKS, Keypoints

NAMED = KEYPOINTS + LANDMARKS


def _between(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name}_{index}" for index in range(count))


CHAINS = {
    "tongue": ("tongue_tip", *_between("front", 7), "tongue_body", *_between("back", 7),
               "tongue_root"),
    "palate": ("gum", "alveolar_ridge", *_between("hard", 4), "palate_end", *_between("soft", 3),
               "uvula"),
    "pharynx_wall": _between("wall", 5),
}  # fmt: skip
MARKS = tuple(dict.fromkeys(NAMED + sum(CHAINS.values(), ())))
INDEX = {name: index for index, name in enumerate(MARKS)}
CHAIN_INDICES = {name: [INDEX[mark] for mark in chain] for name, chain in CHAINS.items()}
PARTS = ("air", "head", "soft_palate", "tongue", "jaw")

# Where the ridge and the end of the hard palate usually lie along the palate.
RIDGE_SHARE, HARD_SHARE = 0.1, 0.58


def marks_of(keypoints: Keypoints) -> Points:
    """(len(MARKS), 2), with NaN for what the keypoints do not give."""
    marks = np.full((len(MARKS), 2), np.nan)
    for name, indices in CHAIN_INDICES.items():
        if (contour := keypoints.contours.get(name)) is not None:
            spread = _palate_marks(contour, keypoints) if name == "palate" else None
            marks[indices] = resample(contour, len(indices)) if spread is None else spread
    for name, point in keypoints.points.items():
        if point is not None:
            marks[INDEX[name]] = point
    return marks


def _palate_marks(palate: Points, keypoints: Keypoints) -> Points:
    along = distances_along(palate)

    def share(name: str, usual: float) -> float:
        if (point := keypoints.points.get(name)) is None:
            return usual
        index = nearest(point[None], palate)[1][0]
        return float(np.interp(index, np.arange(len(palate)), along) / along[-1])

    ridge, end = share("alveolar_ridge", RIDGE_SHARE), share("palate_end", HARD_SHARE)
    return at_shares(palate, [0, *np.linspace(ridge, end, 6)[:-1], *np.linspace(end, 1, 5)])
