"""Composites labels over heads, and degrades the result as printing, scanning and saving do.

Pictures are (n, channels, height, width), from 0 to 1.
"""

from typing import Any, NamedTuple

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.training.random_source import RandomSource

PIXELS_PER_MM, SIDE = 3.3, 528  # the scale and the size in pixels of the synthetic pictures
LABEL_THRESHOLD = 0.15  # the coverage above which a pixel counts as part of a label
_TO_YCC = ((0.114, 0.587, 0.299), (0.5, -0.331, -0.169), (-0.081, -0.419, 0.5))


class LabelDataset(NamedTuple):
    """Synthetic heads and labels, as uint8 arrays or tensors."""

    heads: Any  # (n, SIDE, SIDE, 3)
    line_colours: Any  # (n, 3): the colour of each head's lines
    labels: Any  # (m, SIDE, SIDE, 4): the alpha of backing, pointers, writing and markers


class LabelBatch(NamedTuple):
    labelled: Tensor
    clean: Tensor  # without labels, noise or JPEG artefacts
    cover: Tensor  # the fraction of each pixel that labels cover


def sample_batch(dataset: LabelDataset, count: int, side: int, random: Generator) -> LabelBatch:
    """`dataset` must hold tensors, and `side` must be a multiple of 16."""
    rng = RandomSource.seeded(random, count, dataset.heads.device)
    chosen, (head_grid, label_grid) = rng.indices(len(dataset.heads)), _sampling_grids(rng, side)
    clean = _resample(dataset.heads[chosen], head_grid, "border")
    layers = _resample(dataset.labels[rng.indices(len(dataset.labels))], label_grid, "zeros")
    layers = layers * rng.either(0.95, 1.0, 0.0)
    labelled, colours = (
        clean,
        _label_colours(rng, dataset.line_colours[chosen][..., None, None] / 255),
    )
    for layer, colour in zip(layers.split(1, 1), colours, strict=True):
        labelled = torch.lerp(labelled, colour, layer)
    # White backing on a white page cannot be seen, and so is no label.
    shown = layers[:, :1] * ((colours[0] - clean).abs().amax(1, keepdim=True) > 0.06)
    cover = 1 - (1 - shown) * (1 - layers[:, 1:]).prod(1, keepdim=True)
    planes = torch.cat([*_recolour(rng, labelled, clean), cover], 1)

    small = 16 * round(side * min(1, random.uniform(0.5, 1.6)) / 16)
    planes = functional.interpolate(planes, small, mode="bilinear", antialias=True)
    blurred = functional.avg_pool2d(planes, 3, 1, 1, count_include_pad=False)
    planes = torch.lerp(planes, blurred, rng.either(0.4, rng.uniform(-1.5, 1), 0.0)).clamp(0, 1)
    noise = rng.normal(shape=(1, small, small))
    labelled = (planes[:, :3] + noise * rng.either(0.2, rng.uniform(0.005, 0.035), 0.0)).clamp(0, 1)
    labelled = rng.either(0.45, _simulate_jpeg(labelled, rng.uniform(0.1, 1.1)), labelled)
    planes = functional.interpolate(torch.cat([labelled, planes[:, 3:]], 1), side, mode="bicubic")
    return LabelBatch(*planes.clamp(0, 1).split(3, 1))


def _sampling_grids(rng: RandomSource, side: int) -> tuple[Tensor, Tensor]:
    """Returns sampling grids for the head, which is also warped, and for the shifted labels."""
    span = (PIXELS_PER_MM / rng.uniform(1.8, 3.3, (1, 1)) * side / SIDE).clamp(max=1.05)
    shift = rng.uniform(-1, 1, (2, 1)) * (1.05 - span)
    shift[:, 0] = 0.7 * shift[:, 0] - 0.12  # toward the lips
    size, identity = [rng.count, 1, side, side], torch.eye(2, device=rng.device)
    head = torch.cat([span * (identity + rng.uniform(-0.1, 0.1, (2, 2))), shift], 2)
    labels = torch.cat([span * identity, shift + rng.uniform(-0.04, 0.04, (2, 1))], 2)
    bends = rng.uniform(-0.012, 0.012, (2, 12, 12)) * rng.uniform(0, 1.5)
    bends = functional.interpolate(bends, side, mode="bicubic").permute(0, 2, 3, 1)
    head, labels = (functional.affine_grid(view, size, False) for view in (head, labels))
    return head + bends, labels


