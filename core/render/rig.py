"""The layered renderer: a picture made ready to show any pose."""

import math
from collections.abc import Mapping
from functools import lru_cache

import cv2
import numpy as np

from core.media.picture import Picture, Size, as_qimage, resize, size_of
from core.render.framing import frame_tract
from core.render.moving import Cutout, Flesh, pen, polygon
from core.render.qt import painting
from core.render.style import Style
from core.tract.curves import Points
from core.tract.head import Shape
from core.tract.mapping import Affine
from core.tract.pose import Pose
from core.vision.parts.cutting import Cutter, Parts
from core.vision.parts.layers import stacked
from core.vision.parts.repairs import Brush
from core.vision.parts.sheet import Grid
from core.vision.parts.tracing import extent

Box = tuple[int, int, int, int]  # left, top, right, bottom

_COARSEST = 3.3  # pixels to a millimetre; smaller frames are drawn larger and then shrunk
_EXTREMES = (
    Pose(jaw=0, lip_gap=0, larynx=6, lip_spread=1),
    Pose(jaw=0, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=3, lip_tuck=1),
    Pose(jaw=12, lip_gap=0, lip_protrusion=1.2),
    Pose(jaw=12, lip_gap=14, lip_protrusion=1.2),
    Pose(jaw=24, lip_gap=26, larynx=-8, lip_spread=1),
)


class Rig:
    """Draws poses at `size`. Only the box `moving` ever differs from `still`."""

    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        """`view` takes the style picture's pixels to the frame's."""
        tracing, self._head = style.tracing, style.head
        self.size, self._place = size, tracing.place.then(view)
        self._zoom = max(1, min(4, math.ceil(_COARSEST / self._place.scale)))
        low, high = extent(tracing.anatomy)
        corners = self._place(np.array([low, high, (low[0], high[1]), (high[0], low[1])]))
        page = view(np.array([(0, 0), size_of(style.picture)]) - 0.5) + 0.5
        self._window = _box(corners, _box(page.round(), (0, 0, *size)))
        left, top, right, bottom = self._window
        to_work = Affine.resizing(self._zoom, (left, top))
        self._grid = Grid(
            ((right - left) * self._zoom, (bottom - top) * self._zoom), self._place.then(to_work)
        )

        layers, source = _layers_at(style, view.scale)
        whole = style.picture if source.scale == 1 else stacked(layers)
        self.still = _resampled(whole, source.then(view), size)
        to_work = source.then(view).then(to_work)
        layers = {
            name: _resampled(layer, to_work, self._grid.size) for name, layer in layers.items()
        }
        labels = layers.pop("labels", None)
        whole = stacked(layers) if layers else _resampled(whole, to_work, self._grid.size)
        brush = Brush.on(style.repairs, self._grid, tracing.place.inverse())
        self.parts = Cutter(self._grid, tracing, self._head, brush, max(1.0, to_work.scale)).cut(
            whole, layers
        )
        self._assemble(style, self.parts, labels)

    def draw(self, pose: Pose) -> Picture:
        left, top, right, bottom = self.moving
        picture = self.still.copy()
        picture[top:bottom, left:right] = self.draw_moving(pose)
        return picture

    def draw_moving(self, pose: Pose) -> Picture:
        """The box `moving` alone."""
        posture, picture = self._head.posture(pose), self._with_velum(pose.velum).copy()
        with painting(picture) as painter:
            painter.translate(-self._corner[0], -self._corner[1])
            self._tongue.draw(
                painter, posture.tongue, self._head.tongue.hidden.moved(posture.stance)
            )
            for cutout in self._cutouts:
                cutout.draw(painter, posture.stance)
            self._tongue.join(painter, posture.tongue)
            if self._labels is not None:
                painter.drawImage(0, 0, as_qimage(self._labels))
        if self._zoom == 1:
            return picture
        return cv2.resize(
            picture, None, fx=1 / self._zoom, fy=1 / self._zoom, interpolation=cv2.INTER_AREA
        )

    def shape(self, pose: Pose) -> Shape:
        """Where everything lies in the frame's pixels."""
        return self._head.shape(pose).placed(self._place)

    def to_reference(self, pixels: Points) -> Points:
        """Where spots on the tongue, in the frame's pixels, lie in the reference head."""
        return self._head.tongue.unmapped(self._place.inverse()(pixels))

    def taken_apart(self) -> tuple[dict[str, Picture], Picture]:
        left, top, right, bottom = self._window

        def placed(pixels: Picture, page: Picture) -> Picture:
            page[top:bottom, left:right] = resize(pixels, (right - left, bottom - top))
            return page

        masks = self.parts.masks.items()
        empty = np.zeros(self.size[::-1], np.uint8)
        back = placed(self.parts.back, self.still.copy())
        return {name: placed(mask, empty.copy()) for name, mask in masks}, back

    def _draw_velum(self, lowering: float) -> Picture:
        picture, velum = self._back.copy(), self._head.velum
        lined = None if self._head.anatomy.has_nose else velum.uvula + 5
        with painting(picture) as painter:
            painter.translate(-self._corner[0], -self._corner[1])
            self._velum.draw(painter, velum.outline(lowering), velum.skirt, lined)
        return picture

    def _assemble(self, style: Style, parts: Parts, labels: Picture | None) -> None:
        head, place, lines = self._head, self._grid.place, style.tracing.lines
        tongue, velum = head.tongue, head.velum
        skirt = len(tongue.hidden.points) - len(tongue.base)
        self._tongue = Flesh(
            parts.tongue, place, tongue.drawn, tongue.hidden.points, skirt, lines["tongue"]
        )
        self._velum = Flesh(
            parts.soft_palate, place, velum.drawn, velum.skirt, len(velum.skirt), lines["velum"]
        )
        stances = [head.jaw.stance(pose, root) for pose in _EXTREMES for root in (-9, 9)]
        self._cutouts = [
            Cutout(getattr(parts, name), place, head.jaw, name, stances)
            for name in ("jaw", "upper_lip", "lower_lip")
            if parts.masks[name].any()
        ]
        self._labels = labels
        self._with_velum = lru_cache(3)(self._draw_velum)

        back = parts.back
        with painting(back) as painter:
            painter.setPen(pen(lines["palate"], place))
            for scar in parts.scars:
                painter.drawPolyline(polygon(place(scar)))

        outlines = [
            velum.drawn,
            velum.outline(0),
            velum.outline(1),
            head.anatomy.palate,
            tongue.drawn,
        ]
        spots = place(
            np.vstack(
                [*outlines, head.anatomy.wall[head.anatomy.wall[:, 1] < tongue.drawn[-1, 1]][12:]]
            )
        )
        spots = np.vstack(
            [
                spots - 3 * place.scale,
                spots + 3 * place.scale,
                *(c.lattice.corners for c in self._cutouts),
            ]
        )
        self.moving = _box(spots / self._zoom + self._window[:2], self._window)
        left, top, right, bottom = (np.array(self.moving) - self._window[:2] * 2) * self._zoom
        self._corner, self._back = (int(left), int(top)), back[top:bottom, left:right].copy()


