"""Find the mouth in a page: where it is, how large, and which way it faces."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from core.networks.detector import STRIDE, Detector
from core.tract.keypoints import Facing
from core.vision.crop import MOUTH, SIDE, Crop
from core.vision.sighting import ESSENTIAL, run, sight

# Mouth lengths to try, as shares of the page's longer side. Each covers a third either way.
SIZES = (0.42, 0.65, 0.27, 0.175, 0.115, 0.075)
SMALLEST_MOUTH = 14  # pixels
PLAIN = 0.48  # a score that ends the search
FAINT = 0.15  # the least that counts as a mouth
FACINGS: tuple[Facing, ...] = ("left", "right")


def find_mouth(model: Detector, colours: MatLike) -> tuple[float, Crop] | None:
    """The score and crop of the plainest mouth, or None if there is none."""
    best: tuple[float, Crop] | None = None
    for guess in _guesses(model, colours):
        score, crop = settle(model, colours, guess)
        # A patch of few pixels can look like a mouth by chance, so it must look more like one.
        least = np.interp(crop.mouth, (MOUTH / 2, MOUTH), (0.9 * PLAIN, FAINT))
        if score > max(least, best[0] if best else 0):
            best = score, crop
        if score > PLAIN:
            break
    return best


def settle(model: Detector, colours: MatLike, crop: Crop) -> tuple[float, Crop]:
    """Move the crop onto what the detector sees in it."""
    score = 0.0
    for _ in range(3):
        seen = sight(model, [(colours, crop)])[0]
        score, moved = float(seen.score()), crop.around(seen.places)
        if score < FAINT / 4 or moved.mouth < SMALLEST_MOUTH:
            return 0, crop
        still = crop.is_near(moved)
        crop = moved
        if still:
            break
    return score, crop


def _guesses(model: Detector, colours: MatLike) -> Iterator[Crop]:
    height, width = colours.shape[:2]
    for share in SIZES:
        mouth = share * max(height, width)
        if not SMALLEST_MOUTH <= mouth <= 2 * min(height, width):
            continue
        across, down = (
            max(SIDE, int(side * MOUTH / mouth / 32 + 1.5) * 32) for side in (width, height)
        )
        pages = [Crop(np.array([width, height]) / 2, mouth, facing) for facing in FACINGS]
        found = run(model, [page.cut(colours, (across, down)) for page in pages])
        peaks = []
        for page, maps in zip(
            pages, found.log_maps[:, ESSENTIAL].exp().sum(1).numpy(), strict=True
        ):
            _, strength, _, cell = cv2.minMaxLoc(cv2.GaussianBlur(maps, (0, 0), 5))
            # The essential marks lie toward the top and front of a crop.
            centre = page.to_picture((across, down)) @ (*(np.multiply(cell, STRIDE) + (9, 14)), 1)
            peaks.append((strength, Crop(centre, mouth, page.facing)))
        for strength, crop in sorted(peaks, key=lambda peak: -peak[0]):
            if strength > 0.003:
                yield crop
