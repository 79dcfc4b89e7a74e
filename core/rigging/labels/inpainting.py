"""Paint the drawing in under its labels, and extract the labels, at the picture's own size."""

import cv2
import numpy as np

from core.media.picture import Picture, flatten, resize, size_of
from core.rigging.labels.network import KERNEL_COUNT, FeatureMap, LabelPrediction, half_kernels
from core.rigging.masks import Mask, blend, fill_from_nearest, mask_above
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import downscale
from core.tract.curves import smoothstep

# Inpainting uses three times as many directions as the network. Each takes the logit of the nearest
# of the network's.
_DIRECTIONS = 3 * (KERNEL_COUNT - 1)
_LOGIT_INDEX = np.r_[0, 1 + (np.arange(_DIRECTIONS) + 1) // 3 % (KERNEL_COUNT - 1), KERNEL_COUNT]
_BATCH = 4000  # pixels
_FIT_SCALE = 18  # a fit better by this many grey levels makes a kernel e times as likely
_MIN_RANGE = 60  # grey levels: a channel that can change by less says little about alpha


def inpaint_labels(
    picture: Picture, prediction: LabelPrediction, mask: Mask, density: float
) -> Picture:
    """The picture with `mask` painted over. `density` is the prediction's pixels per millimetre."""
    size, flat = size_of(picture), flatten(picture)
    original = resize(flat, size_of(mask))
    repaint = (_dilate(mask, 2) * smoothstep(0.02, 0.85, prediction.repaint)).astype(np.uint8)
    background = _background(fill_from_nearest(original, ~_dilate(mask, 2)), density)
    painted = blend(original, _inpaint(original, background, prediction, repaint), repaint)
    residue = _faint_residue(original, painted, background, mask)
    painted = blend(painted, background, residue)
    repaint = _resize_to(cv2.max(repaint, residue), size)
    bare = blend(flat, _resize_to(painted, size), repaint)
    if not (clear := ~picture[..., 3]).any():
        return bare
    # The network sees a white page where the picture is clear.
    clear = np.where(
        repaint, fill_from_nearest(cv2.merge([clear] * 4), ~mask_above(repaint, 0))[..., 0], clear
    )
    return cv2.subtract(bare, cv2.merge([np.minimum(clear, bare.min(axis=2))] * 4))


def extract_labels(
    bare: Picture, picture: Picture, prediction: LabelPrediction, mask: Mask
) -> Picture:
    """The layer that gives the picture when it is laid over the `bare` drawing.

    A stroke's edge is made as transparent as it can be, so that it keeps no fringe of its old
    background.
    """
    size, labels = size_of(picture), np.zeros_like(picture)
    where = np.nonzero(_resize_to(_dilate(mask, 1), size) > 127)
    if not len(where[0]):
        return labels
    predicted_alpha = (
        _resize_to((mask * prediction.alpha).astype(np.uint8), size)[where][:, None] / 255
    )
    original, behind = picture[where].astype(np.float32), bare[where].astype(np.float32)
    change = original - behind
    colour_range = np.maximum(np.where(change > 0, 255 - behind, behind), _MIN_RANGE)
    # Where a label crosses a line of its own colour, only the network can say which is which.
    crossing = np.abs(change).max(axis=1, keepdims=True) < 3 * COLOUR_TOLERANCE
    solid = np.where(
        crossing, smoothstep(0.2, 0.45, predicted_alpha), smoothstep(0.6, 0.95, predicted_alpha)
    )
    alpha = np.maximum((np.abs(change) / colour_range).max(axis=1, keepdims=True), solid)
    label = (original - (1 - alpha) * behind).clip(0, 255).round()
    labels[where] = np.minimum(label, label[:, 3:])
    return labels


def _inpaint(
    original: Picture, background: Picture, prediction: LabelPrediction, hidden: Mask
) -> Picture:
    """Fill the `hidden` pixels with the network's blend of its own colour and their neighbours'."""
    where = np.nonzero(hidden)
    known = ((1 - prediction.repaint) * (1 - prediction.probability)) ** 4
    fill = background[where].astype(np.float32)
    ahead, behind = (
        _half_kernel_sums(original * known[..., None].astype(np.float32), hidden) + 0.001 * fill
    )
    first, second, both = (255 * sums / sums[..., 3:] for sums in (ahead, behind, ahead + behind))
    # Prefer a kernel that finds a line on both sides. One that finds it on one side would smear it.
    along = np.minimum(*(np.abs(side - fill).max(axis=2) for side in (first, second)))
    fit = 2 * along - np.abs(first - second).max(axis=2)
    logits = cv2.blur(prediction.fill_logits, (2, 2))[where].T[_LOGIT_INDEX]
    logits += np.vstack([fit.mean(axis=0), fit]) / _FIT_SCALE
    weights = np.exp(logits - logits.max(axis=0))
    candidates = np.concatenate([prediction.colour[where][None], both[..., :3]])
    fill[:, :3] = np.einsum("wn,wnc->nc", weights / weights.sum(axis=0), candidates)
    painted = original.copy()
    painted[where] = fill.clip(0, 255).round()
    return painted


def _half_kernel_sums(values: FeatureMap, wanted: Mask) -> FeatureMap:
    """The weighted sums under each half of each kernel, as (2, kernels, pixels, channels)."""
    halves, pixels = half_kernels(_DIRECTIONS), np.argwhere(wanted)
    kernels = np.concatenate([halves, halves[:, ::-1, ::-1]]).reshape(2 * len(halves), -1)
    padded = np.pad(values, ((7, 7), (7, 7), (0, 0)))
    around = np.lib.stride_tricks.sliding_window_view(padded, halves.shape[1:], (0, 1))
    sums = [
        around[some[:, 0], some[:, 1]].reshape(-1, kernels.shape[1]) @ kernels.T
        for some in np.array_split(pixels, 1 + len(pixels) // _BATCH)
    ]
    return np.concatenate(sums).T.reshape(2, len(halves), len(pixels), values.shape[2])


def _faint_residue(original: Picture, painted: Picture, background: Picture, mask: Mask) -> Mask:
    """Where inpainting left a residue much fainter than the label and than the lines near it."""
    before, after = colour_difference(original, background), colour_difference(painted, background)
    halo = _dilate(mask, 3)
    label = np.clip(_dilate(before & mask, 3) // 3, 1.2 * COLOUR_TOLERANCE, 4 * COLOUR_TOLERANCE)
    lines = _dilate(before & ~_dilate(mask, 2), 4)
    beside_line = np.where(mask, 0.3 * lines, np.minimum(label, 0.3 * lines))
    faint = np.where(lines > 2.5 * COLOUR_TOLERANCE, beside_line, label)
    soft_edge = mask_above(_dilate(after, 1), 2 * label) & ~mask  # of a passing line
    return ((halo & ~soft_edge) * smoothstep(1.2, 0.8, after / faint)).astype(np.uint8)


def _dilate(values: Mask, pixels: int) -> Mask:
    return cv2.dilate(values, np.ones((2 * pixels + 1,) * 2, np.uint8))


def _background(picture: Picture, density: float) -> Picture:
    """The picture without anything narrower than about three millimetres."""
    return resize(cv2.medianBlur(downscale(picture, 1.5 / density)[0], 9), size_of(picture))


def _resize_to(values: Picture, size: tuple[int, int]) -> Picture:
    interpolation = cv2.INTER_CUBIC if size[0] > values.shape[1] else cv2.INTER_AREA
    return cv2.resize(values, size, interpolation=interpolation)
