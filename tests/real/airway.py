"""Measure the airway in rendered frames of a drawing, from pixels and the drawing's labels alone.

Lengths are in mouth lengths: the distance from the upper lip to the end of the soft palate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from tests.real.files import read_labels, read_picture

COLOUR_TOLERANCE = 16  # distance in RGB, of 255 a channel
SAMPLES = 400  # in one mouth length


@dataclass(frozen=True)
class LabelledDrawing:
    """A drawing's RGB pixels, with its labelled points and contours as (x, y) in pixels."""

    pixels: np.ndarray
    points: dict
    contours: dict

    @classmethod
    def read(cls, path):
        return cls(read_picture(path), *read_labels(path.with_suffix(".json")))

    @cached_property
    def mouth_length(self):
        return np.linalg.norm(self.contours["palate"][-1] - self.points["upper_lip"])

    @cached_property
    def axes(self):
        """The (x, y) pixels of one mouth length, signed so that they point backward and down."""
        backward = np.sign(self.contours["palate"][-1, 0] - self.points["upper_lip"][0])
        return self.mouth_length * np.array([backward, 1])

    def to_mouth(self, points):
        """From pixels to mouth lengths behind and below the upper lip."""
        return (points - self.points["upper_lip"]) / self.axes

    def sample(self, frame, behind, below):
        """The frame's colours at places that are given in mouth lengths."""
        x, y = self.points["upper_lip"]
        where = np.broadcast_arrays(y + below * self.axes[1], x + behind * self.axes[0])
        channels = np.moveaxis(frame, -1, 0)
        return np.stack(
            [ndimage.map_coordinates(c, where, float, order=1, mode="nearest") for c in channels],
            axis=-1,
        )

    def contour_depth(self, name, behind):
        """How far below the upper lip the contour lies, at this distance behind it."""
        contour = self.to_mouth(self.contours[name])
        return np.interp(behind, *contour[: contour[:, 0].argmax() + 1].T)

    @cached_property
    def air_colours(self):
        """The colour of the page before the lips, and of the air between tongue and palate."""
        page = self.sample(self.pixels, -0.15, np.linspace(0, 0.2, 20))
        behind = np.linspace(0.35, 0.7, 20)
        middle = (self.contour_depth("palate", behind) + self.contour_depth("tongue", behind)) / 2
        return np.median(page, axis=0), np.median(self.sample(self.pixels, behind, middle), axis=0)

    def air_mask(self, frame, behind, below):
        """Which samples of a box have a colour of air, or one between the two."""
        columns, rows = (np.arange(*span, 1 / SAMPLES) for span in (behind, below))
        page, mouth = self.air_colours
        colours, step = self.sample(frame, columns[None], rows[:, None]) - page, mouth - page
        share = np.clip(colours @ step / max(step @ step, 1), 0, 1)
        return np.linalg.norm(colours - share[..., None] * step, axis=-1) < COLOUR_TOLERANCE

    def lip_gap(self, frame):
        """The width of the passage from before the lips to the upper teeth."""
        teeth = self.to_mouth(self.points["upper_teeth"])[0]
        air = self.air_mask(frame, (-0.15, teeth), (-0.08, 0.3))
        return passage_width(air, start_row=round(0.16 * SAMPLES))

    def velar_gap(self, frame):
        """The width of the passage between tongue and palate, from mid-mouth to the uvula."""
        palate = self.to_mouth(self.contours["palate"])
        top = palate[:, 1].min() - 0.1
        air = self.air_mask(frame, (0.4, palate[-1, 0]), (top, top + 0.7))
        start = self.contour_depth("palate", 0.4) + 0.04
        return passage_width(air, start_row=round((start - top) * SAMPLES))

    @cached_property
    def still_mask(self):
        """The pixels that speech cannot move: all above the mouth, and all behind the throat."""
        rows, columns = np.indices(self.pixels.shape[:2])
        behind, below = np.moveaxis(self.to_mouth(np.dstack([columns, rows])), -1, 0)
        palate = self.contour_depth("palate", behind)
        hard_palate = (behind > 0.3) & (behind < 0.45) & (below < palate - 0.04)
        above = below < self.to_mouth(self.contours["palate"])[:, 1].min() - 0.25
        return hard_palate | above | (behind > 1.5) | (behind < -0.4)


def passage_width(air, start_row):
    """The diameter of the widest disc that can cross the mask from its first column to its last.

    Only air that is joined to `start_row` of the first column counts, because in line art the
    inside of the tongue and lips has the colour of air too.
    """
    clearance = ndimage.distance_transform_edt(air)
    entrance = np.s_[start_row - 4 : start_row + 5, 0]
    regions = ndimage.label(air)[0]
    clearance[~np.isin(regions, regions[entrance])] = 0
    radius = 0
    while True:
        regions = ndimage.label(clearance > radius)[0]
        if not np.intersect1d(regions[:, 0], regions[:, -1]).any():
            return 2 * radius / SAMPLES
        radius += 1
