"""Take the mouth off an artist's face, and make one in its likeness that can move."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.media.picture import Picture, Size, flatten
from core.render.front.artwork import Artwork, Mouth, is_coloured
from core.render.front.lips import HALF_WIDTH, SHUT_HEIGHT, Build
from core.runtime.errors import InputError
from core.tract.curves import Points

MOUTH_POINTS = ("mouth_left", "mouth_right", "mouth_top", "mouth_bottom")
_NARROWEST = 8  # pixels
_ALIKE = 40  # colours nearer than this are one colour
_CLEAR = "#00000000"


@dataclass(frozen=True)
class Seat:
    """Where a mouth sits. Pixels are complex numbers, x + iy."""

    centre: complex  # midway between the corners
    unit: complex  # one millimetre toward the right-hand corner
    top: float  # millimetres below the centre, so negative above it
    bottom: float

    def zoomed(self, scale: float) -> "Seat":
        middle = 0.5 + 0.5j
        return replace(self, centre=(self.centre + middle) * scale - middle, unit=self.unit * scale)

    def pixels(self, millimetres: NDArray[np.complexfloating]) -> Points:
        spots = self.centre + self.unit * millimetres
        return np.stack([spots.real, spots.imag], axis=-1)


def find_seat(points: Mapping[str, ArrayLike | None], size: Size) -> Seat:
    """The corners, and the top and bottom, may each be given either way round."""
    spots = []
    for name in MOUTH_POINTS:
        if points.get(name) is None:
            raise InputError(f"The face has no {name} point; place all four mouth points.")
        x, y = np.asarray(points[name], float)
        if not (-0.5 <= x <= size[0] and -0.5 <= y <= size[1]):
            raise InputError(f"The point {name} lies outside the face; move it onto the mouth.")
        spots.append(complex(x, y))
    left, right = sorted(spots[:2], key=lambda spot: spot.real)
    if abs(right - left) < _NARROWEST:
        raise InputError(
            f"The corners of the mouth are under {_NARROWEST} pixels apart; "
            "move them apart or use a larger picture."
        )
    centre, unit = (left + right) / 2, (right - left) / (2 * HALF_WIDTH)
    top, bottom = sorted(((spot - centre) / unit).imag for spot in spots[2:])
    return Seat(centre, unit, top, bottom)


def lift_mouth(face: Picture, seat: Seat) -> tuple[Picture, Mouth, float]:
    """The face with no mouth, the new mouth, and how far below the centre its origin lies."""
    colours = flatten(face)[..., :3].astype(np.float32)
    away = _distance_from_mouth(seat, face.shape[:2])
    off_ring = np.abs(away - 5.5)
    skin = np.median(colours[off_ring <= off_ring.min() + 1.5], axis=0)
    marked = _differs(colours, skin) & (away < 7)
    # Dimples and a thick line reach past the points; the nose and chin do not touch the mouth.
    _, marks = cv2.connectedComponents(marked.astype(np.uint8))
    marked &= np.isin(marks, marks[marked & (away < 1)])
    if not marked.any():  # the artist left the mouth for us to draw
        ink, line = 0.25 * skin, 0.85
    else:
        ink, line = _pen(colours, marked, skin, abs(seat.unit))

    mouth = Artwork("cartoon" if is_coloured(face) else "line").mouth(abs(seat.unit))
    paint = replace(mouth.paint, ink=_name(ink), line=max(line, 1.5 / abs(seat.unit)))
    paint = replace(paint, lip_line=0, creases=_CLEAR)
    height = seat.bottom - seat.top
    midline = _sample(colours, seat, np.linspace(seat.top, seat.bottom, 40))
    upper, lower = np.median(midline[4:11], axis=0), np.median(midline[-11:-4], axis=0)
    # An open mouth shows teeth or darkness at the top, and something else at the bottom.
    has_lips = height > 6 and np.linalg.norm(upper - lower) < 2 * _ALIKE and lower.max() > 110
    if has_lips and (_differs(lower, skin) or not _differs(midline[12:26], ink).all()):
        flesh = height * np.mean(~_differs(midline, upper) | ~_differs(midline, lower)) + line
        parting = (seat.top + seat.bottom) / 2 - 0.08 * flesh
        build = Build(min(0.42 * flesh, 10), min(0.58 * flesh, 13), min(0.07 * flesh, 1.4))
        lined = _differs(lower, ink)  # lips may be one flat shape, with no line at all
        rim = _sample(colours, seat, seat.bottom + np.linspace(-2, 2, 12))
        paint = replace(
            paint,
            upper_lip=(_name(upper), _name(upper)),
            lower_lip=(_name(lower), _name(lower)),
            ink=paint.ink if lined else _name(0.45 * lower),
            lip_edge=paint.ink,
            lip_line=paint.line if lined and not _differs(rim, ink).all() else 0,
        )
    else:
        parting, build = seat.top + 0.3 * height, Build(0, 0, 0)
        paint = replace(paint, upper_lip=(_CLEAR, _CLEAR), lower_lip=(_CLEAR, _CLEAR))
    build = replace(build, smile=float(np.clip(parting, -4, 8)))
    blank = _filled(face, marked | (away < 0.5), max(2, round(abs(seat.unit))))
    return blank, replace(mouth, build=build, paint=paint), parting - SHUT_HEIGHT


def _distance_from_mouth(seat: Seat, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Millimetres from each pixel to the shape that the four points outline."""
    across = np.linspace(-1, 1, 33)
    edges = [
        HALF_WIDTH * across + 1j * y * (1 - across**2) ** 0.75 for y in (seat.top, seat.bottom)
    ]
    outline = seat.pixels(np.concatenate([edges[0], edges[1][::-1]]))
    outside = np.ones(shape, np.uint8)
    cv2.fillPoly(outside, [outline.round().astype(np.int32)], 0)
    return cv2.distanceTransform(outside, cv2.DIST_L2, 3).astype(np.float32) / abs(seat.unit)


