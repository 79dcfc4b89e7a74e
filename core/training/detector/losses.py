"""The detector's losses."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from core.networks.detector import STRIDE, DetectorOutput, cell_centres
from core.tract.detector_points import CONTOUR_INDICES, DETECTOR_POINTS, NAMED_POINTS
from core.training.detector.example import UNKNOWN_PART

HEATMAP_SIGMA = 0.7 * STRIDE
ALONG_CONTOUR_WEIGHT = 0.3  # the weight of an error along a contour, against one across it


class DetectorTargets(NamedTuple):
    marks: Tensor  # (n, K, 2): NaN where unknown, and far outside where there is no head
    shown: Tensor  # (n, K): NaN where unknown
    parts: Tensor  # (n, 2h, 2w)


def detector_losses(predicted: DetectorOutput, targets: DetectorTargets) -> dict[str, Tensor]:
    height, width = predicted.log_maps.shape[2:]
    known = targets.marks[..., 0].isfinite()
    marks = targets.marks.nan_to_num(-1e3)
    x, y = marks.unbind(-1)
    inside = (x > 0) & (y > 0) & (x < width * STRIDE - 1) & (y < height * STRIDE - 1)
    across = _gaussian(cell_centres(width, marks) - marks[..., :1])
    down = _gaussian(cell_centres(height, marks) - marks[..., 1:])
    heatmaps = down[..., :, None] * across[..., None, :]
    # Each heatmap should hold its Gaussian and nothing else. This is a Poisson likelihood, split
    # into a term for the shape and a term for the total mass.
    log_mass = predicted.log_maps.flatten(2).logsumexp(2)
    spread = log_mass - (heatmaps * predicted.log_maps).sum((2, 3)) / heatmaps.sum(
        (2, 3)
    ).clamp_min(1e-3)
    mass = log_mass.exp() - inside * (log_mass + 1)
    offset = predicted.places - marks
    error = _discount_along_contours(offset, marks).norm(dim=-1)
    true_error = offset.detach().norm(dim=-1).clamp(0.3, 30)
    visibility_known = inside & targets.shown.isfinite()
    shown = functional.binary_cross_entropy_with_logits(
        predicted.shown, targets.shown.nan_to_num(), reduction="none"
    )
    parts = functional.cross_entropy(
        predicted.parts, targets.parts, ignore_index=UNKNOWN_PART, reduction="none"
    )
    return {
        "maps": _weighted_mean(spread, inside),
        "presence": 0.5 * _weighted_mean(mass, known),
        "places": 2 * _weighted_mean(torch.log1p(error / 2), inside),
        "doubt": 0.3
        * _weighted_mean(predicted.log_error + true_error / predicted.log_error.exp(), inside),
        "shown": 0.5 * _weighted_mean(shown, visibility_known),
        "parts": parts.mean(),
    }


def _gaussian(offsets: Tensor) -> Tensor:
    return torch.exp(-0.5 * (offsets / HEATMAP_SIGMA).square().clamp_max(30))


def _discount_along_contours(offset: Tensor, marks: Tensor) -> Tensor:
    tangents = functional.normalize(_tangent_matrix(marks.device) @ marks, dim=-1)
    return offset - (1 - ALONG_CONTOUR_WEIGHT) * tangents * (offset * tangents).sum(
        -1, keepdim=True
    )


@cache
def _tangent_matrix(device: torch.device) -> Tensor:
    """Returns the matrix that maps marks to contour tangents.

    Named marks get no tangent, so their errors count fully in every direction.
    """
    matrix = torch.zeros(len(DETECTOR_POINTS), len(DETECTOR_POINTS))
    for indices in CONTOUR_INDICES.values():
        matrix[indices] = torch.gradient(torch.eye(len(DETECTOR_POINTS))[indices], dim=0)[0]
    matrix[: len(NAMED_POINTS)] = 0
    return matrix.to(device)


def _weighted_mean(values: Tensor, counted: Tensor) -> Tensor:
    """Averages the counted marks. Named marks weigh double, being fewer and more important."""
    weights = counted * (
        1.0 + (torch.arange(len(DETECTOR_POINTS), device=values.device) < len(NAMED_POINTS))
    )
    return (values * weights).sum() / weights.sum().clamp_min(1)
