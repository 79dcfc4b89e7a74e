"""Draws random labels of the kinds that teachers put on a drawing: text, pointers and markers."""

from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainterPath, QRawFont, QTransform

from core.render.fonts import font
from core.render.qt import ensure_qt
from core.tract.curves import Points, resample, spline, unit
from core.training.label_finder.painter import RandomPainter, qcolour
from core.training.synthetic.canvas import oval

_WORDS = """tongue tip blade front back root lips upper lower teeth alveolar ridge hard soft palate
velum uvula pharynx larynx epiglottis glottis vocal folds nasal oral cavity jaw hyoid air (a) lengua
paladar Zunge Gaumen язык нёбо γλώσσα"""
_SIGNS = "0123456789012345678912345abcdefghiklpstuABCDEFəɪʊɛæɑɔʌʃθŋ"
_SCRIPTS = ((0x627, 0x63A), (0x641, 0x64A), (0x4E00, 0x6000), (0xAC00, 0xD000), (0x3042, 0x3090))
_TONGUE_CENTRE = np.array([40.0, 10.0])
_INK = (0, 0, 0)
_EM = 100  # glyphs are laid out at this size and then scaled


class LabelPainters(NamedTuple):
    """A painter for each layer of labels, lowest first. They draw in black; colour comes later."""

    backing: RandomPainter
    pointers: RandomPainter
    writing: RandomPainter
    markers: RandomPainter


def draw_labels(layers: LabelPainters, anchors: Points) -> None:
    """`anchors` are the points that labels may point at."""
    painter, random = layers.pointers, layers.pointers.random
    width, typeface, size = (
        painter.log_uniform(0.25, 1.6),
        _random_typeface(painter),
        painter.log_uniform(4, 13),
    )
    arrowhead, bent, level = int(random.integers(6)), painter.chance(0.3), painter.chance(0.2)
    backed, text_probability = painter.chance(0.12), random.uniform(0.15, 0.7)
    for anchor in random.permutation(anchors)[: random.integers(5, 24) * painter.chance(0.88)]:
        away = (anchor - _TONGUE_CENTRE) / 50 + random.normal(0, 1, 2)
        away = unit(away * (1, not level and painter.chance(0.85)))
        start = anchor + away * painter.log_uniform(7, 120)
        path = _leader_path(painter, start, anchor) if bent else np.array([start, anchor])
        if backed:
            layers.backing.stroke(path, painter.pen(_INK, width + 1.2))
        _draw_pointer(painter, path, width, arrowhead)
        if painter.chance(0.06):  # an arrow at both ends, or a second one from the same word
            other = (
                path[::-1]
                if painter.chance(0.5)
                else np.array([start, anchor + random.normal(0, 9, 2)])
            )
            _draw_pointer(painter, other, width, arrowhead)
        if painter.chance(text_probability):
            _draw_text(layers, start + away, typeface, size, before=away[0] < 0, backed=backed)
    loose = [*random.uniform((-25, -60), (100, 70), (random.integers(0, 5), 2))]
    for point in loose + [*random.permutation(anchors)[: random.integers(9) * painter.chance(0.3)]]:
        beside = point + random.normal(0, 3, 2)
        _draw_text(layers, beside, typeface, size * random.uniform(0.6, 1.1), backed=backed)
    for anchor in random.permutation(anchors)[: random.integers(1, 7) * painter.chance(0.45)]:
        _draw_marker(layers, anchor, typeface)
    if painter.chance(0.15):  # an airflow arrow
        flow = np.array([(72, 65), (76, 15), (55, -12), (20, -6), (-28, 2)])
        flow = spline(flow + random.normal(0, 3, flow.shape), 40)[random.integers(25) :]
        _draw_pointer(layers.markers, flow, painter.log_uniform(0.6, 2.5), 1)
    if painter.chance(0.1):  # a vowel chart
        corners = np.array([(15, -10), (62, -10), (62, 18), (34, 18), (15, -10)])
        corners, pen = (
            corners + random.normal(0, 5, 2),
            painter.pen(_INK, painter.log_uniform(0.25, 0.7)),
        )
        chart_painter = layers.markers if painter.chance(0.5) else painter
        for line in (
            corners,
            (corners[:2] + corners[[3, 2]]) / 2,
            (corners[[0, 3]] + corners[1:3]) / 2,
        ):
            chart_painter.stroke(line, pen)
        for point in resample(corners, 11) + random.normal(0, 3, (11, 2)):
            layers.writing.fill(spline(oval(point, (1.4, 1.4)), 20), _INK)
            _draw_text(layers, point + (2, 0), typeface, 5, longest=1)


@cache
def _font_families() -> list[str]:
    """Returns the installed font families that have Latin letters."""
    ensure_qt()
    families = QFontDatabase.families(QFontDatabase.WritingSystem.Latin)
    return [name for name in families if QRawFont.fromFont(QFont(name)).supportsCharacter(ord("é"))]


