"""The pockets of air under the tongue and behind the lips."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.tract.curves import Points, normals, smoothed, spaced, unit
from core.vision.parts.sheet import Grid, Sheet, touching, under

_DEEPEST = 52.0
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Pocket:
    """Both sides run from the pocket's opening down to its deepest spot."""

    front: Points
    back: Points

    @property
    def bottom(self) -> Points:
        return self.front[-1]

    def lined(self, width: float) -> "Pocket":
        """The middle of its outline, parted at the floor, from which a tongue can rise any way."""
        shore = smoothed(spaced(np.vstack([self.front[:-1], self.back[::-1]]), 0.2), 2)
        middle = shore - normals(shore) * width / 2
        lowest, end = np.argmax(shore[:, 1]), np.linalg.norm(shore - self.bottom, axis=1).argmin()
        # A slit ends in a point, where its two lines meet; only a round pocket has a floor.
        floor = lowest if np.linalg.norm(shore[lowest] - shore[end]) > 2 + width else end
        floor = min(max(floor, 1), len(shore) - 3)
        return Pocket(spaced(middle[: floor + 1], 0.5), spaced(middle[floor:][::-1], 0.5))


def find_pocket(tissue: Sheet, front: Points, back: Points, downward: int) -> Pocket | None:
    """The pocket that opens between two points, if the artist drew one."""
    ends = np.array([front, back])
    grid = Grid.over(ends.min(axis=0) - (10, _DEEPEST), ends.max(axis=0) + (26, _DEEPEST), 4)
    air = under(tissue.on(grid), 128)
    down = np.array([0.0, downward])
    # Where the two touch, the pocket opens a little further in.
    for sunk in (0.0, 1.5, 3.0, 5.0):
        rim = ends + down * sunk + np.outer([-0.3, 0.3], unit(back - front))
        wings = rim + np.array([(-9, 0), (25, 0)])
        far = wings[::-1] * (1, 0) + (0, ends[:, 1].mean() + downward * (_DEEPEST - 3))
        zone = grid.polygon(np.vstack([wings[0], rim, wings[1], far]))
        opening = grid.stroke([rim[0] + np.outer([0.2, 0.8], rim[1] - rim[0])], 0.6) & air & zone
        if not opening.any():
            continue
        seed = grid.blank()
        spots = np.argwhere(opening)
        middle = grid.place(rim.mean(axis=0))[::-1]
        seed[tuple(spots[np.linalg.norm(spots - middle, axis=1).argmin()])] = 255
        pocket = touching(air & zone, seed)
        leaks = (pocket & grid.stroke([np.vstack([wings[0], far[::-1], wings[1]])], 1)).any()
        if not leaks and np.count_nonzero(pocket) > 12:
            return _sides(grid, pocket, rim)
    return None


def _sides(grid: Grid, pocket: np.ndarray, rim: Points) -> Pocket | None:
    x, y, width, height = cv2.boundingRect(pocket)
    box = np.s_[y : y + height, x : x + width]
    reached, last = (grid.stroke([rim], 0.8) & pocket)[box], None
    for step in range(1000):
        wider = cv2.dilate(reached, _SQUARE if step % 2 else _CROSS) & pocket[box]
        if not (new := wider ^ reached).any():
            break
        reached, last = wider, new
    if last is None:
        return None
    bottom = grid.place.inverse()(np.argwhere(last).mean(axis=0)[::-1] + (x, y))
    shores = cv2.findContours(pocket, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    shore = grid.place.inverse()(max(shores, key=len)[:, 0].astype(float))
    shore = np.roll(shore, -int(np.linalg.norm(shore - bottom, axis=1).argmin()), axis=0)
    shore = np.vstack([shore, shore[0]])
    first, second = (int(np.linalg.norm(shore[1:-1] - end, axis=1).argmin()) + 1 for end in rim)
    if first < second:
        sides = shore[first::-1], shore[second:]
    else:
        sides = shore[first:], shore[second::-1]
    return Pocket(*(smoothed(spaced(side, 0.5), 1.5) for side in sides))
