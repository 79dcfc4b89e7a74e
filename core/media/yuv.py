"""Keep an encoder's frame up to date, converting only what has changed."""

import av
import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Size, flatten, is_opaque
from core.media.scene import Frame

# BT.709 in the limited range, from blue, green, red and 1. OpenCV's own conversion is BT.601,
# which players that ignore a file's tags show in the wrong colours at HD sizes.
_LUMA = np.array([0.0722, 0.7152, 0.2126])
_BLUE, _RED = ((1, 0, 0) - _LUMA) / 1.8556, ((0, 0, 1) - _LUMA) / 1.5748
BT709 = np.column_stack([np.array([_LUMA * 219, _BLUE * 224, _RED * 224]) / 255, (16, 128, 128)])
_BAND_PIXELS = 60_000  # a band of this size stays in the processor's cache through every step


class YuvFrame:
    """A YUV 4:2:0 frame. Chroma covers 2x2 blocks, so an odd size repeats its last pixels."""

    def __init__(self, size: Size, transparent: bool) -> None:
        width, height = (side + side % 2 for side in size)
        self.video = av.VideoFrame(width, height, "yuva420p" if transparent else "yuv420p")
        self._planes = [
            np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)
            for plane in self.video.planes
        ]
        self._transparent = transparent
        self._shown: Frame | None = None

    def show(self, frame: Frame) -> None:
        for box in frame.changes_since(self._shown):
            self._convert(frame, box.even)
        self._shown = frame

    def _convert(self, frame: Frame, box: Box) -> None:
        drawn = box.within(Box(0, 0, *frame.size))
        picture = frame.pixels(drawn)
        if drawn != box:
            below, beside = box.height - drawn.height, box.width - drawn.width
            picture = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        planes = [self._planes[0][box.area]]
        planes += [plane[Box(*(value // 2 for value in box)).area] for plane in self._planes[1:3]]
        if self._transparent:
            self._planes[3][box.area] = cv2.extractChannel(picture, 3)
            picture = cv2.cvtColor(picture, cv2.COLOR_mRGBA2RGBA)
        rows = 2 * max(_BAND_PIXELS // (2 * box.width), 1)
        for top in range(0, box.height, rows):
            band = picture[top : top + rows]
            if not self._transparent and not is_opaque(band):
                band = flatten(band)
            converted = cv2.transform(cv2.cvtColor(band, cv2.COLOR_BGRA2BGR), BT709)
            planes[0][top : top + rows], *chroma = cv2.split(converted)
            for plane, colour in zip(planes[1:], chroma, strict=True):
                half = plane[top // 2 : (top + rows) // 2]
                cv2.resize(colour, half.shape[::-1], half, interpolation=cv2.INTER_AREA)