def _random_typeface(painter: RandomPainter) -> QFont:
    weight = int(painter.random.choice([200, 400, 700], p=[0.1, 0.6, 0.3]))
    typeface = font(_EM, weight, str(painter.random.choice(_font_families())))
    typeface.setItalic(painter.chance(0.1))
    return typeface


def _random_text(painter: RandomPainter) -> str:
    random = painter.random
    if painter.chance(0.22):
        return random.choice(["{}", "{}", "({})", "[{}]"]).format(random.choice(list(_SIGNS)))
    if painter.chance(0.22):
        codes = random.integers(*_SCRIPTS[random.integers(len(_SCRIPTS))], random.integers(1, 5))
        return random.choice(["", " "]).join(map(chr, codes))
    words = " ".join(random.choice(_WORDS.split(), random.integers(1, 3)))
    return (words, words.title(), words.upper())[random.choice(3, p=[0.45, 0.35, 0.2])]


def _draw_text(
    layers: LabelPainters,
    point: Points,
    typeface: QFont,
    size: float,
    *,
    before: bool = False,
    backed: bool = False,
    longest: int = 30,
) -> None:
    painter, glyphs = layers.writing, QPainterPath()
    glyphs.addText(QPointF(0, 0.3 * _EM), typeface, _random_text(painter)[:longest])
    transform = QTransform().translate(*point)
    transform.rotate(
        painter.random.choice([0, -90, painter.random.normal(0, 30)], p=[0.78, 0.13, 0.09])
    )
    # Heads that face right are mirrored before inference, so the finder also meets mirrored text.
    transform.scale(size / _EM * (-1 if painter.chance(0.3) else 1), size / _EM)
    glyphs = transform.translate(-glyphs.boundingRect().width() * before, 0).map(glyphs)
    if backed:
        layers.backing.qt.fillRect(glyphs.boundingRect().adjusted(-1, -1, 1, 1), qcolour(_INK))
    painter.qt.fillPath(glyphs, qcolour(_INK))


def _leader_path(painter: RandomPainter, start: Points, anchor: Points) -> Points:
    """Returns a leader line with an elbow, a bow or an S-bend."""
    if painter.chance(0.25):  # level, but for one tight double bend
        turn, tight = (
            start + (anchor - start) * (painter.random.uniform(0.3, 0.7), 0.5),
            np.sign(anchor - start)[0],
        )
        half = np.array(
            [painter.random.uniform(-2, 3) * tight, np.clip((anchor - start)[1] / 2, -5, 5)]
        )
        lead = np.array([6 * tight, 0]) + half * (0, 1.1)
        return spline([start, turn - lead, turn - half, turn + half, turn + lead, anchor], 80)
    bends = np.linspace(start, anchor, painter.random.integers(3, 5))
    bends[1:-1] += painter.random.normal(0, 0.1 * np.linalg.norm(anchor - start), bends[1:-1].shape)
    if painter.chance(0.5):
        bends[1, 1] = start[1]
    return spline(bends, 30) if painter.chance(0.5) else bends


def _draw_pointer(painter: RandomPainter, path: Points, width: float, arrowhead: int) -> None:
    """`arrowhead` is 1 or 2 for a solid one, 3 for an open one, 4 for a dot, and otherwise none."""
    pen, tip = painter.pen(_INK, width), path[-1]
    back = unit(path[-2] - tip) * (2.2 + 2.5 * width) * painter.random.uniform(0.7, 1.8)
    side = back[::-1] * (1, -1) * painter.random.uniform(0.22, 0.5)
    if arrowhead in (1, 2):
        painter.fill(
            tip + np.array([-0.3 * back, back + side, back * 1.3 / arrowhead, back - side]), _INK
        )
    elif arrowhead == 3:
        painter.stroke(tip + np.array([back + side, 0 * back, back - side]), pen)
    elif arrowhead == 4:
        painter.fill(oval(tip, (0.6 + width,) * 2), _INK)
    if painter.chance(0.05):
        pen.setStyle(Qt.PenStyle.DashLine)
    painter.stroke(path, pen)


def _draw_marker(layers: LabelPainters, point: Points, typeface: QFont) -> None:
    """Draws a dot on a place of articulation, a ring round one, or a symbol in a ring."""
    painter = layers.markers
    kind = painter.random.choice(["dot", "ring", "sign"], p=[0.45, 0.35, 0.2])
    radius = painter.log_uniform(*{"dot": (1.2, 3.8), "ring": (2, 12), "sign": (2.8, 4.5)}[kind])
    ring, pen = (
        spline(oval(point, (radius, radius)), 60),
        painter.pen(_INK, painter.log_uniform(0.3, 1.6)),
    )
    if kind == "dot":
        painter.fill(ring, _INK)
        return
    if kind == "sign":
        layers.backing.fill(ring, _INK)
        _draw_text(layers, point - (0.4 * radius, 0), typeface, 1.3 * radius, longest=1)
        pen.setWidthF(0.4)
    elif painter.chance(0.25):
        pen.setStyle(Qt.PenStyle.DashLine)
    painter.stroke(ring, pen)
