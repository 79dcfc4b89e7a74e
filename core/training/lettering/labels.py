"""The writing, pointers and markers that teachers put on a drawing."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainterPath, QRawFont

from core.render.fonts import font
from core.render.qt import ensure_qt
from core.tract.curves import Points, resample, spline, unit
from core.training.detector.canvas import Colour, any_colour, oval
from core.training.lettering.plates import Quill, qcolour

_WORDS = """tongue tip blade front back root lips upper lower teeth alveolar ridge hard soft palate
velum uvula pharynx larynx epiglottis glottis vocal folds nasal oral cavity jaw hyoid air (a) lengua
paladar Zunge Gaumen язык нёбо γλώσσα"""
_SIGNS = "0123456789012345678912345abcdefghiklpstuABCDEFəɪʊɛæɑɔʌʃθŋ"
_SCRIPTS = ((0x627, 0x63A), (0x641, 0x64A), (0x4E00, 0x6000), (0xAC00, 0xD000), (0x3042, 0x3090))
_TONGUE_CENTRE = np.array([40.0, 10.0])
_EM = 100  # glyphs are laid out at this size and then scaled


def draw_labels(quill: Quill, aims: Points, ink: Colour, width: float) -> None:
    """`aims` are spots worth naming; `ink` and `width` are those of the head's own lines."""
    random = quill.random
    ink = ink if quill.chance(0.75) else any_colour(random)
    leaders = ink if quill.chance(0.7) else any_colour(random)
    width = min(width, 1.2) if width and quill.chance(0.35) else quill.size(0.25, 1.6)
    typeface, size = _typeface(quill), quill.size(4, 13)
    heads, bent = int(random.integers(6)), quill.chance(0.3)
    for aim in random.permutation(aims)[: random.integers(5, 22) * quill.chance(0.85)]:
        away = (aim - _TONGUE_CENTRE) / 50 + random.normal(0, 1, 2)
        away = unit(away * (1, quill.chance(0.8)))
        start = aim + away * quill.size(14, 110)
        path = _course(quill, start, aim) if bent else np.array([start, aim])
        _pointer(quill, path, leaders, width, heads)
        if quill.chance(0.4):  # writing is easy to learn, and would outweigh the thin lines
            _write(quill, start + away, typeface, ink, size, before=away[0] < 0)
    for spot in random.uniform((-25, -60), (100, 70), (random.integers(0, 6), 2)):
        _write(quill, spot, typeface, ink, size * random.uniform(0.7, 1.2), before=False)
    for aim in random.permutation(aims)[: random.integers(1, 7) * quill.chance(0.25)]:
        _marker(quill, aim, ink if quill.chance(0.3) else any_colour(random))
    if quill.chance(0.15):  # the way of the breath
        flow = np.array([(72, 65), (76, 15), (55, -12), (20, -6), (-28, 2)])
        flow = spline(flow + random.normal(0, 3, flow.shape), 40)[random.integers(25) :]
        _pointer(quill, flow, any_colour(random), quill.size(0.6, 2.5), 1)
    if quill.chance(0.1):  # a vowel chart
        corners = np.array([(15, -10), (62, -10), (62, 18), (34, 18), (15, -10)])
        corners, pen = corners + random.normal(0, 4, 2), quill.pen(leaders, 0.6 * width)
        for line in (corners, (corners[[0, 1]] + corners[[3, 2]]) / 2):
            quill.stroke(line, pen)
        for spot in resample(corners, 11) + random.normal(0, 3, (11, 2)):
            quill.fill(oval(spot, (1.3, 1.3)), ink)
            _write(quill, spot + (2, 0), typeface, ink, 4.5, before=False, longest=1)


@cache
def _families() -> list[str]:
    """The installed families that have Latin letters."""
    ensure_qt()
    families = QFontDatabase.families(QFontDatabase.WritingSystem.Latin)
    return [name for name in families if QRawFont.fromFont(QFont(name)).supportsCharacter(ord("é"))]


def _typeface(quill: Quill) -> QFont:
    weight = int(quill.random.choice([200, 400, 700], p=[0.1, 0.6, 0.3]))
    typeface = font(_EM, weight, str(quill.random.choice(_families())))
    typeface.setItalic(quill.chance(0.1))
    return typeface


def _text(quill: Quill) -> str:
    random = quill.random
    if quill.chance(0.22):
        return random.choice(["{}", "{}", "({})", "[{}]"]).format(random.choice(list(_SIGNS)))
    if quill.chance(0.22):
        codes = random.integers(*_SCRIPTS[random.integers(len(_SCRIPTS))], random.integers(1, 5))
        return random.choice(["", " "]).join(map(chr, codes))
    words = " ".join(random.choice(_WORDS.split(), random.integers(1, 3)))
    return (words, words.title(), words.upper())[random.choice(3, p=[0.45, 0.35, 0.2])]


def _write(
    quill: Quill,
    spot: Points,
    typeface: QFont,
    ink: Colour,
    size: float,
    *,
    before: bool,
    longest: int = 30,
) -> None:
    glyphs, painter = QPainterPath(), quill.painter
    glyphs.addText(QPointF(0, 0.3 * _EM), typeface, _text(quill)[:longest])
    painter.save()
    painter.translate(*spot)
    painter.rotate(quill.random.choice([0, -90, quill.random.normal(0, 30)], p=[0.85, 0.07, 0.08]))
    # A head that faces right is mirrored before it is looked at, and its writing with it.
    painter.scale(size / _EM * (-1 if quill.chance(0.25) else 1), size / _EM)
    painter.translate(-glyphs.boundingRect().width() * before, 0)
    painter.fillPath(glyphs, qcolour(ink))
    painter.restore()


def _course(quill: Quill, start: Points, aim: Points) -> Points:
    """A leader with an elbow, a bow or a swerve."""
    bends = np.linspace(start, aim, quill.random.integers(3, 5))
    bends[1:-1] += quill.random.normal(0, 0.1 * np.linalg.norm(aim - start), bends[1:-1].shape)
    if quill.chance(0.5):
        bends[1, 1] = start[1]
    return spline(bends, 30) if quill.chance(0.5) else bends


def _pointer(quill: Quill, path: Points, ink: Colour, width: float, head: int) -> None:
    """`head` is 0 for none, 1 or 2 for a solid one, 3 for an open one, 4 for a dot."""
    pen, tip = quill.pen(ink, width), path[-1]
    back = unit(path[-2] - tip) * (2 + 2.5 * width) * quill.random.uniform(0.8, 1.7)
    side = back[::-1] * (1, -1) * quill.random.uniform(0.22, 0.5)
    if head in (1, 2):
        quill.fill(tip + np.array([-0.3 * back, back + side, back * 1.3 / head, back - side]), ink)
    elif head == 3:
        quill.stroke(tip + np.array([back + side, 0 * back, back - side]), pen)
    elif head == 4:
        quill.fill(oval(tip, (0.6 + width,) * 2), ink)
    if quill.chance(0.05):
        pen.setStyle(Qt.PenStyle.DashLine)
    quill.stroke(path, pen)


def _marker(quill: Quill, spot: Points, ink: Colour) -> None:
    """A dot on a place of articulation, or a ring round one."""
    if quill.chance(0.5):
        quill.fill(oval(spot, (quill.size(1.2, 3.5),) * 2), ink)
    else:
        ring = spline(oval(spot, (quill.size(2, 10),) * 2), 60)
        quill.stroke(ring, quill.pen(ink, quill.size(0.3, 1.6)))
