"""Drawing on a small image in millimetre coordinates, fast enough to do for every batch."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import NDArray

from core.tract.curves import Points

SIZE = 288
SCALE = 1.15  # pixels per millimetre
ORIGIN = np.array([-80.0, -115.0])  # the top left of the image, in millimetres
FloatColour = tuple[float, ...]  # BGR or grey, from 0 to 255
WHITE: FloatColour = (255, 255, 255)
SHADING, STIPPLE, HATCHING, GRAIN = range(4)


def to_pixels(points: Points) -> Points:
    return (points - ORIGIN) * SCALE


def fixed_point(points: Points) -> list[NDArray[np.int32]]:
    """Converts to the fixed-point pixels that OpenCV's drawing functions take with `shift=3`."""
    return [(to_pixels(points) * 8).astype(np.int32)]


def fill(image: MatLike, outline: Points, colour: FloatColour) -> None:
    cv2.fillPoly(image, fixed_point(outline), colour, cv2.LINE_8, 3)


def stroke(image: MatLike, curve: Points, colour: FloatColour, width: int = 1) -> None:
    cv2.polylines(image, fixed_point(curve), False, colour, width, cv2.LINE_AA, 3)


def dash(image: MatLike, curve: Points, colour: FloatColour, width: int = 1) -> None:
    points = fixed_point(curve)[0]
    pieces = [points[start : start + 2] for start in range(0, len(points) - 1, 2)]
    cv2.polylines(image, pieces, False, colour, width, cv2.LINE_AA, 3)


def texture(image: MatLike, outline: Points, kind: int, random: Generator) -> None:
    """Darkens or lightens the inside of the outline with a pattern."""
    mask, box = _mask_and_box(outline)
    if mask.size:
        height, width = mask.shape
        pattern = _pattern(kind, int(random.integers(48)))[:height, :width]
        if kind == SHADING and random.random() < 0.5:  # rounded: darker toward the edge
            kernel = int(random.integers(5, 30))
            inside = cv2.blur(mask, (kernel, kernel), borderType=cv2.BORDER_CONSTANT)
            pattern = cv2.cvtColor((255 - inside) // int(random.integers(2, 5)), cv2.COLOR_GRAY2BGR)
        shift = cv2.subtract if image[box][height // 2, width // 2, 1] > 70 else cv2.add
        shift(image[box], pattern, image[box], mask)


def tint(image: MatLike, outline: Points, colour: FloatColour, random: Generator) -> None:
    """Adds a translucent tint inside the outline, either even or as a gradient."""
    mask, box = _mask_and_box(outline)
    if mask.size:
        corners = random.uniform(0, 1, (2, 2) if random.random() < 0.6 else (1, 1))
        opacity = cv2.resize(corners.astype(np.float32), mask.shape[::-1]) * (mask > 0)
        overlay = cv2.repeat(np.array([[colour]], np.uint8), *mask.shape)
        image[box] = cv2.blendLinear(overlay, image[box], opacity, 1 - opacity)


def shade_relief(image: MatLike, outline: Points, random: Generator) -> None:
    """Shades the shape as if it were raised from the surface and lit from one side."""
    mask, box = _mask_and_box(outline)
    if min(mask.shape) > 2:
        kernel = (int(random.integers(3, 32)),) * 2
        height = cv2.blur(mask.astype(np.float32) / 255, kernel, borderType=cv2.BORDER_CONSTANT)
        down, across = np.gradient(cv2.blur(height, (3, 3)) * kernel[0])
        light = random.normal(0.25, 0.3) * down + random.normal(0, 0.25) * across
        light += 1 + random.uniform(0, 1) * (height - 0.9)
        lit = cv2.multiply(image[box], cv2.merge([light] * 3), dtype=cv2.CV_8U)
        cv2.copyTo(lit, mask, image[box])


def stroke_by_hand(
    image: MatLike, curve: Points, colour: FloatColour, width: int, random: Generator
) -> None:
    """Draws a curve in short strokes of uneven width that stray a little and do not quite join."""
    for start in range(0, len(curve) - 1, 6):
        piece = curve[start : start + random.choice([5, 7, 7, 7, 9])] + random.normal(0, 0.3, 2)
        stroke(
            image,
            piece,
            jitter_colour(colour, 20, random),
            max(1, width + int(random.integers(-1, 2))),
        )


def smooth_noise(random: Generator, cells: int | np.integer) -> MatLike:
    noise = random.standard_normal((cells, cells), np.float32)
    return cv2.resize(noise, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)


def _mask_and_box(outline: Points) -> tuple[MatLike, tuple[slice, slice]]:
    """Returns the outline's mask, cropped to its bounding box, and that box."""
    mask = np.zeros((SIZE, SIZE), np.uint8)
    fill(mask, outline, WHITE)
    left, top, width, height = cv2.boundingRect(mask)
    box = np.s_[top : top + height, left : left + width]
    return mask[box], box


def oval(centre: Points, radii: tuple[float, float], squareness: float = 1) -> Points:
    angles = np.linspace(0, 2 * np.pi, 21)
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return centre + np.sign(ring) * np.abs(ring) ** (1 / squareness) * radii


def random_colour(random: Generator) -> FloatColour:
    return tuple(random.uniform(0, 255, 3).tolist())


def jitter_colour(colour: FloatColour, spread: float, random: Generator) -> FloatColour:
    shifted = np.add(colour, random.normal(0, spread) + random.normal(0, spread / 2, 3))
    return tuple(shifted.clip(0, 255).tolist())


@cache
def _pattern(kind: int, seed: int) -> MatLike:
    random = np.random.default_rng([kind, seed])
    if kind == SHADING:
        dark = (smooth_noise(random, random.integers(3, 9)) + 1) * random.uniform(10, 45)
    elif kind == STIPPLE:
        dots = smooth_noise(random, random.integers(90, 250)) > random.uniform(0.6, 1.6)
        dark = dots * np.float32(random.uniform(50, 220))
    elif kind == HATCHING:
        waves = np.tensordot(random.normal(0, 1.2, 2), np.indices((SIZE, SIZE)), 1)
        dark = np.sin(waves + 3 * smooth_noise(random, 5)) * random.uniform(30, 160)
    else:
        dark = (smooth_noise(random, random.integers(30, 200)) + 1) * random.uniform(6, 28)
    return cv2.cvtColor(dark.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
