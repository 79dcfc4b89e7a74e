"""The vowel chart, with a dot that follows the tongue."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from core.animation.built_in import built_in_clip
from core.animation.clip import Clip
from core.phonetics.inventory import SOUNDS, inventory
from core.phonetics.words import Accent
from core.render.cues.ink import HIGHLIGHT, arrow, palette, path_of, pen, tinted
from core.render.cues.lettering import draw_word, fit
from core.tract.curves import Points
from core.tract.pose import Pose

SIZE = (125, 100)
CORNERS = np.array([[(21, 15), (119, 15)], [(64, 95), (119, 95)]], float)  # close, then open
MARGIN = 0.075  # of the chart, which keeps the outermost vowels off its frame
DOT = 7.0
KINSHIP = 25.0  # millimetres over which one tongue shape still resembles another


def chart_place(pose: Pose, accent: Accent) -> Points:
    """Backness and openness, 0 to 1. Each of the accent's own vowels falls on its symbol."""
    tongues, weights = _fitted(accent)
    return np.clip(_likeness(_outline(pose)[None], tongues)[0] @ weights + 0.5, -0.05, 1.05)


def paint_vowel_chart(
    painter: QPainter,
    box: QRectF,
    pose: Pose,
    clip: Clip | None,
    accent: Accent,
    font: QFont,
    dark: bool,
) -> None:
    """The dot is solid in a vowel, and a faint ring on the way between vowels."""
    colours = palette(dark)
    painter.save()
    fit(painter, box, SIZE)
    thirds = [_on_frame([(0, row / 3), (1, row / 3)]) for row in (1, 2)]
    grid = path_of([*thirds, _on_frame([(0.5, 0), (0.5, 1)])])
    painter.strokePath(grid, pen(tinted(colours.text, 0.16), 0.4))
    frame = path_of([_on_frame([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])])
    painter.strokePath(frame, pen(tinted(colours.text, 0.6), 0.6))
    for word, spot in (
        ("front", (31, 9)),
        ("back", (110, 9)),
        ("high", (12, 21)),
        ("low", (52, 91)),
    ):
        draw_word(painter, word, spot, font, 6.8, tinted(colours.text, 0.72))

    dot = QPointF(*_on_chart(chart_place(pose, accent)))
    if clip and clip.manner == "diphthong":
        ends = [_on_chart(chart_place(clip.held[end].pose, accent)) for end in (0, -1)]
        way = ends[0] + np.outer((0.0, 1.0), ends[1] - ends[0])
        way += np.outer((1, -1), way[1] - way[0]) * min(0.3, 5 / max(np.ptp(way, axis=0).max(), 1))
        painter.strokePath(path_of(arrow(way, 2.6)), pen(colours.place, 0.9))
    said = bool(clip and clip.is_vowel)
    painter.setBrush(tinted(HIGHLIGHT, (0.35 if dark else 0.8) * said))
    painter.setPen(pen(tinted(colours.place, 1 if said else 0.35), 0.9 if said else 0.5))
    painter.drawEllipse(dot, DOT, DOT)
    for symbols, place in _vowels(accent):
        text = clip.symbol if clip and clip.symbol in symbols else symbols[0]
        draw_word(
            painter, SOUNDS[text].printed, tuple(_on_chart(place)), font, 9.4, QColor(colours.text)
        )
    painter.restore()


@cache
def _vowels(accent: Accent) -> list[tuple[list[str], Points]]:
    """Vowels that share a place share a label, the first unless another is being said."""
    groups: list[tuple[list[str], Points]] = []
    steady = (sound for sound in inventory(accent) if sound.manner == "vowel")
    for sound in sorted(steady, key=lambda sound: sound.symbol != "ə"):
        place = np.array([sound.backness, 1 - (sound.height or 0)])
        near = [symbols for symbols, other in groups if np.linalg.norm(other - place) < 0.1]
        if near:
            near[0].append(sound.symbol)
        else:
            groups.append(([sound.symbol], place))
    return groups


@cache
def _fitted(accent: Accent) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A smooth map from tongue shapes to the chart, through the accent's vowels."""
    known = {
        _outline(built_in_clip(symbol, accent, (r,)).pose).tobytes(): place
        for symbols, place in _vowels(accent)
        for symbol in symbols
        for r in ("bunched", "retroflex")
    }
    tongues = np.array([np.frombuffer(tongue) for tongue in known])
    likeness = _likeness(tongues, tongues) + 1e-4 * np.eye(len(known))
    return tongues, np.linalg.solve(likeness, np.array(list(known.values())) - 0.5)


def _outline(pose: Pose) -> NDArray[np.float64]:
    return (pose.tongue - Pose().tongue)[4:36:2].ravel() / KINSHIP


def _likeness(some: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """A straight-line trend, and a local part that takes up what the trend misses."""
    apart = ((some[:, None] - others) ** 2).sum(axis=-1)
    return 1 + some @ others.T + 0.1 * np.exp(-apart)


def _on_chart(place: Points) -> Points:
    return _on_frame([MARGIN + (1 - 2 * MARGIN) * place])[0]


def _on_frame(places: ArrayLike) -> Points:
    back, low = np.array(places).T[:, :, None]
    close, open_ = (front + back * (rear - front) for front, rear in CORNERS)
    return close + low * (open_ - close)
