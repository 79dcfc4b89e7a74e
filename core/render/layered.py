"""The layered renderer: a stack of layers, each of which moves on its own."""

import math
from fractions import Fraction

import numpy as np

from core.media.box import Box
from core.media.picture import Picture, Size, as_qimage, resize, size_of
from core.render.mouth_opening import MouthOpening, has_sharp_opening
from core.render.moving_parts import DeformablePart, WarpedPart
from core.render.part_warp import PartWarp
from core.render.qt import open_painter
from core.render.resampling import LayerView, PixelBounds, bounds_around, on_blank, picture_bounds
from core.render.rig import Rig
from core.render.style import Style
from core.rigging.layers import ON_JAW, PARTS, Layer
from core.runtime.value_cache import cached_by_value
from core.tract import reference
from core.tract.anatomy import box_corners, moving_bounds
from core.tract.curves import Points
from core.tract.head import Posture
from core.tract.jaw import Jaw, JawMotion
from core.tract.mapping import Affine
from core.tract.pose import Pose

_MIN_DENSITY = 3.3  # pixels to a millimetre; smaller frames are drawn larger and then shrunk
_OUTLINE_MARGIN = 3.0  # millimetres round the tongue and the soft palate, for their outlines
_MAX_DENSITY = 15.0  # a little more than a 4K frame shows; larger frames are enlarged
_JAW_TRAVEL = 14.0  # millimetres from which the jaw or a lip can move into the frame
_VELUM_TOLERANCE = 0.005  # a soft palate lowered by less has not moved by a third of a pixel
_EXTREMES = (
    Pose(jaw=0, lip_gap=0, larynx=6, lip_spread=1),
    Pose(jaw=0, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=3, lip_tuck=1),
    Pose(jaw=10, lip_gap=0, lip_tuck=2),
    Pose(jaw=12, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=12, lip_gap=14, lip_protrusion=1.2),
    Pose(jaw=24, lip_gap=26, larynx=-8, lip_spread=1),
    Pose(larynx=9, epiglottis=1),
)
_ROOT_EXTREMES = (-9, 9)


