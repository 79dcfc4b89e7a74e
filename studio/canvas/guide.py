"""A small head that shows where each keypoint belongs, and the list of the points."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.media.picture import Picture, as_qimage
from core.pipeline.styles import load_style
from core.render.rig import build_rig
from core.render.style import DEFAULT_STYLE
from core.runtime.progress import Progress
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints
from core.tract.pose import Pose
from studio.canvas.keypoints import PLACES, status_of
from studio.canvas.overlay import OWN, paint_handle
from studio.shell.controls import column, label, row
from studio.shell.rows import Row, RowList
from studio.shell.worker import Lane

_SIDE = 170
_STATUS = {
    "missing": ("to place", "circle-dashed", "danger"),
    "absent": ("not shown", "eye-off", "muted"),
    "yours": ("yours", "pencil", "accent"),
    "doubtful": ("check this", "diamond", "warning"),
    "found": ("", "check", "muted"),
}


def _draw_head(progress: Progress) -> tuple[Picture, dict[str, Points]]:
    rig = build_rig(load_style(DEFAULT_STYLE), (2 * _SIDE, 2 * _SIDE))
    pose = Pose(velum=0.5)
    return rig.draw(pose), {name: place / 2 for name, place in rig.shape(pose).points.items()}


class _Head(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_SIDE, _SIDE)
        self.point, self.facing = "", "left"
        self._drawn: tuple[Picture, dict[str, Points]] | None = None
        Lane(self).queue(_draw_head, self._keep)

    def _keep(self, drawn: tuple[Picture, dict[str, Points]]) -> None:
        self._drawn = drawn
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawn is None:
            return
        picture, places = self._drawn
        frame = QPainterPath()
        frame.addRoundedRect(QRectF(self.rect()), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(frame)
            if self.facing == "right":
                painter.translate(_SIDE, 0)
                painter.scale(-1, 1)
            painter.drawImage(QRectF(self.rect()), as_qimage(picture))
            if self.point in places:
                paint_handle(painter, QPointF(*places[self.point]), OWN, "dot", True)


class Guide(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._head = _Head()
        self.advice = label(role="hint")
        self.advice.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.points = RowList("Points", lines=1)
        self.points.setMinimumHeight(100)
        self.points.picked.connect(self.picked)
        self.setLayout(column(row(None, self._head, None), self.advice, self.points))

    def put(
        self, keypoints: Keypoints, corrected: Collection[str], facing: Facing, point: str
    ) -> None:
        rows = [
            Row(name, text, *_STATUS[status_of(name, keypoints, corrected)])
            for name, (text, _) in PLACES.items()
        ]
        self.points.put(rows, point)
        self.advice.setText(
            PLACES[point][1]
            if point in PLACES
            else "Drag the small beads until each line lies on its edge."
        )
        if (point, facing) != (self._head.point, self._head.facing):
            self._head.point, self._head.facing = point, facing
            self._head.update()
