"""Labelled synthetic drawings, each with a mask as faulty as the label finder's."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from core.rigging.labels.inpainter import REACH
from core.rigging.labels.inpainting import rough_fill
from core.rigging.masks import Mask, blend, grow_by, mask_above
from core.rigging.matting import colour_difference
from core.training.label_finder.augmentation import LabelDataset, sample_batch

SIDE = 64  # pixels of a crop
# The channels of a crop, which are bytes.
CHANNELS = {"picture": 3, "mask": 1, "fill": 3, "clean": 3, "repaint": 1, "cover": 1, "weight": 1}
_PAGE = 256
_BROADEST = 15  # pixels of a label
CROPS_PER_PAGE = 8
Crops = NDArray[Any]  # bytes: one crop, or a stack of them


def random_crops(dataset: LabelDataset, random: Generator) -> Iterator[Crops]:
    """Crops of one page, most of them where a label crosses something that is drawn."""
    images = torch.cat(sample_batch(dataset, 1, _PAGE, random), 1)[0]
    if random.random() < 0.12:  # a scan in black and white, or a drawing with no antialiasing
        images[:6] = ((images[:6] - 0.5) * random.uniform(1.5, 6) + 0.5).clamp(0, 1)
    planes = (255 * images).round().byte().permute(1, 2, 0).numpy()
    picture, clean = (cv2.cvtColor(planes[..., n : n + 3], cv2.COLOR_BGR2BGRA) for n in (0, 3))
    cover = np.ascontiguousarray(planes[..., 6])
    edges = mask_above(colour_difference(grow_by(clean, 1), cv2.erode(clean, np.ones((3, 3)))), 40)
    mask = _faulty(cover, clean, edges, random)
    if not mask.any():
        return
    repaint = grow_by(mask_above(cover, 20), 2)
    clean = blend(picture, clean, repaint)
    # A gap in a line shows more than a wrong shade does.
    weight = grow_by(mask, REACH) & (np.uint8(40) | grow_by(edges & repaint, 1))
    fill = rough_fill(picture, mask)
    page = np.dstack(
        [picture[..., :3], mask, fill[..., :3], clean[..., :3], repaint, cover, weight]
    )
    chances = (mask > 0) * (0.03 + (edges > 0)).astype(float)
    for at in random.choice(mask.size, CROPS_PER_PAGE, p=chances.ravel() / chances.sum()):
        corner = np.array(divmod(at, _PAGE)) - random.integers(SIDE // 4, 3 * SIDE // 4, 2)
        y, x = corner.clip(0, _PAGE - SIDE)
        if _can_be_restored(crop := page[y : y + SIDE, x : x + SIDE]):
            yield crop


def _can_be_restored(crop: Crops) -> bool:
    """Nothing tells what a broad label hides, so its loss would be only noise."""
    covered = mask_above(np.ascontiguousarray(crop[..., -2]), 127)
    return not cv2.erode(covered, np.ones((_BROADEST,) * 2, np.uint8), borderValue=(0,)).any()


def _faulty(cover: Mask, clean: NDArray[Any], edges: Mask, random: Generator) -> Mask:
    """It is too thin or too broad, misses pieces near the head's lines, and takes some of those."""

    def patches(share: float) -> Mask:
        cells = int(random.choice([16, 28, 48]))
        field = cv2.resize(
            random.random((cells, cells)), cover.shape, interpolation=cv2.INTER_CUBIC
        )
        return mask_above(field, 1 - share)

    mask = mask_above(cover, random.uniform(30, 150))
    lines = mask_above(colour_difference(clean, cv2.medianBlur(clean, 13)), 50)
    if random.random() < 0.2:
        mask = grow_by(mask, 1)
    if random.random() < 0.7:
        mask &= ~(grow_by(edges, int(random.integers(5))) & patches(random.uniform(0.1, 0.6)))
    if random.random() < 0.4:
        mask &= ~patches(random.uniform(0, 0.2))
    if random.random() < 0.5:
        mask |= (
            lines & grow_by(mask, int(random.integers(1, 7))) & patches(random.uniform(0.1, 0.7))
        )
    return mask