class LayeredRig(Rig):
    """Draws the layers on a working raster: a window of the frame, scaled by `_zoom`."""

    to_working: Affine  # from the frame's pixels to the working raster's
    working: LayerView  # the layers on that raster
    working_box: Box  # `moving`, on that raster

    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        super().__init__(style, size, view)
        density = self._place.scale
        self._zoom = Fraction(
            min(4, math.ceil(_MIN_DENSITY / density)), math.ceil(density / _MAX_DENSITY)
        )
        self._window, raster = self._window_and_raster(size_of(style.picture), view)
        self._origin = raster[:2]
        to_work = Affine.resizing(float(self._zoom), self._origin)
        work_size = self._to_raster(raster)[2:]
        layers = LayerView(self.layers.stack, self.layers.view.then(to_work), work_size)
        self._work_place = self._place.then(to_work)
        self.to_working, self.working = to_work, layers
        self._build_moving_parts(layers)
        self.moving = self._moving_bounds()
        left, top, right, bottom = self._to_raster(self.moving)
        self.working_box = Box.between(left, top, right, bottom)
        self._teeth = layers.layer(["upper_teeth"])
        back = LayerView(
            layers.stack,
            layers.view.then(Affine.zoom(1, (-left, -top))),
            (right - left, bottom - top),
        )
        self._back = back.picture(PARTS[: 2 if self._head.anatomy.has_nose else 3])
        self._raised = self._with_velum(self._head.velum.outline(0))
        self._latest = (np.zeros(0), self._raised)  # a nasal or a pause holds the soft palate still

    def warp_of(self, name: str, pose: Pose) -> PartWarp | None:
        """How a layer is bent on the working raster, or None if it keeps still."""
        head, posture = self._head, self._head.posture(pose)
        if name == "tongue":
            return self._tongue.warp(*self._tongue_outline(posture))
        if name == "soft_palate" and head.anatomy.has_nose:
            return self._velum.warp(posture.velum, head.velum.skirt)
        part = (
            self._opening if name == "air" else self._warped.get("jaw" if name in ON_JAW else name)
        )
        return part.warp(posture.jaw_motion) if part else None

    def _tongue_outline(self, posture: Posture) -> tuple[Points, Points]:
        tongue, motion = self._head.tongue, posture.jaw_motion
        return tongue.posed_edge(posture.tongue, motion), tongue.base.moved(motion)

    def _draw_parts(self, pose: Pose) -> Picture:
        if max(pose.velum, pose.uvula) < _VELUM_TOLERANCE:
            return self._draw_on(self._raised.copy(), pose)
        velum, (drawn, picture) = self._head.posture(pose).velum, self._latest
        if not np.array_equal(velum, drawn):
            self._latest = _, picture = velum, self._with_velum(velum)
        return self._draw_on(picture.copy(), pose)

    def _draw_on(self, picture: Picture, pose: Pose) -> Picture:
        """Draw the parts in front of the soft palate, and return it at the frame's scale."""
        posture = self._head.posture(pose)
        motion = posture.jaw_motion
        with open_painter(picture) as painter:
            painter.translate(-self.working_box.x, -self.working_box.y)
            if self._opening:
                self._opening.draw(painter, motion)
            self._tongue.draw(painter, *self._tongue_outline(posture))
            if "jaw" in self._warped:
                self._warped["jaw"].draw(painter, motion)
            if teeth := self._teeth:
                painter.drawImage(teeth.x, teeth.y, as_qimage(teeth.pixels))
            for lip in ("upper_lip", "lower_lip"):
                if lip in self._warped:
                    self._warped[lip].draw(painter, motion)
        left, top, right, bottom = self.moving
        return picture if self._zoom == 1 else resize(picture, (right - left, bottom - top))

    def _build_moving_parts(self, layers: LayerView) -> None:
        head, place, anatomy = self._head, self._work_place, self._head.anatomy
        blur = 2 * anatomy.blur_margin
        self._tongue = _deformable_part(
            layers.layer(["tongue"]),
            layers.size,
            place,
            head.tongue.edge,
            head.tongue.base.points,
            anatomy.line_width + blur,
        )
        self._velum = _deformable_part(
            layers.layer(["soft_palate"]),
            layers.size,
            place,
            head.velum.drawn,
            head.velum.skirt,
            anatomy.roof_line_width + blur,
        )
        sharp = has_sharp_opening(layers, place, head)
        self._opening = MouthOpening(layers, place, head) if sharp else None
        groups = {"jaw": ON_JAW, "upper_lip": ["upper_lip"], "lower_lip": ["lower_lip"]}
        self._warped = {
            name: _warped_part(layer, layers.size, place, head.jaw, name)
            for name, names in groups.items()
            if (layer := layers.layer(names)) and layer.pixels[..., 3].any()
        }

    def _moving_bounds(self) -> PixelBounds:
        """Return the box of the frame that any part can reach."""
        head = self._head
        velum, tongue, wall = head.velum, head.tongue.drawn, head.anatomy.wall
        throat = wall[(wall[:, 1] > velum.drawn[:, 1].min()) & (wall[:, 1] < tongue[-1, 1])]
        velums = velum.drawn, velum.outline(0), velum.outline(1)
        soft = np.vstack([*velums, head.anatomy.palate, tongue, head.tongue.base.points, throat])
        low, high = soft.min(axis=0) - _OUTLINE_MARGIN, soft.max(axis=0) + _OUTLINE_MARGIN
        points = [self._work_place(box_corners(low, high))]
        points += [part.lattice.corners for part in self._warped.values()]
        points += [self._opening.lattice.corners] if self._opening else []
        work = np.ceil(np.vstack(points) / self._zoom.numerator) * self._zoom.denominator
        if self._zoom == 1:  # a box of even pixels reaches the encoder uncopied
            work = (np.array([work.min(axis=0), work.max(axis=0) + 1]) + self._origin) // 2 * 2
            work -= self._origin
        return bounds_around(work + self._origin, self._window)

    def _with_velum(self, outline: Points) -> Picture:
        picture, velum = self._back.copy(), self._head.velum
        if self._head.anatomy.has_nose:
            with open_painter(picture) as painter:
                painter.translate(-self.working_box.x, -self.working_box.y)
                self._velum.draw(painter, outline, velum.skirt)
        return picture

    def _window_and_raster(self, picture: Size, view: Affine) -> tuple[PixelBounds, PixelBounds]:
        """The box of the frame in which parts move, and a box with all that can move into it.

        Both are whole pixels of the working raster.
        """
        head, step = self._head, self._zoom.denominator
        corners = self._place(box_corners(*moving_bounds(head.anatomy)))
        left, top, right, bottom = bounds_around(corners, picture_bounds(picture, view, self.size))
        window = np.array([(left, top), (right, bottom)])
        window[1] -= (window[1] - window[0]) % step
        reach = (_JAW_TRAVEL + 1.5 * max(head.jaw.drawn - reference.JAW, 0)) * self._place.scale
        soft = np.vstack([head.tongue.edge, head.tongue.base.points, head.velum.drawn])
        soft = self._place(np.vstack([soft - _OUTLINE_MARGIN, soft + _OUTLINE_MARGIN]))
        needed = np.vstack([window - reach, window + reach, soft])
        page = (view(np.array([(0, 0), picture]) - 0.5) + 0.5).round()
        low = np.maximum(np.maximum(needed.min(axis=0), corners.min(axis=0)), page[0])
        high = np.minimum(np.minimum(needed.max(axis=0), corners.max(axis=0)), page[1])
        steps = np.maximum([window[0] - low, high - window[1]], 0) // step
        raster = window + steps.astype(int) * [(-step,), (step,)]
        return tuple(window.ravel().tolist()), tuple(raster.ravel().tolist())

    def _to_raster(self, box: PixelBounds) -> PixelBounds:
        left, top, right, bottom = (
            int((edge - start) * self._zoom)
            for edge, start in zip(box, self._origin * 2, strict=True)
        )
        return left, top, right, bottom


# After an edit, a new rig takes over from the old one each part that is unchanged.


@cached_by_value(0)
def _deformable_part(
    layer: Layer | None, size: Size, place: Affine, free: Points, joined: Points, line_width: float
) -> DeformablePart:
    return DeformablePart(on_blank(layer, size), place, free, joined, line_width)


@cached_by_value(0)
def _warped_part(layer: Layer, size: Size, place: Affine, jaw: Jaw, name: str) -> WarpedPart:
    return WarpedPart(on_blank(layer, size), place, jaw, name, _extreme_motions(jaw))


@cached_by_value(1)
def _extreme_motions(jaw: Jaw) -> list[JawMotion]:
    motions = [jaw.jaw_motion(pose) for pose in _EXTREMES]
    return [jaw.push_root(motion, root) for motion in motions for root in _ROOT_EXTREMES]
