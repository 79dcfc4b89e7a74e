"""The learned renderer: a picture that the motion networks redraw in any pose."""

import math
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from core.media.box import Box
from core.media.picture import Picture, Size, resize, size_of
from core.networks.motion.model import fill_colours
from core.render.learned.clip_driver import ClipDriver, register_clip
from core.render.learned.compositor import Compositor
from core.render.learned.network import batch_of, colours_for, shared_motion
from core.render.resampling import LayerView, bounds_around, picture_bounds
from core.render.rig import Rig
from core.render.style import Style
from core.rigging.layers import PARTS
from core.rigging.metric_image import MetricImage
from core.rigging.network_square import SIDE, cut_square, in_square, square_over
from core.runtime.device import one_core
from core.tract.anatomy import box_corners
from core.tract.control_points import control_points_of, posed_control_points
from core.tract.driving_clip import DrivingClip, driving_frame_of
from core.tract.mapping import Affine
from core.tract.pose import Pose

_PRESS = 1.5  # millimetres by which contacts overlap in a soft picture, to hide the seam


class LearnedRig(Rig):
    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        super().__init__(style, size, view)
        self._style, self._model = style, shared_motion(style.renderer)
        self._square = square_over(self._head.anatomy)
        image = MetricImage(style.layers.composite(PARTS), style.tracing.place)
        square = cut_square(image, self._square)
        with torch.inference_mode():
            control_points = batch_of(
                in_square(control_points_of(self._head.anatomy), self._square), self._model
            )
            self._source = self._model.encode_source(
                colours_for(square, self._model), control_points
            )
            fills = fill_colours(batch_of(square, self._model).permute(0, 3, 1, 2), self._source)
        self._driver_for = lru_cache(2)(self._make_driver)

        to_frame = self._square.place.inverse().then(self._place)
        page = picture_bounds(size_of(style.picture), view, size)
        self.moving = bounds_around(to_frame(box_corners(np.zeros(2), np.full(2, SIDE))), page)
        box = Box.between(*self.moving)
        zoom = _working_zoom(to_frame.scale, 1 if style.redraw else view.scale)
        work = math.ceil(box.width * zoom), math.ceil(box.height * zoom)
        to_work = Affine.resizing(1, box[:2]).then(Affine.stretching(np.divide(work, box.size)))
        layers = LayerView(self.layers.stack, self.layers.view.then(to_work), work)
        self._compositor = Compositor(
            layers.picture(PARTS),
            to_frame.then(to_work).inverse(),
            fills[0].cpu().numpy(),
        )

    def _draw_parts(self, pose: Pose) -> Picture:
        with torch.inference_mode(), one_core():
            output = self._model(self._source, *self._driving_points(pose))
        fields, shares, light = (part[0].cpu().numpy() for part in output)
        picture = self._compositor.compose(fields, shares, 255 * light)
        return resize(picture, Box.between(*self.moving).size)

    def _driving_points(self, pose: Pose) -> tuple[Tensor, Tensor | None]:
        """Return the control points, and the learned keypoints if a clip drives the picture."""
        glimpse = driving_frame_of(pose)
        driver = self._driver_for(glimpse.clip) if glimpse else None
        if glimpse and driver and (driven := driver.at(glimpse.time)):
            return driven
        control_points = posed_control_points(
            self._head, pose, _PRESS if self._style.is_soft else 0
        )
        return batch_of(in_square(control_points, self._square), self._model), None

    def _make_driver(self, clip: DrivingClip) -> ClipDriver | None:
        registration = register_clip(clip, self._style)
        return (
            ClipDriver(clip, registration, self._square, self._model, self._source)
            if registration
            else None
        )


def _working_zoom(cell: float, pixel: float) -> float:
    """Return the multiple of the frame's size at which it is drawn, before it is resized.

    A cell of the square and a pixel of the style's picture span `cell` and `pixel` frame pixels.
    """
    if cell < 0.9:  # a frame coarser than the square is drawn larger, as in training
        return math.ceil(0.9 / cell)
    # A small picture, such as a scan, holds no detail that a finer drawing would show.
    return min(1, max(1.5 / cell, 2.5 / pixel))
