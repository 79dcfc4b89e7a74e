"""Synthetic drawings as the network meets them: marked, worn, and with imperfect keypoints."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from core.rigging.metric_image import MetricGrid, MetricImage, downscale
from core.rigging.segmentation import DENSITY
from core.tract import reference
from core.tract.curves import Points, at_fractions
from core.tract.keypoints import Keypoints
from core.tract.mapping import Affine
from core.training.synthetic.canvas import Canvas, box
from core.training.synthetic.clutter import draw_annotations
from core.training.synthetic.heads import STEP, random_head, smooth_curve
from core.training.synthetic.looks import random_look
from core.training.synthetic.painter import paint
from core.training.synthetic.regions import Bytes

_CORNERS = np.array([(-48.0, -72.0), (128.0, 120.0)])  # millimetres
GRID = MetricGrid.over(_CORNERS[0], _CORNERS[1], DENSITY)
_PAINTED_DENSITY = 3.3
_ANNOTATED = "upper_lip hard soft tongue underside upper_tooth lower_tooth"


@dataclass(frozen=True, eq=False)
class Example:
    """A picture and its parts on `GRID`, with the true keypoints in millimetres."""

    picture: Bytes
    parts: Bytes
    keypoints: Keypoints
    kind: str


def random_example(random: Generator) -> Example:
    head, look = random_head(random), random_look(random)
    keypoints = head.keypoints()
    # As `align_head` does, scale the head by its mouth, but with errors.
    scale = reference.MOUTH_LENGTH / keypoints.mouth_length() * random.lognormal(0, 0.05)
    turn = random.normal(0, 0.07)
    linear = scale * np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    shift = random.normal(0, 1.5, 2) - linear @ head["upper_tooth"][2 * STEP]
    to_head = Affine(np.column_stack([linear, shift]))
    head = head.moved(to_head)
    keypoints = keypoints.moved(to_head)

    low, high = _CORNERS
    if random.random() < 0.3:  # a page that cuts off the nose, chin or throat
        inner = np.vstack([head["upper_lip"], head["soft"], head["tongue"]])
        low = np.maximum(low, inner.min(axis=0) - random.uniform(3, 45, 2))
        high = np.minimum(high, inner.max(axis=0) + random.uniform(6, 50, 2))
    page = MetricGrid.over(low, high, _PAINTED_DENSITY)
    painting = paint(head, look, page, random)
    canvas = Canvas(painting.picture, page.place, random.uniform(0.25, 0.9))
    if random.random() < 0.4:
        draw_annotations(canvas, head[_ANNOTATED], look.ink, random)
    if random.random() < 0.1:
        canvas.stroke(box(low, high), look.ink, 3)
    picture = _wear(MetricImage(painting.picture, page.place), random)
    parts = MetricImage(painting.parts, page.place).on(GRID, cv2.INTER_NEAREST)
    return Example(picture.downsample(DENSITY).on(GRID), parts, keypoints, look.kind)


def _wear(image: MetricImage, random: Generator) -> MetricImage:
    """Copies a picture as the web does: smaller, blurred, noisy and compressed."""
    density = random.uniform(0.9, 2) if random.random() < 0.35 else 2.2
    pixels, to_small = downscale(image.pixels, density / image.place.scale)
    if random.random() < 0.2:
        pixels = cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.4, 0.9))
    elif random.random() < 0.15:
        pixels = cv2.addWeighted(pixels, 1.8, cv2.GaussianBlur(pixels, (0, 0), 1), -0.8, 0)
    if random.random() < 0.15:
        grain = random.standard_normal((*pixels.shape[:2], 1), np.float32) * random.uniform(2, 10)
        pixels = np.clip(pixels + grain, 0, 255).astype(np.uint8)
    if random.random() < 0.35:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(30, 92))]
        pixels = np.asarray(cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], 1))
    return MetricImage(pixels, image.place.then(to_small))


def misplace(keypoints: Keypoints, random: Generator) -> Keypoints:
    """Returns keypoints as a person corrects them, or as wrong as the detector finds them."""
    spread = random.choice([0.2, 0.7, 1.3], p=[0.3, 0.4, 0.3])

    def errors(count: int) -> Points:
        blunders = (random.random((count, 1)) < 0.12) & (spread > 0.5)
        return random.normal(0, 1, (count, 2)) * np.where(blunders, random.uniform(3, 7), spread)

    points = {
        name: None if point is None else point + error
        for (name, point), error in zip(
            keypoints.points.items(), errors(len(keypoints.points)), strict=True
        )
    }
    for name in ("chin", "jaw_base", "vocal_folds", "nose_tip"):
        point = points[name]
        missing = point is None or random.random() < 0.15
        points[name] = None if point is None or missing else point + random.normal(0, 2, 2)
    for name in ("upper_teeth", "lower_teeth", "uvula"):
        if random.random() < 0.04:
            points[name] = None
    contours: dict[str, Points | None] = {}
    for name, contour in keypoints.contours.items():
        contours[name] = None
        if contour is not None and (name != "pharynx_wall" or random.random() > 0.06):
            # The ends of a contour slide along its line more than they stray from it.
            slack = 0.2 if name == "pharynx_wall" else 0.03 * spread
            start, end = np.abs(random.normal(0, slack, 2)).clip(0, 0.35)
            contour = at_fractions(contour, np.linspace(start, 1 - end, 6 * STEP + 1))
            contours[name] = contour + smooth_curve(errors(7))
    tongue, palate = contours["tongue"], contours["palate"]
    assert tongue is not None and palate is not None
    points["tongue_tip"], points["tongue_root"] = tongue[[0, -1]] + random.normal(
        0, spread / 2, (2, 2)
    )
    if points["uvula"] is not None:
        points["uvula"] = palate[-1] + random.normal(0, spread / 2, 2)
    return Keypoints(points, contours)
