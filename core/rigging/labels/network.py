"""A small hourglass network that finds labels and arrows, and predicts what they hide.

It runs on numpy, since loading torch would take longer than all the rest of a rig. The architecture
is written once, here, and training passes in its own layers.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from core.runtime.folders import RESOURCES

WEIGHTS = RESOURCES / "weights" / "lettering.safetensors"
DENSITY_RANGE = (2.0, 3.0)  # pixels per millimetre at which the network works
KERNEL_COUNT = 7  # inpainting kernels: six directional and one isotropic
# Three mask logits, a colour, and a logit for that colour and for each kernel.
OUTPUTS = 7 + KERNEL_COUNT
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


class LabelPrediction(NamedTuple):
    """The network's maps, with a value for each pixel. The first three run from 0 to 1."""

    probability: FeatureMap  # that a label touches the pixel
    alpha: FeatureMap  # how much of the pixel a label covers
    repaint: FeatureMap  # how much it must be painted over to give the bare drawing
    colour: FeatureMap  # the network's own guess at what lies underneath
    fill_logits: FeatureMap  # for filling with that colour, then with each kernel


def half_kernels(count: int = KERNEL_COUNT - 1) -> FeatureMap:
    """One half of each inpainting kernel, as (count + 1, 15, 15). The last is isotropic."""
    offsets = np.tensordot((1j, 1), np.mgrid[-7:8, -7:8], 1)
    rotated = offsets * np.exp(1j * np.linspace(0, np.pi, count, endpoint=False))[:, None, None]
    narrow = np.concatenate([np.exp(-((rotated.imag / 0.6) ** 2)), np.ones((1, *offsets.shape))])
    side = (1 + np.sign(np.concatenate([rotated, offsets[None]]).real.round(6))) / 2
    return (side * narrow * np.exp(-np.abs(offsets) / 2.5)).astype(np.float32)


def predict_labels(colours: NDArray[np.uint8], direction: int = 1) -> LabelPrediction:
    """Run the network. `direction` is 1 for a head that faces left, and -1 to mirror it first."""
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
    found = cells.reshape(rows, columns, OUTPUTS, 2, 2).transpose(2, 0, 3, 1, 4)
    found = found.reshape(OUTPUTS, 2 * rows, -1)[:, :height, :width]
    found = found[..., ::direction]
    # The directional kernels are mirrored too.
    found[7:-1] = found[7 + direction * np.arange(KERNEL_COUNT - 1) % (KERNEL_COUNT - 1)]
    probability, alpha, repaint = 0.5 + 0.5 * np.tanh(found[:3] / 2)
    colour, fill_logits = (part.transpose(1, 2, 0).copy() for part in (found[3:6], found[6:]))
    return LabelPrediction(probability, alpha, repaint, 127.5 * (colour + 1), fill_logits)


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
