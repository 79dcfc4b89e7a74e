"""A small hourglass that marks the labels and arrows on a drawing.

It runs on numpy, since loading torch would take longer than all the rest of a rig. The wiring is
written once, here, for training to fill with its own layers.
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
DENSITY = 2.6  # the pixels to a millimetre at which it sees a head
WIDTHS = (32, 48, 64, 64, 64)  # channels at a half, a quarter... of the picture's size
MULTIPLE = 2 ** len(WIDTHS)  # of which a picture's sides must be
_ROWS = 2  # convolved at a time, so that their windows stay in the processor's cache

Features = NDArray[Any]  # float32 (height, width, channels)


def hourglass(colours: Any, layer: Callable[..., Any], doubled: Callable[[Any], Any]) -> Any:
    """`layer(name, features, channels, size, stride)` is a convolution and a ReLU."""
    features, skips = colours, []
    for level, width in enumerate(WIDTHS):
        features = layer(f"down{level}", features, width, 3 if level else 4, 2)
        features = features + layer(f"stay{level}", features, width, 3, 1)
        skips.append(features)
    for level, width in reversed(list(enumerate(WIDTHS[:-1]))):
        context = doubled(layer(f"narrow{level}", features, width, 1, 1))
        features = layer(f"up{level}", context + skips[level], width, 3, 1)
    return features


def levelled(colours: NDArray[Any], page: NDArray[Any]) -> Features:
    """The network's input: colours as differences from their page's usual one."""
    usual = np.median(page[::16, ::16, :3].reshape(-1, 3), axis=0).astype(np.float32)
    return (colours - usual) / 128


def find_marks(colours: NDArray[np.uint8]) -> tuple[Features, Features]:
    """For each pixel, the chance that a label touches it and the share that one covers."""
    weights = _weights()

    def layer(name: str, features: Features, _: int, __: int, stride: int) -> Features:
        return np.maximum(_convolved(features, weights[name], stride) + weights[f"{name}.bias"], 0)

    def doubled(features: Features) -> Features:
        return features.repeat(2, axis=0).repeat(2, axis=1)

    height, width = colours.shape[:2]
    padded = cv2.copyMakeBorder(
        colours, 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_REPLICATE
    )
    features = hourglass(levelled(padded, colours), layer, doubled)
    cells = _convolved(features, weights["marks"], 1) + weights["marks.bias"]
    rows, columns = cells.shape[:2]
    logits = cells.reshape(rows, columns, 2, 2, 2).transpose(2, 0, 3, 1, 4)
    touched, covered = 0.5 + 0.5 * np.tanh(logits.reshape(2, 2 * rows, -1)[:, :height, :width] / 2)
    return touched, covered


@cache
def _weights() -> dict[str, Features]:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}


def _convolved(features: Features, kernel: Features, stride: int) -> Features:
    """`kernel` is (rows, columns, inputs, outputs)."""
    margin = (len(kernel) - 1) // 2
    padded = np.pad(features, ((margin, margin), (margin, margin), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride]
    sums = np.empty((*windows.shape[:2], kernel.shape[3]), np.float32)
    flat = kernel.reshape(-1, kernel.shape[3])
    for top in range(0, len(sums), _ROWS):
        rows = sums[top : top + _ROWS].reshape(-1, flat.shape[1])
        np.matmul(windows[top : top + _ROWS].reshape(len(rows), -1), flat, out=rows)
    return sums
