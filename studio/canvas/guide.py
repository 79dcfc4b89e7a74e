"""The list of keypoints, under a small reference head that shows where each one belongs."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.media.picture import Picture, as_qimage
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.render.style import DEFAULT_STYLE
from core.runtime.progress import Progress
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints
from core.tract.pose import Pose
from studio.canvas.keypoints import KEYPOINT_TEXTS, status_of
from studio.canvas.overlay import EDITED_COLOUR, paint_handle
from studio.shell.controls import column, label, row
from studio.shell.job_queue import JobQueue
from studio.shell.rows import ListRow, RowList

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
    return rig.draw(pose), {name: position / 2 for name, position in rig.shape(pose).points.items()}


class _ReferenceHead(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_SIDE, _SIDE)
        self.point, self.facing = "", "left"
        self._drawing: tuple[Picture, dict[str, Points]] | None = None
        JobQueue(self).submit(_draw_head, self._set_drawing)

    def _set_drawing(self, drawing: tuple[Picture, dict[str, Points]]) -> None:
        self._drawing = drawing
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawing is None:
            return
        picture, positions = self._drawing
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(outline)
            if self.facing == "right":
                painter.translate(_SIDE, 0)
                painter.scale(-1, 1)
            painter.drawImage(QRectF(self.rect()), as_qimage(picture))
            if self.point in positions:
                paint_handle(painter, QPointF(*positions[self.point]), EDITED_COLOUR, "dot", True)


class KeypointGuide(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._head = _ReferenceHead()
        self.hint = label(role="hint")
        self.hint.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.points = RowList("Points", lines=1)
        self.points.setMinimumHeight(100)
        self.points.picked.connect(self.picked)
        self.setLayout(column(row(None, self._head, None), self.hint, self.points))

    def set_keypoints(
        self, keypoints: Keypoints, corrected: Collection[str], facing: Facing, point: str
    ) -> None:
        rows = [
            ListRow(name, text, *_STATUS[status_of(name, keypoints, corrected)])
            for name, (text, _) in KEYPOINT_TEXTS.items()
        ]
        self.points.set_rows(rows, point)
        self.hint.setText(
            KEYPOINT_TEXTS[point][1]
            if point in KEYPOINT_TEXTS
            else "Drag the small beads until each line lies on its edge."
        )
        if (point, facing) != (self._head.point, self._head.facing):
            self._head.point, self._head.facing = point, facing
            self._head.update()
