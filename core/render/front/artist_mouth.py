"""Remove the mouth from an artist's face, and build a movable one in the same style."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.media.picture import Picture, Size, flatten
from core.render.front.artwork import FrontArtwork, MouthArtwork, is_coloured
from core.render.front.lips import HALF_WIDTH, SHUT_HEIGHT, LipProportions
from core.runtime.errors import InputError
from core.tract.curves import Points

MOUTH_POINTS = ("mouth_left", "mouth_right", "mouth_top", "mouth_bottom")
_MIN_WIDTH = 8  # pixels
_COLOUR_TOLERANCE = 40  # colours nearer than this are one colour
_CLEAR = "#00000000"


@dataclass(frozen=True)
class MouthPlacement:
    """The position, scale and tilt of a mouth. Pixels are complex numbers, x + iy."""

    centre: complex  # midway between the corners
    unit: complex  # one millimetre toward the right-hand corner
    top: float  # millimetres below the centre, so negative above it
    bottom: float

    def scaled(self, scale: float) -> "MouthPlacement":
        middle = 0.5 + 0.5j
        return replace(self, centre=(self.centre + middle) * scale - middle, unit=self.unit * scale)

    def pixels(self, millimetres: NDArray[np.complexfloating]) -> Points:
        positions = self.centre + self.unit * millimetres
        return np.stack([positions.real, positions.imag], axis=-1)


def locate_mouth(points: Mapping[str, ArrayLike | None], size: Size) -> MouthPlacement:
    """Locate a mouth from its four points. The corners, or top and bottom, may be swapped."""
    positions = []
    for name in MOUTH_POINTS:
        if points.get(name) is None:
            raise InputError(f"The face has no {name} point; place all four mouth points.")
        x, y = np.asarray(points[name], float)
        if not (-0.5 <= x <= size[0] and -0.5 <= y <= size[1]):
            raise InputError(f"The point {name} lies outside the face; move it onto the mouth.")
        positions.append(complex(x, y))
    left, right = sorted(positions[:2], key=lambda pixel: pixel.real)
    if abs(right - left) < _MIN_WIDTH:
        raise InputError(
            f"The corners of the mouth are under {_MIN_WIDTH} pixels apart; "
            "move them apart or use a larger picture."
        )
    centre, unit = (left + right) / 2, (right - left) / (2 * HALF_WIDTH)
    top, bottom = sorted(((pixel - centre) / unit).imag for pixel in positions[2:])
    return MouthPlacement(centre, unit, top, bottom)


def extract_mouth(face: Picture, placement: MouthPlacement) -> tuple[Picture, MouthArtwork, float]:
    """Return the mouthless face, the new mouth, and how far below the centre its origin lies."""
    colours = flatten(face)[..., :3].astype(np.float32)
    distance = _distance_from_mouth(placement, face.shape[:2])
    off_ring = np.abs(distance - 5.5)
    skin = np.median(colours[off_ring <= off_ring.min() + 1.5], axis=0)
    marked = _differs(colours, skin) & (distance < 7)
    # Dimples and a thick line reach past the points; the nose and chin do not touch the mouth.
    _, marks = cv2.connectedComponents(marked.astype(np.uint8))
    marked &= np.isin(marks, marks[marked & (distance < 1)])
    if not marked.any():  # the artist left the mouth for us to draw
        line_colour, line = 0.25 * skin, 0.85
    else:
        line_colour, line = _measure_line(colours, marked, skin, abs(placement.unit))

    mouth = FrontArtwork("cartoon" if is_coloured(face) else "line").mouth(abs(placement.unit))
    paint = replace(
        mouth.paint, ink=_hex_colour(line_colour), line=max(line, 1.5 / abs(placement.unit))
    )
    paint = replace(paint, lip_line=0, creases=_CLEAR)
    height = placement.bottom - placement.top
    midline = _sample(colours, placement, np.linspace(placement.top, placement.bottom, 40))
    upper, lower = np.median(midline[4:11], axis=0), np.median(midline[-11:-4], axis=0)
    # An open mouth shows teeth or darkness at the top, and something else at the bottom.
    has_lips = (
        height > 6 and np.linalg.norm(upper - lower) < 2 * _COLOUR_TOLERANCE and lower.max() > 110
    )
    if has_lips and (_differs(lower, skin) or not _differs(midline[12:26], line_colour).all()):
        thickness = height * np.mean(~_differs(midline, upper) | ~_differs(midline, lower)) + line
        parting = (placement.top + placement.bottom) / 2 - 0.08 * thickness
        proportions = LipProportions(
            min(0.42 * thickness, 10), min(0.58 * thickness, 13), min(0.07 * thickness, 1.4)
        )
        lined = _differs(lower, line_colour)  # lips may be one flat shape, with no line at all
        rim = _sample(colours, placement, placement.bottom + np.linspace(-2, 2, 12))
        paint = replace(
            paint,
            upper_lip=(_hex_colour(upper), _hex_colour(upper)),
            lower_lip=(_hex_colour(lower), _hex_colour(lower)),
            ink=paint.ink if lined else _hex_colour(0.45 * lower),
            lip_edge=paint.ink,
            lip_line=paint.line if lined and not _differs(rim, line_colour).all() else 0,
        )
    else:
        parting, proportions = placement.top + 0.3 * height, LipProportions(0, 0, 0)
        paint = replace(paint, upper_lip=(_CLEAR, _CLEAR), lower_lip=(_CLEAR, _CLEAR))
    proportions = replace(proportions, smile=float(np.clip(parting, -4, 8)))
    mouthless = _inpaint(face, marked | (distance < 0.5), max(2, round(abs(placement.unit))))
    return mouthless, replace(mouth, proportions=proportions, paint=paint), parting - SHUT_HEIGHT


def _distance_from_mouth(placement: MouthPlacement, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Return the millimetres from each pixel to the shape that the four points outline."""
    across = np.linspace(-1, 1, 33)
    edges = [
        HALF_WIDTH * across + 1j * y * (1 - across**2) ** 0.75
        for y in (placement.top, placement.bottom)
    ]
    outline = placement.pixels(np.concatenate([edges[0], edges[1][::-1]]))
    outside = np.ones(shape, np.uint8)
    cv2.fillPoly(outside, [outline.round().astype(np.int32)], 0)
    return cv2.distanceTransform(outside, cv2.DIST_L2, 3).astype(np.float32) / abs(placement.unit)


