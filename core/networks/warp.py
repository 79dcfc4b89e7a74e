"""Warp each channel of a feature map by its own field: equations 3 to 9 of LawDNet.

Coordinates are (x, y) from -1 to 1 between the map's outer edges (`align_corners=False`). A field
is (n, channels, 2, height, width), and holds the offset at which each cell samples the input.
"""

from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class LocalAffines(NamedTuple):
    """For each channel, N keypoints with an affine map round each."""

    keypoints: Tensor  # k: (n, channels, N, 2)
    falloff: Tensor  # ρ: (n, channels, N); the greater, the smaller the radius
    scale: Tensor  # S: (n, channels, N, 2)
    angle: Tensor  # R: (n, channels, N), radians
    shift: Tensor  # T: (n, channels, N, 2)


def grid_coordinates(height: int, width: int, like: Tensor) -> Tensor:
    """Return (2, height, width): the x and y of each cell's centre. Do not change it in place."""
    return _grid(height, width, like.device, like.dtype)


@lru_cache(maxsize=16)
def _grid(height: int, width: int, device: torch.device, dtype: torch.dtype) -> Tensor:
    with torch.inference_mode(False):  # training may reuse the cached tensor after inference
        y, x = ((2 * torch.arange(n, device=device) + 1) / n - 1 for n in (height, width))
        return torch.stack(torch.meshgrid(x, y, indexing="xy")).to(dtype)


def local_affine_field(affines: LocalAffines, height: int, width: int) -> Tensor:
    """Equations 3 to 6, on a grid of this size."""
    keypoints, falloff, scale, angle, shift = affines
    coordinates = grid_coordinates(height, width, keypoints).flatten(1)
    nearness = (-falloff[..., None] * (coordinates - keypoints[..., None]).square().sum(-2)).exp()
    weights = nearness.softmax(2) * nearness  # equation 6, and the falloff of equation 3
    cos, sin = angle.cos(), angle.sin()
    linear = scale[..., None] * torch.stack([cos, -sin, sin, cos], -1).unflatten(-1, (2, 2))
    linear = linear - torch.eye(2, device=linear.device)
    # Equations 4 and 5 are affine in p, so the weighted sum is taken over their coefficients.
    constant = shift[..., None] - linear @ keypoints[..., None]
    mixed = (torch.cat([linear, constant], -1).flatten(-2).mT @ weights).unflatten(2, (2, 3))
    field = mixed[..., 0, :] * coordinates[0] + mixed[..., 1, :] * coordinates[1] + mixed[..., 2, :]
    return field.unflatten(-1, (height, width))


def warp(pictures: Tensor, field: Tensor, *, within: bool = False) -> Tensor:
    """Warp (n, channels, h, w) by a field for each channel, for each group of them, or for all.

    A coarser field is enlarged first, which is equation 9. Samples beyond the edge are 0. With
    `within`, which needs a square map, they take the edge's own value.
    """
    coordinates = sample_positions(field.flatten(0, 1), *pictures.shape[2:], within=within)
    groups = pictures.reshape(len(coordinates), -1, *pictures.shape[2:])
    return functional.grid_sample(groups, coordinates, align_corners=False).reshape(pictures.shape)


def sample_positions(field: Tensor, height: int, width: int, *, within: bool) -> Tensor:
    """Turn offsets of (n, 2, h, w) into the (n, height, width, 2) that `grid_sample` takes."""
    if field.shape[2:] != (height, width):
        field = functional.interpolate(field, (height, width), mode="bilinear")
    coordinates = field + grid_coordinates(height, width, field)
    if within:  # Apple's backend lacks grid_sample's own border mode
        coordinates = coordinates.clamp_(1 / width - 1, 1 - 1 / width)
    return coordinates.permute(0, 2, 3, 1)
