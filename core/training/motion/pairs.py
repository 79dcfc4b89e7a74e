"""Samples pairs of frames from one clip, and augments them on the training device."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.networks.warp import grid_coordinates, warp
from core.rigging.network_square import SIDE
from core.tract.control_points import TONGUE
from core.training.motion.training_clip import TrainingClip, TrainingClipKind
from core.training.random_source import RandomSource

_FIRST_FRAME_PROBABILITY = (
    0.2  # how often the source is a clip's first frame: the artist's own picture
)
_BLUR_RADIUS = 7


class FramePairs(NamedTuple):
    pictures: Tensor  # (n, 2, 3, 256, 256): the source, then the driving frame
    control_points: Tensor  # (n, 2, points, 2)
    scan: Tensor  # (n,): 1 for a scan, real or synthetic


class PairDataset:
    """Holds groups of clips, each with the share of the pairs that is drawn from it."""

    def __init__(
        self, groups: Sequence[tuple[float, Sequence[TrainingClip]]], device: torch.device
    ) -> None:
        clips = [clip for _, group in groups for clip in group]
        probabilities = np.array([share / len(group) for share, group in groups for _ in group])
        self._probabilities, self.device = probabilities / probabilities.sum(), device
        self._counts = np.array([len(clip.frames) for clip in clips])
        self._starts = np.cumsum(self._counts) - self._counts
        self._kinds = np.array([clip.kind for clip in clips])
        self._frames = torch.cat([torch.from_numpy(clip.frames).to(device) for clip in clips])
        self._control_points = torch.from_numpy(
            np.concatenate([clip.control_points for clip in clips])
        ).to(device)

    def pairs(self, count: int, random: Generator, augment_probability: float = 1.0) -> FramePairs:
        """Returns `count` random pairs, each augmented with the given probability."""
        clips = random.choice(len(self._counts), count, p=self._probabilities)
        lengths = self._counts[clips]
        first = random.integers(lengths) * (random.random(count) > _FIRST_FRAME_PROBABILITY)
        second = (first + random.integers(1, lengths)) % lengths
        chosen = np.stack(
            [first + self._starts[clips], second + self._starts[clips], self._kinds[clips]], 1
        )
        indices, kind = torch.from_numpy(chosen).to(self.device, non_blocking=True).split((2, 1), 1)
        rng = RandomSource.seeded(random, count, self.device)
        pictures = self._frames[indices].permute(0, 1, 4, 2, 3).contiguous() / 255
        augmented = rng.chance(augment_probability, (1,)).float()
        real, scan = (
            (kind == TrainingClipKind.SCAN).float(),
            (kind != TrainingClipKind.DRAWING).float(),
        )
        # Resampling softens a drawing's lines, so half of the drawings are not warped.
        warped = augmented * torch.maximum(scan, rng.chance(0.5, (1,)))
        pictures, control_points = _random_warp(
            pictures, self._control_points[indices], warped, rng
        )
        changed = _blur_and_add_noise(_recolour(pictures, scan, rng), scan, real, rng)
        pictures = torch.lerp(pictures, changed.clamp(0, 1), augmented[..., None, None, None])
        return FramePairs(pictures, _jitter_control_points(control_points, rng), scan[:, 0])


def sample_field(field: Tensor, points: Tensor) -> Tensor:
    """Samples a field (n, 2, h, w) at points (n, points, 2)."""
    grid = points.clamp(-0.95, 0.95)[:, None]
    return functional.grid_sample(field, grid, align_corners=False)[:, :, 0].mT


def _random_warp(
    pictures: Tensor, control_points: Tensor, amount: Tensor, rng: RandomSource
) -> tuple[Tensor, Tensor]:
    """Warps both frames of each pair alike, as if the head had other proportions."""
    points = grid_coordinates(32, 32, pictures)
    linear = rng.normal(0.04, (2, 2)) + rng.normal(0.04, (1, 1)) * torch.eye(2).to(points)
    field = (linear @ points.flatten(1)).unflatten(2, (32, 32)) + rng.normal(0.025, (2, 1, 1))
    field = (field + 0.03 * rng.smooth_noise(32, 5, 2)) * amount[..., None, None]
    moved = original = control_points.flatten(1, 2)
    for _ in range(5):
        moved = original - sample_field(field, moved)
    warped = warp(pictures.flatten(1, 2), field[:, None], within=True)
    return warped.view_as(pictures), moved.view_as(control_points)


def _recolour(pictures: Tensor, scan: Tensor, rng: RandomSource) -> Tensor:
    drawn = (1 - scan)[..., None]
    others = rng.normal(3, (3, 3)).softmax(2)
    mix = torch.lerp(torch.eye(3, device=scan.device), others, drawn * rng.chance(0.4, (1, 1)))
    pictures = (mix[:, None] @ pictures.flatten(3)).view_as(pictures).clamp(1e-4, 1)
    pictures = pictures ** rng.normal(0.2, (1, 1, 1, 1)).exp()
    pictures = ((drawn * rng.chance(0.06, (1, 1)))[..., None, None] - pictures).abs()
    uneven = scan[..., None, None] * 0.15 + 0.06 * rng.chance(0.3)
    gain = scan[..., None, None] * (0.15 + rng.normal(0.2))
    return pictures * (uneven * rng.smooth_noise(SIDE, 3) + gain).exp()[:, None]


def _blur_and_add_noise(pictures: Tensor, scan: Tensor, real: Tensor, rng: RandomSource) -> Tensor:
    """Adds blur, and a scanner's noise, which differs between the two frames."""
    soft = (1 - real) * torch.maximum(scan, rng.chance(0.4, (1,))) * (1 + scan)
    width = 0.05 + soft * 1.7 * rng.uniform(shape=(1,))
    steps = torch.arange(-_BLUR_RADIUS, _BLUR_RADIUS + 1, device=scan.device)
    kernels = (-0.5 * (steps / width).square()).softmax(1).repeat_interleave(6, 0)[:, None]
    planes = functional.pad(pictures.flatten(0, 2)[None], (_BLUR_RADIUS,) * 4, "replicate")
    for kernel in (kernels[:, :, None], kernels[..., None]):
        planes = functional.conv2d(planes, kernel, groups=len(kernels))
    noise = rng.either(0.5, rng.smooth_noise(SIDE, 110, 2), rng.smooth_noise(SIDE, 56, 2))
    amplitude = 0.04 * rng.uniform(shape=(1,)) * (scan - real + 0.4 * real * rng.chance(0.3, (1,)))
    return (planes.view_as(pictures) + (amplitude[..., None, None] * noise)[:, :, None]).abs()


def _jitter_control_points(control_points: Tensor, rng: RandomSource) -> Tensor:
    """Moves the points slightly, the tongue's most, as an artist or the detector would."""
    error = (
        0.012
        * rng.chance(0.3, (1, 1))
        * sample_field(rng.smooth_noise(32, 8, 2), control_points[:, 0])
    )
    control_points = control_points + error[:, None]
    tongue = control_points[:, 0, : TONGUE.stop]
    tongue += 0.015 * rng.chance(0.3, (1, 1)) * sample_field(rng.smooth_noise(32, 6, 2), tongue)
    return control_points
