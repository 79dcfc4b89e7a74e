"""An example as the detector might meet it: another head shape, crop, scanner or print."""

from dataclasses import replace

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from core.tract.curves import Points
from core.training.detector.example import UNKNOWN_PART, Example
from core.vision.crop import MOUTH, SIDE, antialiased, extent, paper_colour

MESH = 16
_STEPS = (np.arange(-1, MESH + 1) + 0.5) * SIDE / MESH - 0.5
_NODES = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)


def cropped(example: Example, random: Generator) -> Example:
    """A bent, turned and shifted crop. Loose ones teach the search, tight ones the precision."""
    height, width = example.colours.shape[:2]
    if example.marks is None:
        centre = random.uniform(0.25, 0.75, 2) * (width, height)
        mouth = float(np.exp(random.uniform(-2.5, -0.5))) * max(width, height)
    else:
        centre, mouth = extent(example.marks)
    loose = 2.4 if random.random() < 0.25 else 1.0
    scale = mouth / MOUTH * np.exp(random.normal(0, 0.075 * loose) + random.normal(0, 0.05, 2))
    turn, shear = random.normal(0, 0.11 * loose**0.5), random.normal(0, 0.05)
    linear = np.array([[np.cos(turn), shear - np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * scale
    middle = SIDE / 2 + random.normal(0, 2.5 * loose**2, 2).clip(-30, 30)
    spots, reach = random.uniform(15, SIDE - 15, (10, 2)), random.uniform(10, 30, 10)
    pushes = random.normal(0, 0.085, (10, 2)) * reach[:, None]

    def bend(places: Points) -> Points:
        return np.exp(-np.square(places[:, None] - spots).sum(-1) / (2 * reach**2)) @ pushes

    sources = ((_NODES + bend(_NODES) - middle) @ linear.T + centre).astype(np.float32)
    margin = SIDE // MESH
    grid = cv2.resize(sources.reshape(MESH + 2, MESH + 2, 2), (SIDE + 2 * margin,) * 2)
    grid = np.ascontiguousarray(grid[margin:-margin, margin:-margin])
    colours, marks, parts = antialiased(example.colours, scale.mean()), example.marks, example.parts
    border = cv2.BORDER_REPLICATE if random.random() < 0.25 else cv2.BORDER_CONSTANT
    colours = cv2.remap(colours, grid, None, cv2.INTER_LINEAR, None, border, paper_colour(colours))
    if parts is not None:
        coarse = (cv2.resize(grid, None, fx=0.5, fy=0.5) + 0.5) * (len(parts) / height) - 0.5
        parts = cv2.remap(parts, coarse, None, cv2.INTER_NEAREST, borderValue=UNKNOWN_PART)
    if marks is not None:
        marks = straight = (marks - centre) @ np.linalg.inv(linear).T + middle
        for _ in range(6):
            marks = straight - bend(marks)
    return replace(example, colours=colours, marks=marks, parts=parts)


def rescanned(colours: MatLike, random: Generator) -> MatLike:
    """Another coil, contrast and noise."""
    shades = colours[..., 0].astype(np.float32) / 255
    if random.random() < 0.5:  # coils that see the back of the neck as well as the lips
        level = cv2.resize(cv2.GaussianBlur(shades[::4, ::4], (0, 0), 4), (SIDE, SIDE))
        shades = shades * (0.3 / (level + 0.04)) ** random.uniform(0, 0.9)
    shades = (shades * np.exp(smooth_noise(random, 3) * 0.25)) ** np.exp(random.normal(-0.1, 0.25))
    if random.random() < 0.4:
        shades = shades * np.exp(smooth_noise(random, random.integers(10, 60)) * 0.12)
    if random.random() < 0.4:
        soft = cv2.GaussianBlur(shades, (0, 0), random.uniform(0.8, 2))
        shades = shades + random.uniform(-1, 1.5) * (shades - soft)
    shades = shades / (shades.max() * random.uniform(0.6, 1) + 1e-6)
    if random.random() < 0.5:
        shades = np.abs(shades + smooth_noise(random, 64) * random.uniform(0, 0.06))
    floor = random.uniform(0, 0.15) if random.random() < 0.3 else 0
    return cv2.cvtColor(shades.clip(floor, 1).astype(np.float32) * 255, cv2.COLOR_GRAY2BGR)


def reprinted(colours: MatLike, random: Generator) -> MatLike:
    """Other inks, paper, sharpness and compression."""
    if random.random() < 0.25:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(30, 90))]
        packed = cv2.imencode(".jpg", colours, quality)[1]
        colours = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    mix = np.eye(3)[random.permutation(3)] if random.random() < 0.25 else np.eye(3)
    if random.random() < 0.15:
        mix = np.full((3, 3), 1 / 3)
    tones = (np.arange(256) / 255) ** np.exp(random.normal(0, 0.3)) * 255
    tones = 255 - tones if random.random() < 0.08 else tones
    shades = cv2.transform(cv2.LUT(colours, tones.astype(np.float32)), mix)
    if random.random() < 0.2:
        shades = cv2.GaussianBlur(shades, (0, 0), random.uniform(0.4, 1))
    if random.random() < 0.25:
        grain = smooth_noise(random, random.choice([3, 6, 64, SIDE])) * random.uniform(0, 0.15)
        shades += (grain * shades.std())[..., None]
    return shades


def smooth_noise(random: Generator, cells: int | np.integer, side: int = SIDE) -> MatLike:
    noise = random.standard_normal((cells, cells), np.float32)
    return cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
