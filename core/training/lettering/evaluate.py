"""Measure the network that finds labels, on pages that it never saw."""

from pathlib import Path

import cv2
import numpy as np

from core.runtime.progress import QUIET, Progress
from core.training.lettering.pages import TOUCHED, invent_page
from core.vision.lettering.network import find_marks

PAGES = 100


def evaluate_lettering(_: Path | None, progress: Progress = QUIET) -> str:
    """Pixels count as agreeing if they are neighbours, since lifting widens each mark that much."""
    counts, near = np.zeros(4), np.ones((3, 3), np.uint8)
    for seed in range(PAGES):
        progress.report("Finding labels", seed / PAGES)
        page = invent_page(np.random.default_rng([2, seed]))
        found, wanted = find_marks(page[..., :3])[0] > 0.5, page[..., 3] > TOUCHED
        by_found, by_wanted = (cv2.dilate(m.view(np.uint8), near) > 0 for m in (found, wanted))
        counts += [m.sum() for m in (wanted & by_found, wanted, found & by_wanted, found)]
    recall, precision = counts[::2] / counts[1::2]
    return (
        f"On {PAGES} generated pages, {recall:.0%} of the labels' pixels are found, "
        f"and {precision:.0%} of the pixels found are labels'."
    )
