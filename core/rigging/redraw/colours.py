"""Compare, mix and shade colours."""

import cv2
import numpy as np
from numpy.typing import NDArray

Colour = NDArray[np.float64]  # blue, green and red, from 0 to 255

WHITE, BLACK = np.full(3, 255.0), np.zeros(3)
_TOO_DARK_TO_SHADE = 50


def to_lab(colour: Colour) -> NDArray[np.float64]:
    """The colour's lightness from 0 to 100, its redness and its yellowness, in CIELAB."""
    lab = cv2.cvtColor(np.array([[colour / 255]], np.float32), cv2.COLOR_BGR2Lab)
    return np.asarray(lab, float)[0, 0]


def difference(first: Colour, second: Colour) -> float:
    return float(np.linalg.norm(to_lab(first) - to_lab(second)))


def apart_from(colour: Colour, others: list[Colour], least: float) -> Colour:
    """The colour, made as little darker or lighter as will set it apart from all the others."""
    tints = [mix(colour, end, step / 50) for step in range(51) for end in (BLACK, WHITE)]
    return max(tints, key=lambda tint: min(least, *(difference(tint, other) for other in others)))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    return first + share * (second - first)


def shade(colour: Colour, amount: float) -> Colour:
    """A darker and richer colour, as an artist would shade with; or a lighter one for black."""
    if colour.max() < _TOO_DARK_TO_SHADE:
        return mix(colour, WHITE, amount / 2)
    return np.asarray(colour * (1 - amount / 2) * (colour / colour.max()) ** (2 * amount))


def to_hexadecimal(colour: Colour) -> str:
    return "#" + bytes(np.round(colour[::-1]).astype(np.uint8)).hex()
