"""Spots of a drawing that move with the part on which they lie. Lengths are in millimetres."""

import cmath
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from core.render.style import Style
from core.rigging.layers import ON_JAW, PARTS
from core.rigging.tracing import PlacedLayers
from core.tract.curves import Points
from core.tract.head import Head, Posture

_TISSUE, _STILL = PARTS[1:], ("head", "upper_teeth")
_BESIDE = 4.0
# A pointer often stops just short of its part, or runs just past it.
_AHEAD, _BEHIND, _ASIDE = 5.0, 3.5, 3.0
_LIP = np.array([(-6.0, -2.0), (6, -2), (6, 12), (-6, 12)])  # round the lower lip's keypoint
_COVERED = 0.6  # words are written on a part if this share of their pixels lies on it


class Anchor(NamedTuple):
    part: str
    shift: Callable[[Posture], Points]  # how far its spot has moved
    # The spot, and the angle in radians by which the part has turned round it.
    turn: tuple[Points, Callable[[Posture], float]] | None = None


def tip_anchor(style: Style, tip: Points, heading: Points) -> Anchor | None:
    """The anchor of a pointer's tip, or None if it points at nothing that moves."""
    steps = np.mgrid[-1:1:15j, -1:1:11j].reshape(2, -1).T
    steps = steps[np.argsort(np.hypot(*steps.T), kind="stable")]
    along, across = steps[np.hypot(*steps.T) <= 1].T
    offsets = along * np.where(along > 0, _AHEAD, _BEHIND) + 1j * across * _ASIDE
    spots = tip + (offsets * complex(*heading)).view(float).reshape(-1, 2)
    for part, spot in zip(_parts_at(style, spots), spots, strict=True):
        if part:
            return _anchor(style.head, part, spot)
    return None


def part_anchor(style: Style, part: str, near: Points) -> Anchor | None:
    """The anchor of the spot of a part that is nearest to a point."""
    if part in style.layers:
        layer = style.layers[part]
        step = max(1, int(style.tracing.place.scale / 2))
        inside = step * np.argwhere(layer.pixels[::step, ::step, 3] > 127)[:, ::-1] + layer.box[:2]
        if len(spots := style.tracing.place.inverse()(inside.astype(float))):
            near = spots[np.hypot(*(spots - near).T).argmin()]
    return _anchor(style.head, part, near)


def words_anchor(style: Style, pixels: Points, covered: float = _COVERED) -> Anchor | None:
    """The anchor of words, or None unless they are written on a part that moves."""
    parts = _parts_at(style, _some(pixels))
    moving = [part for part in parts if part in _TISSUE[1:]]
    if len(moving) <= covered * len(parts):
        return None
    return _anchor(style.head, max(_TISSUE, key=moving.count), pixels.mean(axis=0))


def beside_anchor(style: Style, pixels: Points, share: float) -> Anchor | None:
    """The anchor of a mark that is clear of still parts, with this share beside a moving one."""
    around = _BESIDE * np.exp(2j * np.pi * np.arange(8) / 8).view(float).reshape(-1, 2)
    parts = np.reshape(_parts_at(style, (_some(pixels)[:, None] + around).reshape(-1, 2)), (-1, 8))
    if np.isin(parts, _STILL).any() or np.mean((parts != "").any(axis=1)) <= share:
        return None
    return part_anchor(style, max(_TISSUE, key=lambda it: np.sum(parts == it)), pixels.mean(axis=0))


def turning_anchor(style: Style, anchor: Anchor, pixels: Points) -> Anchor:
    """The anchor of a long mark, such as a bracket, that turns as the part along it does."""
    spot = pixels.mean(axis=0)
    along = (pixels - spot) @ np.linalg.svd(_some(pixels) - spot, full_matrices=False)[2][0]
    ends = pixels[[along.argmin(), along.argmax()]]
    first, last = (part_anchor(style, anchor.part, end) or anchor for end in ends)
    drawn = ends[1] - ends[0]

    def angle(now: Posture) -> float:
        return cmath.phase(complex(*(drawn + last.shift(now) - first.shift(now))) / complex(*drawn))

    return anchor._replace(turn=(spot, angle))


def _some(pixels: Points) -> Points:
    return pixels[:: 1 + len(pixels) // 200]


def _parts_at(style: Style, spots: Points) -> list[str]:
    """The part that is seen at each spot, or "" for the air."""
    layers, seen = PlacedLayers(style.layers, style.tracing.place), np.full(len(spots), "", object)
    for part in _TISSUE:
        seen[layers.opacity((part,), spots) > 0.5] = part
    if style.is_soft:
        for part, outline in _rough_outlines(style.head).items():
            contour = outline.astype(np.float32)
            seen[[cv2.pointPolygonTest(contour, spot, False) >= 0 for spot in spots.tolist()]] = (
                part
            )
    return list(seen)


def _rough_outlines(head: Head) -> dict[str, Points]:
    """The moving parts of a picture that has no layers for them, from the back to the front."""
    points, tongue = head.anatomy.points, head.tongue
    jaw = [points[name] for name in ("lower_lip", "chin", "jaw_base", "tongue_root", "lower_teeth")]
    return {
        "jaw": np.array(jaw),
        "soft_palate": head.velum.drawn,
        "tongue": np.vstack([tongue.drawn, tongue.base.points]),
        "upper_lip": points["upper_lip"] + _LIP * (1, -1),
        "lower_lip": points["lower_lip"] + _LIP,
    }


def _anchor(head: Head, part: str, spot: Points) -> Anchor | None:
    if part == "tongue":
        base = head.tongue.base
        weights = _mean_value_weights(np.vstack([head.tongue.drawn, base.points]), spot)
        return Anchor(
            part, lambda now: weights @ np.vstack([now.tongue, base.moved(now.jaw_motion)]) - spot
        )
    if part == "soft_palate":
        skirt = head.velum.skirt
        weights = _mean_value_weights(np.vstack([head.velum.drawn, skirt]), spot)
        return Anchor(part, lambda now: weights @ np.vstack([now.velum, skirt]) - spot)
    if part in (*ON_JAW, "upper_lip", "lower_lip"):
        skin = head.jaw.skin(spot[None], "jaw" if part in ON_JAW else part)
        return Anchor(part, lambda now: skin.shift(now.jaw_motion)[0])
    return None


def _mean_value_weights(outline: Points, spot: Points) -> Points:
    """Floater's mean value coordinates: weights of an outline's points whose sum is the spot."""
    rays = (outline - spot) @ (1, 1j) + 1e-6 * (1 + 2j)
    halves = np.tan(np.angle(np.roll(rays, -1) / rays) / 2)
    weights = (halves + np.roll(halves, 1)) / np.abs(rays)
    return np.asarray(weights / weights.sum())
