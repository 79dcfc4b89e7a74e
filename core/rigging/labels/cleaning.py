"""Take the scraps of the head out of a layer of labels, so that a pointer can move without them."""

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, clamp_to_alpha, size_of
from core.rigging.labels.grouping import on_layer
from core.rigging.labels.line_ends import line_ends
from core.rigging.labels.reading import read_labels
from core.rigging.labels.strokes import Stroke
from core.rigging.layers import Layer
from core.rigging.masks import Mask, mask_above
from core.rigging.matting import colour_difference

_SOFT = 2.5  # pixels beside a shaft that its soft edge and the scraps on it cover
_UNEVEN = 70  # of 255: by which a cross-section differs from the usual one where it is spoilt
_END, _ARROWHEAD = 4.0, 11.0  # millimetres at each end of a shaft that are left as they are
_OTHER_INK = 75


def without_scraps(labels: Picture, bare: Picture, density: float) -> Picture:
    """Each pointer gets the same cross-section all along its shaft, and one ink at its ends."""
    layer, clean = Layer(0, 0, labels), labels.copy()
    reading = read_labels(layer, density)
    to_picture = reading.to_canvas
    owners = on_layer(reading.nearest.astype(np.float32), to_picture, layer)
    for number, (first, last) in line_ends(reading).items():
        if number in reading.charted:
            continue
        line, end = last.line, density * (_ARROWHEAD if first.has_head or last.has_head else _END)
        width = line.width * to_picture.scale
        shaft = _centred(Stroke(to_picture(line.path[0]), to_picture(line.path[-1]), width), labels)
        ends = np.array([shaft.start, shaft.end])
        box = Box.between(*ends.min(axis=0), *ends.max(axis=0)).inset(-width - 10 * density)
        box = box.within(Box(0, 0, *size_of(labels)))
        others = np.isin(owners[box.area], list(reading.lines)) & (owners[box.area] != number)
        shaft = Stroke(shaft.start - box[:2], shaft.end - box[:2], width)
        _even_out(clean[box.area], bare[box.area], shaft, owners[box.area] == number, others, end)
    return clamp_to_alpha(clean)


def scraps_of(labels: Picture, clean: Picture, bare: Picture) -> Mask:
    """Where the head's own pixels had been lifted with the labels."""
    covered = mask_above(cv2.extractChannel(clean, 3), 24)
    steps = colour_difference(*(each(bare, np.ones((5, 5))) for each in (cv2.dilate, cv2.erode)))
    return mask_above(cv2.extractChannel(labels, 3), 60) & ~covered & mask_above(steps, _UNEVEN)


def _across(shaft: Stroke) -> np.ndarray:
    reach = round(2 * (shaft.width / 2 + _SOFT))
    return np.arange(-reach, reach + 1) / 2


def _centred(shaft: Stroke, labels: Picture) -> Stroke:
    """The shaft on the middle of its ink, which may have been found in a smaller picture."""
    along, across = np.arange(shaft.length), _across(shaft)
    alpha = shaft.sample(labels, along, across)[..., 3] + 1e-3
    middles, kept = alpha @ across / alpha.sum(axis=1), np.ones(len(along), bool)
    for _ in range(3):
        line = np.polyfit(along[kept], middles[kept], 1)
        errors = np.abs(np.polyval(line, along) - middles)
        kept = errors <= np.quantile(errors, 0.65)
    start, end = np.outer(np.polyval(line, [0, shaft.length]), shaft.axes[1])
    return Stroke(shaft.start + start, shaft.end + end, shaft.width)


def _even_out(
    patch: Picture, bare: Picture, shaft: Stroke, own: Mask, others: Mask, end: float
) -> None:
    """Change `patch` where the pointer crosses something that is drawn. All lie on one grid."""
    across, rows = _across(shaft), np.arange(shaft.length)
    crosses = np.ptp(shaft.sample(bare, rows, across), axis=1).max(axis=1) > _UNEVEN / 2
    crosses = np.convolve(crosses, np.ones(7))[3:-3] > 0
    places = np.indices(own.shape)[::-1].transpose(1, 2, 0) - shaft.start
    along, aside = (places @ shaft.axes.T).transpose(2, 0, 1)
    on_shaft = (along >= 0) & (along < len(rows)) & (np.abs(aside) <= across[-1]) & ~others
    at = along[on_shaft].astype(int)
    widths = shaft.sample(patch, rows, across)[~crosses, :, 3].sum(axis=1) / 510
    if len(widths) and np.ptp(np.quantile(widths, (0.25, 0.9))) > _SOFT:
        return  # it has an edge that shows only on some grounds
    # The usual section is read from the pixels themselves, since resampling would blur it.
    pixels, offsets = patch[on_shaft], aside[on_shaft]
    plain = ~crosses[at] if (~crosses).sum() > 8 else np.ones(len(at), bool)
    bins = [plain & (np.abs(offsets - offset) <= 0.25) for offset in across]
    known = [number for number, each in enumerate(bins) if each.any()]
    usual = np.array([np.median(pixels[bins[number]], axis=0) for number in known]).reshape(-1, 4)
    if usual[:, 3].max(initial=0) < 40:  # it is dashed
        return
    errors = np.abs(pixels[:, 3] - np.interp(offsets, across[known], usual[:, 3]))
    if (errors[plain] > _UNEVEN).mean() > 0.2:  # it is curved
        return
    # An arrowhead, or the words, may lie at either end.
    spoilt = crosses[at] & (np.minimum(at, len(rows) - at) > end)
    even = [np.interp(offsets[spoilt], across[known], channel) for channel in usual.T]
    pixels[spoilt] = np.column_stack(even)
    patch[on_shaft] = pixels
    inked = usual[usual[:, 3] > 0.6 * usual[:, 3].max()]
    inks, span = 255 * inked[:, :3] / inked[:, 3:], np.ones((9,) * 2, np.uint8)
    scraps = own & (patch[..., 3] > 0) & (np.abs(aside) > shaft.width / 2)
    colours = 255.0 * patch[scraps][:, :3] / patch[scraps][:, 3:]
    # A scrap is in none of the pointer's inks, but in one that the drawing has nearby.
    low, high = (extreme(bare, span)[scraps][:, :3] for extreme in (cv2.erode, cv2.dilate))
    is_drawing = (np.abs(colours - colours.clip(low, high)) < _OTHER_INK / 2).all(axis=1)
    is_drawing &= np.ptp([low, high], axis=0).max(axis=1) > _OTHER_INK
    scraps[scraps] = is_drawing & (
        np.abs(colours[:, None] - inks).max(axis=2).min(axis=1) > _OTHER_INK
    )
    patch[scraps] = 0
