"""Paint in the page and the airway where the head hides them."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.box import Box
from core.media.picture import Picture, is_opaque, resize, size_of
from core.rigging.masks import Mask, blend, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference, is_mix
from core.rigging.metric_image import MetricImage
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, resample, smoothstep, spline

_DENSITY = 2.0  # pixels to a millimetre at which colours are spread
_MARK = 2.2  # millimetres: a mark thinner than this is not spread into what is painted in
_OBJECT = 8.0  # nor is a thing that differs from the air within about this distance
_BORDER = 4.0
_FLAT = 6  # of 255: colours that differ by less belong to one flat fill
_LEAST_SHARE, _FLAT_SHARE = 0.12, 0.65  # of flatly coloured air: that of each fill, and of all
_PALETTE_SAMPLES = 300
_GRAIN_PATCH = 3.0  # millimetres
_GRAIN_SAMPLES = 150
_FAINTEST_GRAIN = 3.2  # grey levels by which a grain must vary to be seen
# From the upper lip: a line that the lips and chin cover however far the jaw is open.
_LOWER_FACE = np.array([(2, -16), (2, 0), (7, 7), (10, 20), (16, 32), (28, 41)])
Colours = NDArray[Any]  # float32


class AirColours(NamedTuple):
    """The page and the airway are spread separately, so neither tints the other."""

    page: Picture
    airway: Picture


def spread_air(picture: MetricImage, visible: Mask, content: Box, anatomy: Anatomy) -> AirColours:
    """The air's colours everywhere, without its marks and grain, from where it is `visible`.

    What lies round the `content` may be a frame, so it counts only where nothing else is seen.
    """
    scale = min(1, _DENSITY / picture.place.scale)
    size = tuple(max(1, round(side * scale)) for side in size_of(picture.pixels))
    weights = cv2.resize(visible, size, interpolation=cv2.INTER_AREA) / np.float32(255)
    seen = cv2.copyTo(picture.pixels, visible)
    colours = cv2.resize(seen, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    colours /= np.maximum(weights, 1e-3)[..., None]
    weights *= weights > 0.2
    in_content = picture.grid.blank()
    in_content[content.area] = 255
    weights *= np.where(cv2.resize(in_content, size) > 127, 1, np.float32(3e-3))
    density = scale * picture.place.scale

    def zone(mask: Mask) -> Colours:
        """Colours near a zone's border may belong to either side."""
        small = cv2.resize(mask, size, interpolation=cv2.INTER_AREA) / np.float32(255)
        return cv2.blur(small, (round(2 * _BORDER * density) | 1,) * 2)

    inside, above = zone(_airway(picture, anatomy)), zone(_above_palate(picture, anatomy))
    in_mouth = (inside > 0.98) & (above < 0.3) & (zone(_under_tongue(picture, anatomy)) < 0.5)
    # The air above the tongue may be a thin strip, but it is what a moving tongue uncovers most.
    oral = zone(picture.grid.polygon(np.vstack([anatomy.palate, anatomy.tongue[::-1]]))) > 0.1
    page, mouth, nose = (
        _fill(colours, weights * (sure + np.float32(1e-4)), density, areas)
        for sure, areas in (
            (inside < 0.02, [True]),
            (in_mouth, [oral, ~oral]),
            ((inside > 0.98) & (above > 0.9), [True]),
        )
    )
    airway = mouth + smoothstep(0.4, 0.6, above)[..., None] * (nose - mouth) * anatomy.has_nose
    window = round(2 * _MARK * density) | 1
    medians = (cv2.medianBlur(_to_bytes(each), max(window, 3)) for each in (page, airway))
    return AirColours(*(resize(each, size_of(picture.pixels)) for each in medians))


def smooth_air(picture: MetricImage, air: AirColours, tissue: Mask, anatomy: Anatomy) -> Picture:
    """The page and the airway in one picture, which meet between the lips as they were drawn."""
    (page, airway), inside = air, _airway(picture, anatomy)
    shown = _round_lips(picture, anatomy) & ~tissue
    to_page, to_airway = (colour_difference(picture.pixels, each) for each in (page, airway))
    shown &= mask_above(cv2.absdiff(to_page, to_airway), 2 * COLOUR_TOLERANCE)
    shown &= ~mask_above(cv2.min(to_page, to_airway), 2 * COLOUR_TOLERANCE)
    inside = inside & ~shown | mask_above(to_page, to_airway) & shown
    return blend(page, airway, cv2.blur(inside, (round(0.5 * picture.place.scale) | 1,) * 2))


