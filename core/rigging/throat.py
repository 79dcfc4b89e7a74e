"""Where the tongue ends, and the epiglottis that stands behind its root."""

import numpy as np

from core.rigging.edges import LineStyle
from core.rigging.masks import Mask, connected_to, mask_above
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, normals

_MAX_HIDDEN_LENGTH = (
    22  # millimetres of tongue that may lie in the vallecula, before the epiglottis
)
_MAX_EPIGLOTTIS_HEIGHT = 32.0


def trim_tongue_root(tissue: MetricImage, tongue: Points, line: LineStyle) -> Points:
    """Drop the end of the tongue that lies too deep in the vallecula to be cut out cleanly."""
    offsets = line.width / 2 + np.array([0.7, 1.0, 1.4])
    across = offsets[:, None, None] * normals(tongue)
    beside, within = (tissue.at(tongue + side * across).max(axis=(0, 2)) for side in (1, -1))
    if np.median(within) < 100:  # in line art, tracing may have crossed over to the far side
        beside = np.maximum(beside, within)
    spare = min(_MAX_HIDDEN_LENGTH, len(tongue) // 4)
    clear = np.convolve(beside[-spare - 3 :] < 100, np.ones(3), "valid") == 3
    free = np.flatnonzero(clear)
    return tongue[: len(tongue) - spare + int(free[-1])] if len(free) else tongue


def tongue_above_epiglottis(anatomy: Anatomy) -> Points:
    """The tongue from behind its blade to above the epiglottis, where no jaw part is near."""
    top = anatomy.tongue[len(anatomy.tongue) // 7 :]
    above = np.maximum.accumulate(top[:, 1]) < anatomy.epiglottis[1] - 5
    return top[: max(2, int(above.sum()))]


def behind_root(grid: MetricGrid, anatomy: Anatomy, margin: float) -> Mask:
    """The throat between the tongue's back and the wall, `margin` clear of both."""
    tongue, wall, root = anatomy.tongue, anatomy.wall, anatomy.tongue[-1]
    back = tongue[len(tongue) // 2 :]
    back = np.vstack(
        [back[back[:, 1] >= min(root[1] - _MAX_EPIGLOTTIS_HEIGHT, back[-2, 1])], root + (-3, 16)]
    )
    levels = np.linspace(back[-1, 1], back[0, 1], 12)
    rear = np.column_stack([np.interp(levels, wall[:, 1], wall[:, 0]), levels])
    return grid.polygon(np.vstack([back, rear])) & ~grid.stroke([tongue, wall], 2 * margin)


def find_epiglottis(tissue: MetricImage, anatomy: Anatomy, margin: float) -> Points:
    """The epiglottis's tip: the highest and rearmost point of the tissue joined to the root."""
    root = anatomy.tongue[-1]
    grid = MetricGrid.over(root - (12, _MAX_EPIGLOTTIS_HEIGHT + 2), root + (40, 18), 3)
    solid = mask_above(tissue.on(grid), 128) & behind_root(grid, anatomy, margin)
    points = grid.points_in(
        connected_to(solid, grid.stroke([np.array([root, root])], 2 * margin + 6))
    )
    if not len(points):
        return anatomy.epiglottis
    tip = points[np.argmax(points @ (1, -1))]
    # Shading that runs on up the throat has no tip, and a mere edge does not stand out.
    highest = max(root[1] - _MAX_EPIGLOTTIS_HEIGHT + 4, anatomy.velum[-1, 1] + 5)
    plausible = highest < tip[1] < root[1] + 6 and tip[0] > root[0] + 2
    return tip if plausible else anatomy.epiglottis


def is_shaded(picture: MetricImage, anatomy: Anatomy, margin: float) -> bool:
    """Whether the throat is of more than one colour, just above the epiglottis."""
    level = anatomy.epiglottis[1]
    grid = MetricGrid.over(np.array([40, level - 9]), np.array([140, level - 2]), 2)
    clear = behind_root(grid, anatomy, margin + 1) & ~grid.stroke([anatomy.velum], 9)
    if not len(seen := picture.on(grid)[clear > 0]):
        return False
    return bool(
        np.mean(np.abs(seen - np.median(seen, axis=0)).max(axis=1) > COLOUR_TOLERANCE) > 0.15
    )
