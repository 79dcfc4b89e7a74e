"""Tell from the colours of a frame, in a plainly drawn style, where air from the throat can go."""

from dataclasses import dataclass

import numpy as np

from core.media.picture import Picture
from core.rigging.masks import connected_to, mask_below
from core.rigging.matting import colour_difference
from core.rigging.metric_image import MetricGrid
from core.tract.curves import Points, nearest
from core.tract.head import TractShape
from core.tract.mapping import Affine

_AIR_TOLERANCE = 30  # levels of 255 by which a pixel may differ from the throat's and still be air


@dataclass(frozen=True)
class AirwayState:
    mouth_open: bool
    nose_open: bool


def check_airway(frame: Picture, shape: TractShape) -> AirwayState:
    """Flood-fill the air from the throat. `shape` only says where to start, to stop and to test."""
    points, mm = shape.points, shape.scale
    throat = shape.tongue[-12]
    throat = (throat + nearest(throat[None], shape.wall)[0][0]) / 2
    column, row = throat.round().astype(int)
    air = mask_below(
        colour_difference(frame, np.broadcast_to(frame[row, column], frame.shape).copy()),
        _AIR_TOLERANCE,
    )
    grid = MetricGrid((frame.shape[1], frame.shape[0]), Affine.zoom(1))

    def disc(centre: Points, radius: float) -> Picture:
        return grid.stroke([np.array([centre, centre])], 2 * radius * mm)

    # The page may have the colour of air too, so the fill is bounded before the face and below.
    forward = np.array([-1.0 if shape.facing == "left" else 1.0, 0]) * mm
    lips = (points["upper_lip"] + points["lower_lip"]) / 2
    nose = shape.nasal[len(shape.nasal) // 3]
    root, bottom = points["tongue_root"], shape.wall[-1]
    boundary = [
        lips + 9 * forward - (0, 12 * mm),
        lips + 9 * forward + (0, 12 * mm),
        root,
        (bottom[0], root[1]),
    ]
    boundary += [
        shape.wall[len(shape.wall) // 3] - 9 * forward,
        shape.wall[0] - 9 * forward,
        nose - (0, 14 * mm),
        nose + 8 * forward,
        points["alveolar_ridge"] - (0, 7 * mm),
    ]
    reached = connected_to(air & grid.polygon(np.array(boundary)), disc(throat, 0.3))
    return AirwayState(
        bool((reached & disc(lips + 3 * forward, 1.8)).any()), bool((reached & disc(nose, 3)).any())
    )
