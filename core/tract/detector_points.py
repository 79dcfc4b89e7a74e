"""The points that the detector predicts: the named keypoints, then samples along each contour."""

import numpy as np

from core.tract.curves import Points, at_fractions, distances_along, nearest, resample
from core.tract.keypoints import KEYPOINTS, LANDMARKS, Keypoints

NAMED_POINTS = KEYPOINTS + LANDMARKS


def _numbered(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name}_{index}" for index in range(count))


# The points along each contour, in order.
CONTOUR_POINT_NAMES = {
    "tongue": ("tongue_tip", *_numbered("front", 7), "tongue_body", *_numbered("back", 7),
               "tongue_root"),
    "palate": ("gum", "alveolar_ridge", *_numbered("hard", 4), "palate_end", *_numbered("soft", 3),
               "uvula"),
    "pharynx_wall": _numbered("wall", 5),
}  # fmt: skip
DETECTOR_POINTS = tuple(dict.fromkeys(NAMED_POINTS + sum(CONTOUR_POINT_NAMES.values(), ())))
POINT_INDEX = {name: index for index, name in enumerate(DETECTOR_POINTS)}
CONTOUR_INDICES = {
    name: [POINT_INDEX[point_name] for point_name in names]
    for name, names in CONTOUR_POINT_NAMES.items()
}
SEGMENTATION_CLASSES = ("air", "head", "soft_palate", "tongue", "jaw")

# The usual fractions along the palate of the alveolar ridge and the hard palate's end.
RIDGE_FRACTION, PALATE_END_FRACTION = 0.1, 0.58


def detector_points_of(keypoints: Keypoints) -> Points:
    """The keypoints as a (len(DETECTOR_POINTS), 2) array, with NaN for missing points."""
    points = np.full((len(DETECTOR_POINTS), 2), np.nan)
    for name, indices in CONTOUR_INDICES.items():
        if (contour := keypoints.contours.get(name)) is not None:
            samples = _palate_points(contour, keypoints) if name == "palate" else None
            points[indices] = resample(contour, len(indices)) if samples is None else samples
    for name, point in keypoints.points.items():
        if point is not None:
            points[POINT_INDEX[name]] = point
    return points


def _palate_points(palate: Points, keypoints: Keypoints) -> Points:
    along = distances_along(palate)

    def fraction_of(name: str, usual: float) -> float:
        if (point := keypoints.points.get(name)) is None:
            return usual
        index = nearest(point[None], palate)[1][0]
        return float(np.interp(index, np.arange(len(palate)), along) / along[-1])

    ridge = fraction_of("alveolar_ridge", RIDGE_FRACTION)
    end = fraction_of("palate_end", PALATE_END_FRACTION)
    return at_fractions(palate, [0, *np.linspace(ridge, end, 6)[:-1], *np.linspace(end, 1, 5)])
