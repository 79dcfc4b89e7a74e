"""Find the mouth in a page: where it is, how large, and which way it faces."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from core.networks.detector import STRIDE, Detector
from core.tract.keypoints import Facing
from core.vision.crop import CROP_MOUTH_LENGTH, CROP_SIDE, MouthCrop
from core.vision.inference import ESSENTIAL_POINTS, detect_points, run_detector

# Mouth lengths to try, as fractions of the page's longer side. Each covers a third either way.
SIZES = (0.42, 0.65, 0.27, 0.175, 0.115, 0.075)
MIN_MOUTH_LENGTH = 14  # pixels
CLEAR_SCORE = 0.48  # a score that ends the search
MIN_SCORE = 0.15  # the least score that counts as a mouth
FACINGS: tuple[Facing, ...] = ("left", "right")


def find_mouth(model: Detector, colours: MatLike) -> tuple[float, MouthCrop] | None:
    """The score and crop of the best-scoring mouth, or None if there is none."""
    best: tuple[float, MouthCrop] | None = None
    for candidate in _candidates(model, colours):
        score, crop = refine_crop(model, colours, candidate)
        # A patch of few pixels can look like a mouth by chance, so it needs a higher score.
        least = np.interp(
            crop.mouth_length,
            (CROP_MOUTH_LENGTH / 2, CROP_MOUTH_LENGTH),
            (0.9 * CLEAR_SCORE, MIN_SCORE),
        )
        if score > max(least, best[0] if best else 0):
            best = score, crop
        if score > CLEAR_SCORE:
            break
    return best


def refine_crop(model: Detector, colours: MatLike, crop: MouthCrop) -> tuple[float, MouthCrop]:
    """Centre the crop on the points detected in it, up to three times. Also returns the score."""
    score = 0.0
    for _ in range(3):
        detections = detect_points(model, [(colours, crop)])[0]
        score, moved = float(detections.score()), crop.around(detections.places)
        if score < MIN_SCORE / 4 or moved.mouth_length < MIN_MOUTH_LENGTH:
            return 0, crop
        converged = crop.is_near(moved)
        crop = moved
        if converged:
            break
    return score, crop


def _candidates(model: Detector, colours: MatLike) -> Iterator[MouthCrop]:
    """Yield a crop at the strongest response of the detector, for each scale and facing."""
    height, width = colours.shape[:2]
    for fraction in SIZES:
        mouth_length = fraction * max(height, width)
        if not MIN_MOUTH_LENGTH <= mouth_length <= 2 * min(height, width):
            continue
        across, down = (
            max(CROP_SIDE, int(side * CROP_MOUTH_LENGTH / mouth_length / 32 + 1.5) * 32)
            for side in (width, height)
        )
        pages = [
            MouthCrop(np.array([width, height]) / 2, mouth_length, facing) for facing in FACINGS
        ]
        found = run_detector(model, [page.cut(colours, (across, down)) for page in pages])
        peaks = []
        for page, maps in zip(
            pages, found.log_maps[:, ESSENTIAL_POINTS].exp().sum(1).numpy(), strict=True
        ):
            _, strength, _, cell = cv2.minMaxLoc(cv2.GaussianBlur(maps, (0, 0), 5))
            # The essential points lie toward the top and front of a crop.
            centre = page.to_picture((across, down)) @ (*(np.multiply(cell, STRIDE) + (9, 14)), 1)
            peaks.append((strength, MouthCrop(centre, mouth_length, page.facing)))
        for strength, crop in sorted(peaks, key=lambda peak: -peak[0]):
            if strength > 0.003:
                yield crop
