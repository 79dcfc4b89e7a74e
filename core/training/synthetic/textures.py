"""Random fields of about unit size, with which regions are shaded and textured."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from core.rigging.metric_image import MetricGrid
from core.tract.curves import Points

Field = NDArray[np.float32]


def noise(grid: MetricGrid, size: float | tuple[float, float], random: Generator) -> Field:
    """Smooth noise whose blobs are `size` millimetres across, or (across, down)."""
    cells = np.maximum(np.divide(grid.size, grid.place.scale) / size, 1).astype(int) + 1
    values = random.standard_normal(cells[::-1], np.float32)
    return np.asarray(cv2.resize(values, grid.size, interpolation=cv2.INTER_CUBIC), np.float32)


def speckle(grid: MetricGrid, random: Generator) -> Field:
    """Dots, as of stipple or spongy bone."""
    dots = noise(grid, random.uniform(0.5, 1.6), random) - np.float32(random.uniform(0.3, 1.4))
    return np.clip(3 * dots, 0, 1)


def fibres(grid: MetricGrid, origin: Points, random: Generator) -> Field:
    """Streaks that fan out from `origin`, as the tongue's muscle does from the chin."""
    columns, rows = (np.arange(side, dtype=np.float32) for side in grid.size)
    x, y = np.float32(grid.place(origin)[0]), np.float32(grid.place(origin)[1])
    radius, angle = cv2.cartToPolar(*np.meshgrid(x - columns, y - rows))
    angle = cv2.scaleAdd(radius, random.normal(0, 0.008) / grid.place.scale, angle)
    streaks = random.standard_normal((40, 900), np.float32)
    fineness, length = random.uniform(15, 70), random.uniform(8, 40) * grid.place.scale
    field = cv2.remap(
        streaks,
        np.asarray(angle * fineness),
        np.asarray(radius / length, np.float32),
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REFLECT,
    )
    return np.clip(field, 0, 1)
