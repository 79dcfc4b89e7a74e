"""Read a head's outlines from its layers. The keypoints only say where along them things lie."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.rigging.edges import LineStyle, Sampler, has_ink, measure_line, snap_to_edge
from core.rigging.layers import ON_JAW, PARTS, Layer, LayerStack
from core.rigging.matting import COLOUR_TOLERANCE
from core.rigging.outlines import (
    between,
    nearest_index,
    outward_normals,
    signed_area,
    smooth_outline,
    to_millimetres,
)
from core.runtime.errors import InputError
from core.runtime.value_cache import cached_by_value
from core.tract.anatomy import Anatomy, align_head, estimate_anatomy
from core.tract.curves import (
    Points,
    at_fractions,
    distances,
    gaussian_smooth,
    nearest,
    normals,
    resample_by_step,
)
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

_STEP = 0.5  # millimetres between the points of an outline
_DENSITY = 6.0  # pixels to a millimetre at which outlines are found
_REACH = 6.5  # millimetres that a contour of the keypoints may lie from its edge
_UNDERSIDE = (4.0, 14.0, 45.0)  # the shortest, usual and longest underside of a tongue
_LEAST_NASAL_SIDE = 5.0  # millimetres of a soft palate's back that must face air for it to move
_WIDEST_PORT = 20.0
_LEAST_NECK = 5.0
_UNDERLAP = 3.0  # the furthest that a part is taken to run on under another
_ROOF = ("head", "upper_teeth")


@dataclass(frozen=True, eq=False)
class Tracing:
    """All that is known of a head's shape, whatever the size at which it is shown."""

    place: Affine  # millimetres to the picture's pixels
    anatomy: Anatomy


@cached_by_value(4)
def trace_keypoints(keypoints: Keypoints, facing: Facing) -> Tracing:
    """The tracing that the keypoints alone give."""
    to_head = align_head(keypoints, facing)
    anatomy = estimate_anatomy(keypoints.moved(to_head))
    blur_margin = float(np.clip(2 * to_head.scale - 0.6, 0, 1.5))
    return Tracing(to_head.inverse(), replace(anatomy, blur_margin=blur_margin))


def trace_layers(stack: LayerStack, keypoints: Keypoints, facing: Facing) -> Tracing:
    """Where a layer is missing, its outline stays as the keypoints give it."""
    rough = trace_keypoints(keypoints, facing)
    # Every length is counted from the upper teeth, so those are found first.
    teeth = _trace_teeth(PlacedLayers(stack, rough.place), rough.anatomy).points["upper_teeth"]
    exact = replace(keypoints, points={**keypoints.points, "upper_teeth": rough.place(teeth)})
    with suppress(InputError):  # the traced teeth are implausible
        rough = trace_keypoints(exact, facing)
    layers, anatomy = PlacedLayers(stack, rough.place), rough.anatomy
    for step in (_trace_teeth, _trace_lips, _trace_soft_palate, _trace_roof, _trace_tongue):
        anatomy = step(layers, anatomy)
    return Tracing(rough.place, _trace_jaw(layers, anatomy))


@dataclass(frozen=True, eq=False)
class PlacedLayers:
    """A stack of layers that is addressed in the head's millimetres."""

    stack: LayerStack
    place: Affine

    def outlines(self, name: str) -> list[Points]:
        return _outlines(self.stack[name], self.place) if name in self.stack else []

    def outline(self, name: str, near: Points) -> Points | None:
        """The layer's outline that passes nearest to a point. Larger ones count as nearer."""
        return min(
            self.outlines(name),
            key=lambda outline: np.hypot(*(outline - near).T).min() + 200 / len(outline),
            default=None,
        )

    def opacity(self, names: tuple[str, ...], points: Points) -> NDArray[Any]:
        return self.stack.colours_at(names, self.place(points))[..., 3] / 255

    def covers(self, names: tuple[str, ...], outline: Points, offset: float) -> NDArray[np.bool_]:
        """Whether the layers are opaque this far outside each point of an outline."""
        return self.opacity(names, outline + offset * outward_normals(outline)) > 0.5

    def snap(self, names: tuple[str, ...], curve: Points) -> Points:
        return _snap(replace(self, stack=self.stack.only(names)), names, curve)

    def colours(self, names: tuple[str, ...]) -> Sampler:
        return lambda points: self.stack.colours_at(names, self.place(points))

    def line(self, names: tuple[str, ...], edge: Points) -> LineStyle:
        return _line(replace(self, stack=self.stack.only(names)), names, edge)


# These are the slow steps. Each is given only what it reads, so that most outlast an edit.