def _pen(
    colours: Picture, marked: NDArray[np.bool_], skin: Picture, scale: float
) -> tuple[Picture, float]:
    """The colour and width of the artist's line: the darkest mark, or on black the lightest."""
    marks = colours[marked]
    marks = marks[marks.sum(axis=1).argsort()]
    darkest, lightest = marks[len(marks) // 30], marks[-1 - len(marks) // 30]
    ink = darkest if darkest.sum() < skin.sum() else lightest
    inked = marked & ~_differs(colours, ink)
    core = cv2.erode(inked.astype(np.uint8), np.ones((3, 3), np.uint8), borderValue=0)
    # A line's area is its width times half its rim, and its soft edges add a little.
    width = 2 * inked.sum() / (inked.sum() - core.sum()) + 0.6
    return ink, float(np.clip(width / scale, 0.5, 1.6))


def _filled(face: Picture, hole: NDArray[np.bool_], margin: int) -> Picture:
    mask = cv2.dilate(hole.astype(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8))
    filled = [cv2.inpaint(channel, mask, 3, cv2.INPAINT_NS) for channel in cv2.split(face)]
    return np.minimum(np.dstack(filled), filled[3][..., None])


def _sample(colours: Picture, seat: Seat, heights: NDArray[np.float64]) -> Picture:
    x, y = seat.pixels(1j * heights).round().astype(int).T
    return colours[y.clip(0, len(colours) - 1), x.clip(0, colours.shape[1] - 1)]


def _differs(colours: Picture, colour: Picture) -> NDArray[np.bool_]:
    return np.linalg.norm(colours - colour, axis=-1) > _ALIKE


def _name(bgr: Picture) -> str:
    return "#" + bytes(bgr[::-1].astype(np.uint8)).hex()
