"""A word's pitch as a line under its sounds, with a dot for each syllable's stress."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.phonetics.words import Phone, is_nucleus

# Maps times to semitones from the speaker's middle pitch, or to NaN where there is no pitch.
PitchCurve = Callable[[NDArray[np.float64]], NDArray[np.float64]]

SEMITONES = 5.0  # from the middle of the band to its edge
DOT_RADII = {1: 0.125, 2: 0.088, 0: 0.058}  # ems, by stress
LINE_WIDTH = 0.04
STEPS = 8


def trace_word(
    phones: Sequence[Phone], edges: Sequence[tuple[float, float]], pitch: PitchCurve, band: float
) -> tuple[list[QPointF], list[tuple[QPointF, Phone]]]:
    """Return the line and the dots, with y measured from the middle of a band of this height.

    `edges` are the left and right of each phone's letters, so the line keeps under the text.
    """
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    times = np.linspace(phones[0].start, phones[-1].end - 1e-4, STEPS * len(phones))
    values = pitch(times)
    known = np.isfinite(values)
    if not known.any():
        return [], []
    centres = np.maximum.accumulate([(left + right) / 2 for left, right in edges])
    xs = np.interp(times, [times[0], *middles, times[-1]], [edges[0][0], *centres, edges[-1][1]])
    even = np.linspace(xs[0], xs[-1], len(xs))
    semitones = np.pad(np.interp(even, xs[known], values[known]), STEPS // 2, "edge")
    window = np.hanning(STEPS + 1)
    smooth = np.convolve(semitones, window / window.sum(), "valid")
    ys = -np.clip(smooth / SEMITONES, -1, 1) * band / 2
    dots = {
        phone.syllable: (QPointF(x, float(np.interp(x, even, ys))), phone)
        for phone, x in zip(phones, centres, strict=True)
        if is_nucleus(phone)
    }
    return [QPointF(x, y) for x, y in zip(even, ys, strict=True)], list(dots.values())


def paint_line(painter: QPainter, line: Sequence[QPointF], em: float, colour: QColor) -> None:
    painter.setPen(QPen(colour, LINE_WIDTH * em, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline(line)


def paint_dot(painter: QPainter, centre: QPointF, stress: int, em: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, DOT_RADII[stress] * em, DOT_RADII[stress] * em)
