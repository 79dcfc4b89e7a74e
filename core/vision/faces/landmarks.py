"""Find a face and its landmarks.

Points are complex numbers, x + iy, in pixels with 0 at the centre of the first pixel. That makes
a similarity transform one multiplication and one addition.
"""

from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Picture, Size, size_of
from core.runtime.progress import QUIET, Progress
from core.vision.faces.models import DETECTOR, MESH, model_folder
from core.vision.faces.similarity import Similarity, warp_crop

Landmarks = NDArray[Any]  # complex, (..., len(KEPT))

# The points of MediaPipe's mesh that are kept. Each row runs from the picture's left.
MESH_INDICES = (
    *(33, 133, 362, 263, 168, 197, 98, 327),  # corners of the eyes, bridge and wings of the nose
    *(61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291),  # the upper lip's outer edge
    *(78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308),  # its inner edge
    *(78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308),  # the lower lip's inner edge
    *(61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291),  # its outer edge
    *(2, 152),  # under the nose, under the chin
    *(159, 145, 386, 374),  # the eyelids, upper and lower
)
RIGID_LANDMARKS, LIPS, NOSE, CHIN, EYELIDS = slice(0, 8), slice(8, 52), 52, 53, slice(54, 58)

_DETECTOR_SIDE, _MESH_SIDE = 128, 192
_MARGIN = 1.5  # the mesh model sees a square this much larger than the face
# The centres of the detector's anchor boxes: several for each cell of two grids.
_ANCHORS = np.concatenate(
    [
        np.repeat(np.add.outer(1j * centres, centres).ravel(), boxes)
        for stride, boxes in ((8, 2), (16, 6))
        for centres in [np.arange(stride / 2, _DETECTOR_SIDE, stride)]
    ]
)


class FaceFinder:
    """Follows one face from picture to picture. It is not thread-safe."""

    def __init__(self, progress: Progress = QUIET) -> None:
        folder = model_folder(progress)
        self._detector, self._mesh = _load(folder / DETECTOR), _load(folder / MESH)
        self._last: Similarity | None = None

    def find(self, picture: Picture) -> Landmarks | None:
        """The landmarks of the face last seen if it is still there, or else of the largest."""
        mesh = self._fit_mesh(picture, self._last) if self._last else None
        # After a cut or a jump the face is off centre in the old view, and is measured badly.
        if mesh is None or (self._last and _moved(self._last, _view_of_mesh(mesh))):
            mesh = self._search(picture)
        self._last = None if mesh is None else _view_of_mesh(mesh)
        if mesh is None or not is_face(landmarks := mesh[list(MESH_INDICES)], size_of(picture)):
            return None
        return landmarks

    def _search(self, picture: Picture) -> Landmarks | None:
        """Find the mesh of the largest face.

        The detector misses a face under a sixth of its view, so smaller tiles are tried next.
        """
        width, height = size_of(picture)
        for side in max(width, height) / np.array([1, 2, 4]):
            xs, ys = (
                np.linspace(
                    side / 2, extent - side / 2, int(np.ceil(1.6 * (extent / side - 1))) + 1
                )
                if extent > side
                else [extent / 2]
                for extent in (width, height)
            )
            tiles = (_view(complex(x, y), side, 1, _DETECTOR_SIDE) for x, y in product(xs, ys))
            views = [view for tile in tiles for view in self._detect(picture, tile)]
            for view in sorted(views, key=lambda view: abs(view.factor))[:8]:
                if (rough := self._fit_mesh(picture, view)) is not None:
                    return self._fit_mesh(picture, _view_of_mesh(rough))
        return None

    def _detect(self, picture: Picture, tile: Similarity) -> list[Similarity]:
        scores, boxes = _run(self._detector, picture, tile, _DETECTOR_SIDE, low=-1)
        boxes, back, views = boxes.reshape(len(_ANCHORS), -1), tile.inverse, []
        for index in np.flatnonzero(scores > 0):
            centre, size, left_eye, right_eye = boxes[index, :8].view(np.complex64)
            side = _MARGIN * size.real * abs(back.factor)
            views.append(_view(back(centre + _ANCHORS[index]), side, right_eye - left_eye))
        return views

    def _fit_mesh(self, picture: Picture, view: Similarity) -> Landmarks | None:
        presence, points = _run(self._mesh, picture, view, _MESH_SIDE, low=0)
        x, y, _ = points.reshape(-1, 3).T - 0.5
        return view.inverse(x + 1j * y) if presence[0] > 0 else None


def is_face(landmarks: Landmarks, size: Size) -> bool:
    """Whether these could be the landmarks of a face whose mouth is in a picture of this size."""
    eyes, mouth = abs(landmarks[3] - landmarks[0]), landmarks[LIPS].mean()
    compact = eyes > 4 and np.abs(landmarks - mouth).max() < 4 * eyes < 8 * max(size)
    return bool(compact and 0 <= mouth.real < size[0] and 0 <= mouth.imag < size[1])


def _load(path: Path) -> Any:
    """Load a model from bytes, since OpenCV cannot open every path on Windows."""
    return cv2.dnn.readNetFromTFLite(np.fromfile(path, np.uint8))


def _run(
    network: Any, picture: Picture, view: Similarity, side: int, low: int
) -> list[NDArray[Any]]:
    """The network's two outputs, the shorter first. Its input runs from `low` to 1."""
    colours = warp_crop(picture, view, (side, side))[..., 2::-1].transpose(2, 0, 1)
    network.setInput(colours[None].astype(np.float32, order="C") * ((1 - low) / 255) + low)
    outputs = network.forward(network.getUnconnectedOutLayersNames())
    return sorted((output.ravel() for output in outputs), key=len)


def _view(centre: Any, side: float, rightward: complex, pixels: int = _MESH_SIDE) -> Similarity:
    factor = complex(pixels / side * np.exp(-1j * np.angle(rightward)))
    return Similarity(factor, (pixels - 1) / 2 * (1 + 1j) - factor * complex(centre))


def _view_of_mesh(mesh: Landmarks) -> Similarity:
    rightward = np.exp(1j * np.angle(mesh[MESH_INDICES[3]] - mesh[MESH_INDICES[0]]))
    level = mesh / rightward
    low, high = (complex(end(level.real), end(level.imag)) for end in (np.min, np.max))
    side = _MARGIN * max((high - low).real, (high - low).imag)
    return _view((low + high) / 2 * rightward, side, rightward)


def _moved(old: Similarity, new: Similarity) -> bool:
    corners = np.array([0, _MESH_SIDE * (1 + 1j)])
    return bool(np.abs(new(old.inverse(corners)) - corners).max() > 0.12 * _MESH_SIDE)
