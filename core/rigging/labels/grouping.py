"""Split a layer that holds many labels into a layer for each."""

import math
from functools import lru_cache
from itertools import count
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import size_of
from core.rigging.labels.marks import Owners, nearest_owners
from core.rigging.labels.reading import read_labels
from core.rigging.layers import LABEL_PREFIX, Layer, LayerStack
from core.tract.mapping import Affine


def holds_all_labels(name: str) -> bool:
    """Whether a layer is named as one that holds many labels."""
    return name.lower().startswith(f"{LABEL_PREFIX}s")


def rounded_density(density: float) -> float:
    """A key for caches that stays the same while the artist drags a point."""
    return float(1.2 ** round(math.log(density, 1.2)))


def split_labels(stack: LayerStack, density: float) -> LayerStack:
    """The stack with its layer `labels` split into "label 1" and so on, from the top down.

    `density` is in pixels per millimetre. A layer with any other name stays one label.
    """
    for name in filter(holds_all_labels, stack.labels):
        unused = (new for n in count(1) if (new := f"{LABEL_PREFIX} {n}") not in stack)
        labels = _kept_labels(stack[name], rounded_density(density))
        stack = stack.changed({name: None, **dict(zip(unused, labels, strict=False))})
    return stack


def split_like(stack: LayerStack, model: LayerStack) -> LayerStack:
    """Split the layer `labels` of a drawing as it was split in `model`, at another size."""
    names = [name for name in model.labels if name not in stack]
    whole = next((name for name in stack.labels if name not in model), None)
    if not names or not whole:
        return stack
    owners = np.zeros(model.size[::-1], np.int32)
    for number, name in enumerate(names, 1):
        owners[model[name].box.area][model[name].pixels[..., 3] > 0] = number
    pieces = split_layer(Layer(0, 0, stack.composite([whole])), nearest_owners(owners)[0])
    return stack.changed({whole: None} | {names[n - 1]: piece for n, piece in pieces.items()})


def separate_labels(layer: Layer, density: float) -> list[Layer]:
    """Each block of words with its pointers, from the top down."""
    from core.rigging.labels.line_ends import line_ends, start_and_tip  # SciPy is slow to import

    reading = read_labels(layer, density)
    centre = np.divide(size_of(reading.owners), 2)
    ends = {n: start_and_tip(e, centre, reading.density) for n, e in line_ends(reading).items()}
    groups = np.arange(max([0, *reading.lines, *reading.blocks]) + 1, dtype=np.int32)
    groups[list(reading.charted)] = min(reading.charted, default=0)
    second_legs = {tip.meets for _, tip in ends.values() if not tip.has_head}
    for number, (start, tip) in ends.items():
        is_second = start.meets and number in second_legs
        source = start.meets if is_second else start.words or start.meets
        for other in filter(None, (source, 0 if tip.has_head else tip.meets)):
            groups[groups == groups[number]] = groups[other]
    owners = groups[reading.nearest].astype(np.float32)
    labels = split_layer(layer, on_layer(owners, reading.to_canvas, layer).astype(np.int32))
    return sorted(labels.values(), key=lambda label: (label.y, label.x))


_kept_labels = lru_cache(maxsize=4)(separate_labels)


def on_layer(values: NDArray[Any], to_canvas: Affine, layer: Layer) -> NDArray[Any]:
    """The nearest of a map's values for each pixel of a layer."""
    return cv2.warpAffine(
        values,
        to_canvas.then(Affine.zoom(1, (-layer.x, -layer.y))).matrix,
        layer.box.size,
        flags=cv2.INTER_NEAREST,
        borderMode=cv2.BORDER_REPLICATE,
    )


def split_layer(layer: Layer, owners: Owners) -> dict[int, Layer]:
    """The pixels of each of `owners`, a map that covers the layer at any size."""
    rows, columns = np.nonzero(layer.pixels[..., 3])
    across, down = np.divide(owners.shape[::-1], size_of(layer.pixels))
    numbers = owners[((rows + 0.5) * down).astype(int), ((columns + 0.5) * across).astype(int)]
    pieces = {}
    for number in np.unique(numbers).tolist():
        y, x = rows[numbers == number], columns[numbers == number]
        pixels = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1, 4), np.uint8)
        pixels[y - y.min(), x - x.min()] = layer.pixels[y, x]
        pieces[number] = Layer(layer.x + int(x.min()), layer.y + int(y.min()), pixels)
    return pieces
