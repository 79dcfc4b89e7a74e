"""Examples stacked into tensors of one size, so that a dataset can stay on the training device."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from core.tract.detector_points import DETECTOR_POINTS
from core.training.detector.example import UNKNOWN_PART, DetectorExample
from core.vision.crop import CROP_MOUTH_LENGTH, antialias, border_colour, tract_extent

PARTS_SIDE = 192
NO_HEAD = -1e3  # the coordinate of every mark in a picture with no head


class ExampleTensors(NamedTuple):
    colours: Tensor  # (n, 3, side, side) uint8 RGB
    parts: Tensor  # (n, 1, PARTS_SIDE, PARTS_SIDE) uint8
    paper: Tensor  # (n, 3, 1, 1): the background colour, from 0 to 1
    marks: Tensor  # (n, K, 2)
    shown: Tensor  # (n, K)
    centre: Tensor  # (n, 2): the centre of the ideal crop
    mouth: Tensor  # (n, 1): the mouth's length in pixels

    def rows(self, rows: Tensor) -> "ExampleTensors":
        return ExampleTensors(*(column[rows] for column in self))

    def to(self, device: torch.device) -> "ExampleTensors":
        return ExampleTensors(*(column.to(device, non_blocking=True) for column in self))


def stack_examples(examples: Sequence[DetectorExample]) -> ExampleTensors:
    side = max(max(example.colours.shape[:2]) for example in examples)
    columns = zip(*(_padded_row(example, side) for example in examples), strict=True)
    tensors = (torch.from_numpy(np.stack(column)) for column in columns)
    return ExampleTensors(*(t.float() if t.is_floating_point() else t for t in tensors))


def _padded_row(example: DetectorExample, side: int) -> tuple[ArrayLike, ...]:
    """Returns one example's fields, padded below and on the right so that its marks do not move."""
    height, width = example.colours.shape[:2]
    if (marks := example.marks) is None:
        marks = np.full((len(DETECTOR_POINTS), 2), NO_HEAD)
        centre, mouth = np.array([width, height]) / 2, 0.25 * max(width, height)
    else:
        centre, mouth = tract_extent(marks)
    colours = antialias(cv2.cvtColor(example.colours, cv2.COLOR_BGR2RGB), mouth / CROP_MOUTH_LENGTH)
    paper = border_colour(colours)
    colours = cv2.copyMakeBorder(
        colours, 0, side - height, 0, side - width, cv2.BORDER_CONSTANT, value=paper
    )
    parts = np.full((1, PARTS_SIDE, PARTS_SIDE), UNKNOWN_PART, np.uint8)
    if example.parts is not None:
        across, down = round(width / side * PARTS_SIDE), round(height / side * PARTS_SIDE)
        nearest = cv2.INTER_NEAREST_EXACT
        parts[0, :down, :across] = cv2.resize(example.parts, (across, down), interpolation=nearest)
    marks = np.where(example.approximate[:, None], np.nan, marks)
    paper_shade = np.reshape(paper, (3, 1, 1)) / 255
    return colours.transpose(2, 0, 1), parts, paper_shade, marks, example.shown, centre, [mouth]
