"""Paint a drawing's own colours and lines back in where its labels were."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, resize, size_of
from core.vision.parts.air import contrast
from core.vision.parts.sheet import Mask, blend, over, shrunk, spread

_WAYS = np.exp(1j * np.linspace(0, np.pi, 20, endpoint=False))
_FINEST = 6.5  # pixels to a millimetre
_LONGEST = 7.0  # millimetres from a hidden pixel to where its line shows again
_PROBES = np.array([0.15, 0.9, 1.7])  # millimetres beyond that, for which the line must run on
_LENGTH_COST = 7.0  # levels of colour for each millimetre that is bridged
_NEAR = 2.0  # millimetres: further than this from any line or edge, the plain ground will do


def healed(picture: Picture, hidden: Mask, density: float) -> Picture:
    """`density` is the picture's pixels to a millimetre."""
    if density > _FINEST:
        small, to_small = shrunk(picture, 1 / math.ceil(density / _FINEST))
        gaps = over(resize(hidden, size_of(small)), 0)
        mended = healed(small, gaps, min(density * to_small.scale, _FINEST))
        return blend(picture, resize(mended, size_of(picture)), hidden)
    plain = spread(picture, ~hidden)
    small = shrunk(plain, min(1, 2.2 / density))[0]
    ground = resize(cv2.medianBlur(small, 9), size_of(picture))
    # Bridges start from whatever stands out from the ground, as lines and sharp edges do.
    reach = np.ones((2 * round(_NEAR * density) + 1,) * 2, np.uint8)
    busy = cv2.dilate(over(contrast(picture, ground), 20) & ~hidden, reach) & hidden
    result = blend(picture, ground, hidden)
    rows, columns = np.nonzero(busy)
    if len(rows):
        result[rows, columns] = _bridged(plain, hidden, ground[rows, columns], busy, density)
    return result


def _bridged(
    picture: Picture, hidden: Mask, ground: Picture, wanted: Mask, density: float
) -> NDArray[np.uint8]:
    """Each wanted pixel's colour, from the two sides along the way in which they best agree.

    A way that runs along a line wins over one that misses it, though both agree.
    """
    spots = (np.argwhere(wanted) @ (1j, 1)).astype(np.complex64)
    clear = cv2.distanceTransform(hidden, cv2.DIST_L2, 3)
    total, sums = np.full((len(spots), 1), 1e-6, np.float32), 1e-6 * ground.astype(np.float32)
    for way in _WAYS.astype(np.complex64):
        runs = np.array([_run(clear, spots, sign * way, density) for sign in (1, -1)])
        steps = (runs[:, None] + (_PROBES * density + 0.5)[:, None]) * [[[1]], [[-1]]]
        seen = _at(picture, (spots + steps * way).reshape(6, -1))
        ahead, behind = seen[:3], seen[3:]
        unlike = contrast(seen, seen[[3, 0, 0, 0, 3, 3]]).mean(axis=0, dtype=np.float32)
        salient = contrast(seen, np.broadcast_to(ground, seen.shape).copy()).min(axis=0)
        length = runs.sum(axis=0)
        score = 1.2 * salient - 1.5 * unlike - _LENGTH_COST * length / density
        weight = np.exp(np.clip(score / 8 + 2, -40, 40))[:, None]
        share = (runs[0] / length)[:, None]
        total += weight
        sums += weight * (ahead[0] * (1 - share) + behind[0] * share)
    return (sums / total + 0.5).astype(np.uint8)


def _run(clear: Mask, spots: NDArray[np.complex64], way: complex, density: float) -> Picture:
    """How far each spot must go to leave the hidden part; `clear` is its distance transform."""
    run = np.zeros(len(spots), np.float32)
    going = np.arange(len(spots))
    for _ in range(14):
        step = _at(clear, (spots[going] + run[going] * way)[None], cv2.INTER_NEAREST)[0]
        run[going] += step
        going = going[(step > 0) & (run[going] < _LONGEST * density)]
        if not len(going):
            break
    return np.where(_at(clear, (spots + run * way)[None], cv2.INTER_NEAREST)[0] > 0, 1e3, run)


def _at(picture: Picture, spots: NDArray[np.complex64], flags: int = cv2.INTER_LINEAR) -> Picture:
    places = spots.astype(np.complex64)[..., None].view(np.float32)
    pieces = [
        cv2.remap(
            picture, places[:, start : start + 32000], None, flags, None, cv2.BORDER_REPLICATE
        )
        for start in range(0, places.shape[1], 32000)  # OpenCV counts a side in 15 bits
    ]
    return np.concatenate(pieces, axis=1)
