"""Scale, rotation and shift, on points that are complex numbers."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, Size, size_of


@dataclass(frozen=True)
class Similarity:
    factor: complex  # sR
    shift: complex  # t

    @classmethod
    def fit(cls, points: NDArray[Any], template: NDArray[Any]) -> "Similarity":
        """Equation 1 of LawDNet: the least-squares map of the points onto the template."""
        centred = points - points.mean()
        factor = np.vdot(centred, template) / np.vdot(centred, centred)
        return cls(complex(factor), complex(template.mean() - factor * points.mean()))

    def __call__(self, points: Any) -> Any:
        return self.factor * points + self.shift

    def apply_to_maps(self, x: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Apply the map to separate arrays of x and y, as `cv2.remap` takes them."""
        (a, b, c), (d, e, f) = self.matrix
        return cv2.addWeighted(x, a, y, b, c), cv2.addWeighted(x, d, y, e, f)

    @property
    def inverse(self) -> "Similarity":
        return Similarity(1 / self.factor, -self.shift / self.factor)

    def after(self, first: "Similarity") -> "Similarity":
        return Similarity(self.factor * first.factor, self(first.shift))

    @property
    def matrix(self) -> NDArray[np.float64]:
        a, b = self.factor.real, self.factor.imag
        return np.array([[a, -b, self.shift.real], [b, a, self.shift.imag]])

    def covering(self, box: Box) -> Box:
        """The smallest box of whole pixels that holds `box` after this map, with a margin."""
        corners = self(np.add.outer([box.x, box.right], [1j * box.y, 1j * box.bottom]))
        x, y = corners.real, corners.imag
        return Box.between(x.min() - 1, y.min() - 1, x.max() + 2, y.max() + 2)


def warp_crop(picture: Picture, view: Similarity, size: Size) -> Picture:
    """Warp the picture by `view` into a crop of this size, shrinking it without aliasing."""
    box = view.inverse.covering(Box(0, 0, *size)).within(Box(0, 0, *size_of(picture)))
    if min(box.size):
        picture, view = picture[box.area], view.after(Similarity(1, complex(box.x, box.y)))
    while abs(view.factor) < 0.6 and min(size_of(picture)) > 1:
        picture, view = cv2.pyrDown(picture), view.after(Similarity(2, 0))
    return cv2.warpAffine(picture, view.matrix, size, borderMode=cv2.BORDER_REPLICATE)
