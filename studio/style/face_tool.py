"""An artist's own face for the front view, with four points on its mouth."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.media.picture import size_of
from core.project.assets import Face
from core.project.media import read_illustration
from core.project.staging import picture_of
from core.runtime.progress import Progress
from core.tract.curves import Points
from studio.canvas.overlay import Handle, Overlay
from studio.drops import PICTURES
from studio.shell.attachment import Attachment
from studio.shell.controls import PANEL_MARGINS, column, label
from studio.style.easel import Easel, Tool

# Where each point starts, as shares of the picture's size.
_MOUTH = {
    "Left corner": (0.4, 0.7),
    "Right corner": (0.6, 0.7),
    "Top of upper lip": (0.5, 0.67),
    "Bottom of lower lip": (0.5, 0.74),
}
_ADVICE = (
    "Draw a face from the front with its mouth shut. Load it, then drag the four points onto the "
    "edge of its lips. The mouth is redrawn in its colours for every sound."
)


def _read_face(path: Path, progress: Progress) -> Face:
    media = read_illustration(path)
    picture = picture_of(media)
    assert picture is not None
    left, right, top, bottom = (np.array(list(_MOUTH.values())) * size_of(picture)).tolist()
    return Face(media, (tuple(left), tuple(right), tuple(top), tuple(bottom)))


class FaceTool(Tool):
    def __init__(self, easel: Easel) -> None:
        super().__init__(easel)
        self.file = Attachment("face", {"Pictures": PICTURES}, self.load, lambda: self._set(None))
        self.setLayout(column(label(_ADVICE, "hint"), self.file, None, margins=PANEL_MARGINS))

    def load(self, path: Path) -> None:
        self.easel.bench.imports.queue(lambda progress: _read_face(path, progress), self._set)

    def refresh(self) -> None:
        face = self.document.lesson.appearance.face
        self.file.put(face.picture if face else None)
        self.canvas.named = True
        self.canvas.put(
            picture_of(face.picture) if face else None,
            message="The front view shows a built-in face. Drop your own here.",
        )
        spots = zip(_MOUTH, face.mouth if face else (), strict=False)
        self.canvas.lay(
            Overlay(tuple(Handle(name, np.array(spot), label=name) for name, spot in spots))
        )

    def on_dragged(self, handle: str, to: Points) -> None:
        face = self.document.lesson.appearance.face
        assert face
        spots = dict(zip(_MOUTH, face.mouth, strict=True)) | {handle: tuple(to.tolist())}
        left, right, top, bottom = spots.values()
        self._set(replace(face, mouth=(left, right, top, bottom)), handle)

    def _set(self, face: Face | None, gesture: str | None = None) -> None:
        lesson = self.document.lesson
        changed = replace(lesson, appearance=replace(lesson.appearance, face=face))
        self.document.edit("Change Face", changed, gesture)
