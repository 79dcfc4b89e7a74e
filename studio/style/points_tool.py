"""Correct a picture's keypoints, or place them one by one."""

from dataclasses import replace
from functools import partial

from core.lesson.assets import NO_KEYPOINTS
from core.pipeline.styles import from_shown, keypoints_of, to_shown
from core.tract.anatomy import REQUIRED_POINTS
from core.tract.curves import Points
from core.tract.keypoints import Keypoints
from studio.canvas.guide import KeypointGuide
from studio.canvas.keypoints import (
    KEYPOINT_TEXTS,
    estimate_contours,
    facing_of,
    keypoint_overlay,
    move_handle,
    remove_point,
    status_of,
)
from studio.shell.controls import PANEL_MARGINS, button, column, label, pane, row
from studio.shell.fields import CheckBox
from studio.style.editor import StyleEditor
from studio.style.tool import StyleTool

_ORDER = list(KEYPOINT_TEXTS)


class PointsTool(StyleTool):
    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self.point = _ORDER[0]
        self.guided, self._guided_style = False, ""
        self._shown = self._drag_start = NO_KEYPOINTS
        self._dragging = False
        self.guide = KeypointGuide()
        self.guide.picked.connect(self._select_point)
        self.step = label(role="caution")
        self.absent = button("Not Shown", self._mark_absent, "eye-off")
        self.absent.setToolTip("The picture does not show this point")
        self.reset = button("Reset", self._reset, "rotate-ccw")
        self.reset.setToolTip("Go back to where this point was found")
        self.accept = button("Accept", self._accept, "check")
        self.accept.setToolTip("This point is right where it is")
        self.finish = button("Finish", self._finish, "check")
        self.show_names = CheckBox("Show names", lambda _: self.refresh())
        self.show_names.set_value(True)
        actions = editor.context.actions
        self._restart_buttons = pane(
            row(
                button("Find Again", actions["detect_picture"].trigger, "scan-search"),
                button("Guide Me", actions["guide_points"].trigger, "footprints"),
            )
        )
        buttons = row(self.accept, self.absent, self.reset, self.finish)
        self.setLayout(
            column(
                self.step,
                self.guide,
                buttons,
                self._restart_buttons,
                self.show_names,
                margins=PANEL_MARGINS,
            )
        )

    def start_guide(self) -> None:
        self.guided, self._guided_style = True, self.editor.style.name
        self._select_point(_ORDER[0])

    def refresh(self) -> None:
        style, canvas = self.editor.style, self.canvas
        picture = self.editor.picture(style)
        if picture is None:
            return
        keypoints = keypoints_of(style).moved(partial(to_shown, style))
        self._shown = keypoints.overridden_by(
            Keypoints({}, {} if self._dragging else self.editor.snapped_contours)
        )
        unplaced = self.point in KEYPOINT_TEXTS and keypoints.points.get(self.point) is None
        canvas.set_picture(picture)
        canvas.set_overlay(keypoint_overlay(self._shown, style.corrected.points))
        canvas.labels_visible, canvas.selected = self.show_names.isChecked(), self.point
        self.guided = self.guided and style.name == self._guided_style
        canvas.placing = (self.guided or unplaced) and not self.editor.detecting
        self.guide.set_keypoints(
            keypoints, style.corrected.points, facing_of(keypoints, "left"), self.point
        )
        self.step.setVisible(canvas.placing or self.editor.detecting)
        self.step.setText(self._instruction() if canvas.placing else "Looking for the points…")
        self.absent.setEnabled(
            self.point in KEYPOINT_TEXTS
            and self.point not in REQUIRED_POINTS
            and (self.guided or not unplaced)
        )
        detected = keypoints_of(replace(style, corrected=NO_KEYPOINTS))
        self.reset.setEnabled(
            self.point in style.corrected.points and self.point in detected.points
        )
        doubtful = status_of(self.point, keypoints, style.corrected.points) == "doubtful"
        self.accept.setVisible(doubtful and not self.guided)
        self.reset.setVisible(not self.guided and not doubtful)
        self._restart_buttons.setVisible(not self.guided)
        self.finish.setVisible(self.guided)

    def _instruction(self) -> str:
        step = f"Step {_ORDER.index(self.point) + 1} of {len(_ORDER)}. " * self.guided
        return f"{step}Click the {KEYPOINT_TEXTS[self.point][0].lower()} on your picture."

    def on_picked(self, handle: str) -> None:
        self.point = handle
        self.refresh()

    def on_grabbed(self, handle: str) -> None:
        self._drag_start, self._dragging = self._shown, True

    def on_dragged(self, handle: str, target: Points) -> None:
        self._correct("Move Point", move_handle(self._drag_start, handle, target), handle)

    def on_released(self) -> None:
        self._dragging = False

    def on_clicked(self, position: Points) -> None:
        self._place_point("Place Point", position)

    def _select_point(self, point: str) -> None:
        self.on_picked(point)
        self.canvas.select(point)

    def _correct(self, name: str, changes: Keypoints, merge_key: str | None = None) -> None:
        """Store corrections, which are given in the pixels of the cropped and flipped picture."""
        style = self.editor.style
        corrected = style.corrected.overridden_by(changes.moved(partial(from_shown, style)))
        facing = facing_of(keypoints_of(replace(style, corrected=corrected)), style.facing)
        # While the points are still being placed, there is no cut worth keeping.
        cut = style.cut if self.canvas.placing else self.editor.cut
        self.editor.change(name, merge_key, corrected=corrected, facing=facing, cut=cut)

    def _accept(self) -> None:
        """Make the point the artist's own where it lies, and go on to the next doubtful one."""
        self._correct("Accept Point", Keypoints({self.point: self._shown.points[self.point]}, {}))
        own = self.editor.style.corrected.points
        doubtful = (name for name in _ORDER if status_of(name, self._shown, own) == "doubtful")
        self._select_point(next(doubtful, self.point))

    def _place_point(self, name: str, position: Points | None) -> None:
        self._correct(name, Keypoints({self.point: position}, {}))
        if self.guided and self.point != _ORDER[-1]:
            self._select_point(_ORDER[_ORDER.index(self.point) + 1])
        else:
            self._finish()

    def _mark_absent(self) -> None:
        self._place_point("Hide Point", None)

    def _reset(self) -> None:
        corrected = remove_point(self.editor.style.corrected, self.point)
        self.editor.change("Reset Point", corrected=corrected, cut=self.editor.cut)

    def _finish(self) -> None:
        """End step-by-step placement, and estimate any contours that are missing or misplaced."""
        self.guided = False
        if contours := estimate_contours(self._shown):
            self._correct("Sketch Contours", Keypoints({}, contours))
            self.editor.context.messages.inform(
                "Now drag the small beads until each line lies on its edge."
            )
        self.refresh()
