"""Where the head's own lines run and where its air lies, so that neither is taken for a label."""

from typing import NamedTuple

import cv2
import numpy as np

from core.media.picture import Size
from core.rigging.labels.network import FeatureMap
from core.rigging.masks import Mask, mask_above, mask_below
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.segmentation import PARTS
from core.tract.anatomy import Anatomy

# A line is drawn between any two of these groups, but need not be drawn within one.
_GROUPS = (
    ("air",),
    ("head", "upper_lip", "soft_palate"),
    ("upper_teeth",),
    ("lower_teeth",),
    ("tongue", "jaw", "lower_lip", "larynx"),
)
# The points at which a head's own outline curls as tightly as a letter does.
_CURLED_POINTS = (
    "upper_lip",
    "lower_lip",
    "upper_teeth",
    "lower_teeth",
    "tongue_tip",
    "vocal_folds",
)
_INWARDS, _OUTWARDS = 1.6, 0.8  # millimetres from a part's edge within which its line lies
_ERROR = 0.5  # millimetres by which an edge is usually out
_SHARP, _LEAST_STEP = 2.0, 170  # over these millimetres a score changes by this much at an edge
_SLIVER = 0.75  # millimetres: half the width of the narrowest piece of a part


class HeadMap(NamedTuple):
    """Masks on the page. The head is `known` only round the parts that move."""

    expected: Mask  # broad bands round the keypoints
    known: Mask  # as far as the parts were looked for
    edge: Mask  # the parts' edges, one pixel wide
    outline: Mask  # a narrow band that holds the line along those edges
    depth: FeatureMap  # millimetres from the nearest edge, and negative in the air

    @classmethod
    def unknown(cls, size: Size) -> "HeadMap":
        blank = np.zeros(size[::-1], np.uint8)
        return cls(blank, blank, blank, blank, np.full(blank.shape, np.inf, np.float32))

    @classmethod
    def of(cls, grid: MetricGrid, anatomy: Anatomy, parts: MetricImage) -> "HeadMap":
        """`parts` comes from `segment`."""
        points = [np.array([anatomy.points[name]] * 2) for name in _CURLED_POINTS]
        contours = [anatomy.tongue, anatomy.palate, anatomy.velum, anatomy.wall]
        expected = grid.stroke(contours, 3) | grid.stroke(points, 8)
        scores = (
            parts.pixels[..., [PARTS.index(name) for name in names]].sum(axis=2).clip(0, 255)
            for names in _GROUPS
        )
        on_page = [MetricImage(each.astype(np.uint8), parts.place).on(grid) for each in scores]
        groups = np.argmax(on_page, axis=0).astype(np.uint8)
        width, height = np.subtract(parts.grid.size, 1)
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        seen = grid.polygon(parts.place.inverse()(corners))
        tissue = grid.grow(grid.grow(mask_above(groups, 0), -_SLIVER), _SLIVER)
        groups &= tissue
        edge = mask_above(groups, cv2.erode(groups, np.ones((3, 3)))) & seen
        # Where no edge is drawn, the network passes slowly from one part to the next.
        across = np.ones((round(_SHARP * grid.place.scale) | 1,) * 2)
        steps = [cv2.morphologyEx(each, cv2.MORPH_GRADIENT, across) for each in on_page]
        edge &= mask_above(np.max(steps, axis=0), _LEAST_STEP)
        apart = cv2.distanceTransform(~edge, cv2.DIST_L2, 3) / grid.place.scale
        depth = np.where(seen & ~tissue, -apart, apart).astype(np.float32)
        return cls(expected, seen, edge, cv2.inRange(depth, -_OUTWARDS, _INWARDS), depth)

    @property
    def air(self) -> Mask:
        return mask_below(self.depth, -_OUTWARDS)

    def line_width(self, ink: Mask, density: float) -> float:
        """In millimetres, where a line is drawn."""
        reach = np.ones((round(_INWARDS * density) | 1,) * 2)
        length = int(np.count_nonzero(self.edge & cv2.dilate(ink, reach)))
        return int(np.count_nonzero(ink & self.outline)) / max(length, 1) / density

    def band(self, width: float) -> Mask:
        """The band that just holds a line of this width."""
        return cv2.inRange(self.depth, -_ERROR, width + _ERROR)
