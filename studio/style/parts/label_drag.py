"""Drag selected labels to another place, while their pointers keep their tips."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.lesson.assets import UserStyle
from core.render.label_motion import LabelPointer, label_motion
from core.render.pointer_choice import PointerChoice
from core.render.style import Style
from core.rigging.edits import Shift
from core.rigging.selection import as_path
from core.tract.curves import Points
from core.tract.mapping import Affine
from studio.canvas.overlay import Handle
from studio.style.parts.piece import Piece
from studio.style.parts.shown_layers import ShownLayers

_MARGIN = 2.0  # millimetres round a selection within which a pointer's ends count as selected
_SOFT_EDGE = 1.5  # pixels


def move_handle(piece: Piece) -> Handle:
    """It lies on the selection's top, where it hides no small label."""
    points = np.vstack(piece.area.paths)
    return Handle("label", points[points[:, 1].argmin()], shape="square")


@dataclass(eq=False)
class LabelDrag:
    """One move, however many drags and nudges it takes. Points are in the shown picture."""

    before: UserStyle
    shown: ShownLayers
    piece: Piece
    pointers: list[LabelPointer]
    offset: Points

    @classmethod
    def begin(
        cls, before: UserStyle, style: Style, shown: ShownLayers, piece: Piece
    ) -> "LabelDrag":
        """A bracket or a short arrow that moves as one with its words is carried whole."""
        near = shown.mask(replace(piece.area, radius=_MARGIN * shown.density))
        last = np.subtract(shown.stack.size, 1)

        def is_selected(pointer: LabelPointer) -> bool:
            x, y = np.clip([pointer.start, pointer.end], 0, last).astype(int).T
            return bool(near[y, x].all())

        pointers = [
            pointer
            for motion in (label_motion(style, name) for name in piece.labels(shown))
            for number, pointer in motion.pointers.items()
            if number not in motion.carried and is_selected(pointer)
        ]
        return cls(before, shown, piece, pointers, np.zeros(2))

    def drag(self, target: Points) -> None:
        """The labels stay on the picture, and move by whole pixels, which keeps them sharp."""
        size, points = self.shown.stack.size, np.vstack(self.piece.area.paths)
        room = np.minimum(-points.min(axis=0), 0), np.maximum(size - points.max(axis=0) - 1, 0)
        self.offset = np.clip(target - move_handle(self.piece).position, *room).round()

    @property
    def moved_piece(self) -> Piece:
        shift = Affine(np.column_stack([np.eye(2), self.offset]))
        return replace(self.piece, area=self.piece.area.moved(shift))

    def changes(self) -> dict[str, Any]:
        """The fields of the style after the move."""
        to_original, choices = self.shown.to_original, list(self.before.pointers)
        for each in self.pointers:
            points = np.array([each.start + self.offset, each.end + self.offset, each.tip])
            start, end, tip = as_path(to_original(points))
            if each.choice is None:
                choices.append(PointerChoice(start, end, tip))
            else:
                choices[each.choice] = PointerChoice(start, end, tip, choices[each.choice].part)
        area = replace(self.piece.area, radius=_SOFT_EDGE).moved(to_original)
        (offset,) = as_path([to_original.matrix[:, :2] @ self.offset])
        edit = Shift(area, self.piece.labels(self.shown), offset)
        return {"edits": (*self.before.edits, edit), "pointers": tuple(choices)}
