"""Clutter for synthetic drawings: labels, arrows, charts and meaningless shapes."""

import numpy as np
from numpy.random import Generator

from core.tract.curves import Points, resample
from core.training.synthetic.canvas import Canvas, oval
from core.training.synthetic.heads import smooth_curve
from core.training.synthetic.looks import WHITE, Colour, random_colour

LETTERS = list("aaeeiioouulnrstpcgvhdTPLNA0123456789() ")


def draw_annotations(canvas: Canvas, marks: Points, ink: Colour, random: Generator) -> None:
    """Draws labels, pointers and highlights, aimed at the marks as a teacher would aim them."""
    colour = ink if random.random() < 0.65 else random_colour(random)
    width, size = int(random.choice([1, 2], p=[0.85, 0.15])), random.uniform(0.18, 0.6)
    anchors = marks[random.integers(len(marks), size=16)] + random.normal(0, 2, (16, 2))
    if random.random() < 0.6:
        arrowheads = random.random() < 0.5
        for anchor in anchors[: random.integers(2, 13)]:
            away = (anchor - (40, 10)) / 50 + random.normal(0, 0.6, 2)
            away = away * (1, random.random() < 0.7) + 1e-3
            start = anchor + away / np.linalg.norm(away) * random.uniform(15, 75)
            _draw_arrow(canvas, np.array([start, anchor]), colour, width, arrowheads)
            _draw_word(canvas, start - (30 * (away[0] < 0), 0), colour, size, random)
    if random.random() < 0.45:
        for _ in range(random.integers(1, 7)):
            _draw_word(canvas, random.uniform((-5, -60), (75, 55)), colour, size, random)
    if random.random() < 0.2:  # small names and short pointers, crowded into the mouth itself
        for anchor in anchors[: random.integers(3, 12)]:
            start = anchor + random.normal(0, 7, 2)
            _draw_word(canvas, start - (5, 0), colour, random.uniform(0.17, 0.3), random)
            if random.random() < 0.5:
                _draw_arrow(canvas, np.array([start, anchor]), colour, 1, random.random() < 0.6)
    if random.random() < 0.2:
        for anchor in anchors[-random.integers(1, 7) :]:
            radius = random.uniform(1.5, 4) if random.random() < 0.7 else random.uniform(4, 11)
            draw = canvas.fill if radius < 4 or random.random() < 0.3 else canvas.stroke
            draw(oval(anchor, (radius, radius)), random_colour(random))
    if random.random() < 0.1:  # an airflow arrow
        flow = np.array([(72, 65), (76, 15), (55, -12), (20, -6), (-28, 2)]) + random.normal(
            0, 3, (5, 2)
        )
        _draw_arrow(
            canvas, smooth_curve(flow), random_colour(random), int(random.integers(1, 4)), True
        )
    if random.random() < 0.12:
        anchor = anchors[1] + random.normal(0, 8, 2)
        _draw_arrow(
            canvas,
            np.array([anchor + random.normal(0, 14, 2), anchor]),
            random_colour(random),
            4,
            True,
        )
    if random.random() < 0.06:  # the places of articulation, fanned out from the tongue
        for anchor in anchors[:7]:
            canvas.dash(
                resample(np.array([(42, 25), anchor + 0.3 * (anchor - (42, 25))]), 16),
                colour,
            )
    if random.random() < 0.06:  # a vowel chart
        corners = np.array([(15, -10), (62, -10), (62, 14), (34, 14), (15, -10)]) + anchors[0] * 0.1
        canvas.stroke(corners, colour)
        for point in resample(corners, 9) + random.normal(0, 3, (9, 2)):
            canvas.fill(oval(point, (1.5, 1.5)), ink)


def draw_doodles(canvas: Canvas, ink: Colour, count: int, random: Generator) -> None:
    """Draws `count` random shapes, lines or blocks of words."""
    for _ in range(count):
        centre, size = random.uniform(-60, 140, 2), random.uniform(5, 50)
        shape = centre + random.normal(0, size, (random.integers(3, 9), 2))
        match random.integers(5):
            case 0:
                shape = oval(centre, (size, random.uniform(5, 50)), random.choice([1, 8]))
            case 1:
                for row in range(random.integers(1, 8)):
                    _draw_word(canvas, centre + np.array([0, 11 * row]), ink, 0.4, random)
                continue
            case 2 | 3:
                shape = smooth_curve(shape)
        if random.random() < 0.4:
            canvas.fill(shape, random_colour(random))
        (canvas.dash if random.random() < 0.1 else canvas.stroke)(
            shape, ink, int(random.integers(1, 4))
        )


def _draw_arrow(canvas: Canvas, path: Points, colour: Colour, width: int, arrowhead: bool) -> None:
    canvas.stroke(path, colour, width)
    if arrowhead:
        back = path[-2] - path[-1]
        back *= (3 + width) / (np.linalg.norm(back) + 1e-6)
        side = back[::-1] * (0.4, -0.4)
        canvas.fill(path[-1] + np.array([0 * back, back + side, back - side]), colour)


def _draw_word(canvas: Canvas, at: Points, ink: Colour, size: float, random: Generator) -> None:
    word = "".join(LETTERS[i] for i in random.integers(len(LETTERS), size=random.integers(1, 11)))
    if random.random() < 0.2:  # other scripts, across or down
        step = 18 * size * np.eye(2)[int(random.random() < 0.3)]
        for letter in range(len(word)):
            canvas.stroke(at + letter * step + random.uniform(0, 15 * size, (5, 2)), ink)
        return
    if random.random() < 0.1:
        width = 9 * size * len(word)
        canvas.fill(oval(at + (width - 1, -7 * size), (width, 14 * size), 8), WHITE)
    canvas.write(word, at, ink, 0.87 * size, int(random.choice([0, 2])))
