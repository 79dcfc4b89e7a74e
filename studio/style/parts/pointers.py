"""The Pointer tool: a handle on the tip of each pointer, and the choices that overrule them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.pipeline.styles import shown_transform
from core.render.label_motion import LabelPointer, label_motion
from core.render.pointer_choice import FollowedPart, PointerChoice
from core.tract.curves import Points
from studio.canvas.overlay import (
    CONFIDENT_COLOUR,
    DOUBTFUL_COLOUR,
    EDITED_COLOUR,
    Handle,
    Overlay,
    Polyline,
)
from studio.style.editor import StyleEditor
from studio.style.parts.layer_list import title_of
from studio.style.parts.view import PartsView

_SAME = 3.5  # millimetres within which the ends of one pointer lie, however it was read


class PointerEditor:
    """`change` stores fields of the style as one step that can be undone."""

    def __init__(self, editor: StyleEditor, change: Callable[..., None]) -> None:
        self._editor, self._change = editor, change
        self._pointers: Sequence[LabelPointer] = ()
        self._view: PartsView | None = None
        # The selected pointer's start and end, in the original picture.
        self._selected: PointerChoice | None = None

    def show(self, view: PartsView | None) -> None:
        if view is None:
            self._selected = None
        self._view, self._pointers = view, view.pointers if view else ()

    @property
    def selected(self) -> PointerChoice | None:
        """What is stored about the selected pointer, or else only where it is drawn."""
        index = self._stored_at()
        return self._selected if index is None else self._editor.style.pointers[index]

    def overlay(self) -> tuple[Overlay, str]:
        """Also returns the name of the selected handle."""
        handles, lines, name = [], self.moved_lines(), ""
        chosen = self.selected and self.selected.moved(shown_transform(self._editor.style))
        number = chosen and self._same_as(chosen, [(it.start, it.end) for it in self._pointers])
        for index, pointer in enumerate(self._pointers):
            tip = pointer.tip
            if chosen and index == number:
                name, tip = str(index), np.array(chosen.tip or pointer.end)
                lines.append(Polyline(np.array([pointer.start, tip]), EDITED_COLOUR, True))
            handles.append(_handle(str(index), pointer, tip))
        return Overlay(tuple(handles), tuple(lines)), name

    def moved_lines(self) -> list[Polyline]:
        """Where the pointers run whose tips are not where they were drawn."""
        moved = (each for each in self._pointers if (each.tip != each.end).any())
        return [Polyline(np.array([each.start, each.tip]), EDITED_COLOUR, True) for each in moved]

    def select(self, handle: str | None) -> None:
        pointer = None if handle is None else self._pointers[int(handle)]
        self._selected = pointer and self._between(pointer.start, pointer.end)

    def drag(self, target: Points) -> None:
        if chosen := self.selected:
            tip = self._between(target, target).end
            self._store("Move Pointer", replace(chosen, tip=tip), merge=True)

    def follow(self, part: FollowedPart | None) -> None:
        if chosen := self.selected:
            self._store("Change Pointer", replace(chosen, part=part))

    def mark(self, stroke: Points) -> bool:
        """Make a pointer of the line that a stroke runs along. False if no label has one there."""
        if self._view is None:
            return False
        marked = PointerChoice.between(stroke[0], stroke[-1])
        style = replace(self._view.style, pointers=(marked,))
        vars(style).update(layers=self._view.style.layers, tracing=self._view.tracing)
        found = (
            it for name in style.layers.labels for it in label_motion(style, name).pointers.values()
        )
        if not (lines := [each for each in found if each.choice is not None]):
            return False
        longest = max(lines, key=lambda each: each.line.length)
        self._selected = self._between(longest.start, longest.end)
        self._store("Mark Pointer", self._selected)
        return True

    def reset(self) -> None:
        if self._stored_at() is not None:
            self._store("Reset Pointer", None)

    def _between(self, start: Points, end: Points) -> PointerChoice:
        to_original = shown_transform(self._editor.style).inverse()
        return PointerChoice.between(start, end).moved(to_original)

    def _stored_at(self) -> int | None:
        stored = [(each.start, each.end) for each in self._editor.style.pointers]
        return self._same_as(self._selected, stored) if self._selected else None

    def _same_as(self, choice: PointerChoice, ends: Sequence[ArrayLike]) -> int | None:
        """Which of these starts and ends are those of the same line, running either way."""
        if not ends or not self._view:
            return None
        own = np.array([choice.start, choice.end])
        misses = np.linalg.norm(np.array(ends)[:, None] - [own, own[::-1]], axis=3)
        least = misses.max(axis=2).min(axis=1)
        return int(least.argmin()) if least.min() < _SAME * self._view.tracing.place.scale else None

    def _store(self, name: str, choice: PointerChoice | None, merge: bool = False) -> None:
        stored, index = list(self._editor.style.pointers), self._stored_at()
        index = len(stored) if index is None else index
        stored[index : index + 1] = [choice] if choice else []
        self._change(name, ("pointer", index) if merge else None, pointers=tuple(stored))


def _handle(name: str, pointer: LabelPointer, tip: Points) -> Handle:
    title = title_of(pointer.anchor.part) if pointer.anchor else "Still"
    if pointer.choice is not None:
        return Handle(name, tip, EDITED_COLOUR, "square", title)
    if pointer.anchor:
        return Handle(name, tip, CONFIDENT_COLOUR, "dot", title)
    return Handle(name, tip, DOUBTFUL_COLOUR, "diamond", title)
