"""Refuse points that no head could have, before anything is built on them."""

import numpy as np

from core.runtime.errors import InputError
from core.tract.curves import distances_along
from core.tract.keypoints import Keypoints

# The box in which each point or contour must lie: (left, top, right, bottom), in millimetres from
# the upper teeth. The boxes are generous enough for a cartoon.
PLAUSIBLE_BOXES = {
    "upper_lip": (-30, -22, 6, 18),
    "lower_lip": (-30, -15, 35, 65),
    "lower_teeth": (-15, -12, 40, 65),
    "chin": (-35, 8, 45, 115),
    "jaw_base": (5, 15, 125, 150),
    "uvula": (50, -45, 110, 45),
    "vocal_folds": (20, 30, 150, 170),
    "tongue_tip": (-20, -30, 50, 65),
    "nose_tip": (-75, -95, 15, 5),
    "tongue": (-20, -55, 135, 135),
    "palate": (-12, -60, 115, 45),
    "pharynx_wall": (35, -90, 175, 190),
}


def check_plausible(head: Keypoints) -> None:
    """Raise `InputError` unless the keypoints, in millimetres, could be those of a head."""
    for name, points in {**head.points, **head.contours}.items():
        box = PLAUSIBLE_BOXES.get(name, (-90, -100, 180, 190))
        if points is not None and np.any((points < box[:2]) | (points > box[2:])):
            raise _implausible(f"{name} is too far from where it belongs among the others")
    upper, lower = head.points["upper_lip"], head.points["lower_lip"]
    tongue, palate, wall = (
        head.contours.get(name) for name in ("tongue", "palate", "pharynx_wall")
    )
    assert upper is not None and lower is not None and tongue is not None and palate is not None
    if lower[1] < upper[1] - 3:
        raise _implausible("lower_lip lies above upper_lip")
    if tongue[-1, 0] < tongue[0, 0] + 5 or not 35 < distances_along(tongue)[-1] < 320:
        raise _implausible("the tongue does not run from its tip back to its root")
    if palate[-1, 0] < palate[0, 0] + 30 or distances_along(palate)[-1] > 220:
        raise _implausible("the palate does not run from the teeth back to the uvula")
    if np.median(tongue[:, 1]) < np.median(palate[:, 1]):
        raise _implausible("the tongue crosses the palate")
    if wall is not None and wall[-1, 1] < wall[0, 1] + 10:
        raise _implausible("pharynx_wall does not run from top to bottom")


def _implausible(cause: str) -> InputError:
    return InputError(f"The points do not make a mouth: {cause}; correct them.")
