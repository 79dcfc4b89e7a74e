"""A small page to draw invented heads on, in millimetres, quickly enough for every batch."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import NDArray

from core.tract.curves import Points
from core.training.detector.augment import smooth_noise

SIZE = 288
SCALE = 1.15  # pixels a millimetre
CORNER = np.array([-80.0, -115.0])
Colour = tuple[float, ...]
WHITE: Colour = (255, 255, 255)
SHADING, STIPPLE, HATCHING, GRAIN = range(4)


def pixels(places: Points) -> Points:
    return (places - CORNER) * SCALE


def fixed_point(places: Points) -> list[NDArray[np.int32]]:
    """As OpenCV's drawing takes them with `shift=3`."""
    return [(pixels(places) * 8).astype(np.int32)]


def fill(page: MatLike, outline: Points, colour: Colour) -> None:
    cv2.fillPoly(page, fixed_point(outline), colour, cv2.LINE_8, 3)


def stroke(page: MatLike, curve: Points, colour: Colour, width: int = 1) -> None:
    cv2.polylines(page, fixed_point(curve), False, colour, width, cv2.LINE_AA, 3)


def dash(page: MatLike, curve: Points, colour: Colour, width: int = 1) -> None:
    points = fixed_point(curve)[0]
    pieces = [points[start : start + 2] for start in range(0, len(points) - 1, 2)]
    cv2.polylines(page, pieces, False, colour, width, cv2.LINE_AA, 3)


def texture(page: MatLike, outline: Points, kind: int, random: Generator) -> None:
    """Darken or lighten the inside of the outline with a pattern."""
    mask = np.zeros(page.shape[:2], np.uint8)
    fill(mask, outline, WHITE)
    left, top, width, height = cv2.boundingRect(mask)
    if width and height:
        box = np.s_[top : top + height, left : left + width]
        pattern = _pattern(kind, int(random.integers(24)))[:height, :width]
        if kind == SHADING and random.random() < 0.5:  # rounded: darker toward the edge
            reach = int(random.integers(5, 30))
            inside = cv2.blur(mask[box], (reach, reach), borderType=cv2.BORDER_CONSTANT)
            pattern = cv2.cvtColor((255 - inside) // int(random.integers(2, 5)), cv2.COLOR_GRAY2BGR)
        shift = cv2.subtract if page[top + height // 2, left + width // 2, 1] > 70 else cv2.add
        shift(page[box], pattern, page[box], mask[box])


def oval(centre: Points, radii: tuple[float, float], squareness: float = 1) -> Points:
    turns = np.linspace(0, 2 * np.pi, 21)
    ring = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    return centre + np.sign(ring) * np.abs(ring) ** (1 / squareness) * radii


def any_colour(random: Generator) -> Colour:
    return tuple(random.uniform(0, 255, 3).tolist())


def near(colour: Colour, spread: float, random: Generator) -> Colour:
    shifted = np.add(colour, random.normal(0, spread) + random.normal(0, spread / 2, 3))
    return tuple(shifted.clip(0, 255).tolist())


@cache
def _pattern(kind: int, seed: int) -> MatLike:
    random = np.random.default_rng([kind, seed])
    if kind == SHADING:
        dark = (smooth_noise(random, random.integers(3, 9), SIZE) + 1) * random.uniform(10, 45)
    elif kind == STIPPLE:
        dots = smooth_noise(random, random.integers(90, 250), SIZE) > random.uniform(0.6, 1.6)
        dark = dots * np.float32(random.uniform(50, 220))
    elif kind == HATCHING:
        waves = np.tensordot(random.normal(0, 1.2, 2), np.indices((SIZE, SIZE)), 1)
        dark = np.sin(waves + 3 * smooth_noise(random, 5, SIZE)) * random.uniform(30, 160)
    else:
        dark = (smooth_noise(random, random.integers(30, 200), SIZE) + 1) * random.uniform(6, 28)
    return cv2.cvtColor(dark.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
