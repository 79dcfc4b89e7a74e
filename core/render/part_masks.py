"""Render a style with each part in a flat colour, to see which pixels each part covers."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture, lay_over, size_of
from core.render.layered import LayeredRig
from core.render.resampling import LayerView, bounds_around
from core.render.style import Style
from core.rigging.layers import ON_JAW, Layer, LayerStack
from core.rigging.masks import Mask, fill_from_nearest, mask_above
from core.rigging.matting import colour_difference
from core.rigging.metric_image import MetricGrid
from core.tract.anatomy import box_corners, moving_bounds
from core.tract.mapping import Affine
from core.tract.pose import Pose

DENSITY = 3.4  # pixels to a millimetre
# Premultiplied BGRA. The tongue is half transparent, so that what it cuts into shows through it.
# The soft palate and the lower lip lie far apart, and so can share a channel.
_TINTS = {
    "head": (0, 0, 0, 1),
    "upper_lip": (0, 0, 0, 1),
    "soft_palate": (1, 0, 0, 1),
    "lower_lip": (1, 0, 0, 1),
    **dict.fromkeys(ON_JAW, (0, 1, 0, 1)),
    "tongue": (0, 0, 0.5, 0.5),
}
_BEHIND_LIPS = 28.0  # millimetres from the upper teeth
_WIDEST_MARK = 4.0  # millimetres; anything wider is taken for the air's own colour
_MARK_CONTRAST, _PART_CONTRAST = 60, 24  # of 255, against the air


@dataclass(frozen=True, eq=False)
class PartMasks:
    """The pixels that the parts cover in one pose."""

    head: Mask  # with the upper lip
    soft_palate: Mask
    tongue: Mask
    jaw: Mask  # with the lower teeth and the larynx
    lower_lip: Mask


class PartRenderer:
    """Draws poses with the layered renderer. All masks lie on `grid`, which ends with the page."""

    def __init__(self, style: Style) -> None:
        place = style.tracing.place
        corners = place(box_corners(*moving_bounds(style.head.anatomy)))
        left, top, right, bottom = bounds_around(corners, (0, 0, *size_of(style.picture)))
        scale = DENSITY / place.scale
        view = Affine.resizing(scale, (left, top))
        size = max(1, int((right - left) * scale)), max(1, int((bottom - top) * scale))
        self.grid = MetricGrid(size, place.then(view))
        self.at_page_bottom = bottom == len(style.picture)
        self._layers = LayerView(style.layers, view, size)
        self._rig = _TintedRig(style, size, view)
        self.upper_teeth = self.as_drawn("upper_teeth")
        self.marks = _marks(self._layers.picture(["air"]))
        self._front = self.grid.polygon(
            box_corners(np.full(2, -500), np.array([_BEHIND_LIPS, 500]))
        )

    def as_drawn(self, *parts: str) -> Mask:
        return mask_above(cv2.extractChannel(self._layers.picture(parts), 3), 127)

    def visible(self, part: str) -> Mask:
        """Where a part differs from the air behind it. In line art that is only its outline."""
        air = self._layers.picture(["air"])
        # The air of a flat picture ends where nothing moves, and the page runs on in the head.
        air = fill_from_nearest(air, mask_above(cv2.extractChannel(air, 3), 250))
        lay_over(shown := air.copy(), self._layers.picture([part]))
        return mask_above(colour_difference(shown, air), _PART_CONTRAST)

    def draw(self, pose: Pose) -> PartMasks:
        blue, green, red, alpha = cv2.split(self._rig.draw(pose, labelled=False))
        black = cv2.subtract(alpha, cv2.add(cv2.add(blue, green), red))
        half = (255 - red) // 2  # what a pixel that is half covered shows through the tongue
        soft = mask_above(blue, half)
        return PartMasks(
            head=mask_above(black, half),
            soft_palate=soft & ~self._front,
            tongue=mask_above(red, 63),
            jaw=mask_above(green, 127),
            lower_lip=soft & self._front,
        )


class _TintedRig(LayeredRig):
    def _view_layers(self, style: Style, view: Affine) -> LayerView:
        seen = LayerView(style.layers, view, self.size)
        layers = {
            name: Layer(
                layer.x, layer.y, cv2.transform(layer.pixels[..., 3:], np.array([tint], float).T)
            )
            for name, tint in _TINTS.items()
            if (layer := seen.layer([name]))
        }
        return LayerView(LayerStack(self.size, layers), Affine.zoom(1), self.size)


def _marks(air: Picture) -> Mask:
    """The lines and small shapes in the air layer, which a viewer takes for tissue."""
    small = cv2.resize(air, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    plain = cv2.resize(cv2.medianBlur(small, round(_WIDEST_MARK * DENSITY) | 1), size_of(air))
    # Along the border between two colours of air, a pixel is like one or the other of them.
    near = np.ones((5, 5), np.uint8)
    nearest = cv2.min(cv2.max(air, cv2.erode(plain, near)), cv2.dilate(plain, near))
    opaque = mask_above(cv2.extractChannel(air, 3), 250)
    return mask_above(colour_difference(air, nearest), _MARK_CONTRAST) & opaque
