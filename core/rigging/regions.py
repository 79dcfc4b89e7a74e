"""Which pixels belong to the lower jaw and to each lip."""

import cv2
import numpy as np

from core.rigging.masks import Mask, connected_to
from core.rigging.metric_image import MetricGrid
from core.rigging.throat import tongue_above_epiglottis
from core.tract.anatomy import Anatomy, box_corners
from core.tract.constriction import tongue_boundary
from core.tract.curves import Points, nearest, normals, resample

_SQUARE = np.ones((3, 3), np.uint8)
_FRINGE = 0.6  # millimetres past the tongue's outline that always go with it


def lower_region(grid: MetricGrid, solid: Mask, anatomy: Anatomy, wall_line: float) -> Mask:
    """All that lies below and in front of a line along the middle of the airway."""
    points, tongue = anatomy.points, resample(anatomy.tongue, 40)
    roof = np.vstack([anatomy.palate, anatomy.velum])
    middle = (tongue + nearest(tongue, tongue_boundary(roof, anatomy.wall))[0])[1:26] / 2
    throat = anatomy.wall - normals(anatomy.wall) * (wall_line / 2 + 1)
    throat = throat[throat[:, 1] > max(middle[-1, 1], roof[-1, 1]) + 4]
    lips = (points["upper_lip"] + points["lower_lip"]) / 2
    teeth = (points["upper_teeth"] + points["lower_teeth"]) / 2
    outline = np.vstack(
        [(-200, lips[1]), lips, teeth, middle, throat, (throat[-1, 0], 300), (-200, 300)]
    )

    def into(name: str, offset: tuple[float, float]) -> Points:
        return points[name] + np.outer([0.15, 1], offset)

    own = [into("lower_lip", (0, 4)), into("lower_teeth", (1.2, 4)), tongue]
    other = [into("upper_lip", (0, -4)), into("upper_teeth", (1.2, -4)), roof[2:], anatomy.wall]
    lower = _split_along(grid, solid, outline, own, other, 4)
    # Back teeth and tonsils may hang into the airway, and stay with the roof that they hang from.
    airway = grid.polygon(np.vstack([tongue[2:26], roof[:3:-1]]))
    fringe = grid.stroke([tongue], anatomy.line_width + 2 * (_FRINGE + 2 * anatomy.blur_margin))
    still = grid.grow(connected_to(solid & airway & ~fringe, ~lower), 0.5) & airway
    # All that lies over the body of the tongue stays still too.
    top = tongue_above_epiglottis(anatomy)
    still |= grid.polygon(np.vstack([top, (130, top[-1, 1]), (130, -60), (top[0, 0], -60)]))
    # JPEG ringing along the tongue moves with it.
    ringing = grid.stroke([top], 8) & ~grid.grow(solid & ~fringe, 0.5)
    return lower & ~(still & ~fringe & ~ringing)


def lip_region(grid: MetricGrid, solid: Mask, anatomy: Anatomy, side: str) -> Mask:
    """The region of the `upper` or `lower` lip: all that lies in front of its teeth and gum."""
    direction = 1 if side == "lower" else -1
    lip, teeth = anatomy.points[f"{side}_lip"], anatomy.points[f"{side}_teeth"]
    sulcus = anatomy.sulci[f"{side}_lip"]
    opening = (lip + 2 * teeth) / 3
    depth = lip[1] + direction * (max(22, (sulcus[1] - lip[1]) * direction + 4) + 3)
    gum = (sulcus[0] + 0.3 * abs(depth - sulcus[1]), depth)
    start = opening[1] - 8 * direction
    outline = np.array(
        [(opening[0], start), opening, sulcus, gum, (lip[0] - 22, depth), (lip[0] - 22, start)]
    )
    own = [lip + np.outer([0, 1], (-1, 3 * direction))]
    other = [teeth + np.outer([0, 1], (1.2, 3 * direction))]
    near = grid.stroke([np.array([opening - (0, 3 * direction), opening, sulcus])], 6)
    near &= grid.polygon(np.array([(-99, start), (99, start), (99, sulcus[1]), (-99, sulcus[1])]))
    return (
        _split_along(grid, solid, outline, own, other, 2.5) & near | grid.polygon(outline) & ~near
    )


def facing_edge(
    grid: MetricGrid, tissue: Mask, point: Points, span: tuple[float, float], direction: int
) -> Points | None:
    """The edge that a lip or tooth turns to the opposite one. `direction` is 1 on the lower jaw."""
    low, high = point + np.array([(span[0], -3 * direction), (span[1], 6 * direction)])
    box = grid.polygon(box_corners(low, high))
    part = connected_to(
        tissue & box, grid.stroke([point + np.outer([0, 1], (0, 1.5 * direction))], 1.2)
    )
    columns = np.flatnonzero(part.any(axis=0))
    if len(columns) < 3:
        return None
    first = part[::direction, columns].argmax(axis=0) - 0.5
    rows = first if direction == 1 else len(part) - 1 - first
    return grid.place.inverse()(np.column_stack([columns, rows]))


def _split_along(
    grid: MetricGrid,
    solid: Mask,
    outline: Points,
    own: list[Points],
    other: list[Points],
    slack: float,
) -> Mask:
    """The polygon's mask, with its border moved by up to `slack` to cut as little as it can.

    Both sides grow from their seeds, first through what is solid and then through the air.
    """
    inside = grid.polygon(outline)
    band = grid.stroke([np.vstack([outline, outline[0]])], 2 * slack)
    x, y, width, height = cv2.boundingRect(band)
    if not width:
        return inside
    box = np.s_[y : y + height, x : x + width]
    other_side = ((~inside & ~band | grid.stroke(other, 0.3)) & solid)[box]
    own_side = ((inside & ~band | grid.stroke(own, 0.3)) & solid)[box] & ~other_side
    for passable, steps in ((solid[box], round(2 * slack * grid.place.scale)), (255, 4)):
        for _ in range(steps):
            own_side |= ~other_side & passable & cv2.dilate(own_side, _SQUARE)
            other_side |= ~own_side & passable & cv2.dilate(other_side, _SQUARE)
    inside[box] = (inside[box] | own_side) & ~other_side
    return inside
