"""The reference head, in which every pose is stated.

An adult in midsagittal section, facing left. Units are millimetres from the cutting edge of the
upper front tooth, x toward the back of the head and y down. The moving parts are given as for a
neutral vowel, with the jaw at `JAW` and the soft palate raised.
"""

import numpy as np

from core.tract.curves import Points, spline

TONGUE_POINTS = 40
JAW = 7.0
JAW_HINGE = np.array([85.0, -28.0])

POINTS: dict[str, Points] = {
    name: np.array(position, float)
    for name, position in {
        "upper_lip": (-8.5, -2.5),
        "lower_lip": (-7.0, 4.5),
        "lower_teeth": (5.0, 4.6),
        "tongue_tip": (9.0, 5.0),
        "tongue_root": (61.0, 41.0),
        "uvula": (80.0, -3.0),
        "vocal_folds": (66.0, 74.0),
        "chin": (-3.0, 41.0),
        "jaw_base": (43.0, 60.0),
        "upper_teeth": (0.0, 0.0),
        "alveolar_ridge": (12.5, -12.0),
        "palate_end": (50.0, -24.0),
        "nose_tip": (-28.0, -38.0),
    }.items()
}
MOUTH_LENGTH = float(np.linalg.norm(POINTS["uvula"] - POINTS["upper_lip"]))

TONGUE = spline(
    [(9, 5), (12, -0.3), (20, -5.8), (31, -10.2), (44, -11.5), (56, -8), (65, 0), (69.5, 11),
     (69, 23), (65.5, 33), (61, 41)],
    TONGUE_POINTS,
)  # fmt: skip
HARD_PALATE = spline(
    [(5.5, -7.5), (9, -9.6), (12.5, -12), (17, -17), (23, -21.5), (31, -24), (40, -24.7),
     (50, -24)],
    24,
)  # fmt: skip
VELUM_RAISED = spline([(50, -24), (59, -23), (67, -20.8), (73.5, -16.5), (78, -10), (80, -3)], 16)
VELUM_LOWERED = spline([(50, -24), (58, -22), (64.5, -17.5), (69, -11), (72, -3.5), (73, 4)], 16)
PHARYNX_WALL = spline([(82, -36), (84.5, -24), (85, -10), (85, 15), (86, 45), (88, 70)], 24)


def roof(velum: float) -> Points:
    """What the tongue can touch above: tooth edge, ridge, hard palate, soft palate, uvula."""
    soft = VELUM_RAISED + velum * (VELUM_LOWERED - VELUM_RAISED)
    return np.vstack([POINTS["upper_teeth"], HARD_PALATE[:-1], soft])
