"""The ink of a page, and measures of its connected pieces. Lengths are in millimetres."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import find_objects

from core.media.picture import Picture
from core.rigging.labels.head_map import HeadMap
from core.rigging.labels.letters import means, same_ink, stands_out
from core.rigging.labels.network import FeatureMap
from core.rigging.masks import Mask, connected_components, mask_above

Flags = NDArray[np.bool_]


class InkedPage(NamedTuple):
    picture: Picture
    ink: Mask  # all that stands out from the background
    inks: NDArray[Any]  # each pixel's difference from the background
    probability: FeatureMap
    head: HeadMap
    density: float  # pixels to a millimetre


@dataclass(frozen=True, eq=False)
class Pieces:
    """The connected pieces of a mask. Each array has a value for each, and for the background."""

    mask: Mask
    density: float

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        return connected_components(self.mask)[1]

    @cached_property
    def area(self) -> NDArray[np.float64]:
        return np.bincount(self.numbers.ravel()) / self.density**2

    @cached_property
    def length(self) -> NDArray[np.float64]:
        """The diagonal of each one's bounds."""
        sides = [[side.stop - side.start for side in box] for box in find_objects(self.numbers)]
        return np.hypot(*np.transpose([(0, 0), *sides])) / self.density

    def mean(self, values: NDArray[Any]) -> NDArray[np.float64]:
        return means(self.numbers, values)

    def share(self, mask: NDArray[Any]) -> NDArray[np.float64]:
        return means(self.numbers, mask > 0)

    def near(self, mask: Mask, reach: float | NDArray[np.float64]) -> Flags:
        apart, inked = cv2.distanceTransform(~mask, cv2.DIST_L2, 3), self.numbers > 0
        least = np.full(len(self.area), np.inf, np.float32)
        np.minimum.at(least, self.numbers[inked], apart[inked])
        return np.asarray(least <= reach * self.density)

    def in_ink(self, inks: list[NDArray[Any]], page: InkedPage) -> Flags:
        """Whether each differs from its background as one of `inks` says, at any strength."""
        colours = np.array(
            [[self.mean(each[..., channel]) for channel in range(4)] for each in (page.inks, *inks)]
        ).transpose(0, 2, 1)
        return np.asarray(same_ink(colours[0], colours[1:]).any(axis=0))

    def each(self, chosen: Flags, spare: float = 1) -> list[tuple[int, tuple[slice, ...]]]:
        """The chosen pieces' numbers, and their bounds with some millimetres to `spare`."""
        margin, boxes = round(spare * self.density) + 2, find_objects(self.numbers)
        return [
            (n, tuple(slice(max(s.start - margin, 0), s.stop + margin) for s in boxes[n - 1]))
            for n in (np.flatnonzero(chosen[1:]) + 1).tolist()
        ]

    def standing_out(self, chosen: Flags, page: InkedPage, share: float = 0.5) -> Flags:
        """Those of the chosen that lie on an even ground, unlike shading or texture."""
        flags = np.zeros_like(chosen)
        for n, box in self.each(chosen):
            flags[n] = stands_out(page.picture[box], page.ink[box], self.numbers[box] == n, share)
        return flags

    def paint(self, chosen: Flags) -> Mask:
        return self.mask * chosen[self.numbers]


def cores(page: InkedPage, marks: Mask) -> Mask:
    """The marks without their soft edges."""
    strength = np.abs(page.inks).max(axis=2) * (marks & page.ink > 0)
    return mask_above(strength, cv2.dilate(strength, np.ones((7, 7))) * 4 // 5)


def disc(diameter: float, density: float) -> Mask:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(diameter * density) | 1,) * 2)
