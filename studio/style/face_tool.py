"""An artist's own face for the front view, with four points on its mouth."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.lesson.assets import FaceDrawing
from core.lesson.media import read_illustration
from core.media.picture import size_of
from core.pipeline.appearance import picture_of
from core.runtime.progress import Progress
from core.tract.curves import Points
from studio.canvas.overlay import Handle, Overlay
from studio.drops import PICTURE_TYPES
from studio.shell.controls import PANEL_MARGINS, column, label
from studio.shell.file_field import FileField
from studio.style.editor import StyleEditor
from studio.style.tool import StyleTool

# Each point's initial position, as fractions of the picture's size.
_DEFAULT_MOUTH = {
    "Left corner": (0.4, 0.7),
    "Right corner": (0.6, 0.7),
    "Top of upper lip": (0.5, 0.67),
    "Bottom of lower lip": (0.5, 0.74),
}
_HINT = (
    "Draw a face from the front with its mouth shut. Load it, then drag the four points onto the "
    "edge of its lips. The mouth is redrawn in its colours for every sound."
)


def _read_face(path: Path, progress: Progress) -> FaceDrawing:
    media = read_illustration(path)
    picture = picture_of(media)
    assert picture is not None
    left, right, top, bottom = (np.array(list(_DEFAULT_MOUTH.values())) * size_of(picture)).tolist()
    return FaceDrawing(media, (tuple(left), tuple(right), tuple(top), tuple(bottom)))


class FaceTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self.file = FileField(
            "face", {"Pictures": PICTURE_TYPES}, self.load, lambda: self._set_face(None)
        )
        self.setLayout(column(label(_HINT, "hint"), self.file, None, margins=PANEL_MARGINS))

    def load(self, path: Path) -> None:
        self.editor.context.import_jobs.submit(
            lambda progress: _read_face(path, progress), self._set_face
        )

    def refresh(self) -> None:
        face = self.document.lesson.appearance.face
        self.file.set_value(face.picture if face else None)
        self.canvas.labels_visible = True
        self.canvas.set_picture(
            picture_of(face.picture) if face else None,
            message="The front view shows a built-in face. Drop your own here.",
        )
        points = zip(_DEFAULT_MOUTH, face.mouth if face else (), strict=False)
        self.canvas.set_overlay(
            Overlay(tuple(Handle(name, np.array(point), label=name) for name, point in points))
        )

    def on_dragged(self, handle: str, target: Points) -> None:
        face = self.document.lesson.appearance.face
        assert face
        points = dict(zip(_DEFAULT_MOUTH, face.mouth, strict=True)) | {
            handle: tuple(target.tolist())
        }
        left, right, top, bottom = points.values()
        self._set_face(replace(face, mouth=(left, right, top, bottom)), handle)

    def _set_face(self, face: FaceDrawing | None, merge_key: str | None = None) -> None:
        lesson = self.document.lesson
        changed = replace(lesson, appearance=replace(lesson.appearance, face=face))
        self.document.edit("Change Face", changed, merge_key)
