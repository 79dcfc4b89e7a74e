"""The layered renderer: a picture cut into parts, each of which moves on its own."""

import math
from fractions import Fraction

import numpy as np

from core.media.picture import Picture, Size, as_qimage, resize, size_of
from core.render.moving_parts import DeformablePart, WarpedPart, draw_line
from core.render.qt import open_painter
from core.render.resampling import PixelBounds, bounds_around, picture_bounds, resample_view
from core.render.rig import Rig
from core.render.style import Style
from core.rigging.cutting import CutParts, PartCutter
from core.rigging.edges import OutlineStroke
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.occluded_edges import occluded_edge_strokes
from core.rigging.region_of_interest import MAX_DENSITY
from core.rigging.repairs import RepairBrush
from core.tract.anatomy import box_corners, moving_bounds
from core.tract.mapping import Affine
from core.tract.pose import Pose

_MIN_DENSITY = 3.3  # pixels to a millimetre; smaller frames are drawn larger and then shrunk
_OUTLINE_MARGIN = 3.0  # millimetres round the tongue and the soft palate, for their outlines
_VELUM_TOLERANCE = (
    0.005  # a soft palate lowered by less than this has not moved by a third of a pixel
)
_EXTREMES = (
    Pose(jaw=0, lip_gap=0, larynx=6, lip_spread=1),
    Pose(jaw=0, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=3, lip_tuck=1),
    Pose(jaw=12, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=12, lip_gap=14, lip_protrusion=1.2),
    Pose(jaw=24, lip_gap=26, larynx=-8, lip_spread=1),
)
_ROOT_EXTREMES = (-9, 9)


