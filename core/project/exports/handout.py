"""A handout on A4: each item's key poses with their IPA. Lengths are tenths of a millimetre."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen

from core.media.box import Box
from core.media.picture import Picture
from core.project.comparison import ACCENTS
from core.project.exports.batch import Batch
from core.project.exports.key_poses import KeyPose, Series, series_of
from core.project.exports.options import ExportOptions
from core.project.exports.paper import BODY, GREY, Paper, printing
from core.project.lesson import Item, Lesson
from core.project.speaking import transcription
from core.project.staging import look_of, picture_of, stage_for
from core.render.look import Colours, colours_of
from core.render.panels import INSETS

COLUMNS, GAP = 5, 20
CELL = (BODY.width - (COLUMNS - 1) * GAP) // COLUMNS
PIXELS = 400  # across a cell: about 300 to the inch
FRONT = 0.55  # the front view's height, as a share of its width, under a side view
LABEL, THUMBNAIL = 76, 150
CENTRE = Qt.AlignmentFlag.AlignHCenter


def write_handout(batch: Batch, out: Path, options: ExportOptions) -> None:
    lesson = batch.lesson
    look = look_of(lesson.appearance)
    # Paper is white, so colours that were chosen for a dark ground would not show.
    on_paper = replace(look, ground="white")
    if colours_of(look).dark:
        on_paper = replace(on_paper, ink="", accent=type(look).accent)
    title = lesson.title or out.stem
    with printing(out, title, look.font) as paper:
        sheet = _Sheet(paper, lesson, colours_of(on_paper))
        sheet.heading(title, "", look.logo, size=84, keep=0)
        for place, found in batch.each(
            lambda item: (series_of(lesson, item), picture_of(item.picture))
        ):
            item, (series, picture) = place.item, found
            if item.kind != "title":
                sheet.item(item, series, picture)
            elif place.number > 1 or item.label != title:
                sheet.heading(item.label, item.note, picture, size=64, keep=sheet.row + 200)
            else:
                sheet.note(item.note, BODY.width)


@dataclass(frozen=True)
class _Sheet:
    paper: Paper
    lesson: Lesson
    colours: Colours

    @property
    def views(self) -> dict[str, float]:
        """Each view's height over its width."""
        view = self.lesson.appearance.view
        return {"side": 1, "front": FRONT} if view == "both" else {view: 1}

    @property
    def row(self) -> int:
        return round(CELL * sum(self.views.values())) + LABEL

    def heading(self, text: str, note: str, picture: Picture | None, size: int, keep: int) -> None:
        """`keep` is how much of what follows must be on the same page."""
        paper, width = self.paper, BODY.width - (2 * THUMBNAIL + GAP) * (picture is not None)
        height = paper.measure(text, width, size, 700)[1]
        paper.room(height + paper.measure(note, width, 36)[1] + keep)
        box = paper.take(height)
        paper.write(box._replace(width=width), text, size, self.colours.ink, 700)
        if picture is not None:
            paper.show(Box(box.right - 2 * THUMBNAIL, box.y, 2 * THUMBNAIL, height), picture)
        paper.painter.fillRect(
            QRectF(*paper.take(30)._replace(width=130, height=9)), self.colours.accent
        )
        self.note(note, width)
        paper.top += 30

    def note(self, text: str, width: int) -> None:
        box = self.paper.take(self.paper.measure(text, width, 36)[1])
        self.paper.write(box._replace(width=width), text, 36, GREY)

    def item(self, item: Item, found: list[Series], picture: Picture | None) -> None:
        paper, ipa = self.paper, transcription(self.lesson, item)
        width = BODY.width - (THUMBNAIL + GAP) * (picture is not None)
        wide, tall = paper.measure(item.label, width, 54, 700)
        ipa_wide, ipa_tall = paper.measure(ipa, width, 54)
        below = ipa_tall * (wide + 30 + ipa_wide > width)
        words = tall + below + paper.measure(item.note, width, 36)[1]
        words = max(words, THUMBNAIL * (picture is not None)) + GAP
        rows = sum(-(-len(series.poses) // COLUMNS) for series in found)
        paper.room(
            words
            + min(rows, 2 * len(found)) * (self.row + GAP)
            + 60 * len(found) * (len(found) > 1)
        )
        top = paper.top
        line = paper.take(tall)._replace(width=width)
        paper.write(line, item.label, 54, self.colours.ink, 700)
        line = paper.take(below) if below else line.moved(wide + 30, 0)
        paper.write(line._replace(width=width), ipa, 54, self.colours.accent)
        self.note(item.note, width)
        if picture is not None:
            paper.show(Box(BODY.right - THUMBNAIL, top, THUMBNAIL, THUMBNAIL), picture)
        paper.top = max(paper.top, top + words) if paper.top >= top else paper.top
        accents = {series.performance.timeline.accent for series in found}
        for series in found:
            if len(found) > 1:
                paper.room(60 + self.row)
                accent = ACCENTS[series.performance.timeline.accent]
                name = f"{series.name} ({accent})" if len(accents) > 1 else series.name
                paper.write(paper.take(60), name[:80], 34, self.colours.ink, 600)
            self._series(series)
        paper.top += 30

    def _series(self, series: Series) -> None:
        for start in range(0, len(series.poses), COLUMNS):
            row = self.paper.take(self.row)
            for column, pose in enumerate(series.poses[start : start + COLUMNS]):
                self._cell(row._replace(x=row.x + column * (CELL + GAP), width=CELL), series, pose)
            self.paper.top += GAP

    def _cell(self, cell: Box, series: Series, pose: KeyPose) -> None:
        paper, colours, top = self.paper, self.colours, cell.y
        for view, shape in self.views.items():
            box = Box(cell.x, top, CELL, round(CELL * shape))
            paper.show(box, self._picture(view, shape, series, pose.time))
            top = box.bottom
        label = Box(cell.x, top, CELL, LABEL)
        edge = colours.accent if pose.marked else QColor("#d5d9de")
        paper.painter.fillRect(QRectF(*label), edge if pose.marked else QColor("#f2f4f6"))
        ink = colours.on_accent if pose.marked else colours.ink
        paper.write(label, pose.ipa, 48, ink, 500, CENTRE)
        paper.write(label.inset(14), pose.part, 24, ink, align=Qt.AlignmentFlag.AlignRight)
        paper.painter.setPen(QPen(edge, 6 if pose.marked else 2))
        paper.painter.drawRect(QRectF(*cell))

    def _picture(self, view: str, shape: float, series: Series, time: float) -> Picture:
        cues = look_of(self.lesson.appearance).cues - {*INSETS, "labels"}
        plain = {"captions": False, "logo": None, "bare": False, "ground": "white", "cues": cues}
        stage = stage_for(self.lesson, (PIXELS, round(PIXELS * shape)), view=view, **plain)
        return series.performance.on(stage).frame(time).picture()
