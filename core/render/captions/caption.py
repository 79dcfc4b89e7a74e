"""Draw the caption at any time, with the current sound highlighted."""

import weakref
from bisect import bisect_right
from functools import lru_cache, partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from core.animation.timeline import Timeline
from core.media.box import Box
from core.media.picture import Picture, size_of
from core.phonetics.words import Phone
from core.render.captions import pitch_line
from core.render.captions.pages import LINE_GAP, WORD_GAP, paginate, width_of
from core.render.captions.words import CaptionWord, TextRow, caption_words
from core.render.look import Look, colours_of
from core.render.qt import open_painter

# Heights in ems. A row of text is its size times ROW, with the baseline BASELINE of the way down.
ROW, BASELINE = 1.36, 0.76
PITCH_BAND, PITCH_MARGIN = 0.62, 0.12
# The limits of an em, as fractions of the frame's shorter side.
LARGEST, SMALLEST = 0.125, 0.052


class CaptionPainter:
    """Draws a timeline's caption on `background`. Without `pitch` it has no pitch line."""

    def __init__(
        self,
        timeline: Timeline,
        look: Look,
        background: Picture,
        pitch: pitch_line.PitchCurve | None,
    ) -> None:
        entries = caption_words(timeline, look)
        self._background, self._colours, self._pitch = background, colours_of(look), pitch
        self._spelling_height = ROW * any(entry.spelling for entry in entries)
        self._sounds_height = ROW * max(entry.sounds.text_style.size for entry in entries)
        self._height = self._spelling_height + self._sounds_height
        self._height += (PITCH_BAND + 2 * PITCH_MARGIN) * (pitch is not None)
        largest, smallest = (share * min(look.size) for share in (LARGEST, SMALLEST))
        room = (size_of(background), self._height, largest, smallest)
        self._pages = paginate(entries, *room)
        # Leave out the slashes, or the one on the first page would be closed only on the last.
        if len(self._pages) > 1:
            self._pages = paginate(caption_words(timeline, look, enclosed=False), *room)
        self._page_turns = [
            (old.lines[-1][-1].word.phones[-1].end + new.lines[0][0].word.phones[0].start) / 2
            for old, new in pairwise(self._pages)
        ]
        self._phones = timeline.phones
        # The weak proxy avoids a reference cycle, so cached pictures are freed with their scene.
        self._cached_draw = lru_cache(maxsize=4)(partial(CaptionPainter._draw, weakref.proxy(self)))
        self._cached_trace = lru_cache(maxsize=64)(pitch_line.trace_word)

    def at(self, time: float) -> Picture:
        """Return the caption's picture, which is the same array for as long as it is unchanged."""
        started = bisect_right(self._phones, time, key=lambda phone: phone.start)
        current = self._phones[started - 1] if started else None
        return self._cached_draw(
            bisect_right(self._page_turns, time),
            current if current and time < current.end else None,
        )

    def _draw(self, number: int, current: Phone | None) -> Picture:
        """Draw a page. To highlight a phone, copy the plain page and redraw only its word."""
        page = self._pages[number]
        picture = (self._cached_draw(number, None) if current else self._background).copy()
        width, height = size_of(picture)
        step, gap = (self._height + LINE_GAP) * page.em, WORD_GAP * page.em
        top = (height - step * len(page.lines) + LINE_GAP * page.em) / 2
        with open_painter(picture) as painter:
            for row, line in enumerate(page.lines):
                right, y = (width - width_of(line) * page.em) / 2 - gap, top + row * step
                for entry in line:
                    left, right = right + gap, right + gap + entry.width * page.em
                    if current and current not in entry.word.phones:
                        continue
                    painter.resetTransform()
                    if current:
                        word_box = Box.between(left - gap / 2, y, right + gap / 2, y + step)
                        word_box = word_box.within(Box(0, 0, width, height))
                        picture[word_box.area] = self._background[word_box.area]
                        painter.setClipRect(*word_box)
                    painter.translate(round((left + right) / 2), y)
                    self._paint_word(painter, entry, page.em, current)
        return picture

    def _paint_word(
        self, painter: QPainter, entry: CaptionWord, em: float, current: Phone | None
    ) -> None:
        """Paint one word. The painter's origin is the middle of the word's top edge."""
        colours, phones = self._colours, entry.word.phones
        index = phones.index(current) if current in phones else None
        if entry.spelling:
            _paint_row(painter, entry.spelling, em, index, colours.ink, colours.highlight)
        painter.translate(0, self._spelling_height * em)
        plain = colours.soft if entry.spelling else colours.ink
        edges = _paint_row(
            painter, entry.sounds, em, index, plain, colours.on_highlight, colours.highlight
        )
        if self._pitch is None:
            return
        painter.translate(0, (self._sounds_height + PITCH_MARGIN + PITCH_BAND / 2) * em)
        line, dots = self._cached_trace(phones, edges, self._pitch, PITCH_BAND * em)
        pitch_line.paint_line(painter, line, em, colours.faint)
        for centre, phone in dots:
            is_current = (
                current is not None and index is not None and phone.syllable == current.syllable
            )
            colour = colours.highlight if is_current else colours.ink
            pitch_line.paint_dot(painter, centre, phone.stress, em, colour)


def _paint_row(
    painter: QPainter,
    row: TextRow,
    em: float,
    index: int | None,
    plain: QColor,
    highlighted: QColor,
    tile_colour: QColor | None = None,
) -> tuple[tuple[float, float], ...]:
    """Paint a row with phone `index` highlighted. Return each phone's left and right edges."""
    painter.setFont(row.text_style.font(em))
    advance = QFontMetricsF(painter.font()).horizontalAdvance
    size = row.text_style.size * em
    left = -advance(row.text) / 2
    edges = tuple(
        (left + advance(row.text[:start]), left + advance(row.text[:end]))
        for start, end in row.spans
    )
    start, end = (0, 0) if index is None else row.spans[index]
    if tile_colour and index is not None and end > start:
        x0, x1 = edges[index]
        room = 0.6 * advance(row.text_style.gap)
        tile = QRectF(x0 - room, 0.07 * size, x1 - x0 + 2 * room, (ROW - 0.07) * size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tile_colour)
        painter.drawRoundedRect(tile, 0.16 * size, 0.16 * size)
    for first, last, colour in ((0, start, plain), (end, None, plain), (start, end, highlighted)):
        painter.setPen(colour)
        origin = QPointF(left + advance(row.text[:first]), BASELINE * ROW * size)
        painter.drawText(origin, row.text[first:last])
    return edges
