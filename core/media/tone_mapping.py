"""Convert HDR and wide-gamut video to the standard range and BT.709 colours.

The transfer functions are those of ITU-R BT.2100, and white is the 203 cd/m² of ITU-R BT.2408.
"""

from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.picture import Size

# Code points of ITU-T H.273, by which a video states its transfer function and primaries.
PQ, HLG = 16, 18
BT2020, DISPLAY_P3 = 9, 12
TO_BT709 = {
    BT2020: np.array(
        [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]]
    ),
    DISPLAY_P3: np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]]),
}
UNSPECIFIED = 2
WHITE_NITS = 203
GAMMA = 2.4  # of a standard display, by ITU-R BT.1886
LOWEST_KNEE = 0.75  # signals below this fraction of white are never compressed
STEPS = 4096  # table entries from black to white
MAX_SIGNAL = 6  # times white, which is above PQ's peak


def needs_tone_mapping(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (PQ, HLG) or frame.color_primaries in TO_BT709


class ToneMapper:
    """Converts one video's frames, compressing highlights only as far as its peak requires."""

    def __init__(self) -> None:
        self._peak = 1.0  # it never falls, so that the picture cannot flicker

    def to_rgb(self, frame: av.VideoFrame, size: Size) -> NDArray[Any]:
        coded = frame.to_ndarray(format="rgb48le", width=size[0], height=size[1])
        light: NDArray[Any] = _light_table(frame.color_trc).take(np.asarray(coded, np.uint16))
        primaries = BT2020 if frame.color_primaries == UNSPECIFIED else frame.color_primaries
        if primaries in TO_BT709:
            light = cv2.transform(light, TO_BT709[primaries])
        signal = cv2.pow(light.clip(1e-9, MAX_SIGNAL**GAMMA, out=light), 1 / GAMMA)
        if frame.color_trc in (PQ, HLG):
            self._peak = max(self._peak, float(np.percentile(signal[::8, ::8].min(axis=2), 99.5)))
        return _shoulder_table(self._peak)[(signal * STEPS).astype(np.uint16)]


@cache
def _light_table(transfer: int) -> NDArray[np.float32]:
    """Return the display's light for each 16-bit value, with white as 1."""
    # FFmpeg's conversion to 16 bits puts the top of the range at 255 * 256.
    signal = (np.arange(65536) / (255 * 256)).clip(0, 1)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        light = 10_000 * ratio ** (1 / 0.1593017578125) / WHITE_NITS
    elif transfer == HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        # The system gamma is applied to each channel, which gives a standard camera's saturation.
        light = 1000 * np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2 / WHITE_NITS
    else:
        light = signal**GAMMA
    return light.astype(np.float32)


def _shoulder_table(peak: float) -> NDArray[np.uint8]:
    """Return Reinhard's extended curve above a knee, which takes `peak` to white."""
    signal = (np.arange(MAX_SIGNAL * STEPS + 1) + 0.5) / STEPS
    knee = float(np.clip(2 - peak, LOWEST_KNEE, 0.99))
    above, top = (np.maximum(value - knee, 0) / (1 - knee) for value in (signal, peak))
    curve = np.minimum(signal, knee) + (1 - knee) * above * (1 + above / top**2) / (1 + above)
    return (curve.clip(0, 1) * 255).round().astype(np.uint8)
