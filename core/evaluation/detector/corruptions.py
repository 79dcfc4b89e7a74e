"""Corrupted copies of drawings, on which enough points go wrong to test the confidences."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from core.media.picture import Picture, from_array
from core.tract.curves import Points
from core.tract.detector_points import POINT_INDEX, detector_points_of
from core.tract.keypoints import Track
from core.vision.crop import antialias, border_colour, flatten_to_bgr


def corrupt_drawing(picture: Picture, truth: Track, seed: int) -> Iterator[tuple[Picture, Track]]:
    """Yields five copies with labels: thumbnail, crooked photocopy, scribbles, stickers, crop."""
    random, colours, frame = np.random.default_rng(seed), flatten_to_bgr(picture), truth.frames[0]
    marks, mouth = detector_points_of(frame), frame.mouth_length()
    marks[POINT_INDEX["nose_tip"]] = np.nan
    anchors = marks[np.isfinite(marks[:, 0])]
    whole = np.array([(0, 0), (truth.width, truth.height)])
    tight = np.array([anchors.min(axis=0) - 0.1 * mouth, anchors.max(axis=0) - (0, 0.2 * mouth)])
    for length, angle, box, corrupt in (
        (36, 0, whole, _compress),
        (110, random.choice([-20, 20]), whole, _photocopy),
        (160, 0, whole, _scribble),
        (160, 0, whole, _add_stickers),
        (160, 0, tight, _compress),
    ):
        matrix = cv2.getRotationMatrix2D(box.mean(axis=0).tolist(), angle, length / mouth)
        width, height = size = np.round((box[1] - box[0]) * length / mouth).astype(int).tolist()
        matrix[:, 2] += np.divide(size, 2) - box.mean(axis=0)
        copy = cv2.warpAffine(
            antialias(colours, mouth / length), matrix, size, borderValue=border_colour(colours)
        )
        moved = frame.moved(lambda points, m=matrix: points @ m[:, :2].T + m[:, 2])  # type: ignore[misc]
        remaining = {
            name: point
            for name, point in moved.points.items()
            if point is not None
            and (name in ("upper_lip", "uvula") or ((point > 0) & (point < size)).all())
        }
        copy = corrupt(copy, random.permutation(anchors @ matrix[:, :2].T + matrix[:, 2]), random)
        labels = Track(width, height, truth.facing, (replace(moved, points=remaining),))
        yield from_array(copy[..., ::-1]), labels


def _compress(colours: MatLike, anchors: Points, random: Generator) -> MatLike:
    packed = cv2.imencode(".jpg", colours, [cv2.IMWRITE_JPEG_QUALITY, 30])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def _photocopy(colours: MatLike, anchors: Points, random: Generator) -> MatLike:
    grey = colours.mean(axis=2)
    toner = grey + random.normal(0, 15, grey.shape) > 0.85 * grey.mean()
    return cv2.cvtColor(toner.astype(np.uint8) * 255, cv2.COLOR_GRAY2BGR)


def _scribble(colours: MatLike, anchors: Points, random: Generator) -> MatLike:
    for anchor in anchors[:5]:
        line = anchor + random.normal(0, 9, (10, 2)).cumsum(axis=0)
        cv2.polylines(colours, [line.astype(np.int32)], False, (20, 20, 20), 2, cv2.LINE_AA)
    return colours


def _add_stickers(colours: MatLike, anchors: Points, random: Generator) -> MatLike:
    for anchor in anchors[:2]:
        colour = random.uniform(0, 255, 3).tolist()
        cv2.circle(colours, anchor.astype(int).tolist(), 30, colour, cv2.FILLED, cv2.LINE_AA)
    return colours
