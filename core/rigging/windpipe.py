"""Give the larynx all that is drawn behind it, as far as the wall, so that no line there tears.

It slides along the wall, and its top fades into the air.
"""

import cv2
import numpy as np

from core.media.picture import Picture, lay_over
from core.rigging.inpainting import marks_on
from core.rigging.layers import Layer, LayerStack
from core.rigging.masks import Mask, apply_mask, blend, connected_to, mask_above
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy, box_corners

# Lengths are in millimetres.
_BELOW_ROOT, _FEATHER = 4.0, 4.0  # where it starts, and the width of its soft top
_TALLEST_CARTILAGE = 15.0  # above that
_WALL_ERROR = 4.0  # by which the wall that the keypoints give may miss the drawn one
_WALL_LINE = 2.0  # behind the wall, so that its line goes whole
_NECK = 8.0  # by which the neck may lie in front of its keypoint


def join_windpipe(
    parts: LayerStack, picture: MetricImage, plain_air: Picture, anatomy: Anatomy
) -> LayerStack:
    """The layers with a new air, head and larynx. All the pictures lie on one grid."""
    grid, top = picture.grid, anatomy.points["tongue_root"][1] + _BELOW_ROOT
    air, head, larynx = (parts.composite([name]) for name in ("air", "head", "larynx"))
    in_head, in_larynx = (cv2.extractChannel(each, 3) for each in (head, larynx))
    in_jaw, in_tongue = (
        mask_above(cv2.extractChannel(parts.composite([name]), 3), 250)
        for name in ("jaw", "tongue")
    )
    forward = 1 if picture.place.matrix[0, 0] > 0 else -1
    behind = np.maximum.accumulate((in_jaw | mask_above(in_larynx, 250))[:, ::forward], axis=1)
    below = grid.polygon(box_corners(np.array([-500, top + _FEATHER / 2]), np.full(2, 500.0)))
    below = cv2.blur(below, (round(_FEATHER * picture.place.scale) | 1,) * 2)
    windpipe = behind[:, ::forward] & below & _throat(grid, anatomy, top, _WALL_LINE)
    windpipe &= ~grid.grow(in_jaw, -1) & ~in_tongue

    # A cartilage or a line that stands free in the throat goes whole.
    beyond = ~_throat(grid, anatomy, top - _TALLEST_CARTILAGE, 2 * _WALL_ERROR)
    beyond |= grid.polygon(np.vstack([anatomy.tongue[:-5], anatomy.points["chin"]]))
    held = windpipe | grid.grow(mask_above(in_larynx, 127), 1.5)
    cartilages = _free_pieces(grid, mask_above(in_head, 8), held, beyond)
    marks = grid.grow(marks_on(air, plain_air), 0.5)
    lines = _free_pieces(grid, marks, held & _throat(grid, anatomy, top, -_WALL_ERROR), beyond)
    lines &= ~mask_above(in_head, 8)
    lay_over(larynx, apply_mask(head, cartilages))
    lay_over(larynx, apply_mask(picture.pixels, windpipe | (lines & ~in_tongue)))
    pictures = {
        "air": blend(air, plain_air, lines),
        "head": apply_mask(head, ~cartilages),
        "larynx": larynx,
    }
    return parts.changed({name: Layer.trimmed(each) for name, each in pictures.items()})


def _free_pieces(grid: MetricGrid, pieces: Mask, held: Mask, beyond: Mask) -> Mask:
    return grid.grow(connected_to(pieces, held) & ~connected_to(pieces, beyond), 0.3)


def _throat(grid: MetricGrid, anatomy: Anatomy, top: float, past_wall: float) -> Mask:
    wall = np.vstack([anatomy.wall, anatomy.wall[-1] + (0, 200)]) + (past_wall, 0)
    back = np.vstack([(np.interp(top, *wall.T[::-1]), top), wall[wall[:, 1] > top]])
    front = min(anatomy.points[name][0] for name in ("jaw_base", "tongue_root")) - _NECK
    return grid.polygon(np.vstack([(front, top), back, (front, back[-1, 1])]))
