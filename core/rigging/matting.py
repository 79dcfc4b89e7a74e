"""Alpha matting: separate what is drawn from the air behind it."""

from functools import reduce

import cv2
import numpy as np

from core.media.picture import Picture, clamp_to_alpha
from core.rigging.masks import Mask, apply_mask, mask_above

COLOUR_TOLERANCE = 16  # of 255: a pixel nearer than this to the air's colour is air


def colour_difference(pixels: Picture, air: Picture) -> Mask:
    """The greatest difference in any channel, for each pixel."""
    return np.asarray(reduce(cv2.max, cv2.split(cv2.absdiff(pixels, air))), np.uint8)


def estimate_alpha(pixels: Picture, air: Picture, blur: float) -> Mask:
    """How much of each pixel is not air, from 0 to 255, where edges are `blur` pixels wide."""
    difference = colour_difference(pixels, air)
    solid = mask_above(difference, COLOUR_TOLERANCE)
    size = 2 * max(1, round(blur)) + 1
    square = np.ones((size, size), np.uint8)
    peak = cv2.dilate(difference, square)
    alpha: Mask = cv2.divide(difference, peak, scale=255)
    alpha &= cv2.dilate(solid, np.ones((3, 3), np.uint8))
    return np.asarray(cv2.max(alpha, cv2.erode(solid, square)), np.uint8)


def extract_foreground(pixels: Picture, air: Picture, alpha: Mask, within: Mask) -> Picture:
    """The foreground that gives `pixels` when laid over `air` with `alpha`, `within` a region."""
    part = cv2.subtract(apply_mask(pixels, within), apply_mask(air, ~alpha & within))
    return clamp_to_alpha(part)
