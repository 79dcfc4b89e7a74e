"""The structural similarity (SSIM) of two pictures."""

import cv2
import numpy as np
from numpy.typing import NDArray


def ssim(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """Follows Wang et al. (2004). Both pictures are grey, with values from 0 to 1."""
    moments = (first, second, first * first + second * second, first * second)
    a, b, squares, product = (cv2.GaussianBlur(m, (11, 11), 1.5)[5:-5, 5:-5] for m in moments)
    luminance = (2 * a * b + 0.01**2) / (a * a + b * b + 0.01**2)
    return float(
        (luminance * (2 * (product - a * b) + 0.03**2) / (squares - a * a - b * b + 0.03**2)).mean()
    )