@cached_by_value(12)
def _outlines(layer: Layer, place: Affine) -> list[Points]:
    zoom = 2.0 ** round(math.log2(_DENSITY / place.scale))
    return [to_millimetres(outline, place, _STEP) for outline in layer.outlines(zoom)[:4]]


@cached_by_value(8)
def _snap(layers: PlacedLayers, names: tuple[str, ...], curve: Points) -> Points:
    return resample_by_step(snap_to_edge(partial(layers.opacity, names), curve, _REACH), 1)


@cached_by_value(8)
def _line(layers: PlacedLayers, names: tuple[str, ...], edge: Points) -> LineStyle:
    return measure_line(layers.colours(names), edge[::3], normals(edge)[::3])


@cached_by_value(12)
def _centre_line(edge: Points, width: float) -> Points:
    """The middle of a line of this width that lies just inside the edge."""
    edge = resample_by_step(edge, _STEP)
    inner = edge - width / 2 * normals(gaussian_smooth(edge, 1 + width))
    return resample_by_step(gaussian_smooth(resample_by_step(inner, _STEP), 0.8 + 0.5 * width), 1)


def _facing_edge(outline: Points, point: Points, reach: float, direction: int) -> Points | None:
    """The points of an outline near a point that face down (`direction` 1) or up (-1)."""
    near = (np.abs(outline - point) < (reach, 6)).all(axis=1)
    facing = near & (direction * outward_normals(outline)[:, 1] > 0.15)
    return outline[facing] if facing.sum() > 1 else None


