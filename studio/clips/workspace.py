"""The Clips workspace: the clip with its keypoints, and the style moving beside it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from core.project.assets import NO_KEYPOINTS, UserClip
from core.tract.curves import Points
from core.tract.keypoints import Keypoints
from studio.bench import Bench, Workspace
from studio.canvas.canvas import Canvas
from studio.canvas.cropping import crop_corners, crop_overlay, crop_within, dragged_corners
from studio.canvas.guide import Guide
from studio.canvas.keypoints import PLACES, facing_of, keypoint_overlay, moved_handle
from studio.clips.editor import Editor
from studio.clips.library import Library
from studio.clips.panel import ClipPanel
from studio.clips.strip import Strip
from studio.playback.screen import Screen
from studio.playback.transport import Transport
from studio.shell.chips import Chips
from studio.shell.controls import (
    PANEL_MARGINS,
    action_button,
    button,
    column,
    inspector,
    label,
    menu_button,
    pane,
    row,
    splitter,
)
from studio.shell.empty import EmptyState
from studio.shell.rows import Row, RowList
from studio.style.choice import StyleChoice


def _row(clip: UserClip) -> Row:
    if clip.media.missing:
        return Row(clip.id, clip.name, "damaged; load it again", "circle-alert", "danger")
    if clip.detected is None:
        return Row(clip.id, clip.name, "not tracked", "circle-dashed", "warning")
    use = f"used for /{clip.symbol}/" if clip.symbol else f"{len(clip.detected.frames)} frames"
    return Row(clip.id, clip.name, use, "clapperboard", "accent" if clip.symbol else "muted")


class ClipsWorkspace(Workspace):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        actions = bench.actions
        self._cropping = False
        self._grabbed = NO_KEYPOINTS
        self.library = Library(bench)
        self.list, self.canvas, self.preview, self.strip = (
            RowList("Clips"),
            Canvas(),
            Screen(margin=28),
            Strip(),
        )
        self.editor = Editor(bench, self.preview)
        self.panel, self.guide = ClipPanel(bench, self.editor), Guide()
        self.modes, self.choice = Chips(self._set_mode, wraps=False), StyleChoice(bench.document)
        self.choice.setMinimumContentsLength(12)
        self.canvas.named = False
        self.reset = button(
            "Reset This Frame",
            partial(self.editor.correct, "Reset Frame", NO_KEYPOINTS),
            "rotate-ccw",
        )
        self.tabs = inspector(
            {
                "Clip": self.panel,
                "Points": pane(column(self.guide, self.reset, margins=PANEL_MARGINS)),
            }
        )
        self._counter = label(role="hint", wrap=False)
        self.transport = Transport(
            actions, bench.player, "play previous_frame next_frame loop", self._counter
        )
        self.empty = EmptyState(
            "clapperboard",
            "Drive the mouth with your own clips",
            "Drop MRI or drawn clips here. One that is named for a sound, such as k.mp4, "
            "stands in for that sound.",
            button("Load Clips…", actions["load_clips"].trigger, "file-video-camera", "primary"),
            button("Load a Folder…", actions["load_folder"].trigger, "folder-plus"),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._arranged())
        self.setLayout(column(self._pages))
        self._connect()

    def _arranged(self) -> QWidget:
        actions = self.bench.actions
        add = menu_button(
            "plus", "Load", actions.popup("load_clips", "load_folder", "import_clips")
        )
        tools = pane(
            row(add, None, action_button(actions["remove_clip"]), margins=(8, 7, 6, 7)), "footer"
        )
        left = pane(column(column(self.list, margins=(8, 8, 8, 0)), tools, spacing=0))
        again = action_button(actions["detect_clip"], "plain", named=True)
        bar = pane(
            row(
                self.modes,
                again,
                action_button(actions["split_clip"]),
                None,
                self.choice,
                margins=(12, 6, 12, 6),
            ),
            "header",
        )
        pair = splitter("clips/pair", {self.canvas: 470, self.preview: 390})
        middle = pane(column(bar, pair, self.transport, pane(row(self.strip), "footer"), spacing=0))
        pair.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        return splitter("clips/columns", {left: 210, middle: 860, self.tabs: 290})

    def _connect(self) -> None:
        self.list.picked.connect(lambda chosen: self.document.go(clip=chosen))
        self.list.deleted.connect(self.bench.actions["remove_clip"].trigger)
        self.editor.shown.connect(self._show)
        self.preview.resized.connect(self._resize)
        self.strip.scrubbed.connect(self.editor.go_to)
        self.strip.edge_dragged.connect(self.editor.set_edge)
        self.guide.picked.connect(self._choose)
        self.canvas.picked.connect(self._show)
        self.canvas.grabbed.connect(self._grab)
        self.canvas.dragged.connect(self._drag)
        self.canvas.clicked.connect(self._place)
        for part in (self.strip, self.canvas):
            part.released.connect(self.document.end_gesture)

    def enter(self) -> None:
        self.editor.forget()
        self.canvas.setFocus()

    def refresh(self) -> None:
        clip, actions = self.document.clip, self.bench.actions
        self._pages.setCurrentIndex(clip is not None)
        self.list.put([_row(each) for each in self.document.lesson.clips], clip.id if clip else "")
        actions.enable(clip, "detect_clip", "export_clips", "remove_clip")
        actions.enable(clip and clip.detected, "split_clip", "clip_to_lesson", "export_clip")
        self.choice.refresh()
        self.editor.refresh()
        self._show()

    def zoom(self, factor: float | None) -> None:
        self.canvas.zoom_in_on_selected(factor)

    def take(self, paths: list[Path]) -> None:
        self.library.load(paths)

    def _resize(self) -> None:
        if self.document.place.workspace == "clips":
            self.editor.refresh()

    def _show(self) -> None:
        if self.document.clip is None:
            return
        editor, clip, canvas, strip = self.editor, self.document.clip, self.canvas, self.strip
        footage = editor.viewing.footage if editor.viewing else None
        keypoints, corrected = editor.keypoints, editor.correction.points
        self.modes.put(("Points", "Crop"), self._cropping)
        canvas.put(editor.picture, footage.size if footage else None, editor.fault)
        corners = crop_corners(clip.crop, canvas.extent)
        points = replace(
            keypoint_overlay(keypoints, corrected), window=corners if clip.crop else None
        )
        canvas.lay(crop_overlay(corners) if self._cropping else points)
        canvas.placing = (
            bool(keypoints.points)
            and canvas.selected in PLACES
            and keypoints.points.get(canvas.selected) is None
        )
        strip.count, strip.frame = len(footage.times) if footage else 1, editor.frame
        strip.edges, strip.corrected = dict(editor.edges), [each.frame for each in clip.corrections]
        strip.update()
        self._counter.setText(f"Frame {editor.frame}")
        self.guide.put(keypoints, corrected, facing_of(keypoints, "left"), canvas.selected)
        self.reset.setEnabled(editor.frame in strip.corrected)
        self.panel.refresh()

    def _set_mode(self, index: int) -> None:
        self._cropping, self.canvas.selected = bool(index), ""
        self.bench.hint(
            "Drag the handles round the head, then choose Track Again." if index else ""
        )
        self._show()

    def _choose(self, point: str) -> None:
        self._cropping = False
        self.canvas.select(point)
        self._show()

    def _grab(self) -> None:
        self.bench.player.pause()
        self._grabbed = self.editor.keypoints

    def _drag(self, handle: str, to: Points) -> None:
        editor, size = self.editor, self.canvas.extent
        if self._cropping:
            corners = dragged_corners(crop_corners(editor.clip.crop, size), handle, to)
            editor.change("Crop Clip", "crop", crop=crop_within(corners, size))
        else:
            moved = moved_handle(self._grabbed, handle, to)
            editor.correct("Move Point", editor.correction.under(moved), handle)

    def _place(self, place: Points) -> None:
        placed = Keypoints({self.canvas.selected: place}, {})
        self.editor.correct("Place Point", self.editor.correction.under(placed))