def _resample(pixels: Tensor, grid: Tensor, padding: str) -> Tensor:
    return functional.grid_sample(
        pixels.permute(0, 3, 1, 2) / 255, grid, "bilinear", padding, False
    )


def _label_colours(rng: RandomSource, line: Tensor) -> list[Tensor]:
    """Returns a colour for each label layer. The hardest labels match the head's own lines."""

    def random_colour() -> Tensor:
        return rng.uniform(-0.3, 1.3, (3, 1, 1)).clamp(0, 1)

    extreme = line.mean(1, keepdim=True).sub(0.1).round().expand_as(line)
    plain = rng.either(0.6, line, extreme)
    writing = rng.either(0.75, plain, random_colour())
    other = rng.either(0.35, rng.uniform(0.2, 0.75), random_colour())
    backing = rng.either(0.7, 1 - extreme, random_colour())
    return [
        backing,
        rng.either(0.68, writing, other),
        writing,
        rng.either(0.2, plain, random_colour()),
    ]


def _recolour(rng: RandomSource, *pictures: Tensor) -> list[Tensor]:
    order = rng.uniform(0, 1, (3,)).argsort(1)
    mixed = rng.either(
        0.4,
        torch.eye(3, device=rng.device)[order][..., None],
        torch.eye(3, device=rng.device)[..., None],
    )
    mixed = rng.either(0.15, 1 / 3, mixed)[..., 0]
    dark, light = (
        rng.either(0.4, rng.uniform(0, 0.45), 0.0),
        rng.either(0.3, rng.uniform(0.82, 1, (3, 1, 1)), 1.0),
    )
    inverted = rng.either(0.1, 1.0, 0.0)
    return [
        (torch.lerp(dark, light, torch.einsum("nab,nbhw->nahw", mixed, picture)) - inverted).abs()
        for picture in pictures
    ]


def _simulate_jpeg(pictures: Tensor, strength: Tensor) -> Tensor:
    """Quantises the DCT of 8x8 blocks, high frequencies most coarsely, with chroma at half size."""
    steps = torch.arange(8.0, device=pictures.device)
    cosines = torch.cos(torch.pi / 8 * steps[:, None] * (steps + 0.5))
    cosines = functional.normalize(cosines, dim=1)
    quantum = (12 + 4 * (steps[:, None] + steps) + 1.2 * steps[:, None] * steps) / 255
    quantum = quantum * strength[..., None, None]

    def quantise(planes: Tensor) -> Tensor:
        blocks = planes.unflatten(3, (-1, 8)).unflatten(2, (-1, 8)).transpose(3, 4)
        blocks = cosines.T @ ((cosines @ blocks @ cosines.T / quantum).round() * quantum) @ cosines
        return blocks.transpose(3, 4).reshape(planes.shape)

    to_ycc = torch.tensor(_TO_YCC)
    forward, inverse = (
        matrix.to(pictures.device, non_blocking=True) for matrix in (to_ycc, to_ycc.inverse())
    )
    luma, chroma = torch.einsum("ab,nbhw->nahw", forward, pictures).split([1, 2], 1)
    chroma = quantise(functional.avg_pool2d(chroma, 2))
    chroma = functional.interpolate(chroma, scale_factor=2, mode="bilinear")
    return torch.einsum("ab,nbhw->nahw", inverse, torch.cat([quantise(luma), chroma], 1))
