"""`evaluate lettering`: how well labels are found and painted out on unseen synthetic pages."""

from pathlib import Path

import cv2
import numpy as np
import torch

from core.rigging.labels.inpainting import inpaint_labels
from core.rigging.labels.network import DENSITY_RANGE
from core.rigging.labels.separation import detect_labels
from core.rigging.matting import colour_difference
from core.runtime.progress import QUIET, Progress
from core.training.label_finder.augmentation import LABEL_THRESHOLD, LabelDataset, sample_batch
from core.training.label_finder.dataset import generate_dataset

PAGES, SIDE = 100, 384
_LINE_CONTRAST = 60  # the grey levels by which a line must differ from its surroundings


def evaluate_lettering(_: Path | None, progress: Progress = QUIET) -> str:
    """Neighbouring pixels count as a match, since removing a label widens it by one pixel."""
    dataset = LabelDataset(*map(torch.from_numpy, generate_dataset(PAGES, 2, progress)))
    counts, neighbourhood, density = (
        np.zeros(6),
        np.ones((3, 3), np.uint8),
        float(np.mean(DENSITY_RANGE)),
    )
    for index in range(PAGES):
        progress.report("Finding labels", index / PAGES)
        batch = sample_batch(dataset, 1, SIDE, np.random.default_rng([2, index]))
        labelled, clean, cover = (
            (255 * images[0]).round().byte().permute(1, 2, 0).numpy() for images in batch
        )
        picture = cv2.cvtColor(labelled, cv2.COLOR_BGR2BGRA)
        inpainted, lifted = inpaint_labels(picture, *detect_labels(picture, density))
        truth = cover[..., 0] > 255 * LABEL_THRESHOLD
        found = lifted > 255 * LABEL_THRESHOLD
        near_found, near_truth = (
            cv2.dilate(m.view(np.uint8), neighbourhood) > 0 for m in (found, truth)
        )
        strength = colour_difference(clean, cv2.medianBlur(clean, 11))
        hidden = (strength > _LINE_CONTRAST) & (cover[..., 0] > 127)
        recovered = hidden & (colour_difference(inpainted[..., :3], clean) < strength / 2)
        counts += [
            m.sum()
            for m in (truth & near_found, truth, found & near_truth, found, recovered, hidden)
        ]
    recall, precision, restored = counts[::2] / counts[1::2]
    return (
        f"On {PAGES} generated pages, {recall:.0%} of the labels' pixels are lifted, "
        f"{precision:.0%} of the pixels lifted are labels', and {restored:.0%} of the lines' "
        "pixels under labels are painted back."
    )