class LayeredRig(Rig):
    """Cuts and draws the parts on a working raster: a window of the frame, scaled by `_zoom`."""

    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        super().__init__(style, size, view)
        tracing, density = style.tracing, self._place.scale
        self._zoom = Fraction(
            min(4, math.ceil(_MIN_DENSITY / density)), math.ceil(density / MAX_DENSITY)
        )
        page = picture_bounds(size_of(style.picture), view, size)
        self._window = self._snap_to_raster(
            bounds_around(self._place(box_corners(*moving_bounds(tracing.anatomy))), page)
        )
        to_work = Affine.resizing(float(self._zoom), self._window[:2])
        self._grid = MetricGrid(self._to_raster(self._window)[2:], self._place.then(to_work))

        self._cut(style, view, view.then(to_work))
        self._build_moving_parts()
        self.moving = self._moving_bounds()
        left, top, right, bottom = self._to_raster(self.moving)
        self._corner, self._back = (left, top), self.parts.back[top:bottom, left:right].copy()
        self._raised = self._draw_velum(0)

    def draw_moving(self, pose: Pose, *, labelled: bool = True) -> Picture:
        posture = self._head.posture(pose)
        picture = (
            self._raised.copy() if pose.velum < _VELUM_TOLERANCE else self._draw_velum(pose.velum)
        )
        with open_painter(picture) as painter:
            painter.translate(-self._corner[0], -self._corner[1])
            for part in self._back_parts:
                part.draw(painter, posture.jaw_motion)
            hidden = self._head.tongue.hidden.moved(posture.jaw_motion)
            self._tongue.draw(painter, posture.tongue, hidden)
            for part in self._front_parts:
                part.draw(painter, posture.jaw_motion)
            self._tongue.draw_ends(painter, posture.tongue)
            if labelled and self._labels is not None:
                painter.drawImage(0, 0, as_qimage(self._labels))
        left, top, right, bottom = self.moving
        return picture if self._zoom == 1 else resize(picture, (right - left, bottom - top))

    def separate_parts(self) -> tuple[dict[str, Picture], Picture]:
        """Return each part's mask, and the picture with the parts removed, at the frame's size."""
        left, top, right, bottom = self._window

        def paste(pixels: Picture, page: Picture) -> Picture:
            page[top:bottom, left:right] = resize(pixels, (right - left, bottom - top))
            return page

        masks, shape = self.parts.masks.items(), self.size[::-1]
        back = paste(self.parts.back, self.still.copy())
        return {name: paste(mask, np.zeros(shape, np.uint8)) for name, mask in masks}, back

    def _cut(self, style: Style, view: Affine, to_work: Affine) -> None:
        layers, to_style = self._prepare_layers(style, view)
        to_work = to_style.then(to_work)
        layers = {
            name: resample_view(layer, to_work, self._grid.size) for name, layer in layers.items()
        }
        self._labels = layers.pop("labels", None)
        brush = RepairBrush.on(style.repairs, self._grid, style.tracing.place.inverse())
        cutter = PartCutter(self._grid, style.tracing, self._head, brush, max(1.0, to_work.scale))
        self.parts: CutParts = cutter.cut(layers)
        back = MetricImage(self.parts.back, self._grid.place)
        edge_strokes = list(occluded_edge_strokes(back, self._head.anatomy, style.tracing.lines))
        self._draw_strokes(self.parts.back, edge_strokes)
        for part, stroke in style.tracing.missing_strokes.items():
            self._draw_strokes(getattr(self.parts, part), [stroke])

    def _draw_strokes(self, picture: Picture, strokes: list[OutlineStroke]) -> None:
        with open_painter(picture) as painter:
            for curve, line in strokes:
                widths = np.full(len(curve), line.width * self._grid.place.scale)
                draw_line(painter, self._grid.place(curve), widths, line.colour)

    def _build_moving_parts(self) -> None:
        head, place, parts = self._head, self._grid.place, self.parts
        tongue, velum, hidden = head.tongue, head.velum, head.tongue.hidden.points
        skirt = len(hidden) - len(tongue.base)
        self._tongue = DeformablePart(parts.tongue, place, tongue.drawn, hidden, skirt)
        self._velum = DeformablePart(
            parts.soft_palate, place, velum.drawn, velum.skirt, len(velum.skirt)
        )
        stances = [head.jaw.jaw_motion(pose) for pose in _EXTREMES]
        stances = [
            head.jaw.push_root(stance, root) for stance in stances for root in _ROOT_EXTREMES
        ]
        throat = [] if parts.throat is None else [parts.throat]
        self._back_parts = [
            WarpedPart(shading, place, head.jaw, "throat", stances) for shading in throat
        ]
        self._front_parts = [
            WarpedPart(getattr(parts, name), place, head.jaw, name, stances)
            for name in ("jaw", "upper_lip", "lower_lip")
            if parts.masks[name].any()
        ]

    def _moving_bounds(self) -> PixelBounds:
        """Return the box of the frame that any part can reach."""
        head, place = self._head, self._grid.place
        velum, tongue, wall = head.velum, head.tongue.drawn, head.anatomy.wall
        throat = wall[(wall[:, 1] > velum.drawn[:, 1].min()) & (wall[:, 1] < tongue[-1, 1])]
        velums = velum.drawn, velum.outline(0), velum.outline(1)
        soft = np.vstack([*velums, head.anatomy.palate, tongue, throat])
        points = [
            place(
                box_corners(soft.min(axis=0) - _OUTLINE_MARGIN, soft.max(axis=0) + _OUTLINE_MARGIN)
            )
        ]
        points += [part.lattice.corners for part in self._back_parts + self._front_parts]
        work = np.ceil(np.vstack(points) / self._zoom.numerator) * self._zoom.denominator
        return bounds_around(work + self._window[:2], self._window)

    def _draw_velum(self, lowering: float) -> Picture:
        picture, velum = self._back.copy(), self._head.velum
        if self._head.anatomy.has_nose:
            with open_painter(picture) as painter:
                painter.translate(-self._corner[0], -self._corner[1])
                self._velum.draw(painter, velum.outline(lowering), velum.skirt)
        return picture

    def _snap_to_raster(self, box: PixelBounds) -> PixelBounds:
        """Trim the box to whole pixels of the working raster."""
        left, top, right, bottom = box
        step = self._zoom.denominator
        return left, top, right - (right - left) % step, bottom - (bottom - top) % step

    def _to_raster(self, box: PixelBounds) -> PixelBounds:
        left, top, right, bottom = (
            int((edge - start) * self._zoom)
            for edge, start in zip(box, self._window[:2] * 2, strict=True)
        )
        return left, top, right, bottom


def show_parts(style: Style) -> tuple[dict[str, Picture], Picture]:
    """Return each part's mask, and the picture without its parts, in the style's own pixels."""
    return LayeredRig(style, size_of(style.picture), Affine.zoom(1)).separate_parts()
