"""The airflow cue: a stream of dashes through the mouth or nose, ending in an arrow."""

import numpy as np
from PySide6.QtGui import QPainter

from core.render.cues.air_path import AirPath
from core.render.cues.strokes import CuePalette, arrow, path_of, stroke, with_opacity

SPACING, DASH = 9.0, 5.6  # millimetres
SPEED = 70.0  # millimetres a second: slow enough to follow, and far slower than real air
ARROW_LENGTH = 9.0  # millimetres

# A dash is shaped like a teardrop. These are the positions and widths of its cross-sections.
_SECTIONS = np.array([0, 0.3, 0.6, 0.82, 0.94, 1])
_SECTION_WIDTHS = np.array([0.12, 0.55, 0.88, 1, 0.75, 0.2])


def paint_stream(
    painter: QPainter, air_path: AirPath, start: float, end: float, time: float, colours: CuePalette
) -> None:
    """Paint dashes that drift along the path from `start` to `end`, thinner in a narrow gap."""
    heads = np.arange(SPEED * time % SPACING, air_path.length + DASH, SPACING)
    heads = heads[(heads > start + 1) & (heads < end + DASH - 1)]
    if not len(heads) or end <= start:
        return
    tails, heads = np.maximum(heads - DASH, start), np.minimum(heads, end)
    sections = air_path.at(tails[:, None] + (heads - tails)[:, None] * _SECTIONS)
    spine = sections[..., 0] + 1j * sections[..., 1]
    across = 1j * np.gradient(spine, axis=1)
    widths = np.clip(0.2 * sections[..., 2], 0.25, 0.72) * _SECTION_WIDTHS
    across *= widths * ((heads - tails) / DASH)[:, None] ** 0.5 / (np.abs(across) + 1e-9)
    outlines = np.hstack([spine + across, (spine - across)[:, ::-1]])
    path = path_of(np.stack([outlines.real, outlines.imag], -1))
    painter.fillPath(path.translated(0.22, 0.22), with_opacity(colours.halo, 0.7))
    painter.fillPath(path, with_opacity(colours.air, 0.9))


def paint_inflow(
    painter: QPainter, air_path: AirPath, closure: float, time: float, colours: CuePalette
) -> None:
    """Paint air that is drawn in from beyond the lips, as far as the closure behind it."""
    inward = air_path.reversed()
    paint_stream(painter, inward, ARROW_LENGTH + 3, air_path.length - closure, time, colours)
    shaft = inward.at(np.array([0, 0.5, 1]) * (ARROW_LENGTH + 2))[:, :2]
    stroke(painter, arrow(shaft, 3.4), colours.air, 1.3, colours.halo)


def paint_exit(painter: QPainter, air_path: AirPath, colours: CuePalette) -> None:
    """Paint the arrow at the end of the path, where the air leaves."""
    shaft = air_path.at(air_path.length - np.array([ARROW_LENGTH, ARROW_LENGTH / 2, 0]))[:, :2]
    stroke(painter, arrow(shaft, 3.0), colours.air, 1.15, colours.halo)
