"""Every phoneme in this style, with any that misses its contact flagged."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QWidget

from core.animation.built_in import built_in_clip
from core.animation.clip import Clip
from core.animation.contact import fault
from core.media.picture import Picture, as_qimage, flatten, resize
from core.phonetics.inventory import inventory
from core.project.clip_sets import clip_set_of
from core.project.lesson import Lesson
from core.project.styles import style_of
from core.render.airway import check_airway
from core.render.rig import Rig, build_rig
from core.runtime.progress import Progress
from studio.shell.colours import colours
from studio.shell.controls import column, heading, label, set_role
from studio.shell.icons import icon
from studio.shell.worker import Lane

_DRAWN = (560, 560)
_THUMB = QSize(100, 76)
_SETTLE_MS = 500


@dataclass(frozen=True)
class Cell:
    symbol: str
    picture: Picture
    fault: str


def _drawn_fault(clip: Clip, picture: Picture, rig: Rig) -> str:
    airway = check_airway(picture, rig.shape(clip.pose))
    if clip.manner in ("plosive", "affricate", "nasal") and airway.mouth_open:
        return f"/{clip.symbol}/ does not close the mouth in this picture; check the points."
    # Lip and tongue may touch the teeth in /f/ and /θ/, as the air passes between the teeth.
    if not clip.closes and clip.place not in ("labiodental", "dental") and not airway.mouth_open:
        return f"/{clip.symbol}/ shows no gap for the air in this picture; check the points."
    return ""


def draw_cells(lesson: Lesson, progress: Progress) -> list[Cell]:
    accent, clips, rig = (
        lesson.speech.accent,
        clip_set_of(lesson),
        build_rig(style_of(lesson), _DRAWN),
    )
    rest = rig.shape(built_in_clip("rest").pose)
    middle = (rest.points["upper_lip"] + rest.points["uvula"]) / 2 + (0, 12 * rest.scale)
    width = min(round(125 * rest.scale), _DRAWN[0])
    height = width * _THUMB.height() // _THUMB.width()
    left, top = (
        int(min(max(at - side / 2, 0), _DRAWN[0] - side))
        for at, side in zip(middle, (width, height), strict=True)
    )
    cells = []
    for number, sound in enumerate(sounds := inventory(accent)):
        progress.report("Drawing every sound", number / len(sounds))
        clip, model = clips.clip(sound.symbol, accent), built_in_clip(sound.symbol, accent)
        picture = flatten(rig.draw(clip.pose))
        why = fault(model, clip.pose) or _drawn_fault(clip, picture, rig)
        thumb = resize(
            picture[top : top + height, left : left + width],
            (2 * _THUMB.width(), 2 * _THUMB.height()),
        )
        cells.append(Cell(sound.symbol, thumb, why))
    return cells


class Sheet(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[Cell] = []
        self._asked: Lesson | None = None
        self.lane = Lane(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._draw)
        self.verdict = label(role="hint")
        self.grid = QListWidget(iconSize=_THUMB, uniformItemSizes=True)
        self.grid.setAccessibleName("Every sound")
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        for signal in (self.grid.clicked, self.grid.activated):
            signal.connect(lambda index: self.picked.emit(self.cells[index.row()].symbol))
        top = column(heading("Every sound"), self.verdict, margins=(6, 0, 6, 0), spacing=4)
        self.setLayout(column(top, self.grid, margins=(8, 4, 2, 0), spacing=6))

    def follow(self, lesson: Lesson) -> None:
        if (wanted := replace(lesson, items=(), title="")) != self._asked:
            self._asked = wanted
            self.lane.cancel()
            self._settle.start()

    def _draw(self) -> None:
        assert self._asked
        self.lane.overtake(partial(draw_cells, self._asked), self._show, lambda _: self._show([]))

    def _show(self, cells: list[Cell]) -> None:
        if len(cells) != len(self.cells):
            self.grid.clear()
            self.grid.addItems([""] * len(cells))
        self.cells = cells
        for number, cell in enumerate(cells):
            thumb = QPixmap.fromImage(as_qimage(cell.picture).copy())
            if cell.fault:
                with QPainter(thumb) as painter:
                    painter.fillRect(0, 0, 48, 48, colours().danger_back)
                    icon("triangle-alert", "danger").paint(painter, 6, 6, 36, 36)
            picture = QIcon(thumb)
            picture.addPixmap(thumb, QIcon.Mode.Selected)
            item = self.grid.item(number)
            item.setIcon(picture)
            item.setText(cell.symbol)
            item.setToolTip(cell.fault or f"Reshape /{cell.symbol}/")
        missed = " ".join(f"/{cell.symbol}/" for cell in cells if cell.fault)
        good = "Every contact is made." if cells else "Appears once the points are placed."
        self.verdict.setText(f"Check {missed}" if missed else good)
        set_role(self.verdict, "caution" if missed else "hint")
