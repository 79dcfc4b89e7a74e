"""A small hourglass network that finds labels and arrows.

It runs on numpy. The architecture is written once, here, and training passes in its own layers.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from core.runtime.folders import RESOURCES

WEIGHTS = RESOURCES / "weights" / "lettering.safetensors"
DENSITY_RANGE = (2.0, 3.0)  # pixels per millimetre at which the network works
WIDTHS = (40, 56, 64, 72, 72, 64)  # channels at a half, a quarter... of the picture's size
SIZE_MULTIPLE = 2 ** len(WIDTHS)  # a picture's sides must be multiples of this
_ROWS = 2  # convolved at a time, so that their windows stay in the processor's cache

FeatureMap = NDArray[Any]  # float32 (height, width, channels)


def hourglass(colours: Any, layer: Callable[..., Any], upsample: Callable[[Any], Any]) -> Any:
    """Apply the hourglass. `layer(name, features, channels, size, stride)` is a conv and ReLU."""
    features, skips = colours, []
    for level, width in enumerate(WIDTHS):
        features = layer(f"down{level}", features, width, 3 if level else 4, 2)
        features = features + layer(f"stay{level}", features, width, 3, 1)
        skips.append(features)
    for level, width in reversed(list(enumerate(WIDTHS[:-1]))):
        context = upsample(layer(f"narrow{level}", features, width, 1, 1))
        features = layer(f"up{level}", context + skips[level], width, 3, 1)
        if level < 3:
            features = features + layer(f"finish{level}", features, width, 3, 1)
    return features


def predict_labels(colours: NDArray[np.uint8], direction: int = 1) -> FeatureMap:
    """The probability that a label touches each pixel. A `direction` of -1 mirrors it first."""
    weights = _weights()

    def layer(name: str, features: FeatureMap, _: int, __: int, stride: int) -> FeatureMap:
        return np.maximum(_convolve(features, weights[name], stride) + weights[f"{name}.bias"], 0)

    def upsample(features: FeatureMap) -> FeatureMap:
        return features.repeat(2, axis=0).repeat(2, axis=1)

    height, width = colours.shape[:2]
    padded = cv2.copyMakeBorder(
        colours[:, ::direction],
        0,
        -height % SIZE_MULTIPLE,
        0,
        -width % SIZE_MULTIPLE,
        cv2.BORDER_REPLICATE,
    )
    features = hourglass(padded / np.float32(127.5) - 1, layer, upsample)
    cells = _convolve(features, weights["marks"], 1) + weights["marks.bias"]
    rows, columns = cells.shape[:2]
    logits = cells.reshape(rows, columns, 2, 2).swapaxes(1, 2).reshape(2 * rows, -1)
    return np.asarray(0.5 + 0.5 * np.tanh(logits[:height, :width][:, ::direction] / 2))


@cache
def _weights() -> dict[str, FeatureMap]:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}


def _convolve(features: FeatureMap, kernel: FeatureMap, stride: int) -> FeatureMap:
    """Convolve the features with a kernel of shape (rows, columns, inputs, outputs)."""
    margin = (len(kernel) - 1) // 2
    padded = np.pad(features, ((margin, margin), (margin, margin), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride]
    sums = np.empty((*windows.shape[:2], kernel.shape[3]), np.float32)
    flat = kernel.reshape(-1, kernel.shape[3])
    for top in range(0, len(sums), _ROWS):
        rows = sums[top : top + _ROWS].reshape(-1, flat.shape[1])
        np.matmul(windows[top : top + _ROWS].reshape(len(rows), -1), flat, out=rows)
    return sums
