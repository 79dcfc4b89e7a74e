"""The layered renderer's moving parts, and the two ways in which they are drawn in a new pose."""

import math
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QPainter

from core.media.picture import Picture, as_qimage, size_of
from core.render.lattice import FlowField, Lattice, backward_warp, invert_flow
from core.render.part_warp import PartWarp
from core.rigging.masks import mask_above, nearest_pixels
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.outlines import outward_normals, signed_area
from core.tract.curves import Points, as_complex, as_points, distances_along, smoothstep
from core.tract.jaw import Jaw
from core.tract.mapping import Affine, mean_value_map
from core.tract.skinning import JawMotion

Complex = NDArray[np.complexfloating[Any, Any]]

_TOLERANCE = 0.03  # pixels, in inverting a flow
# Lengths are in millimetres.
_CELLS = {"jaw": 2.5, "upper_lip": 1.0, "lower_lip": 1.0}
_FINE_CELL = 0.8  # of the lattice on which the band along an outline is worked out
_COARSENESS = 4  # how many such cells lie along one of the inside's lattice
_HANDLE_SPACING = 4.0  # between the outline's points that stretch the inside
_RIGID_BAND, _BAND_FADE = 0.7, 3.0  # the band's depth beyond the line, and that of its fading


class WarpedPart:
    """A part that bends little, such as the jaw or a lip. It is warped with the artist's lines."""

    def __init__(
        self, picture: Picture, place: Affine, jaw: Jaw, part: str, extremes: list[JawMotion]
    ) -> None:
        x, y, width, height = cv2.boundingRect(cv2.extractChannel(picture, 3))
        step = max(1, round(2.5 * place.scale))
        points = np.argwhere(picture[::step, ::step, 3])[:, ::-1] * step
        skin = jaw.skin(place.inverse()(np.vstack([points, (x + width / 2, y + height / 2)])), part)
        swept = place(np.vstack([skin.moved(stance) for stance in extremes]))
        corners = np.vstack([swept - step, swept + step, (x, y), (x + width, y + height)])
        corners = np.clip(corners, 0, np.array(size_of(picture)))
        self.lattice = Lattice.around(corners, place.scale * _CELLS[part])
        self._picture, self._used = picture, self.lattice.cells_in_use(picture)
        skin = jaw.skin(place.inverse()(self.lattice.nodes()), part)
        self._weights = skin.weights.astype(np.float32)
        # a jaw drawn wide open converges more slowly
        self._iterations = 9 + round(max(jaw.drawn - 10, 0))
        self._to_cells = place.matrix[:, :2].T / self.lattice.cell

    def warp(self, stance: JawMotion) -> PartWarp:
        flow, offsets = self._flow_and_offsets(stance)
        return PartWarp(self.lattice, offsets * self.lattice.cell, flow=flow * self.lattice.cell)

    def draw(self, painter: QPainter, stance: JawMotion) -> None:
        lattice, (_, offsets) = self.lattice, self._flow_and_offsets(stance)
        wanted = backward_warp(self._used, offsets)
        offsets *= lattice.cell
        for box in lattice.strips(wanted):
            strip = lattice.warp_box(self._picture, offsets, box)
            painter.drawImage(lattice.x + box.x, lattice.y + box.y, as_qimage(strip))

    def _flow_and_offsets(self, stance: JawMotion) -> tuple[FlowField, FlowField]:
        """Both are measured in cells."""
        moves = (stance.moves @ self._to_cells).astype(np.float32)
        flow = self.lattice.field(self._weights @ moves)
        return flow, invert_flow(flow, self._iterations, _TOLERANCE / self.lattice.cell)


