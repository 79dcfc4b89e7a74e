"""Photometric augmentation for the detector. Pictures are (n, 3, SIDE, SIDE), from 0 to 1."""

import torch
from torch import Tensor
from torch.nn import functional

from core.training.random_source import RandomSource
from core.vision.crop import CROP_SIDE, MIN_DEVIATION

PICTURE_DIMS = (1, 2, 3)


def augment_scans(scans: Tensor, rng: RandomSource) -> Tensor:
    """Varies the coil's bias field, the contrast, the sharpness and the noise of MRI."""
    # Coils differ in how much darker they show the back of the neck than the lips.
    level = _blur(functional.avg_pool2d(scans, 8), rng.uniform(1, 3))
    level = functional.interpolate(level, (CROP_SIDE, CROP_SIDE), mode="bilinear")
    scans = scans * (0.3 / (level + 0.04)) ** (rng.sometimes(0.55, 1.2) - 0.25 * rng.uniform())
    scans = (
        scans
        * (
            0.25 * rng.smooth_noise(CROP_SIDE, 3)
            + rng.smooth_noise(CROP_SIDE, 8) * rng.sometimes(0.5, 0.3)
        ).exp()
    )
    scans = (scans * (rng.smooth_noise(CROP_SIDE, 32) * rng.sometimes(0.4, 0.2)).exp()).clamp_min(0)
    scans = scans ** (rng.normal(0.27) - 0.1).exp()
    blurred = _blur(scans, rng.uniform(0.8, 2.2))
    scans = scans + rng.chance(0.5) * rng.uniform(-1, 1.5) * (scans - blurred)
    scans = scans / (scans.amax(PICTURE_DIMS, keepdim=True) * rng.uniform(0.5, 1) + 1e-6)
    ghost = scans.roll((CROP_SIDE // 3, CROP_SIDE // 5), (2, 3)).flip(2) * rng.sometimes(0.2, 0.15)
    noise = rng.smooth_noise(CROP_SIDE, 56) * rng.sometimes(0.55, 0.08) + rng.smooth_noise(
        CROP_SIDE, 24
    ) * rng.sometimes(0.3, 0.04)
    scans = (scans + ghost + noise).abs().clamp(max=1).maximum(rng.sometimes(0.3, 0.15))
    return torch.where(rng.chance(0.02), 1 - scans, scans)


def augment_drawings(colours: Tensor, rng: RandomSource) -> Tensor:
    """Varies the colours, paper, lighting, sharpness and grain of drawings."""
    colours = colours.clamp(0, 1) ** rng.normal(0.3).exp()
    # Remap colours non-linearly, so that similar colours need not stay similar.
    mixed = (rng.normal(2, (3, 3)) @ colours.flatten(2)).view_as(colours)
    remapped = 0.5 + 0.5 * (mixed + rng.uniform(0, 6.3, (3, 1, 1))).sin()
    colours = colours.lerp(remapped, rng.sometimes(0.2, 1.5).clamp(max=1))
    colours = torch.where(rng.chance(0.1), colours.roll(1, 1), colours)
    grey = colours.mean(1, keepdim=True)
    # JPEG keeps colour at half the resolution of brightness.
    colours = torch.where(rng.chance(0.3), grey + _lower_resolution(colours - grey, 2), colours)
    colours = torch.where(rng.chance(0.15), grey, colours)
    blurred = _blur(colours, rng.uniform(0.5, 1.5))
    edges = (colours - blurred).abs().amax(1, keepdim=True)
    traced = 1 - edges / (edges.amax(PICTURE_DIMS, keepdim=True) * rng.uniform(0.4, 1) + 1e-3)
    colours = colours + rng.chance(0.35) * rng.uniform(-1, 0.8) * (colours - blurred)
    colours = torch.where(rng.chance(0.04), traced.clamp_min(0), colours)
    colours = torch.where(rng.chance(0.06), _lower_resolution(colours, 2), colours)
    toner = (
        grey
        - grey.mean(PICTURE_DIMS, keepdim=True)
        + rng.smooth_noise(CROP_SIDE, CROP_SIDE) * rng.uniform(0, 0.08)
    )
    photocopy = (toner / _deviation(grey).clamp_min(0.01) * 8 + rng.uniform(1, 6)).sigmoid()
    colours = torch.where(rng.chance(0.03), photocopy, colours)
    colours = torch.where(rng.chance(0.08), 1 - colours, colours)
    through = (
        colours.roll(1, 0).flip(3).roll(CROP_SIDE // 4, 2)
    )  # show-through from the page's back
    stains = (
        through * rng.sometimes(0.1, 0.25)
        + rng.smooth_noise(CROP_SIDE, 3, 3) * rng.sometimes(0.2, 0.5) * _deviation(colours)
        + rng.smooth_noise(CROP_SIDE, 10) * rng.sometimes(0.15, 0.3) * _deviation(colours)
        + rng.smooth_noise(CROP_SIDE, 64) * rng.sometimes(0.2, 0.25) * _deviation(colours)
        + rng.smooth_noise(CROP_SIDE, CROP_SIDE, 3) * rng.sometimes(0.2, 0.2) * _deviation(colours)
    )
    return colours + stains


def standardise_batch(pictures: Tensor) -> Tensor:
    """Scales each picture to mean 0 and deviation 1, as `core.vision.crop` does at inference."""
    centred = pictures - pictures.mean(PICTURE_DIMS, keepdim=True)
    return centred / (_deviation(pictures) + MIN_DEVIATION / 255)


def _deviation(pictures: Tensor) -> Tensor:
    return pictures.std(PICTURE_DIMS, keepdim=True)


def _lower_resolution(pictures: Tensor, factor: int) -> Tensor:
    small = functional.avg_pool2d(pictures, factor)
    return functional.interpolate(small, (CROP_SIDE, CROP_SIDE), mode="bilinear")


def _blur(pictures: Tensor, radius: Tensor) -> Tensor:
    """Blurs each picture with a Gaussian of its own radius."""
    steps = torch.arange(pictures.shape[-1], device=pictures.device)
    weights = (-0.5 * ((steps[:, None] - steps) / radius).square()).clamp_min(-40).softmax(-1)
    return weights @ pictures @ weights.mT