def _measure_line(
    colours: Picture, marked: NDArray[np.bool_], skin: Picture, scale: float
) -> tuple[Picture, float]:
    """Return the colour and width of the artist's line.

    The line is the darkest mark or, on black, the lightest.
    """
    marks = colours[marked]
    marks = marks[marks.sum(axis=1).argsort()]
    darkest, lightest = marks[len(marks) // 30], marks[-1 - len(marks) // 30]
    line_colour = darkest if darkest.sum() < skin.sum() else lightest
    on_line = marked & ~_differs(colours, line_colour)
    core = cv2.erode(on_line.astype(np.uint8), np.ones((3, 3), np.uint8), borderValue=0)
    # A line's area is its width times half its perimeter, and its soft edges add a little.
    width = 2 * on_line.sum() / (on_line.sum() - core.sum()) + 0.6
    return line_colour, float(np.clip(width / scale, 0.5, 1.6))


def _inpaint(face: Picture, hole: NDArray[np.bool_], margin: int) -> Picture:
    mask = cv2.dilate(hole.astype(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8))
    filled = [cv2.inpaint(channel, mask, 3, cv2.INPAINT_NS) for channel in cv2.split(face)]
    return np.minimum(np.dstack(filled), filled[3][..., None])


def _sample(colours: Picture, placement: MouthPlacement, heights: NDArray[np.float64]) -> Picture:
    x, y = placement.pixels(1j * heights).round().astype(int).T
    return colours[y.clip(0, len(colours) - 1), x.clip(0, colours.shape[1] - 1)]


def _differs(colours: Picture, colour: Picture) -> NDArray[np.bool_]:
    return np.linalg.norm(colours - colour, axis=-1) > _COLOUR_TOLERANCE


def _hex_colour(bgr: Picture) -> str:
    return "#" + bytes(bgr[::-1].astype(np.uint8)).hex()
