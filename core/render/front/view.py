"""The lower face of a built-in style, seen from the front."""

import cv2
import numpy as np
from PySide6.QtGui import QPainter

from core.media.box import Box
from core.media.picture import Picture, Size
from core.render.front.artwork import FrontArtwork, is_coloured
from core.render.front.lips import lower_teeth_y
from core.render.front.mouth import REACH, paint_mouth
from core.render.options import SkinTone
from core.render.qt import open_painter
from core.tract.curves import Points, smoothstep
from core.tract.mapping import Affine
from core.tract.pose import Pose

# How far the drawings extend, as multiples of their frame.
_WIDEST, _TALLEST = 2.0, 1.4
_CHEEKS = (-14.0, 26.0)  # the face stretches between these heights as the jaw drops
_SUBROWS = 3


class FrontView:
    def __init__(
        self, style_name: str, size: Size, page: bool = True, skin: SkinTone | None = None
    ) -> None:
        """With `page=False`, the area round the head is transparent."""
        self.artwork = artwork = FrontArtwork(style_name, skin)
        left, top, wide, tall = artwork.frame
        width, height = self.size = size
        self.scale = scale = max(
            min(width / wide, height / tall), width / (_WIDEST * wide), height / (_TALLEST * tall)
        )
        left += (wide - width / scale) / 2
        # A tall panel gains more neck than brow, since a lower face is drawn with no eyes.
        top += (tall - height / scale) * 0.3
        self.origin = (-left * scale, -top * scale)
        self.mouth_place = Affine.zoom(scale, self.origin)
        self.mouth = artwork.mouth(scale)

        self.groups = ["page", "face"] if page else ["face"]
        face = artwork.part(self.groups, (left, top, width / scale, height / scale), size)
        first = int(np.clip((min(_CHEEKS[0], REACH[1]) - top) * scale, 0, height - 1)) & ~1
        # A column of one colour looks the same however its rows move.
        pixels = face[first:].view(np.uint32)[..., 0]
        lips = (np.array([REACH[0], REACH[0] + REACH[2]]) - left) * scale
        columns = np.append(np.flatnonzero((pixels != pixels[0]).any(axis=0)), lips)
        box = Box.between(columns.min(), first, columns.max() + 1, height).even
        self._box, self._still = box.within(Box(0, 0, *size)), face
        self.moving = (self._box.x, first, self._box.right, height)
        # The jaw moves whole rows, so with the rows oversampled a frame only has to copy them.
        self._rows = cv2.resize(face[self._box.area], None, fx=1, fy=_SUBROWS)
        self._row_weights = self._jaw_weights(np.arange(first + 0.5, height, dtype=np.float64))

    def draw(self, pose: Pose) -> Picture:
        picture = self._still.copy()
        picture[self._box.area] = self.draw_moving(pose)
        return picture

    def draw_moving(self, pose: Pose) -> Picture:
        """Draw only the pixels within `moving`."""
        rows = np.arange(len(self._row_weights)) + 0.5
        sources = np.interp(rows, rows + self._drop(pose) * self._row_weights, rows)
        picture = self._rows.take((sources * _SUBROWS).astype(int), axis=0)
        with open_painter(picture) as painter:
            painter.translate(-self._box.x, -self._box.y)
            self.paint_mouth(painter, pose)
        return picture

    def paint_mouth(self, painter: QPainter, pose: Pose) -> None:
        painter.translate(*self.origin)
        painter.scale(self.scale, self.scale)
        paint_mouth(painter, pose, self.mouth)

    def moved(self, points: Points, pose: Pose) -> Points:
        """Where points of the face are shown, in pixels from the view's corner."""
        return points + np.outer(self._jaw_weights(points[:, 1]), (0, self._drop(pose)))

    def _drop(self, pose: Pose) -> float:
        return self.mouth.proportions.chin * lower_teeth_y(pose) * self.scale

    def _jaw_weights(self, rows: Points) -> Points:
        heights = (rows - self.origin[1]) / self.scale
        fading = smoothstep(*self.mouth.proportions.neck, heights)
        return np.asarray(smoothstep(*_CHEEKS, heights) * (1 - fading))


def matching_front_style(picture: Picture, skin: SkinTone | None = None) -> str:
    """Return the built-in style whose front view looks best beside a user's own side view."""
    return "textbook" if skin or is_coloured(picture) else "line"
