"""Whether a picture has clean parts to cut, or is better left to the learned renderer."""

import cv2
import numpy as np
from cv2.typing import MatLike

from core.media.picture import Picture
from core.rigging.metric_image import MetricImage
from core.rigging.network_square import cut_square, square_over
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.keypoints import Facing, Keypoints
from core.vision.crop import flatten_to_bgr

# How much steeper the strongest edges are when seen sharply than when blurred by 1.5 mm. Ink lines
# give 3.3 to 6, plain edges between colours 2.3 to 2.7, and real-time MRI 1.3 to 1.7.
_SOFT, _LINE_ART = 2.0, 3.2
_GREY = 8  # levels between a pixel's channels
_GRAINY = 0.07  # grainy: even the smoothest third has this fraction of the edges' gradient


def has_clean_parts(picture: Picture, keypoints: Keypoints, facing: Facing) -> bool:
    to_head = align_head(keypoints, facing)
    square = square_over(estimate_anatomy(keypoints.moved(to_head)))
    colours = flatten_to_bgr(cut_square(MetricImage(picture, to_head.inverse()), square))
    noise, edges = np.quantile(_gradient_magnitude(colours, 0.7), [0.35, 0.98])
    sharpness = edges / (np.quantile(_gradient_magnitude(colours, 3), 0.98) + 1e-6)
    # Noise makes a scan look sharper than it is. A picture in colour is no scan.
    is_noisy_scan = noise > _GRAINY * edges and np.ptp(colours, axis=2).mean() < _GREY
    return bool(sharpness > (_LINE_ART if is_noisy_scan else _SOFT))


def _gradient_magnitude(colours: MatLike, blur: float) -> MatLike:
    blurred = cv2.GaussianBlur(colours.astype(np.float32), (0, 0), blur)
    steepness = cv2.magnitude(cv2.Sobel(blurred, -1, 1, 0), cv2.Sobel(blurred, -1, 0, 1))
    return steepness[24:-24, 24:-24].max(axis=2)