class DeformablePart:
    """A part that changes shape, such as the tongue.

    Its inside is stretched by mean value coordinates. A band along its outline is only bent and
    lengthened, so the artist's line keeps its width, colour and dashes.
    """

    def __init__(
        self, picture: Picture, place: Affine, free: Points, joined: Points, line_width: float
    ) -> None:
        """`free` is the outline that moves, and `joined` closes it."""
        self._picture, self._place = picture, place
        self._cell = max(2, round(_FINE_CELL * place.scale))
        self._rigid = (line_width / 2 + _RIGID_BAND) * place.scale
        self._fade = _BAND_FADE * place.scale
        outline = place(np.vstack([free, joined]))
        self._outside = np.sign(signed_area(outline)) * (self._rigid + 1)
        along = distances_along(free)
        handles = np.searchsorted(along, np.arange(0, along[-1], _HANDLE_SPACING))
        self._handles = np.union1d(handles, np.arange(len(free) - 1, len(outline)))
        self._drawn = outline[self._handles]
        self._to_inside = _way_inside(outline, outline[: len(free)], self._rigid, self._cell)
        self._drawn_frames = _frames(outline[: len(free)])

    def draw(self, painter: QPainter, free: Points, joined: Points) -> None:
        self.warp(free, joined).draw(painter, self._picture)

    def warp(self, free: Points, joined: Points) -> PartWarp:
        outline = self._place(np.vstack([free, joined]))
        clip = outline + self._outside * outward_normals(outline)
        coarse = Lattice.around(clip, _COARSENESS * self._cell)
        posed = outline[self._handles]
        nodes = coarse.nodes()
        sources = mean_value_map(nodes, posed, self._drawn)
        stretch = sources + self._to_inside(sources) - nodes
        offsets = cv2.resize(coarse.field(stretch), None, fx=_COARSENESS, fy=_COARSENESS)
        lattice = Lattice(coarse.x, coarse.y, offsets.shape[1], len(offsets), self._cell)
        self._bend_band(offsets, lattice, outline[: len(free)])
        return PartWarp(lattice, offsets, clip)

    def _bend_band(self, offsets: FlowField, lattice: Lattice, curve: Points) -> None:
        """Near the curve, set each offset so that a point keeps its distance from the curve."""
        cells = ((curve - (lattice.x, lattice.y) + 0.5) // lattice.cell).astype(int)
        flat = cells[:, 1] * lattice.columns + cells[:, 0]
        empty = np.ones(offsets.shape[:2], np.uint8)
        empty.ravel()[flat] = 0
        apart, labels = cv2.distanceTransformWithLabels(
            empty, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
        )
        band = np.flatnonzero(apart < (self._rigid + self._fade) / lattice.cell + 1)
        nodes, frames, last = lattice.complex_nodes()[band], _frames(curve), len(curve) - 1
        centres, directions = frames[0].view(np.complex64).T
        spacing = np.abs(_slopes(centres)) + 1e-6
        turns = (_slopes(directions) * directions.conj()).imag
        # The fractional index of the nearest point is refined from that of the nearest cell.
        labels, labelled = np.asarray(labels, np.int32).ravel(), np.zeros(last + 2, np.float32)
        labelled[labels[flat]] = np.arange(last + 1)
        at = labelled[labels[band]]
        for _ in range(3):
            centre, direction = _frames_at(frames, at)
            local = (nodes - centre) * direction.conj()
            before, index = at, (at + 0.5).astype(int)
            # Outside a bend, one step along the curve spans more than its own length.
            span = spacing[index] + np.maximum(-turns[index] * local.imag, 0)
            at = (at + (local.real / span).clip(-2, 2)).clip(0, last)
        centre, direction = _frames_at(self._drawn_frames, before)
        inward = local.imag * math.copysign(1, self._outside)
        weight = smoothstep(self._rigid + self._fade, self._rigid, inward)
        past_end = np.abs(local.real) * ((at == 0) | (at == last) | (inward > 0))
        weight *= smoothstep(self._fade, 0.3 * self._fade, past_end)
        field = offsets.view(np.complex64).ravel()
        sources = nodes + field[band]
        sources += weight * (centre + local * direction - sources)
        # Where the part is thicker than it was drawn, the band would reach the line opposite.
        deep = smoothstep(self._rigid + lattice.cell, self._rigid + 2 * lattice.cell, inward)
        field[band] = sources + deep * as_complex(self._to_inside(as_points(sources))) - nodes


def _way_inside(
    outline: Points, free: Points, depth: float, cell: int
) -> Callable[[Points], Points]:
    """For any points, the moves that bring them inside the outline and `depth` from `free`.

    Without them, stretching could bring the part's own line, or a hole, into its middle. What lies
    just past its joint is left where it is, since it has to match the part that it runs under.
    """
    lattice = Lattice.around(np.vstack([outline - 2 * depth, outline + 2 * depth]), cell)
    place = Affine.resizing(1 / cell, (lattice.x, lattice.y))
    grid = MetricGrid((lattice.columns, lattice.rows), place)
    whole = grid.polygon(outline)
    inside = whole | grid.stroke([outline[len(free) :]], 4 * depth)
    inside &= ~grid.stroke([free], 2 * depth + cell)
    # Where the part is too thin to have any such inside, its middle line counts as inside.
    apart = cv2.distanceTransform(whole, cv2.DIST_L2, 3)
    thickest = cv2.dilate(apart, np.ones((2 * math.ceil(depth / cell) + 1,) * 2))
    inside |= whole & mask_above(apart, 0.8 * thickest)
    moves = np.zeros((lattice.rows, lattice.columns, 2), np.float32)
    if inside.any():
        nearest = np.argwhere(inside)[nearest_pixels(inside)][..., ::-1]
        moves[:] = (nearest - np.indices(inside.shape)[::-1].transpose(1, 2, 0)) * cell
    return MetricImage(moves, place).at


def _frames(curve: Points) -> NDArray[np.float32]:
    """Each point of a curve and the curve's direction there, as a row of four channels.

    The row is given twice, because OpenCV is slow at a picture's border.
    """
    centres = as_complex(curve)
    frames = np.column_stack([centres, _unit(_slopes(centres))])
    return np.array([frames, frames], np.complex64).view(np.float32)


def _frames_at(frames: NDArray[np.float32], indices: NDArray[Any]) -> tuple[Complex, Complex]:
    """The points and directions at fractional indices."""
    rows = np.zeros((1, len(indices)), np.float32)
    found = cv2.remap(frames, indices[None], rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    centres, directions = found[0].view(np.complex64).T
    return centres, _unit(directions)


def _slopes(values: Complex) -> Complex:
    """`np.gradient`, without its cost for each call."""
    steps = values[1:] - values[:-1]
    return np.concatenate([steps[:1], (steps[1:] + steps[:-1]) / 2, steps[-1:]])


def _unit(values: Complex) -> Complex:
    return values * (1 / (np.abs(values) + 1e-12))
