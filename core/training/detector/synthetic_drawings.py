"""Synthetic pages for the detector: painted heads among labels and doodles, and pages with none."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from core.rigging.metric_image import MetricGrid
from core.rigging.segmentation import PARTS
from core.tract.curves import Points
from core.tract.detector_points import (
    POINT_INDEX,
    SEGMENTATION_CLASSES,
    detector_points_of,
)
from core.tract.mapping import Affine
from core.training.detector.example import UNKNOWN_PART, DetectorExample
from core.training.synthetic.canvas import Canvas, box
from core.training.synthetic.clutter import draw_annotations, draw_doodles
from core.training.synthetic.heads import STEP, random_head
from core.training.synthetic.looks import BLACK, Look, near, random_look
from core.training.synthetic.painter import paint_smoothly
from core.training.synthetic.textures import noise

SIZE = 288
GRID = MetricGrid((SIZE, SIZE), Affine.zoom(1.15, (92, 132.25)))
# The detector's class for each of the painter's parts that it does not know by name.
_MERGED = {
    "upper_teeth": "head",
    "upper_lip": "head",
    "lower_teeth": "jaw",
    "lower_lip": "jaw",
    "larynx": "jaw",
}
_CLASSES = np.array([SEGMENTATION_CLASSES.index(_MERGED.get(n, n)) for n in PARTS], np.uint8)


def random_drawing(random: Generator) -> DetectorExample:
    head, look = random_head(random), random_look(random)
    painting = paint_smoothly(head, look, GRID, random)
    canvas, parts = Canvas(painting.picture, GRID.place), _CLASSES[painting.parts]
    marks = detector_points_of(head.keypoints())
    shown = ~np.isnan(marks[:, 0])
    columns, rows = GRID.place(marks[shown]).round().clip(0, SIZE - 1).astype(int).T
    shown[shown] = painting.omitted[rows, columns] == 0
    shown[POINT_INDEX["vocal_folds"]] &= head.has_folds
    for row in ("upper", "lower"):
        shown[POINT_INDEX[f"{row}_teeth"]] &= row in head.teeth
    # What is not drawn still has a place, which the detector learns to estimate.
    marks = detector_points_of(replace(head, has_uvula=True, has_wall=True).keypoints())
    if random.random() < 0.4:
        shown &= _crop(canvas, parts, marks, look, random)
    if random.random() < 0.08:
        draw_doodles(canvas, look.ink, int(random.integers(1, 4)), random)
    if random.random() < 0.7:
        draw_annotations(canvas, marks, look.ink if random.random() < 0.45 else BLACK, random)
    return DetectorExample(canvas.pixels, GRID.place(marks), parts, shown.astype(float))


def random_mouthless(random: Generator) -> DetectorExample:
    """Returns a negative example: doodles, sometimes with a profile that is not cut open."""
    look = random_look(random)
    canvas = Canvas(np.full((SIZE, SIZE, 3), look.paper, np.uint8), GRID.place)
    if random.random() < 0.3:  # blotches of every size, as in a photograph
        field = sum(noise(GRID, size, random) * size**0.6 for size in (100, 32, 12, 4))
        steps = random.integers(0, 256, (random.integers(3, 12), 1, 3), np.uint8)
        shades = np.clip(128 + 3 * field, 0, 255).astype(np.uint8)
        canvas.pixels[:] = cv2.applyColorMap(shades, cv2.resize(steps, (1, 256)))
    if random.random() < 0.4:
        head = random_head(random)
        lips = head["upper_lip"][: 4 * STEP], head["lower_face"][2 * STEP :]
        profile = np.vstack([head["skull face"], *lips])
        canvas.fill(profile, look.skin)
        canvas.stroke(profile, look.ink, round(look.line_width))
    draw_doodles(canvas, look.ink, int(random.integers(0, 16)), random)
    return DetectorExample(canvas.pixels, None)


def _crop(
    canvas: Canvas, parts: NDArray[np.uint8], marks: Points, look: Look, random: Generator
) -> NDArray[np.bool_]:
    """Blanks the margins, as a crop would. Returns a mask of the marks that are still inside."""
    lip, uvula, root = (marks[POINT_INDEX[name]] for name in ("upper_lip", "uvula", "tongue_root"))
    low = lip - random.uniform((10, 28), (50, 90))
    high = np.array([uvula[0], root[1]]) + random.uniform((6, -8), (50, 55))
    outside = GRID.polygon(box(low, high)) == 0
    canvas.pixels[outside] = look.paper if random.random() < 0.8 else near(look.paper, 60, random)
    parts[outside] = UNKNOWN_PART
    if random.random() < 0.2:
        canvas.stroke(box(low, high), look.ink)
    return ((marks > low) & (marks < high)).all(axis=1)