def inpaint_air(picture: MetricImage, visible: Mask, smooth: Picture, anatomy: Anatomy) -> Picture:
    """The picture where the air is `visible`, and elsewhere `smooth` with the air's own grain."""
    painted, inside = smooth, _airway(picture, anatomy)
    for zone in (inside, ~inside):
        side = max(4, round(_GRAIN_PATCH * picture.place.scale))
        if (grain := _tile_grain(picture.pixels, smooth, visible & zone, side)) is not None:
            painted = cv2.add(smooth, grain, painted.copy(), zone, cv2.CV_8U)
    return cv2.copyTo(picture.pixels, visible, painted.copy())


def air_at_lips(picture: MetricImage, air: AirColours, anatomy: Anatomy) -> Mask:
    """Where a page and an airway of different colours meet: either colour, or a mix of them."""
    differ = mask_above(colour_difference(*air), COLOUR_TOLERANCE)
    return _round_lips(picture, anatomy) & differ & is_mix(picture.pixels, *air)


def blend_at_lips(painted: MetricImage, air: AirColours, anatomy: Anatomy) -> Picture:
    """Part the page from the airway along one line, which no moving lip shows a step in."""
    repainted = air_at_lips(painted, air, anatomy)
    inside = cv2.blur(_airway(painted, anatomy), (3, 3))
    soft = cv2.blur(repainted, (round(painted.place.scale) | 1,) * 2) & repainted
    return blend(painted.pixels, blend(*air, inside), soft)


def marks_on(picture: Picture, smooth: Picture) -> Mask:
    return mask_above(colour_difference(picture, smooth), 1.5 * COLOUR_TOLERANCE)


def _without_objects(colours: Colours, weights: Colours, density: float) -> Colours:
    """Lower the weights of whatever stands out from the air round it, such as a row of teeth."""
    kept, levels = weights, max(0, round(math.log2(_OBJECT * density)) - 1)
    for tolerance in (5, 3, 2):
        pyramid = [np.dstack([colours * kept[..., None], kept])]
        for _ in range(levels):
            pyramid.append(cv2.pyrDown(pyramid[-1]))
        sums = cv2.resize(cv2.GaussianBlur(pyramid[-1], (0, 0), 2), weights.shape[::-1])
        apart = np.abs(colours - sums[..., :4] / (sums[..., 4:] + 1e-12)).max(axis=2)
        kept = weights * (np.exp(-((apart / (tolerance * COLOUR_TOLERANCE)) ** 4)) + 1e-4)
    return np.asarray(kept, np.float32)


def _round_lips(picture: MetricImage, anatomy: Anatomy) -> Mask:
    lips = np.array([anatomy.points["upper_lip"], anatomy.points["lower_lip"] + (4, 10)])
    return picture.grid.stroke([lips], 6 * _BORDER)


def _airway(picture: MetricImage, anatomy: Anatomy) -> Mask:
    """All that lies behind the face. Its border stays hidden in the lips, chin and neck."""
    lip, nose, root, folds = (
        anatomy.points[name] for name in ("upper_lip", "nose_tip", "tongue_root", "vocal_folds")
    )
    under_root = np.array([max(root[0] - 8, lip[0] + 45), max(root[1] + 10, lip[1] + 48)])
    face: list[Points] = [nose + (16, -60), nose + (7, 0), *(lip + _LOWER_FACE), under_root]
    below = max(folds[1], under_root[1] + 10)
    border = np.vstack([spline(face, 60), (folds[0] - 8, below), (folds[0] + 12, 250)])
    return picture.grid.polygon(np.vstack([border, (300, 250), (300, border[0, 1])]))


def _above_palate(picture: MetricImage, anatomy: Anatomy) -> Mask:
    """The nose, which may have another colour than the mouth."""
    soft = (resample(anatomy.velum, 20) + resample(anatomy.velum_back[::-1], 20))[:10] / 2
    border = np.vstack([anatomy.palate[8:] - (0, 4), soft])
    corners = (300, border[-1, 1]), (300, -300), (-100, -300), (-100, border[0, 1])
    return picture.grid.polygon(np.vstack([border, corners]))


def _under_tongue(picture: MetricImage, anatomy: Anatomy) -> Mask:
    """The floor of the mouth, where a gum or a shadow is easily taken for air."""
    lower = [anatomy.points[name] for name in ("lower_teeth", "chin", "jaw_base")]
    return picture.grid.polygon(np.vstack([*lower, anatomy.tongue[::-1] + (-3, 4)]))


