"""Turn the network's probabilities into a map of whole parts."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.rigging import segmentation
from core.rigging.fills import join_scraps
from core.rigging.layers import ON_JAW, PARTS
from core.rigging.masks import Mask, connected_components, connected_to, mask_equal
from core.rigging.metric_image import MetricGrid, MetricImage
from core.tract.anatomy import Anatomy, box_corners

DENSITY = 4.0  # pixels to a millimetre
AIR = PARTS.index("air")
# Each of these is one piece: the one with the most area near the keypoint that is named.
_ONE_PIECE = {
    "tongue": "tongue_body",
    "soft_palate": "uvula",
    "jaw": "chin",
    "upper_lip": "upper_lip",
    "lower_lip": "lower_lip",
    "upper_teeth": "upper_teeth",
    "lower_teeth": "lower_teeth",
}
_ROUND = ("tongue", "soft_palate", "upper_lip", "lower_lip")  # these have no holes or spurs
_THINNEST = 2.0  # millimetres
_THREAD = 1.0
_FRONT = np.array([(-3.0, -22.0), (20.0, 8.0)])  # the front of the mouth, from the upper teeth
_SPECK = 8.0  # square millimetres: of the other parts, smaller pieces are removed
_NEAR = 25.0  # millimetres
_DEEPEST_POCKET = 16.0  # under the tongue, below the lower teeth
_FLOOR_SMOOTHING = 3.0
_NARROW = 2.0  # half the width of the widest gap that the network may have missed


@dataclass(frozen=True, eq=False)
class PartScores:
    """How likely each of `PARTS` is at each pixel of a grid that is aligned to the head."""

    scores: NDArray[np.uint8]
    grid: MetricGrid
    anatomy: Anatomy

    @classmethod
    def of(cls, probabilities: MetricImage, anatomy: Anatomy) -> "PartScores":
        corners = np.array([(0, 0), np.subtract(probabilities.grid.size, 1)])
        low, high = probabilities.place.inverse()(corners)
        grid = MetricGrid.over(low, high, DENSITY)
        planes = dict(zip(segmentation.PARTS, cv2.split(probabilities.pixels), strict=True))
        scores = [
            MetricImage(planes[n], probabilities.place).on(grid, cv2.INTER_CUBIC) for n in PARTS
        ]
        return cls(np.stack(scores), grid, anatomy)

    def likeliest(self) -> MetricImage:
        """Each pixel's index in `PARTS`."""
        return MetricImage(self.scores.argmax(axis=0).astype(np.uint8), self.grid.place)

    def part_map(self, marks: Mask, edges: Mask, paler: Mask) -> MetricImage:
        """The likeliest parts, without islands.

        `marks` is all that differs from the air, and `paler` what is much paler than it.
        """
        parts, scores = self.likeliest().pixels, np.maximum(self.scores, 1)
        gaps = self._narrow_gaps(parts, marks)
        parts[gaps > 0] = AIR
        scores[AIR][(marks & self.grid.grow(gaps, 2.5)) > 0] = 0
        # What is shut in by tissue is air only if it has the air's colour.
        air = mask_equal(parts, AIR)
        shut_in = ~connected_to(air, self.grid.grow(air, -_NARROW)) | self._clefts(parts, _NARROW)
        # A wide cleft may be shaded, but one that is mostly paler than the air is a gum.
        count, clefts = connected_components(air & self._clefts(parts, 2 * _NARROW), 4)
        gums = np.bincount(clefts[paler > 0], minlength=count) > 0.6 * np.bincount(clefts.ravel())
        shut_in |= np.uint8(255) * (gums[clefts] & (clefts > 0))
        painted = (air & shut_in & marks) > 0
        scores[AIR][painted] = 0
        parts[painted] = scores[:, painted].argmax(axis=0)
        parts = join_scraps(parts, edges, self.grid)
        parts[_under_lip(parts, edges) > 0] = PARTS.index("upper_lip")
        for _ in range(3):  # an island that goes to the next likeliest part may be one of that too
            for index, name in enumerate(PARTS):
                stray = self._stray_pieces(parts, name)
                scores[index][stray] = 0
                parts[stray] = scores[:, stray].argmax(axis=0)
        for name in _ROUND:
            parts[_filled(mask_equal(parts, PARTS.index(name))) > 0] = PARTS.index(name)
        # Tissue between the mouth and the throat goes with the jaw, whatever it looks like.
        lower = [self.anatomy.points[name] for name in ("lower_teeth", "chin", "jaw_base")]
        below = self.grid.polygon(np.vstack([*lower, self.anatomy.tongue[::-1] + (-3, 4)]))
        parts[(below > 0) & (parts == PARTS.index("head"))] = PARTS.index("jaw")
        parts[self._jawbone(parts) > 0] = PARTS.index("jaw")
        self._smooth_floor(parts)
        return MetricImage(parts, self.grid.place)

    def _clefts(self, parts: Mask, radius: float) -> Mask:
        """The lower half of the mouth, with the clefts under the tongue's tip and at its root."""
        lower = _mask_of(parts, "tongue", *ON_JAW)
        return self.grid.grow(self.grid.grow(lower, radius), -radius)

    def _jawbone(self, parts: Mask) -> Mask:
        """What was taken for broad air, but lies deep in the chin."""
        x, y = self.anatomy.points["lower_teeth"]
        deep = self.grid.polygon(
            box_corners(np.array([x, y + _DEEPEST_POCKET]), np.array([x + 30, y + 45]))
        )
        jaw, tongue = (mask_equal(parts, PARTS.index(name)) for name in ("jaw", "tongue"))
        within = np.maximum.accumulate(jaw, axis=1) & np.maximum.accumulate(jaw[::-1])[::-1]
        within &= np.maximum.accumulate((jaw | tongue)[:, ::-1], axis=1)[:, ::-1]
        air = mask_equal(parts, AIR) & deep & within
        return connected_to(air, self.grid.grow(air, -2.5))

    def _smooth_floor(self, parts: Mask) -> None:
        """Even out the border between tongue and jaw, which is a convention and moves as one."""
        jaw, tongue = (mask_equal(parts, PARTS.index(name)) for name in ("jaw", "tongue"))
        lead = cv2.GaussianBlur(tongue.astype(np.float32) - jaw, (0, 0), _FLOOR_SMOOTHING * DENSITY)
        inner = self.grid.grow(jaw | tongue, -2.5) > 0
        parts[inner] = np.where(lead > 0, PARTS.index("tongue"), PARTS.index("jaw"))[inner]

    def _narrow_gaps(self, parts: Mask, marks: Mask) -> Mask:
        """Slits and pockets of the air's colour that lead off the air and are walled by marks.

        The network sees too coarse a picture to be sure of them. It also puts a tooth where the
        keypoint is, even if none is drawn there.
        """
        grid, air = self.grid, mask_equal(parts, AIR)
        clear = grid.grow(grid.grow(~marks, -0.25), 0.25)
        candidates = connected_to(clear, grid.grow(air, -1)) & ~air
        count, pieces = connected_components(candidates, 4)
        depth = cv2.distanceTransform(candidates, cv2.DIST_L2, 3)
        rim = (depth > 0) & (depth < 1.5)
        walled = rim & (grid.grow(marks, 0.5) > 0)
        teeth = rim & np.isin(parts, [PARTS.index("upper_teeth"), PARTS.index("lower_teeth")])
        rims, walls, wide, unseen = (
            np.bincount(pieces[where], minlength=count)
            for where in (rim, walled, depth > _NARROW * DENSITY, teeth & ~walled)
        )
        gaps = ((walls > 0.6 * rims) & (wide == 0)) | (unseen > 0.4 * rims)
        return np.uint8(255) * gaps[pieces]

    def _stray_pieces(self, parts: Mask, name: str) -> NDArray[np.bool_]:
        """A part's islands, and its spurs if it is a round one."""
        mask = whole = mask_equal(parts, PARTS.index(name))
        if name in _ROUND:
            mask = self.grid.grow(self.grid.grow(mask, -_THINNEST / 2), _THINNEST / 2)
        elif name in ("head", "upper_teeth"):  # neither hangs free, or by a thread, in the mouth
            upper = _mask_of(parts, "head", "upper_teeth", "upper_lip", "soft_palate")
            upper = self.grid.grow(self.grid.grow(upper, -_THREAD / 2), _THREAD / 2)
            mouth = self.grid.polygon(box_corners(*self.anatomy.points["upper_teeth"] + _FRONT))
            solid = self.grid.grow(connected_to(upper, ~mouth), _THREAD / 2)
            # A palate that is drawn as one line runs on out of the front of the mouth.
            mask = mask & (solid | connected_to(mask & ~solid, ~mouth))
        elif name == "larynx":  # a cartilage may stand free, but is no mere line
            jaw = self.grid.grow(mask_equal(parts, PARTS.index("jaw")), 1)
            mask = connected_to(mask, jaw | self.grid.grow(mask, -_THINNEST / 2 - 0.5))
        count, components = connected_components(mask, 4)
        pieces = components[mask > 0]
        if name not in _ONE_PIECE:
            kept = np.bincount(pieces, minlength=count) > _SPECK * DENSITY**2
        elif count > 2:
            offsets = self.grid.points_in(mask) - self.anatomy.points[_ONE_PIECE[name]]
            nearness = np.bincount(pieces, np.exp(-np.hypot(*offsets.T) / _NEAR))
            kept = np.arange(count) == nearness.argmax()
        else:
            kept = np.arange(count) > 0
        return (whole > 0) & ~kept[components]


def _mask_of(parts: Mask, *names: str) -> Mask:
    return np.uint8(255) * np.isin(parts, [PARTS.index(name) for name in names])


def _under_lip(parts: Mask, edges: Mask) -> Mask:
    """What was taken for teeth, but hangs straight below the upper lip with no edge between."""
    rows = np.arange(len(parts))[:, None]
    passable = (parts == PARTS.index("upper_teeth")) & (edges == 0)
    above = np.maximum.accumulate(np.where(passable, 0, rows))
    from_lip = np.take_along_axis(_mask_of(parts, "upper_lip") & ~edges, above, axis=0)
    return from_lip * passable


def _filled(mask: Mask) -> Mask:
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros_like(mask), outlines, -1, (255,), cv2.FILLED)
