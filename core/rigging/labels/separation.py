"""Split a flat drawing into the head and the labels on top of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, Size, flatten, resize, size_of
from core.rigging.labels.cleaning import scraps_of, without_scraps
from core.rigging.labels.grouping import rounded_density, separate_labels
from core.rigging.labels.head_map import HeadMap
from core.rigging.labels.inpainting import extract_labels, inpaint_labels
from core.rigging.labels.letters import LIKELY
from core.rigging.labels.network import DENSITY_RANGE, predict_labels
from core.rigging.labels.postprocessing import label_mask
from core.rigging.layers import LABEL_PREFIX, Layer, LayerStack
from core.rigging.masks import Mask, blend, mask_above
from core.rigging.matting import colour_difference
from core.rigging.metric_image import MetricGrid, downscale
from core.rigging.segmentation import segment
from core.rigging.tracing import Tracing, trace_keypoints
from core.tract.anatomy import align_head, box_corners
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

_MARGIN = 8.0  # millimetres of blank page that are read round the drawing
_MOST_PIXELS = 700_000  # that the network reads; it takes about a second for this many
_MOST_TRACED, _FINEST = 2_000_000, 6.0  # the pixels, in all and to a millimetre, of the mask
_BLANK = 12  # the most grey levels by which neighbours differ on a blank page


@dataclass(frozen=True)
class _Request:
    """Equal for the same pixels at about the same scale, so that a dragged point costs nothing."""

    key: tuple[bytes, Size, float]
    picture: Picture = field(compare=False)
    keypoints: Keypoints = field(compare=False)
    facing: Facing = field(compare=False)


def head_and_labels(picture: Picture, keypoints: Keypoints, facing: Facing) -> LayerStack:
    """The layers of a picture that is too soft to cut into parts."""
    digest = hashlib.sha256(np.ascontiguousarray(picture).data).digest()
    key = digest, size_of(picture), rounded_density(1 / align_head(keypoints, facing).scale)
    return _head_and_labels(_Request(key, picture, keypoints, facing))


@lru_cache(maxsize=2)
def _head_and_labels(request: _Request) -> LayerStack:
    head, labels = lift_labels(request.picture, request.keypoints, request.facing)
    return LayerStack.of({"head": head}).changed(labels)


def lift_labels(
    picture: Picture, keypoints: Keypoints, facing: Facing, content: Box | None = None
) -> tuple[Picture, Mapping[str, Layer]]:
    """The picture with its labels painted out, and a layer for each label in its `content`."""
    tracing = trace_keypoints(keypoints, facing)
    box, density = _box_to_read(picture, tracing), tracing.place.scale
    region = np.ascontiguousarray(picture[box.area])
    per_pixel = density / np.sqrt(box.width * box.height)
    fine = max(min(density, _FINEST, per_pixel * np.sqrt(_MOST_TRACED)), DENSITY_RANGE[0])
    page = _rescale(region, fine / density)
    view = Affine.resizing(page.shape[1] / box.width, box[:2])
    grid = MetricGrid(size_of(page), tracing.place.then(view))
    head = HeadMap.of(grid, tracing.anatomy, segment(picture, keypoints, facing))
    direction = 1 if tracing.place.matrix[0, 0] > 0 else -1
    mask, possible = detect_labels(page, fine, direction, head)
    if content:
        corners = view(np.array([content[:2], (content.right, content.bottom)]) - 0.5) + 0.5
        mask &= MetricGrid(grid.size, Affine.zoom(1)).polygon(
            box_corners(corners[0], corners[1] - 1)
        )
    if not mask.any():
        return picture, {}
    drawing = inpaint_labels(region, mask, possible)
    bare, lifted = drawing.picture, extract_labels(drawing, region, density)
    clean = without_scraps(lifted, bare, density)
    bare = blend(bare, region, scraps_of(lifted, clean, bare))
    layer = Layer.trimmed(clean, box.x, box.y)
    labels = separate_labels(layer, density) if layer else []
    picture = picture.copy()
    picture[box.area] = bare
    return picture, named_labels(labels)


def named_labels(labels: list[Layer]) -> Mapping[str, Layer]:
    return {f"{LABEL_PREFIX} {number}": label for number, label in enumerate(labels, 1)}


def detect_labels(
    picture: Picture, density: float, direction: int = 1, head: HeadMap | None = None
) -> tuple[Mask, Mask]:
    """The masks of the labels and of all that may be one. `density` is in pixels per millimetre.

    The network was trained on heads that face left (`direction` 1) on a white page. It runs at two
    scales, since it seldom makes the same mistake at both.
    """
    page, size = flatten(picture), size_of(picture)
    affordable = density * np.sqrt(_MOST_PIXELS / np.prod(size))
    working = float(np.clip(min(density, affordable), *DENSITY_RANGE))
    other = working * (0.75 if working > np.mean(DENSITY_RANGE) else 1.35)
    first, second = (
        predict_labels(_rescale(page, each / density)[..., :3], direction)
        for each in (working, other)
    )
    probability = (resize(first, size) + resize(second, size)) / 2
    mask = label_mask(page, probability, head or HeadMap.unknown(size), density)
    return mask, mask_above(probability, LIKELY)


def _box_to_read(picture: Picture, tracing: Tracing) -> Box:
    """All that is drawn or, of a very large page, as much round the mouth as there is time for."""
    density, canvas = tracing.place.scale, Box(0, 0, *size_of(picture))
    small, to_small = downscale(picture, min(1, 1 / density))
    drawn = mask_above(colour_difference(small, cv2.erode(small, np.ones((3, 3)))), _BLANK)
    x, y, width, height = cv2.boundingRect(drawn)
    edges = to_small.inverse()(np.array([(x, y), (x + width, y + height)], float))
    box = Box.between(*edges.ravel()).inset(-_MARGIN * density).within(canvas)
    mouth = Box.between(*np.tile(tracing.place(tracing.anatomy.points["tongue_body"]), 2))
    most = _MOST_PIXELS * (density / DENSITY_RANGE[0]) ** 2
    if box.width * box.height > most:
        box = box.within(mouth.inset(-np.sqrt(most) / 2))
    return box if min(box.size) else Box(0, 0, 1, 1)


def _rescale(picture: Picture, scale: float) -> Picture:
    width, height = (max(1, round(side * scale)) for side in size_of(picture))
    return resize(picture, (width, height))
