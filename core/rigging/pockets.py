"""The pockets of air under the tongue and behind the lips."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.rigging.masks import connected_to, mask_below
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.curves import Points, gaussian_smooth, normals, resample_by_step, unit

_MAX_DEPTH = 52.0
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Pocket:
    """The two sides of a pocket, each running from its opening to its deepest point."""

    front: Points
    back: Points

    @property
    def bottom(self) -> Points:
        return self.front[-1]

    def centre_line(self, width: float) -> "Pocket":
        """The pocket along the middle of an outline of this width, split at its floor.

        A tongue that is anchored at the floor can rise in any direction.
        """
        contour = gaussian_smooth(
            resample_by_step(np.vstack([self.front[:-1], self.back[::-1]]), 0.2), 2
        )
        middle = contour - normals(contour) * width / 2
        lowest = np.argmax(contour[:, 1])
        end = np.linalg.norm(contour - self.bottom, axis=1).argmin()
        # A slit ends in a point, where its two lines meet; only a round pocket has a floor.
        floor = lowest if np.linalg.norm(contour[lowest] - contour[end]) > 2 + width else end
        floor = min(max(floor, 1), len(contour) - 3)
        return Pocket(
            resample_by_step(middle[: floor + 1], 0.5), resample_by_step(middle[floor:][::-1], 0.5)
        )


def find_pocket(tissue: MetricImage, front: Points, back: Points, downward: int) -> Pocket | None:
    """The pocket that opens between two points, if the artist drew one."""
    ends = np.array([front, back])
    grid = MetricGrid.over(
        ends.min(axis=0) - (10, _MAX_DEPTH), ends.max(axis=0) + (26, _MAX_DEPTH), 4
    )
    air = mask_below(tissue.on(grid), 128)
    down = np.array([0.0, downward])
    # Where the two touch, the pocket opens a little further in.
    for inset in (0.0, 1.5, 3.0, 5.0):
        entrance = ends + down * inset + np.outer([-0.3, 0.3], unit(back - front))
        wings = entrance + np.array([(-9, 0), (25, 0)])
        far = wings[::-1] * (1, 0) + (0, ends[:, 1].mean() + downward * (_MAX_DEPTH - 3))
        zone = grid.polygon(np.vstack([wings[0], entrance, wings[1], far]))
        opening = (
            grid.stroke([entrance[0] + np.outer([0.2, 0.8], entrance[1] - entrance[0])], 0.6)
            & air
            & zone
        )
        if not opening.any():
            continue
        seed = grid.blank()
        pixels = np.argwhere(opening)
        middle = grid.place(entrance.mean(axis=0))[::-1]
        seed[tuple(pixels[np.linalg.norm(pixels - middle, axis=1).argmin()])] = 255
        pocket = connected_to(air & zone, seed)
        leaks = (pocket & grid.stroke([np.vstack([wings[0], far[::-1], wings[1]])], 1)).any()
        if not leaks and np.count_nonzero(pocket) > 12:
            return _split_sides(grid, pocket, entrance)
    return None


def _split_sides(grid: MetricGrid, pocket: np.ndarray, entrance: Points) -> Pocket | None:
    """Split the pocket's contour at its deepest point, the one furthest from the opening."""
    x, y, width, height = cv2.boundingRect(pocket)
    box = np.s_[y : y + height, x : x + width]
    reached, last = (grid.stroke([entrance], 0.8) & pocket)[box], None
    for step in range(1000):
        wider = cv2.dilate(reached, _SQUARE if step % 2 else _CROSS) & pocket[box]
        if not (new := wider ^ reached).any():
            break
        reached, last = wider, new
    if last is None:
        return None
    bottom = grid.place.inverse()(np.argwhere(last).mean(axis=0)[::-1] + (x, y))
    contours = cv2.findContours(pocket, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = grid.place.inverse()(max(contours, key=len)[:, 0].astype(float))
    contour = np.roll(contour, -int(np.linalg.norm(contour - bottom, axis=1).argmin()), axis=0)
    contour = np.vstack([contour, contour[0]])
    first, second = (
        int(np.linalg.norm(contour[1:-1] - end, axis=1).argmin()) + 1 for end in entrance
    )
    if first < second:
        sides = contour[first::-1], contour[second:]
    else:
        sides = contour[first:], contour[second::-1]
    return Pocket(*(gaussian_smooth(resample_by_step(side, 0.5), 1.5) for side in sides))
