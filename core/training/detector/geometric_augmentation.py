"""Geometric augmentation for the detector: warped crops, flips and occlusions."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from core.training.detector.example import UNKNOWN_PART
from core.training.detector.example_tensors import NO_HEAD, ExampleTensors
from core.training.detector.losses import DetectorTargets
from core.training.random_source import RandomSource
from core.vision.crop import CROP_MOUTH_LENGTH, CROP_SIDE

MESH_SIDE = 33
BUMPS = 20  # Gaussian displacements, which sum to the elastic warp of one crop
# A flipped head is labelled as no head, which is how the detector tells which way a head faces.
FLIP_PROBABILITY = 0.05


def random_crops(
    groups: Sequence[ExampleTensors], rng: RandomSource
) -> tuple[Tensor, DetectorTargets]:
    """Crops each example with a random affine map and elastic warp.

    Loose crops teach the detector to search, and tight ones to be precise.
    """
    paper, marks, shown, centre, mouth = map(torch.cat, zip(*(s[2:] for s in groups), strict=True))
    headless = marks[:, :1, 0] == NO_HEAD
    mouth = mouth * (rng.normal(0.5, (1,)) * headless).exp()
    loose = 1 + 1.4 * (rng.chance(0.25, (1,)) | headless)
    linear = _random_linear_map(loose, rng) * (mouth / CROP_MOUTH_LENGTH)[..., None]
    middle = (CROP_SIDE / 2 + (rng.normal(2.5, (2,)) * loose**2).clamp(-30, 30))[:, None]
    affine_marks = (marks - centre[:, None]) @ _inverse(linear).mT + middle
    bump_radii = rng.uniform(1.8, 3.4, (BUMPS, 1)).exp()
    bump_centres = middle + rng.normal(0.45 * CROP_MOUTH_LENGTH, (BUMPS, 2))
    bump_shifts = (
        rng.normal(1, (BUMPS, 2)).clamp(-2, 2) * bump_radii * rng.uniform(0.02, 0.115, (1, 1))
    )

    def displacement(points: Tensor) -> Tensor:
        squared_distances = (points[:, :, None] - bump_centres[:, None]).square().sum(-1)
        return torch.exp(-squared_distances / (2 * bump_radii.mT**2)) @ bump_shifts

    steps = torch.linspace(0, CROP_SIDE - 1, MESH_SIDE, device=marks.device)
    nodes = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1).view(1, -1, 2)
    sources = (nodes + displacement(nodes) - middle) @ linear.mT + centre[:, None]
    grid = functional.interpolate(
        sources.mT.unflatten(2, (MESH_SIDE, MESH_SIDE)),
        (CROP_SIDE, CROP_SIDE),
        mode="bilinear",
        align_corners=True,
    )
    marks = affine_marks
    for _ in range(7):
        marks = affine_marks - displacement(marks)
    samples = map(_resample, groups, grid.split([len(examples.marks) for examples in groups]))
    pictures, inside, parts = map(torch.cat, zip(*samples, strict=True))
    pictures = torch.where(inside | rng.chance(0.25), pictures, paper)
    return _truncate_edges(pictures, DetectorTargets(marks, shown, parts), paper, rng)


def random_flips(
    pictures: Tensor, targets: DetectorTargets, rng: RandomSource
) -> tuple[Tensor, DetectorTargets]:
    """Mirrors a few pictures, turns some of those over or sideways, and labels them headless."""
    chosen, turned = rng.chance(FLIP_PROBABILITY), pictures.flip(3)
    turned = torch.where(rng.chance(0.25), turned.mT, turned)
    turned = torch.where(rng.chance(0.25), turned.flip(2), turned)
    return torch.where(chosen, turned, pictures), DetectorTargets(
        targets.marks.masked_fill(chosen[:, 0], NO_HEAD),
        targets.shown,
        targets.parts.masked_fill(chosen[:, 0], UNKNOWN_PART),
    )


def random_occlusions(pictures: Tensor, rng: RandomSource) -> Tensor:
    """Covers part of some pictures with an opaque or tinted patch. The targets do not change."""
    offsets = _pixel_grid(pictures) - rng.uniform(15, CROP_SIDE - 15, (2, 1, 1))
    radii = rng.uniform(1.2, 3.1).exp() * rng.normal(0.35, (2, 1, 1)).exp()
    within = (offsets / radii).abs().pow(rng.uniform(1.5, 6)).sum(1, keepdim=True) < 1
    opacity = rng.sometimes(0.22, 1.8).clamp(max=1)
    colour = torch.where(rng.chance(0.3), pictures[..., :1, :1], rng.uniform(shape=(3, 1, 1)))
    return pictures.lerp(colour, within * opacity)


def _random_linear_map(loose: Tensor, rng: RandomSource) -> Tensor:
    scale = (rng.normal(0.075, (1,)) * loose + rng.normal(0.06, (2,))).exp()
    turn, shear = rng.normal(0.12, (1,)) * loose**0.7, rng.normal(0.06, (1,))
    rows = torch.cat([turn.cos(), shear - turn.sin(), turn.sin(), turn.cos()], 1)
    return rows.view(-1, 2, 2) * scale[:, None]


def _inverse(linear: Tensor) -> Tensor:
    """Inverts 2x2 matrices by formula, since `torch.linalg` would wait for the GPU."""
    a, b, c, d = linear.flatten(1).unbind(1)
    return (torch.stack([d, -b, -c, a]) / (a * d - b * c)).T.reshape(-1, 2, 2)


def _resample(examples: ExampleTensors, grid: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the crops, a mask of what lies inside the source, and the part maps at half size."""
    grid = (grid + 0.5) * (2 / examples.colours.shape[-1]) - 1
    colours = functional.grid_sample(
        examples.colours.float(),
        grid.permute(0, 2, 3, 1),
        padding_mode="border",
        align_corners=False,
    )
    coarse = functional.avg_pool2d(grid, 2).permute(0, 2, 3, 1)
    parts = functional.grid_sample(
        examples.parts.float() - UNKNOWN_PART, coarse, "nearest", align_corners=False
    )
    return colours / 255, grid.abs().amax(1, keepdim=True) < 1, parts[:, 0].long() + UNKNOWN_PART


def _truncate_edges(
    pictures: Tensor, targets: DetectorTargets, paper: Tensor, rng: RandomSource
) -> tuple[Tensor, DetectorTargets]:
    """Blanks the edges of some crops, as a narrow field of view does."""
    low, high = (rng.uniform(0, most, (1, 2)) * rng.chance(0.07, (1, 2)) for most in (30, 36))
    low, high = low - 0.5, CROP_SIDE - 0.5 - high
    pixels = _pixel_grid(pictures)
    kept = ((pixels > low.mT[..., None]) & (pixels < high.mT[..., None])).all(1, keepdim=True)
    lost = ((targets.marks < low) | (targets.marks > high)).any(-1)
    return torch.where(kept, pictures, paper), DetectorTargets(
        targets.marks,
        targets.shown.masked_fill(lost, 0),
        targets.parts.masked_fill(~kept[:, 0, ::2, ::2], UNKNOWN_PART),
    )


def _pixel_grid(like: Tensor) -> Tensor:
    steps = torch.arange(CROP_SIDE, device=like.device)
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))