def _fill(colours: Colours, weights: Colours, density: float, areas: list[Any]) -> Colours:
    """If the air is flat in all `areas`, its colours are carried on and meet at an edge.

    Otherwise they are spread smoothly.
    """
    seen = weights > 0.5 * weights.max()
    found = [_flat_colours(colours[seen & area]) for area in areas if (seen & area).any()]
    weights = _without_objects(colours, weights, density)
    if not found or not all(found):
        return _spread(colours, weights)
    palette = [each for some in found for each in some]
    palette = [
        a for n, a in enumerate(palette) if all(np.abs(a - b).max() > 3 for b in palette[:n])
    ]
    members = np.dstack([np.abs(colours - each).max(axis=2) < _FLAT for each in palette])
    fills = [_spread(colours, weights * member) for member in members.transpose(2, 0, 1)]
    filled = fills[0]
    if len(fills) > 1:
        shares = _spread(members.astype(np.float32), weights * members.any(axis=2))
        filled = np.choose(shares.argmax(axis=2)[..., None], fills)
    return np.asarray(filled + (colours - filled) * (weights > 0.9)[..., None], np.float32)


def _flat_colours(seen: Colours) -> list[Colours]:
    """The few distinct colours that cover most of the air, or none if it is shaded."""
    seen = seen[:: len(seen) // _PALETTE_SAMPLES + 1]
    apart = np.abs(seen[:, None] - seen).max(axis=2)
    alike, free = apart < _FLAT, np.ones(len(seen), bool)
    palette, covered = [], 0.0
    while free.any() and (shares := alike.mean(axis=1) * free).max() > _LEAST_SHARE:
        best = shares.argmax()
        palette.append(np.median(seen[alike[best]], axis=0))
        covered += shares[best]
        free &= apart[best] > 2 * COLOUR_TOLERANCE
    return palette if covered > _FLAT_SHARE else []


def _spread(colours: Colours, weights: Colours) -> Colours:
    """Fill in colours whose weight is below 1 from those around them, by pull-push."""
    if min(weights.shape) <= 2:
        mean = (colours * weights[..., None]).sum(axis=(0, 1)) / max(float(weights.sum()), 1e-12)
        return np.broadcast_to(mean, colours.shape).astype(np.float32)
    fewer = cv2.pyrDown(weights)
    coarse = cv2.pyrDown(colours * weights[..., None]) / np.maximum(fewer, 1e-12)[..., None]
    coarse = _spread(coarse, np.minimum(2.5 * fewer, 1))
    filled = cv2.pyrUp(coarse, dstsize=weights.shape[::-1])
    return np.asarray(filled + (colours - filled) * weights[..., None], np.float32)


def _to_bytes(colours: Colours) -> Picture:
    return colours.round().clip(0, 255).astype(np.uint8)


def _tile_grain(
    picture: Picture, air: Picture, sampled: Mask, side: int
) -> NDArray[np.int16] | None:
    """A picture tiled with patches of grain from `sampled`, or None if it has no even grain."""
    whole = cv2.erode(sampled, np.ones((side, side), np.uint8), anchor=(0, 0), borderValue=(0,))
    origins = cv2.findNonZero(whole)
    if origins is None or not is_opaque(air):
        return None
    random = np.random.default_rng(0)
    corners = random.choice(origins.reshape(-1, 2), _GRAIN_SAMPLES)
    boxes = [np.s_[y : y + side, x : x + side] for x, y in corners]
    patches = np.array([picture[box].astype(np.int16) - air[box] for box in boxes])
    patches[..., 3] = 0
    shades = patches[..., 1]
    spreads, lag = shades.std(axis=(1, 2)), max(1, side // 8)
    # Lines and teeth lie in some patches, and a gradient in all; a grain changes both ways.
    steps = shades[:, lag:] - shades[:, :-lag], shades[:, :, lag:] - shades[:, :, :-lag]
    rough = np.minimum(*(step.std(axis=(1, 2)) for step in steps)) > 0.6 * spreads
    usual = np.quantile(spreads, 0.35)
    strengths = np.sqrt(np.square(patches, dtype=np.float32).mean(axis=(1, 2))).max(axis=1)
    plain = patches[rough & (strengths < 1.6 * np.quantile(strengths, 0.35))]
    if usual < _FAINTEST_GRAIN or len(plain) < _GRAIN_SAMPLES / 4:
        return None
    rows, columns = -(-np.array(picture.shape[:2]) // side)
    tiles = plain[random.integers(len(plain), size=(rows, columns))].swapaxes(1, 2)
    return np.ascontiguousarray(
        tiles.reshape(rows * side, -1, 4)[: len(picture), : picture.shape[1]]
    )
