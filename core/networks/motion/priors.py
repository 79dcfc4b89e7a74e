"""Priors computed from the control points alone: how each layer moves, and where outlines lie.

Control points are (n, points, 2). One unit is about 68 mm.
"""

from functools import cache
from itertools import chain

import torch
from torch import Tensor

from core.networks.warp import grid_coordinates
from core.tract.control_points import (
    CONTROL_POINT_COUNT,
    HARD_PALATE,
    NAMED_INDEX,
    PHARYNX_WALL,
    SOFT_PALATE,
    TONGUE,
)

FIELD_SIZE = 64  # cells along each side of a field
LAYERS = ("tongue", "jaw", "soft_palate", "head")
_CURVES = (TONGUE, range(HARD_PALATE.start, SOFT_PALATE.stop), PHARYNX_WALL)
TIPS = (
    *(NAMED_INDEX[name] for name in ("upper_lip", "lower_lip", "upper_teeth", "lower_teeth")),
    TONGUE[0],
    SOFT_PALATE[-1],
)
OUTLINE_CHANNELS = 2 * len(_CURVES)  # the first channels of the geometry maps
GEOMETRY_CHANNELS = OUTLINE_CHANNELS + 3 * len(TIPS)

# Three tables give each layer's points: its control points; points attached to a control point
# at a fixed offset, so that a lip or a tooth moves rigidly; and points that never move.
_FLOOR, _FOOT = (NAMED_INDEX["lower_teeth"], (0.15, 0.21)), (NAMED_INDEX["jaw_base"], (-0.1, -0.2))
_LAYER_POINTS = {
    "tongue": TONGUE,
    "jaw": (
        *(
            NAMED_INDEX[name]
            for name in ("lower_lip", "lower_teeth", "chin", "jaw_base", "vocal_folds")
        ),
        *(TONGUE[-1], *PHARYNX_WALL[-2:]),
    ),
    "soft_palate": SOFT_PALATE,
    "head": (
        *(NAMED_INDEX[name] for name in ("upper_lip", "upper_teeth", "nose_tip")),
        *(*HARD_PALATE, SOFT_PALATE[0], *PHARYNX_WALL),
    ),
}
_ATTACHED_POINTS = {
    "tongue": (_FLOOR, _FOOT, (TONGUE[0], (0.04, 0.06))),
    "jaw": (
        *(_FLOOR, _FOOT, (NAMED_INDEX["lower_teeth"], (0.03, 0.12))),
        *((NAMED_INDEX["lower_lip"], offset) for offset in ((-0.06, 0.05), (0.05, 0.04))),
    ),
    "soft_palate": (
        (SOFT_PALATE[2], (0.04, -0.09)),
        (SOFT_PALATE[4], (0.08, -0.06)),
        (SOFT_PALATE[6], (0.06, -0.02)),
    ),
    "head": (
        *((NAMED_INDEX["upper_teeth"], offset) for offset in ((-0.15, -0.33), (0.02, -0.12))),
        *((NAMED_INDEX["upper_lip"], offset) for offset in ((-0.07, -0.05), (0.04, -0.03))),
    ),
}
_NECK = ((-0.6, 1.1), (0.1, 1.1))
_FIXED_POINTS = {"jaw": _NECK, "head": (*_NECK, (-1.0, 0.3), (-0.3, 0.5), (0.0, -1.0))}
_NEAR = 0.03**2  # within this squared distance, all points have about the same weight
_REGULARISER = 0.02**2  # points with less variance than this along an axis give no stretch along it


def control_point_fields(source: Tensor, driven: Tensor) -> Tensor:
    """Return (n, layers, 2, FIELD_SIZE, FIELD_SIZE) fields, by moving least squares.

    Each cell takes the local affine map that best carries a layer's nearby control points from
    their driven positions back to their source positions.
    """
    members, source, driven = (
        _tables(driven.device)[0],
        _with_extra_points(source),
        _with_extra_points(driven),
    )
    (x, y), (u, v) = driven.unbind(2), (source - driven).unbind(2)
    terms = torch.stack([x**0, x, y, x * x, x * y, y * y, u, v, x * u, x * v, y * u, y * v], 1)
    sums = (members[:, None] * terms[:, None]).flatten(1, 2) @ _weights(driven)
    total, rest = sums.unflatten(1, (len(LAYERS), -1)).split((1, 11), 2)
    x, y, xx, xy, yy, shift, along_x, along_y = (rest / total).split((1, 1, 1, 1, 1, 2, 2, 2), 2)
    xx, xy, yy = xx - x * x + _REGULARISER, xy - x * y, yy - y * y + _REGULARISER
    dx, dy = grid_coordinates(FIELD_SIZE, FIELD_SIZE, driven).flatten(1)
    dx, dy = dx - x, dy - y
    stretch = (along_x - x * shift) * (yy * dx - xy * dy) + (along_y - y * shift) * (
        xx * dy - xy * dx
    )
    return (shift + stretch / (xx * yy - xy * xy)).unflatten(-1, (FIELD_SIZE, FIELD_SIZE))


