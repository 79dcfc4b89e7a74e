"""Teeth and tongue for a photograph, which does not show them. The network lights them.

Millimetres from the cutting edge of the upper front teeth, y down; BGR under a light of 1.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from core.media.box import Box
from core.tract.curves import smoothstep
from core.vision.faces.frontal import FloatMap, pixel_coordinates, region_to_pixels
from core.vision.faces.outline import MIDDLE_COLUMN, LipOutline, LipShape

TEETH_EDGE = 1.6  # below the line of the resting lips
_CAVITY = np.array([0.11, 0.10, 0.21], np.float32)
_ENAMEL, _NECK_OF_TOOTH = np.array([0.97, 0.97, 0.94]), np.array([0.81, 0.89, 0.92])
_GUM, _TONGUE = np.array([0.45, 0.45, 0.74]), np.array([0.50, 0.49, 0.80])
_LINING = np.array([0.40, 0.38, 0.66], np.float32)
_BOUNCED = np.array([-0.15, -0.15, 0.35], np.float32)
# Seen from the front: where each tooth ends, and how far its edge falls short of the middle one's.
_UPPER = (0, 8.3, 14.4, 19.4, 23.2, 26.2, 29, 36), (0, 0.55, 0.35, 1.0, 1.5, 2.0, 2.4)
_LOWER = (0, 5.1, 10.6, 16.2, 20.8, 24.6, 28, 36), (0, 0.1, -0.2, 0.1, -0.1, -0.4, -0.6)
_AREA, _MAX_DENSITY = Box(-36, -16, 72, 32), 8  # of each sprite, and its pixels to the millimetre


def draw_inside(
    rest: LipOutline, shape: LipShape, positions: Sequence[FloatMap], density: float
) -> FloatMap:
    """Draw the inside of the mouth.

    `positions` are x, y, the distance below the upper lip and the distance above the lower one.
    """
    x, y, under_lip, over_lip = positions
    x = x - np.float32(rest.columns[MIDDLE_COLUMN])
    y = y - np.float32(rest.edges[1, MIDDLE_COLUMN] + TEETH_EDGE)
    upper, lower, tongue, tip = _sprites(int(np.clip(np.ceil(density), 1, _MAX_DENSITY)))
    teeth_y = max(shape.jaw - 1.4, -1) + 1.4 * shape.tip_out
    lit = float(smoothstep(0, 12, teeth_y))  # little light gets past teeth that are nearly shut
    picture = np.broadcast_to(_CAVITY, (*x.shape, 3)).copy()

    def blend_sprite(sprite: FloatMap, height: float, light: float = 1, share: float = 1) -> None:
        if share > 0.01:
            scale = sprite.shape[1] / _AREA.width
            column, row = (x - _AREA.x) * scale - 0.5, (y - float(height) - _AREA.y) * scale - 0.5
            layer = cv2.remap(sprite, column, row, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
            picture[:] += share * layer[..., 3:] * (_warm_light(light) * layer[..., :3] - picture)

    blend_sprite(tongue, 0.36 * teeth_y, 0.55 + 0.3 * lit)
    blend_sprite(tip[::-1], teeth_y - (teeth_y + 3) * shape.tip_up, 0.55 + 0.3 * lit, shape.tip_up)
    blend_sprite(lower, teeth_y, 0.84)
    blend_sprite(tip, (teeth_y + 3.2) * shape.tip_out, 1, min(1, 2 * shape.tip_out))
    blend_sprite(upper, 0)
    corners = (rest.columns[-1] - rest.columns[0] + shape.width) / 2
    off_centre = smoothstep(0.3 * corners, corners, np.abs(x))
    pursed = 1 - 0.75 * float(smoothstep(-5, -13, shape.width))
    shadow = 0.6 + 0.4 * smoothstep(-0.3, 2.2, under_lip)
    picture *= _warm_light(((1 - 0.78 * off_centre) * pursed * shadow)[..., None])
    # The wet lining shows along a lower lip that has dropped, and more of it toward the corners.
    width = (0.9 + 1.8 * off_centre) * float(smoothstep(2, 12, shape.gap) * (1 - shape.tuck)) + 0.01
    lining = smoothstep(1, -0.2, over_lip / width)[..., None]
    return picture + lining * (_LINING * (1 - 0.5 * off_centre)[..., None] - picture)


def _warm_light(light: FloatMap | float) -> FloatMap:
    """Tint dim light red, since the light deep in a mouth has bounced off flesh."""
    return light * (1 + (1 - light) * _BOUNCED)


@cache
def _sprites(density: int) -> tuple[FloatMap, ...]:
    """Return straight BGRA sprites of the upper teeth, lower teeth, tongue body and tongue tip."""
    fine = (_AREA.width * _MAX_DENSITY, _AREA.height * _MAX_DENSITY)
    x, y = pixel_coordinates(region_to_pixels(_AREA, fine), fine)
    sprites = (
        _teeth(x, -y - 0.0012 * x**2, *_UPPER, height=9.5),
        _teeth(x, y + 0.0028 * x**2, *_LOWER, height=8),
        _tongue(x, y, half_width=23, rise=9)
        * np.dstack([0.2 + 0.8 * smoothstep(-4, 7, y)] * 3 + [y * 0 + 1]),
        _tongue(x, -y, half_width=15.5, rise=7),
    )
    size = (_AREA.width * density, _AREA.height * density)
    return tuple(
        cv2.resize(sprite.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        for sprite in sprites
    )


def _teeth(
    x: FloatMap,
    rootward: FloatMap,
    ends: tuple[float, ...],
    setbacks: tuple[float, ...],
    height: float,
) -> FloatMap:
    place = np.interp(np.abs(x), ends, np.arange(len(ends)))
    tooth = np.minimum(place.astype(int), len(setbacks) - 1)
    off_centre = np.abs(2 * (place - tooth) - 1)  # 0 down the middle of a tooth, 1 between two
    up = (
        rootward
        - np.take(setbacks, tooth)
        - 0.55 * off_centre**6
        - 0.25 * (tooth > 1) * off_centre**2
    )
    colour = _ENAMEL + smoothstep(1, height, up)[..., None] * (_NECK_OF_TOOTH - _ENAMEL)
    between = np.exp(-(((1 - off_centre) * np.diff(ends)[tooth] / 0.6) ** 2))
    light = (
        (1 - 0.07 * off_centre**2.5) * (1 - 0.035 * tooth) * (0.88 + 0.12 * smoothstep(0, 1.3, up))
    )
    colour *= light[..., None] * (1 - between[..., None] * (0.30, 0.26, 0.2))
    # Each tooth is a little unlike the next, and the front ones gleam where they bulge.
    colour *= (1 + 0.025 * np.sin(2.4 * (tooth + 1) * np.sign(x) + 1) + _noise(x, 0.5, 0.02))[
        ..., None
    ]
    gleam = np.exp(-(((place - tooth - 0.42) / 0.17) ** 2) - ((up - 2.6) / 1.3) ** 2)
    colour += (0.13 * gleam / (1 + tooth))[..., None]
    gum = smoothstep(-0.4, 0.4, up - height + 3 * off_centre**3)[..., None]
    return np.dstack([colour + gum * (_GUM - colour), smoothstep(-0.25, 0.25, up)])


def _tongue(x: FloatMap, inward: FloatMap, half_width: float, rise: float) -> FloatMap:
    """Return the sprite of a mound with its apex at 0."""
    within = inward - rise * np.abs(x / half_width) ** 3
    light = (0.62 + 0.38 * smoothstep(0, 4, within)) * (1 - 0.1 * np.exp(-((x / 1.8) ** 2)))
    colour = _TONGUE * (light * (1 + _noise(x, 0.25, 0.035) + _noise(x, 1.2, 0.03)))[..., None]
    wet = np.exp(-(((np.abs(x) - 5.5) / 4) ** 2) - ((within - 3.2) / 1.4) ** 2)
    colour += (wet * (0.06 + _noise(x, 0.3, 0.05)).clip(0))[..., None]
    return np.dstack([colour, smoothstep(-0.6, 0.6, within)])


def _noise(like: FloatMap, size: float, strength: float) -> FloatMap:
    """Return noise with blotches about `size` millimetres across."""
    noise = np.random.default_rng(0).standard_normal(like.shape)
    grain = cv2.GaussianBlur(noise, (0, 0), size * _MAX_DENSITY)
    return grain * (strength / grain.std())
