"""Correct a picture's keypoints, or place them one by one."""

from dataclasses import replace
from functools import partial

from core.project.assets import NO_KEYPOINTS
from core.project.styles import from_shown, keypoints_of, to_shown
from core.tract.anatomy import NEEDED
from core.tract.curves import Points
from core.tract.keypoints import Keypoints
from studio.canvas.guide import Guide
from studio.canvas.keypoints import (
    PLACES,
    facing_of,
    keypoint_overlay,
    moved_handle,
    sketched_contours,
    without,
)
from studio.shell.controls import PANEL_MARGINS, button, column, label, pane, row
from studio.shell.fields import Switch
from studio.style.easel import Easel, Tool

_ORDER = list(PLACES)


class PointsTool(Tool):
    def __init__(self, easel: Easel) -> None:
        super().__init__(easel)
        self.point = _ORDER[0]
        self.walking, self._walked = False, ""
        self._shown = self._grabbed = NO_KEYPOINTS
        self._dragging = False
        self.guide = Guide()
        self.guide.picked.connect(self._choose)
        self.step = label(role="caution")
        self.absent = button("Not Shown", self._mark_absent, "eye-off")
        self.absent.setToolTip("The picture does not show this point")
        self.reset = button("Reset", self._reset, "rotate-ccw")
        self.reset.setToolTip("Go back to where this point was found")
        self.finish = button("Finish", self._finish, "check")
        self.names = Switch("Show names", lambda _: self.refresh())
        self.names.put(True)
        actions = easel.bench.actions
        self._again = pane(
            row(
                button("Find Again", actions["detect_picture"].trigger, "scan-search"),
                button("Guide Me", actions["walk"].trigger, "footprints"),
            )
        )
        buttons = row(self.absent, self.reset, self.finish)
        self.setLayout(
            column(self.step, self.guide, buttons, self._again, self.names, margins=PANEL_MARGINS)
        )

    def walk(self) -> None:
        self.walking, self._walked = True, self.easel.style.name
        self._choose(_ORDER[0])

    def refresh(self) -> None:
        style, canvas = self.easel.style, self.canvas
        picture = self.easel.picture(style)
        if picture is None:
            return
        found = keypoints_of(style).moved(partial(to_shown, style))
        self._shown = found.under(Keypoints({}, {} if self._dragging else self.easel.snapped))
        unplaced = self.point in PLACES and found.points.get(self.point) is None
        canvas.put(picture)
        canvas.lay(keypoint_overlay(self._shown, style.corrected.points))
        canvas.named, canvas.selected = self.names.isChecked(), self.point
        self.walking = self.walking and style.name == self._walked
        canvas.placing = (self.walking or unplaced) and not self.easel.detecting
        self.guide.put(found, style.corrected.points, facing_of(found, "left"), self.point)
        self.step.setVisible(canvas.placing or self.easel.detecting)
        self.step.setText(self._instruction() if canvas.placing else "Looking for the points…")
        self.absent.setEnabled(
            self.point in PLACES and self.point not in NEEDED and (self.walking or not unplaced)
        )
        detected = keypoints_of(replace(style, corrected=NO_KEYPOINTS))
        self.reset.setEnabled(
            self.point in style.corrected.points and self.point in detected.points
        )
        self.reset.setVisible(not self.walking)
        self._again.setVisible(not self.walking)
        self.finish.setVisible(self.walking)

    def _instruction(self) -> str:
        step = f"Step {_ORDER.index(self.point) + 1} of {len(_ORDER)}. " * self.walking
        return f"{step}Click the {PLACES[self.point][0].lower()} on your picture."

    def on_picked(self, handle: str) -> None:
        self.point = handle
        self.refresh()

    def on_grabbed(self, handle: str) -> None:
        self._grabbed, self._dragging = self._shown, True

    def on_dragged(self, handle: str, to: Points) -> None:
        self._correct("Move Point", moved_handle(self._grabbed, handle, to), handle)

    def on_released(self) -> None:
        self._dragging = False

    def on_clicked(self, place: Points) -> None:
        self._place("Place Point", place)

    def _choose(self, point: str) -> None:
        self.on_picked(point)
        self.canvas.select(point)

    def _correct(self, name: str, changes: Keypoints, gesture: str | None = None) -> None:
        """`changes` are in the shown picture's pixels."""
        style = self.easel.style
        corrected = style.corrected.under(changes.moved(partial(from_shown, style)))
        facing = facing_of(keypoints_of(replace(style, corrected=corrected)), style.facing)
        self.easel.change(name, gesture, corrected=corrected, facing=facing)

    def _place(self, name: str, place: Points | None) -> None:
        self._correct(name, Keypoints({self.point: place}, {}))
        if self.walking and self.point != _ORDER[-1]:
            self._choose(_ORDER[_ORDER.index(self.point) + 1])
        else:
            self._finish()

    def _mark_absent(self) -> None:
        self._place("Hide Point", None)

    def _reset(self) -> None:
        self.easel.change("Reset Point", corrected=without(self.easel.style.corrected, self.point))

    def _finish(self) -> None:
        """Contours that were not found, or that miss the points, are sketched through them."""
        self.walking = False
        if sketch := sketched_contours(self._shown):
            self._correct("Sketch Contours", Keypoints({}, sketch))
            self.easel.bench.notice.news(
                "Now drag the small beads until each line lies on its edge."
            )
        self.refresh()