def geometry_maps(control_points: Tensor) -> Tensor:
    """Return (n, GEOMETRY_CHANNELS, FIELD_SIZE, FIELD_SIZE) maps of where the outlines lie.

    They give the side of each outline that a cell is on, and its offset from each of `TIPS`.
    """
    x, y = grid_coordinates(FIELD_SIZE, FIELD_SIZE, control_points).flatten(1)
    # Each point's distance across its outline is affine in the cell, so its terms are averaged.
    tangents = torch.cat(
        [
            torch.gradient(control_points[:, curve.start : curve.stop], dim=1)[0]
            for curve in _CURVES
        ],
        1,
    )
    dx, dy = (tangents / (torch.hypot(*tangents.split(1, 2)) + 1e-6)).unbind(2)
    on_curves = control_points[:, : _CURVES[-1].stop]
    terms = torch.stack([dx**0, dy, -dx, on_curves[..., 1] * dx - on_curves[..., 0] * dy], 1)
    weights = _weights(on_curves)
    parts = (slice(curve.start, curve.stop) for curve in _CURVES)
    sums = torch.stack([terms[..., part] @ weights[:, part] for part in parts], 1)
    total, along_x, along_y, constant = sums.unbind(2)
    side, fading = (along_x * x + along_y * y + constant) / total, total / (total + 600)
    outlines = torch.stack([(side / width).tanh() * fading for width in (0.03, 0.12)], 2)
    to_tips = _axis_offsets(control_points[:, TIPS], FIELD_SIZE) / 0.07
    near_x, near_y = _gaussian(to_tips, 2).unbind(2)
    to_x, to_y = to_tips.unbind(2)
    columns = torch.stack([near_x, near_x * to_x, near_x], 2).flatten(1, 2)
    rows = torch.stack([near_y, near_y, near_y * to_y], 2).flatten(1, 2)
    outlines = outlines.flatten(1, 2).unflatten(-1, (FIELD_SIZE, FIELD_SIZE))
    return torch.cat([outlines, rows[..., None] * columns[..., None, :]], 1)


def layer_priors(control_points: Tensor, geometry: Tensor) -> Tensor:
    """Return (n, layers, FIELD_SIZE, FIELD_SIZE): the prior probability of each cell's layer."""
    scores = _tables(control_points.device)[0] @ _weights(_with_extra_points(control_points))
    scores = scores.unflatten(-1, (FIELD_SIZE, FIELD_SIZE))
    over_tongue, over_palate, behind_wall = ((1 + geometry[:, :OUTLINE_CHANNELS:2]) / 2).unbind(1)
    scores[:, LAYERS.index("tongue")] *= (1 - over_tongue) ** 4
    scores[:, LAYERS.index("soft_palate")] *= 3 * (over_palate * (1 - behind_wall)) ** 2
    return scores / scores.sum(1, keepdim=True)


def squared_distances(points: Tensor, cells: int = FIELD_SIZE) -> Tensor:
    """Return (n, points, cells, cells): the squared distance from each point to each cell."""
    x, y = _axis_offsets(points, cells).square().unbind(-2)
    return x[..., None, :] + y[..., :, None]


def heatmaps(points: Tensor, spread: float) -> Tensor:
    """Return (n, points, FIELD_SIZE, FIELD_SIZE): exp(-squared distance / spread)."""
    x, y = _gaussian(_axis_offsets(points, FIELD_SIZE), spread).unbind(-2)
    return x[..., None, :] * y[..., :, None]


def _with_extra_points(control_points: Tensor) -> Tensor:
    _, anchors, offsets, fixed = _tables(control_points.device)
    return torch.cat(
        [
            control_points,
            control_points[:, anchors] + offsets,
            fixed.expand(len(control_points), -1, -1),
        ],
        1,
    )


def _axis_offsets(points: Tensor, cells: int) -> Tensor:
    """Return (n, points, 2, cells): from each point to each column and to each row."""
    return grid_coordinates(1, cells, points)[0, 0] - points[..., None]


def _gaussian(offsets: Tensor, spread: float) -> Tensor:
    # The floor keeps products of these from becoming subnormal numbers, which are slow.
    return (offsets.square() / -spread).clamp(min=-30).exp()


def _weights(points: Tensor) -> Tensor:
    """Return (n, points, cells): each point's weight in each cell, by inverse distance."""
    x, y = _axis_offsets(points, FIELD_SIZE).square().unbind(-2)
    return ((x + _NEAR)[..., None, :] + y[..., :, None]).flatten(2).pow_(-2)


@cache
def _tables(device: torch.device) -> tuple[Tensor, ...]:
    """Return each layer's members, the attached points' anchors and offsets, and fixed points."""
    attached, fixed = (
        list(dict.fromkeys(chain(*table.values()))) for table in (_ATTACHED_POINTS, _FIXED_POINTS)
    )
    members = [
        [float(index in _LAYER_POINTS[layer]) for index in range(CONTROL_POINT_COUNT)]
        + [float(point in _ATTACHED_POINTS[layer]) for point in attached]
        + [float(point in _FIXED_POINTS.get(layer, ())) for point in fixed]
        for layer in LAYERS
    ]
    with torch.inference_mode(False):  # training may reuse the cached tensors after inference
        tables = members, *zip(*attached, strict=True), fixed
        return tuple(torch.tensor(table, device=device) for table in tables)