def build_rig(style: Style, size: Size | None = None) -> Rig:
    """The vocal tract fills `size`; without one the picture keeps its own size and framing."""
    own = size_of(style.picture)
    if size is None:
        return Rig(style, own, Affine.zoom(1))
    return Rig(style, size, frame_tract(style.tracing, own, size))


def show_parts(style: Style) -> tuple[dict[str, Picture], Picture]:
    """Each part's mask, and the picture with its parts taken out, in the style's own pixels."""
    return build_rig(style).taken_apart()


def _box(points: Points, within: Box) -> Box:
    low = np.clip(np.floor(points.min(axis=0)), within[:2], np.array(within[2:]) - 1)
    high = np.clip(np.ceil(points.max(axis=0)), low + 1, within[2:])
    return int(low[0]), int(low[1]), int(high[0]), int(high[1])


def _layers_at(style: Style, scale: float) -> tuple[Mapping[str, Picture], Affine]:
    """The layers, redrawn rather than enlarged if they can be, and their map to the style."""
    if style.redraw is None or scale < 1.05:
        return style.layers, Affine.zoom(1)
    return style.redraw(scale), Affine.resizing(1 / scale)


def _resampled(picture: Picture, view: Affine, size: Size) -> Picture:
    """A frame of `size` that shows the picture through a view that only scales and shifts."""
    width, height = size_of(picture)
    if view.scale < 0.7:
        small = max(1, round(width * view.scale)), max(1, round(height * view.scale))
        picture = cv2.resize(picture, small, interpolation=cv2.INTER_AREA)
        stretch = np.array([width, height]) / small
        view = Affine(np.column_stack([np.diag(stretch), (stretch - 1) / 2])).then(view)
    flags = cv2.INTER_CUBIC if view.scale > 1.01 else cv2.INTER_LINEAR
    frame = cv2.warpAffine(picture, view.matrix, size, None, flags, cv2.BORDER_REPLICATE)
    if flags == cv2.INTER_CUBIC:  # it overshoots, and a premultiplied colour cannot pass its alpha
        frame = cv2.min(frame, cv2.merge([cv2.extractChannel(frame, 3)] * 4))
    left, top, right, bottom = _box(
        (view(np.array([(0, 0), size_of(picture)]) - 0.5) + 0.5).round(), (0, 0, *size)
    )
    frame[:top] = frame[bottom:] = frame[:, :left] = frame[:, right:] = 0
    return frame