def _trace_teeth(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    points, edges = dict(anatomy.points), dict(anatomy.edges)
    for teeth, base, direction in (("upper_teeth", "head", 1), ("lower_teeth", "jaw", -1)):
        outline = layers.outline(teeth, points[teeth])
        if outline is None or distances(points[teeth][None], outline)[0] > 2 * _REACH:
            outline = layers.outline(base, points[teeth])
        if outline is None:
            continue
        # The cutting edge is the point near the keypoint that stands out furthest.
        apart = np.hypot(*(outline - points[teeth]).T)
        if (near := apart < min(apart.min() + _REACH, 2.5 * _REACH)).any():
            tip = outline[near][np.argmin((apart - 1.1 * direction * outline[:, 1])[near])]
            edge = _facing_edge(outline, tip, 3, direction)
            edges[teeth] = edges[teeth] + tip - points[teeth] if edge is None else edge
            points[teeth] = tip
    return replace(anatomy, points=points, edges=edges)


def _trace_lips(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    points, edges, joints = dict(anatomy.points), dict(anatomy.edges), dict(anatomy.lip_joints)
    for lip, base, direction in (("upper_lip", "head", 1), ("lower_lip", "jaw", -1)):
        outline = layers.outline(lip, points[lip])
        if outline is None:
            continue
        points[lip] = outline[nearest_index(outline, points[lip])]
        if (edge := _facing_edge(outline, points[lip], 9, direction)) is not None:
            edges[lip] = edge
        # A lip hinges where it overlaps the face. One that only abuts it hinges along that edge.
        for offset in (-0.5, 0.6):
            joined = layers.covers((base,), outline, offset)
            joined |= layers.covers((lip.replace("lip", "teeth"),), outline, -1.6)
            joined &= np.hypot(*(outline - points[lip]).T) > 3
            if joined.sum() > 4:
                joints[lip] = outline[joined][::2]
                break
    return replace(anatomy, points=points, edges=edges, lip_joints=joints)


def _trace_soft_palate(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    outline = layers.outline("soft_palate", at_fractions(anatomy.velum, 0.5))
    if outline is None or len(outline) * _STEP < 30:
        return replace(anatomy, has_nose=False)
    x, y = outline.T
    hinge = np.where(x < x.min() + 5, x, np.inf)
    oral, nasal = int(np.argmin(hinge - y)), int(np.argmin(hinge + y))
    # The uvula is the end that lies furthest from the hinge, unless the keypoint says otherwise.
    from_hinge = np.hypot(*(outline - outline[oral]).T)
    uvula = int(np.argmax(from_hinge - 0.5 * np.hypot(*(outline - anatomy.points["uvula"]).T)))
    front, back = between(outline, uvula, oral), between(outline, nasal, uvula)
    if min(len(front), len(back)) < 12 or len(front) + len(back) > len(outline) + 2:
        return replace(anatomy, has_nose=False)
    # The whole of a thin soft palate can pass for one bold line.
    thickness = 2 * signed_area(outline) / (len(outline) * _STEP)
    width = min(layers.line(("soft_palate",), front).width, thickness / 3)
    whole = _centre_line(np.vstack([back, front[1:]]), width)[::-1]
    tip = int(np.clip(nearest_index(whole, outline[uvula]), 4, len(whole) - 4))
    return replace(
        anatomy,
        velum=whole[: tip + 1],
        velum_back=whole[tip:],
        points={**anatomy.points, "palate_end": whole[0], "uvula": whole[tip]},
        has_nose=_is_free(layers, back),
        roof_line_width=width,
    )


def _is_free(layers: PlacedLayers, back: Points) -> bool:
    """Whether air lies along a soft palate's back. A head in the air's colour may be air too."""
    across = back[:, None] + np.linspace(-1.5, 1.2, 10)[:, None] * normals(back)[:, None]
    is_drawn = np.ptp(layers.colours(PARTS[:3])(across), axis=1).max(axis=1) > COLOUR_TOLERANCE
    above = across[:, -1]
    air = layers.opacity(("head",), above) < 0.5
    apart = np.abs(layers.colours(PARTS[:2])(above) - layers.colours(PARTS[:1])(above)).max(axis=1)
    unseen = is_drawn & (air | (apart < COLOUR_TOLERANCE))
    unseen[round(0.7 * len(back)) :] = False  # a uvula may hang free where no nose is drawn
    return bool(air.sum() * _STEP > 2 and unseen.sum() * _STEP > _LEAST_NASAL_SIDE)


def _trace_roof(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    """Trace the hard palate, from the teeth to the soft palate, and the wall of the throat."""
    teeth, hinge = anatomy.points["upper_teeth"], anatomy.velum[0]
    guess = np.vstack([anatomy.palate, anatomy.velum])[3:]
    guess = guess[: max(nearest_index(guess, hinge - (3, 0)), 2)]
    guess = guess[guess[:, 0] < hinge[0] - 2]
    edge = layers.snap(_ROOF, resample_by_step(np.vstack([teeth, guess, hinge]), 1)[::-1])
    # The thinner line counts, since a band of gum or a highlight can pass for a bold one.
    width = layers.line(_ROOF, edge).width
    width = min(width, anatomy.roof_line_width or width)
    palate = _centre_line(edge, width)[::-1]
    palate = palate[2:][palate[2:, 0] < hinge[0] - 2]
    palate = resample_by_step(np.vstack([teeth - (0, width / 2), palate, hinge]), 1)
    ridge = nearest(anatomy.points["alveolar_ridge"][None], palate)[0][0]
    anatomy = replace(
        anatomy,
        palate=palate,
        points={**anatomy.points, "alveolar_ridge": ridge},
        roof_line_width=width,
    )
    if "soft_palate" not in layers.stack:
        edge = layers.snap(_ROOF, anatomy.velum[::-1])
        anatomy = replace(anatomy, velum=_centre_line(edge, width)[::-1])
    wall = layers.snap(("head",), anatomy.wall[::-1])
    beside = wall[(wall[:, 1] > anatomy.velum[0, 1]) & (wall[:, 1] < anatomy.tongue[-1, 1])]
    if len(beside) < 8 or layers.opacity(("head",), beside - normals(beside)).mean() < 0.5:
        return _with_upper_wall(layers, anatomy)
    wall = _centre_line(wall, layers.line(("head",), beside).width)[::-1].copy()
    wall[:, 1] = np.maximum.accumulate(wall[:, 1])
    return replace(anatomy, wall=resample_by_step(wall, 1), has_wall=True)


def _with_upper_wall(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    """With no wall drawn in the throat, the soft palate shuts on what is drawn behind it."""
    starts = at_fractions(anatomy.velum_back, np.linspace(0, 0.5, 12))
    rays = starts[:, None] + np.outer(np.arange(2, _WIDEST_PORT, _STEP), (0.8, -0.6))
    colours = layers.colours(PARTS[:2])(rays)
    is_drawn = np.abs(colours - colours[:, :1]).max(axis=2) > 3 * COLOUR_TOLERANCE
    found = rays[np.arange(len(rays)), is_drawn.argmax(axis=1)][is_drawn.any(axis=1)]
    steps = np.hypot(*np.diff(found, axis=0).T)
    if not anatomy.has_nose or len(found) < len(rays) / 3 or steps.max() > _REACH:
        return replace(anatomy, has_wall=False)
    upper = gaussian_smooth(found[::-1], 1)
    lower = anatomy.wall[anatomy.wall[:, 1] > upper[-1, 1] + 2 * _WIDEST_PORT]
    wall = np.vstack([upper, upper[-1] + (3, 5), upper[-1] + (3, _WIDEST_PORT), lower])
    wall[:, 1] = np.maximum.accumulate(wall[:, 1])
    return replace(anatomy, wall=resample_by_step(wall, 1), has_wall=True)


def _trace_tongue(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    outline = layers.outline("tongue", anatomy.points["tongue_body"])
    if outline is None or len(outline) * _STEP < 80:
        return anatomy
    outline = np.roll(outline, -nearest_index(outline, anatomy.tongue[0]), axis=0)
    root = int(np.clip(nearest_index(outline, anatomy.tongue[-1]), 40, 0.75 * len(outline) - 12))
    line = layers.line(("tongue",), outline[: 2 * root // 3])
    # The underside ends where the tongue passes under the jaw, or where its line ends.
    ended = layers.covers(ON_JAW, outline, -line.width - 0.6)
    if line.width:
        inked = has_ink(layers.colours(("tongue",)), outline, outward_normals(outline), line)
        ended |= smooth_outline(inked.astype(float), 2) < 0.25
    shortest, usual, longest = (round(length / _STEP) for length in _UNDERSIDE)
    # A tooth that overlaps it, or a break in its line, is not yet the end.
    lasting = sliding_window_view(np.tile(ended[::-1], 2), usual).mean(axis=1) > 0.9
    ended = (ended[::-1] & lasting[: len(ended)])[shortest:longest]
    under = shortest + int(ended.argmax()) if ended.any() else usual
    floor, width = len(outline) - min(under, len(outline) // 4), line.width
    free = _centre_line(gaussian_smooth(between(outline, floor, root), 1.2), width)
    tip = int(np.clip(nearest_index(free, outline[0]), 3, len(free) - 4))
    tongue, teeth = free[tip:], anatomy.points["lower_teeth"]
    gum = layers.snap(ON_JAW, resample_by_step(np.array([teeth, free[0]]), 1))
    points = {"tongue_tip": tongue[0], "tongue_root": tongue[-1]}
    return replace(
        anatomy,
        tongue=tongue,
        underside=free[: tip + 1],
        tongue_base=_seam_with_jaw(layers, outline[root:floor]),
        gum=resample_by_step(np.vstack([teeth, _centre_line(gum, width)[2:-2], free[0]]), 1),
        points={**anatomy.points, **points, "tongue_body": at_fractions(tongue, 0.5)},
        line_width=width,
    )


def _seam_with_jaw(layers: PlacedLayers, base: Points) -> Points:
    """Where a tongue comes out from under the jaw, given the edge of its layer there."""
    base = gaussian_smooth(base, 3)
    depths = np.arange(0, _UNDERLAP, 0.5)
    hidden = layers.opacity(ON_JAW, base[:, None] - depths[:, None] * normals(base)[:, None]) > 0.5
    depth = gaussian_smooth(0.5 * np.logical_and.accumulate(hidden, axis=1).sum(axis=1), 3)
    return resample_by_step(gaussian_smooth(base - depth[:, None] * normals(base), 2), 4)[1:-1]


def _trace_jaw(layers: PlacedLayers, anatomy: Anatomy) -> Anatomy:
    """Find the tip of the epiglottis, the neck's end, and how far the chin can drop on the page."""
    root, chin = anatomy.tongue[-1], anatomy.points["chin"]
    outlines = [outline for name in ON_JAW[:2] for outline in layers.outlines(name)]
    if not outlines:
        return anatomy
    edge = np.vstack(outlines)
    behind = edge[(edge[:, 0] > root[0] - 2) & (np.abs(edge[:, 1] - root[1] + 12) < 18)]
    behind = behind[distances(behind, anatomy.wall) > 1] if len(behind) else behind
    if len(behind):
        anatomy = replace(anatomy, epiglottis=behind[(behind @ (0.3, -1)).argmax()])
    throat = edge[edge[:, 0] > anatomy.points["jaw_base"][0] - 5]
    if len(throat) and (lowest := throat[:, 1].max()) > anatomy.points["jaw_base"][1] + _LEAST_NECK:
        front = throat[throat[:, 1] > lowest - 2, 0].min()
        anatomy = replace(anatomy, neck_end=np.array([front, lowest]))
    below = chin + np.array([12, 0]) + np.outer(np.arange(0, 45), (0, 1))
    on_page = layers.place(below)[:, 1] < layers.stack.size[1] - 1
    in_jaw = layers.opacity(PARTS[3:7], below) > 0.5
    room = np.count_nonzero(on_page & ~np.maximum.accumulate(in_jaw[::-1])[::-1])
    # A chin that is cut off as it is drawn can go as far as it likes.
    return anatomy if on_page.all() or not room else replace(anatomy, chin_room=float(room))
