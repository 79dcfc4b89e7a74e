"""The control points that steer the learned renderer: a fixed list of tract positions."""

from dataclasses import replace

import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances, gaussian_smooth, normals, resample, smoothstep
from core.tract.head import Head
from core.tract.pose import Pose

# The indices of the samples of each contour. The named points follow them.
TONGUE = range(25)
HARD_PALATE = range(25, 32)
SOFT_PALATE = range(32, 39)
PHARYNX_WALL = range(39, 44)
_POINTS = (
    "upper_lip",
    "lower_lip",
    "upper_teeth",
    "lower_teeth",
    "chin",
    "jaw_base",
    "vocal_folds",
    "nose_tip",
)
NAMED_INDEX = {name: PHARYNX_WALL.stop + index for index, name in enumerate(_POINTS)}
CONTROL_POINT_COUNT = PHARYNX_WALL.stop + len(NAMED_INDEX)
_WALL_HEIGHTS = np.linspace(-22, 66, len(PHARYNX_WALL))  # millimetres


def control_points_of(anatomy: Anatomy) -> Points:
    """The control points of a head as drawn: (CONTROL_POINT_COUNT, 2), in millimetres."""
    depths = np.interp(_WALL_HEIGHTS, anatomy.wall[:, 1], anatomy.wall[:, 0])
    return np.vstack(
        [
            resample(anatomy.tongue, len(TONGUE)),
            resample(anatomy.palate, len(HARD_PALATE) + 1)[:-1],
            resample(anatomy.velum, len(SOFT_PALATE)),
            np.column_stack([depths, _WALL_HEIGHTS]),
            [anatomy.points[name] for name in NAMED_INDEX],
        ]
    )


def posed_control_points(head: Head, pose: Pose, press: float = 0.0) -> Points:
    """The control points of a head in a pose.

    Parts that touch overlap by `press` millimetres, or a blurred picture would show a seam.
    """
    shape = head.shape(pose)
    touching = gaussian_smooth(smoothstep(0.8, 0.2, distances(shape.tongue, shape.roof)), 1.5)
    tongue = shape.tongue + press * np.minimum(2 * touching, 1)[:, None] * normals(shape.tongue)
    squeeze = np.array([0, press * smoothstep(1, 0, pose.lip_gap) * max(1 - pose.lip_tuck, 0)])
    points = dict(shape.points)
    points["upper_lip"] = points["upper_lip"] + 0.4 * squeeze
    points["lower_lip"] = points["lower_lip"] - squeeze
    velum = shape.velum[: head.velum.uvula + 1]
    return control_points_of(replace(head.anatomy, tongue=tongue, velum=velum, points=points))
