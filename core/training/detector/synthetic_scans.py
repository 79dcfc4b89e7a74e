"""Synthetic MRI for the detector: soft tissue is bright, and air, teeth and hard bone are dark."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from core.tract.curves import Points, at_fractions, normals
from core.tract.detector_points import POINT_INDEX, SEGMENTATION_CLASSES, detector_points_of
from core.training.detector.example import DetectorExample
from core.training.detector.synthetic_drawings import GRID, SIZE
from core.training.synthetic.canvas import Canvas, oval
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    TONGUE,
    UPPER_JAW,
    SyntheticHead,
    random_head,
    smooth_curve,
)
from core.training.synthetic.textures import noise


def random_scan(random: Generator) -> DetectorExample:
    while not (head := random_head(random, realistic=True)).has_uvula:
        pass
    image: MatLike = _paint_tissues(head, random).astype(np.float32)
    for size, strength in ((60, 0.25), (14, 0.25), (3.6, 0.22)):
        image *= np.exp(noise(GRID, size, random) * random.uniform(0, strength))
    if random.random() < 0.6:  # a coil in front of the face
        image *= np.exp(-np.maximum(np.arange(SIZE) - 100, 0) / random.uniform(50, 250))
    side = int(random.integers(72, 110) if random.random() < 0.6 else random.integers(110, SIZE))
    image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
    image = np.abs(image + random.normal(0, random.uniform(0.5, 6), image.shape))
    image = cv2.resize(cv2.convertScaleAbs(image), (SIZE, SIZE))
    marks = detector_points_of(head.keypoints())
    # Real scans are labelled further out on the lips than drawings are.
    marks[POINT_INDEX["upper_lip"]] = head["upper_lip"][3 * STEP + STEP // 4]
    marks[POINT_INDEX["lower_lip"]] = head["lower_face"][2 * STEP + STEP // 2]
    return DetectorExample(
        cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), GRID.place(marks), _part_map(head)
    )


def _paint_tissues(head: SyntheticHead, random: Generator) -> MatLike:
    image = np.full((SIZE, SIZE), random.uniform(0, 12), np.uint8)
    canvas = Canvas(image, GRID.place)

    def shade(low: float, high: float) -> float:
        return random.uniform(low, high)

    def paint_organ(outline: Points, colour: float, rim_probability: float) -> None:
        canvas.fill(outline, colour)
        if random.random() < rim_probability:
            canvas.stroke(outline, shade(5, 50), int(random.integers(1, 4)))

    tissue, fat, marrow = shade(60, 130), shade(110, 220), shade(15, 190)
    nose = np.vstack([head["face nasal_roof"][: 7 * STEP], head["-nasal_floor"][:1]])
    for outline in (head[BACK], head[UPPER_JAW], head[LOWER_JAW], head["arytenoid"]):
        canvas.fill(outline, tissue)
    if random.random() < 0.75:  # the slice runs through the septum, or a concha beside it
        septum = head["nasal_roof nasal_floor"]
        front = septum[:, 0] < head["hard"][-1, 0] + random.uniform(-8, 8)
        paint_organ(septum[front] if front.any() else nose, shade(30, 130), 0.6)
    for _ in range(random.integers(5)):
        at = head["nasal_floor"][STEP] + random.normal((5, -14), (14, 7))
        canvas.stroke(
            oval(at, (random.uniform(8, 25), 4))[random.integers(16) :][:14], shade(0, 160), 2
        )
    brain = head["nasal_roof"][-1] + random.normal((25, -65), 6)
    paint_organ(oval(brain, (random.uniform(60, 80), 40)), shade(70, 170), 1)
    paint_organ(
        oval(head["nasal_roof"][-1] + random.normal((-3, -16), 3), (10, 7)), shade(0, 170), 0.8
    )
    canvas.stroke(head["spine"] + (20, 0), shade(10, 200), 12)
    canvas.stroke(head["spine"] + (20, 0), shade(60, 140), 7)
    for at in at_fractions(head["spine"], np.linspace(0, 1, 9)):
        paint_organ(oval(at, (7.5, random.uniform(6, 8)), 2.5), shade(40, 150), 0.8)
    for skin in (head["-lower_face"][:-STEP], head["-upper_lip -face"][STEP:]):
        under = skin - normals(skin) * random.uniform(2, 9)
        canvas.fill(np.vstack([skin, under[::-1]]), fat)
    canvas.fill(head[SOFT_PALATE], shade(50, 170))
    canvas.fill(np.vstack([head["underside"][2 * STEP :], head[TONGUE]]), shade(70, 170))
    origin = head["jaw_bone"][3 * STEP] + (3, -5)
    for end in head["tongue"][STEP :: random.integers(3, 13)][: random.integers(10)]:
        fibre = smooth_curve(
            np.array([origin, (origin + end) / 2 + (5, 4), origin + 0.85 * (end - origin)])
        )
        canvas.stroke(fibre, shade(60, 150), int(random.integers(1, 3)))
    canvas.stroke(np.array([origin + (0, 6), head["hyoid"][0]]), shade(30, 190), 3)
    for bone in ("palate_bone", "jaw_bone", "hyoid"):
        paint_organ(head[bone], marrow, 0.9)
    for tooth in ("upper_tooth", "lower_tooth"):
        canvas.fill(head[tooth], shade(0, 25))
    return image


def _part_map(head: SyntheticHead) -> MatLike:
    parts = np.zeros((SIZE, SIZE), np.uint8)
    shapes = {
        "head": [head[BACK], head[UPPER_JAW], head["upper_tooth"]],
        "soft_palate": [head[SOFT_PALATE]],
        "jaw": [head[LOWER_JAW], head["lower_tooth"]],
        "tongue": [np.vstack([head["underside"][2 * STEP :], head["tongue"]])],
    }
    if head.nose == "solid":
        shapes["head"].append(head["nasal_roof -soft -hard"])
    for part, outlines in shapes.items():
        for outline in outlines:
            Canvas(parts, GRID.place).fill(outline, SEGMENTATION_CLASSES.index(part))
    return parts
